//! Campaigns of linked battles: what carries over from one to the next, and deploying before each.

use galloper::game::{Record, draft};
use serde_json::json;

use crate::audit::{bodies, rechained};
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::language::BROOK;
use crate::table::id;

const WAR: &str = r#"title = "The war"
recovery = 50
side = [{ id = "prussia" }, { id = "france" }]
unit = [{ id = "guard", side = "prussia", name = "The Guard" }, { id = "horse", side = "france" }]

[[battle]]
id = "first"
scenario = "s.toml"
units = { guard = "fus1", horse = "drag" }
next = "second"
if_won_by = { prussia = "third" }

[[battle]]
id = "second"
scenario = "s.toml"
points = 2
units = { guard = "fus2", horse = "drag" }
zones = { prussia = ["A1", "L2"] }
drafts = { france = 25 }

[[battle]]
id = "third"
scenario = "wissembourg"
units = { guard = "grenadiers" }
"#;

/// A home with the campaign `WAR` as the game `g`.
fn war() -> Desk {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.file("s.toml", BROOK);
    desk.file("war.toml", WAR);
    desk.ok("campaign new g --campaign war.toml --seed war");
    desk
}

#[test]
fn losses_carry_over_with_a_share_made_good_and_the_winner_chooses_the_road() {
    let desk = war();
    desk.ok("campaign result g --winner france --loss guard=12 --loss horse=all");
    // The guard is at 33%, and gets back 33 of the 67 lost: 66% of 18 is 12. The horse get back
    // 50, and a draft of 25: 6 of 8.
    assert_eq!(desk.unit("show g", "guard")["figures"], json!(12));
    assert_eq!(desk.unit("show g", "horse")["figures"], json!(6));
    assert_eq!(
        desk.unit("show g", "fus1")["figures"],
        json!(18),
        "those who are not named come fresh"
    );
    let printed = desk.ok("report g --as prussia");
    assert!(printed.contains("Prussia 0, France 1"));
    let printed = desk.ok("report g --as prussia --battle 1");
    assert!(printed.contains("fought on a"));
    desk.refuses("export g", "not over");
    desk.ok("campaign result g --winner prussia");
    let status = desk.json("campaign status g");
    assert_eq!(status["over"], json!(true));
    assert_eq!(status["leader"], json!("prussia"));
    assert_eq!(status["points"], json!({ "prussia": 2, "france": 1 }));
    desk.ok("export g");
    desk.ok("audit g.jsonl");
    let mut forged = bodies(&desk.read("g.jsonl"));
    forged[2]["entries"][0]["started"]["scenario"]["units"][1]["figures"] = json!(18);
    desk.file("x.jsonl", rechained(&forged));
    desk.refuses(
        "audit x.jsonl",
        "x.jsonl:3: this battle, or the strength of a unit in it",
    );

    let other = war();
    other.ok("campaign result g --winner prussia --loss guard=all");
    assert_eq!(other.json("show g")["rules"], json!("ladder"));
    assert_eq!(other.unit("show g", "guard")["figures"], json!(2));
    assert_eq!(other.unit("show g", "bavarians")["side"], json!("prussia"));
}

#[test]
fn troops_deploy_within_their_zone_and_make_room_for_each_other() {
    let desk = war();
    desk.ok("campaign result g --winner draw");
    assert_eq!(desk.json("status g")["waiting_for"], json!(["prussia"]));
    for (order, words) in [
        ("hus: deploy at K3", "outside your zone"),
        ("hus: charge nearest", "still deploying"),
        ("hus: move to 12,11", "cannot stand there"),
    ] {
        assert!(desk.submit("prussia", order).1.contains(words), "{order}");
    }
    let (_, answer) = desk.submit("france", "horse: move to A7");
    assert!(answer.contains("has its place already"));
    let (code, answer) = desk.submit(
        "prussia",
        "hus: deploy at 44,6 facing east\nguard: move to K2; form column\n\
         gren1: deploy at 34.5,7\nready",
    );
    assert!(
        code == 0 && answer.contains("It will stand at H2, 44,6, facing east, in line."),
        "{answer}"
    );
    desk.submit("france", "ready");
    desk.ok("resolve g");
    let hus = desk.unit("show g", "hus");
    let guard = desk.unit("show g", "guard");
    assert_eq!(guard["at"], json!([63, 9]));
    assert_eq!(guard["formation"], json!("column"));
    assert_eq!(hus["facing"], json!(90));
    assert_ne!(
        desk.unit("show g", "gren1")["at"],
        json!([34.5, 7]),
        "fus1 stands there"
    );
    assert_eq!(desk.json("show g")["turn"], json!(0));
    assert_eq!(desk.json("show g")["deploying"], json!(false));
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "guard")["at"], json!([63, 9]));
    desk.ok("audit g");
}

#[test]
fn an_army_withdraws_without_fighting_unless_it_thinks_again() {
    let desk = war();
    desk.submit("prussia", "ready");
    let (_, answer) = desk.submit("france", "Withdraw the army");
    assert!(answer.contains("WITHDRAW"));
    desk.submit("france", "horse: halt");
    desk.ok("resolve g");
    let before = desk.json("show g")["units"].clone();
    desk.submit("prussia", "ready");
    desk.submit("france", "withdraw the army");
    let printed = desk.ok("resolve g");
    assert!(printed.contains("France withdrew from the field"));
    assert_eq!(desk.json("show g --battle 1")["units"], before);
    assert_eq!(desk.json("show g")["rules"], json!("ladder"));
    desk.ok("umpire rollback g --reason mistake");
    assert_eq!(desk.json("show g")["rules"], json!("rifle"));
    assert_eq!(desk.json("campaign status g")["battles"], json!([]));
    assert_eq!(desk.json("show g")["turn"], json!(1));
    assert_eq!(
        desk.json("status g")["waiting_for"],
        json!(["france", "prussia"])
    );
    desk.ok("audit g");
}

