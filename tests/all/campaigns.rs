//! Linked battles, and deploying before them.

use galloper::game::{Record, draft};
use serde_json::{Value, json};

use crate::audit::rechained;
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
    // The guard is at 33%, and gets back 33 of the 67 lost: 66% of 18 is 12. The horse get back 50, and a draft of 25: 6 of 8.
    assert_eq!(
        [
            desk.unit("show g", "guard")["figures"].clone(),
            desk.unit("show g", "horse")["figures"].clone()
        ],
        [json!(12), json!(6)]
    );
    assert_eq!(
        desk.unit("show g", "fus1")["figures"],
        json!(18),
        "those who are not named come fresh"
    );
    assert!(
        desk.ok("report g --as prussia")
            .contains("Prussia 0, France 1")
            && desk
                .ok("report g --as prussia --battle 1")
                .contains("fought on a")
    );
    desk.refuses("export g", "not over");
    desk.ok("campaign result g --winner prussia");
    let status = desk.json("campaign status g");
    assert_eq!(
        [&status["over"], &status["leader"], &status["points"]],
        [
            &json!(true),
            &json!("prussia"),
            &json!({ "prussia": 2, "france": 1 })
        ]
    );
    desk.ok("export g");
    desk.ok("audit g.jsonl");
    let mut forged: Vec<Value> = desk
        .read("g.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["commit"].take())
        .collect();
    forged[2]["entries"][0]["started"]["scenario"]["units"][1]["figures"] = json!(18);
    desk.file("x.jsonl", rechained(&forged));
    desk.refuses(
        "audit x.jsonl",
        "x.jsonl:3: this battle, or the strength of a unit in it",
    );

    let other = war();
    other.ok("campaign result g --winner prussia --loss guard=all");
    assert_eq!(
        [
            other.json("show g")["rules"].clone(),
            other.unit("show g", "guard")["figures"].clone()
        ],
        [json!("ladder"), json!(2)]
    );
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
    assert!(
        desk.submit("france", "horse: move to A7")
            .1
            .contains("has its place already")
    );
    let (code, answer) = desk.submit(
        "prussia",
        "hus: deploy at 44,6 facing east\nguard: move to K2; form column\ngren1: deploy at 34.5,7\nready",
    );
    assert!(
        code == 0 && answer.contains("It will stand at H2, 44,6, facing east, in line."),
        "{answer}"
    );
    desk.submit("france", "ready");
    desk.ok("resolve g");
    let (hus, guard) = (desk.unit("show g", "hus"), desk.unit("show g", "guard"));
    assert_eq!(
        [&guard["at"], &guard["formation"], &hus["facing"]],
        [&json!([63, 9]), &json!("column"), &json!(90)]
    );
    assert_ne!(
        desk.unit("show g", "gren1")["at"],
        json!([34.5, 7]),
        "fus1 stands there"
    );
    assert_eq!(
        [
            &desk.json("show g")["turn"],
            &desk.json("show g")["deploying"]
        ],
        [&json!(0), &json!(false)]
    );
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "guard")["at"], json!([63, 9]));
    desk.ok("audit g");
}

#[test]
fn an_army_withdraws_without_fighting_unless_it_thinks_again() {
    let desk = war();
    desk.submit("prussia", "ready");
    assert!(
        desk.submit("france", "Withdraw the army")
            .1
            .contains("WITHDRAW")
    );
    desk.submit("france", "horse: halt");
    desk.ok("resolve g");
    let before = desk.json("show g")["units"].clone();
    desk.submit("prussia", "ready");
    desk.submit("france", "withdraw the army");
    assert!(
        desk.ok("resolve g")
            .contains("France withdrew from the field")
    );
    assert_eq!(
        (
            desk.json("show g --battle 1")["units"].clone(),
            desk.json("show g")["rules"].clone()
        ),
        (before, json!("ladder"))
    );
    desk.ok("umpire rollback g --reason mistake");
    assert_eq!(
        (
            desk.json("show g")["rules"].clone(),
            desk.json("campaign status g")["battles"].clone()
        ),
        (json!("rifle"), json!([]))
    );
    assert_eq!(
        (
            desk.json("show g")["turn"].clone(),
            desk.json("status g")["waiting_for"].clone()
        ),
        (json!(1), json!(["france", "prussia"]))
    );
    desk.ok("audit g");
}

#[test]
fn a_result_that_was_entered_wrongly_is_taken_back() {
    let desk = war();
    assert!(
        desk.ok("campaign result g --winner france --loss guard=12")
            .contains("victory")
    );
    desk.ok("umpire rollback g --reason typo");
    desk.ok("resolve g --force");
    desk.ok("campaign result g --winner france --loss guard=12");
    desk.refuses(
        "umpire rollback g --turn 1 --reason typo",
        "no turn of this battle",
    );
    (0..2).for_each(|_| drop(desk.ok("umpire rollback g --reopen --reason typo")));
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
    desk.file(
        "games/g/log.jsonl",
        desk.read("games/g/log.jsonl")
            .split_inclusive('\n')
            .take(2)
            .collect::<String>(),
    );
    // A line that was never written leaves no high-water mark.
    std::fs::remove_dir_all(desk.0.path().join("marks")).unwrap();
    assert!(
        desk.submit("prussia", "ready")
            .1
            .contains("has not opened yet")
    );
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
        briefings += usize::from(club.last_to(BOB).subject.contains("briefing"));
        for (seat, player) in [("prussia", ANN), ("france", BOB)] {
            let view = club.state().view(Some(id(seat)));
            let orders = if view.track.is_deploying() {
                galloper::rules::advise(&view).unwrap().examples.join("\n")
            } else {
                draft(&view).unwrap()
            };
            assert!(
                club.write(player, &format!("{orders}\nready"))
                    .says("You are in"),
                "round {}: {orders}",
                round.opening.round
            );
        }
        assert_ne!(club.state().round, Some(round));
    }
    let state = club.state();
    assert!(state.table.is_over() && state.table.earlier_battles() == 3 && briefings == 4);
    assert!(
        state
            .table
            .start()
            .campaign_position
            .as_ref()
            .unwrap()
            .strengths
            .values()
            .any(|&strength| strength < 100)
    );
    assert_eq!(
        club.sent
            .borrow()
            .iter()
            .filter(|sent| sent.subject.contains("the replay"))
            .count(),
        2
    );
    assert!(
        club.sent
            .borrow()
            .iter()
            .any(|sent| sent.to == ANN && sent.says("The campaign is over"))
    );
    let record = Record::read(&club.home, "brook").unwrap();
    assert_eq!(
        galloper::audit::audit(&record.dir, &record.commits)
            .unwrap()
            .verified_rounds as u32,
        state.last_round
    );
    let replay = crate::replays::whole_text(&galloper::export::replay(&state).unwrap());
    assert!(
        ["Wissembourg, 4", "Spicheren, 6", "St-Privat, 18"]
            .iter()
            .all(|title| replay.contains(title))
    );
}