#[test]
fn a_result_that_was_entered_wrongly_is_taken_back() {
    let desk = war();
    let printed = desk.ok("campaign result g --winner france --loss guard=12");
    assert!(printed.contains("victory"));
    desk.ok("umpire rollback g --reason typo");
    desk.ok("resolve g --force");
    desk.ok("campaign result g --winner france --loss guard=12");
    desk.refuses(
        "umpire rollback g --turn 1 --reason typo",
        "no turn of this battle",
    );
    for _ in 0..2 {
        desk.ok("umpire rollback g --reopen --reason typo");
    }
    assert_eq!(desk.unit("show g", "guard")["casualties"], json!(0));
    desk.ok("campaign result g --winner prussia");
    assert_eq!(
        desk.json("campaign status g")["points"],
        json!({ "prussia": 1, "france": 0 })
    );
    desk.ok("audit g");
}

#[test]
fn a_crash_between_two_battles_is_made_good() {
    let desk = war();
    desk.ok("campaign result g --winner france");
    let log = desk.read("games/g/log.jsonl");
    let first_two_lines: String = log.split_inclusive('\n').take(2).collect();
    desk.file("games/g/log.jsonl", first_two_lines);
    // A line that was never written leaves no high-water mark.
    std::fs::remove_dir_all(desk.0.path().join("marks")).unwrap();
    let (_, answer) = desk.submit("prussia", "ready");
    assert!(answer.contains("has not opened yet"));
    desk.ok("tick");
    assert_eq!(desk.json("show g")["deploying"], json!(true));
}

#[test]
fn a_faulty_campaign_is_refused_with_its_line() {
    let desk = war();
    for (right, wrong, line, words) in [
        (
            "next = \"second\"",
            "next = \"secnd\"",
            10,
            "Did you mean \"second\"",
        ),
        (
            "scenario = \"wissembourg\"",
            "scenario = \"waterloo\"",
            23,
            "neither a built-in scenario nor a file",
        ),
        (
            "scenario = \"wissembourg\"",
            "scenario = \"gone.toml\"",
            23,
            "gone.toml",
        ),
        (
            "scenario = \"wissembourg\"",
            "scenario = \"edgehill\"",
            22,
            "sides are not the campaign's",
        ),
        (
            "guard = \"fus2\"",
            "gard = \"fus2\"",
            17,
            "no unit in this campaign called \"gard\"",
        ),
        (
            "guard = \"fus2\"",
            "guard = \"fus9\"",
            17,
            "no unit in that scenario called \"fus9\"",
        ),
        (
            "guard = \"fus2\"",
            "guard = \"line1\"",
            17,
            "not on the side of guard",
        ),
        (
            "guard = \"fus2\"",
            "guard = \"hus\"",
            17,
            "hus is cavalry, but guard is infantry",
        ),
        (
            "points = 2",
            "next = \"second\"",
            14,
            "cannot end once it reaches second",
        ),
        (
            "prussia = \"third\"",
            "prussia = \"end\"",
            22,
            "no result leads to third",
        ),
        ("\"L2\"", "\"L8\"", 18, "takes in the enemy's"),
        ("recovery = 50", "recovery = 150", 2, "0 to 100"),
    ] {
        desk.file("bad.toml", WAR.replace(right, wrong));
        desk.refuses("campaign check bad.toml", &format!("bad.toml:{line}:"));
        desk.refuses("campaign check bad.toml", words);
    }
}

#[test]
fn august_1870_is_played_to_its_end_by_mail() {
    let club = Club::unopened("august-1870");
    club.tick();
    let mut briefings = 0;
    while let Some(round) = club.state().round {
        club.wait(20 * 60);
        if club.last_to(BOB).subject.contains("briefing") {
            briefings += 1;
        }
        for (seat, player) in [("prussia", ANN), ("france", BOB)] {
            let view = club.state().view(Some(id(seat)));
            let orders = if view.track.is_deploying() {
                galloper::rules::advise(&view).unwrap().examples.join("\n")
            } else {
                draft(&view).unwrap()
            };
            let answer = club.write(player, &format!("{orders}\nready"));
            assert!(
                answer.says("You are in"),
                "round {}: {orders}",
                round.opening.round
            );
        }
        assert_ne!(club.state().round, Some(round));
    }
    let state = club.state();
    assert!(state.table.is_over());
    assert_eq!(state.table.earlier_battles(), 3);
    assert_eq!(briefings, 4);
    let position = state.table.start().campaign_position.as_ref().unwrap();
    assert!(position.strengths.values().any(|&strength| strength < 100));
    let sent = club.sent.borrow();
    let replays = sent
        .iter()
        .filter(|mail| mail.subject.contains("the replay"));
    assert_eq!(replays.count(), 2);
    assert!(
        sent.iter()
            .any(|mail| mail.to == ANN && mail.says("The campaign is over"))
    );

    let record = Record::read(&club.home, "brook").unwrap();
    let findings = galloper::audit::audit(&record.dir, &record.commits).unwrap();
    assert_eq!(findings.verified_rounds as u32, state.last_round);
    let replay = crate::replays::whole_text(&galloper::export::replay(&state).unwrap());
    for title in ["Wissembourg, 4", "Spicheren, 6", "St-Privat, 18"] {
        assert!(replay.contains(title), "{title}");
    }
}
