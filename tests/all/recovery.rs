//! Recovering from a wrong clock, an old or damaged log, or a rollback, without giving away dice or
//! secrets.

use std::fs;

use galloper::export::{Mended, back_up};
use galloper::game::Request;
use galloper::tick::TickRunner;
use serde_json::json;

use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::commands::Desk;
use crate::language::BROOK;
use crate::table::id;
use crate::umpire::STAFF;

const LOG: &str = "games/g/log.jsonl";

fn deadline(club: &Club) -> String {
    club.state().deadline().unwrap().to_string()
}

/// The hash by which the latest report promises the next dice.
fn promise(desk: &Desk) -> String {
    let report = desk.ok("report g");
    let (_, rest) = report.split_once("are promised").unwrap();
    rest.lines().nth(1).unwrap().to_owned()
}

#[test]
fn one_tick_with_the_clock_a_year_fast_times_nobody_out_and_the_next_mends_all() {
    let club = Club::new();
    let question = club.reply(ANN, "gmail", "to umpire: is it raining");
    club.tick_at("2028-01-04T12:30Z");
    assert_eq!(club.turn(), 0);
    assert_eq!(deadline(&club), "2028-01-07T20:00:00Z");
    club.now.set("2027-01-04T13:00Z".parse().unwrap());
    club.receive(question);
    club.tick();
    assert_eq!(deadline(&club), "2027-01-07T20:00:00Z");
    club.last_to(BOB).assert_says("due by Thursday 7 January");
    club.last_to(UMPIRE).assert_says("is it raining");
    club.write(ANN, "hus: walk 2");
    club.write(BOB, "drag: walk 2");
    club.wait(61);
    club.tick();
    assert_eq!(club.turn(), 1);
}

#[test]
fn a_turn_that_ran_by_a_fast_clock_gets_a_true_deadline() {
    let club = Club::new();
    club.tick_at("2027-02-04T12:30Z");
    club.tick_at("2027-01-04T13:00Z");
    assert_eq!(club.turn(), 1);
    assert_eq!(deadline(&club), "2027-01-07T20:00:00Z");
    club.assert_audit_passes();
}

#[test]
fn one_tick_with_the_clock_slow_times_nobody_out_either() {
    let club = Club::new();
    club.tick_at("2026-12-20T12:00Z");
    club.tick_at("2027-01-04T13:00Z");
    assert_eq!(club.turn(), 0);
    assert_eq!(deadline(&club), "2027-01-07T20:00:00Z");
}

#[test]
fn a_turn_that_everyone_is_in_for_keeps_to_an_extended_deadline_unless_all_say_ready_again() {
    for says_ready in [false, true] {
        let club = Club::new();
        club.write(ANN, "ready");
        club.write(BOB, "drag: walk 2");
        club.game().extend(2, None, club.now.get()).unwrap();
        club.tick_at("2027-01-09T19:00Z");
        assert_eq!(club.turn(), 0);
        if says_ready {
            club.write(ANN, "ready");
            club.write(BOB, "ready");
        } else {
            club.tick_at("2027-01-09T20:30Z");
        }
        assert_eq!(club.turn(), 1);
    }
}

#[test]
fn a_log_that_has_gone_back_stops_its_game_until_it_has_new_dice() {
    let desk = Desk::with(BROOK);
    let old = desk.read(LOG);
    let seen = promise(&desk);
    desk.submit("prussia", "hus: walk 2");
    desk.ok("resolve g --force");
    let new = desk.read(LOG);
    desk.file(LOG, &old);
    for command in ["resolve g --force", "tick", "backup b.zip", "audit g"] {
        desk.refuses(command, "has gone back");
    }
    assert!(desk.ok("status g").contains("has gone back"));
    assert_eq!(desk.read(LOG), old);
    desk.file(LOG, &new);
    desk.ok("tick");
    desk.file(LOG, &old);
    desk.ok("umpire resume g");
    assert_ne!(promise(&desk), seen);
    desk.ok("resolve g --force");
    desk.ok("audit g");
}

#[test]
fn a_round_whose_line_was_torn_after_its_reports_were_written_takes_no_new_orders() {
    let desk = Desk::with(BROOK);
    desk.ok("resolve g --force");
    let log = desk.read(LOG);
    desk.file(LOG, &log[..log.len() - 200]);
    let (_, printed) = desk.submit("prussia", "hus: retire 3");
    assert!(printed.contains("has gone back"));
}

#[test]
fn with_no_mark_a_backup_is_not_taken_for_the_whole_game() {
    let desk = Desk::with(BROOK);
    let old = desk.read(LOG);
    desk.ok("resolve g --force");
    desk.ok("backup b.zip");
    let seen = promise(&desk);
    desk.file(LOG, old);
    fs::remove_dir_all(desk.0.path().join("marks")).unwrap();
    desk.ok("restore b.zip --game g");
    assert_ne!(promise(&desk), seen);
}

#[test]
fn a_damaged_log_is_mended_whole_from_a_backup_that_has_the_damaged_line() {
    let desk = Desk::with(BROOK);
    desk.ok("backup b.zip");
    desk.refuses("restore b.zip --game g", "is not damaged");
    desk.refuses("restore b.zip --game h", "no game called");
    desk.ok("resolve g --force");
    let log = desk.read(LOG);
    desk.file(LOG, log.replacen("Hussars", "Hussarz", 1));
    fs::remove_file(desk.0.path().join("games/g/secret")).unwrap();
    desk.refuses("status g", "galloper restore BACKUP --game NAME");
    assert!(
        desk.ok("restore b.zip --game g")
            .contains("Nothing was lost")
    );
    assert_eq!(desk.read(LOG), log);
    desk.ok("resolve g --force");
}

#[test]
fn a_restored_game_never_plays_the_dice_that_it_was_backed_up_with() {
    let desk = Desk::with(BROOK);
    desk.submit("prussia", "hus: walk 2");
    desk.ok("backup b.zip");
    let seen = promise(&desk);
    let elsewhere = Desk(tempfile::TempDir::new().unwrap());
    elsewhere.ok(&format!(
        "restore {}",
        desk.0.path().join("b.zip").display()
    ));
    assert_ne!(promise(&elsewhere), seen);
    assert_eq!(
        elsewhere.json("status g")["waiting_for"],
        json!(["france"]),
        "her orders stand"
    );

    desk.ok("resolve g --force");
    desk.ok("new other --scenario s.toml");
    fs::remove_dir_all(desk.0.path().join("games/g")).unwrap();
    desk.ok("restore b.zip --game g");
    assert_ne!(promise(&desk), seen);
    for desk in [desk, elsewhere] {
        desk.ok("resolve g --force");
        desk.ok("audit g");
    }
}

#[test]
fn orders_that_were_lost_with_a_log_are_taken_again_from_their_mail() {
    let club = Club::new();
    let backup = club.home.path("b.zip");
    back_up(&club.home, &backup).unwrap();
    club.write(ANN, "hus: walk 2");
    let seen = club.state().round.unwrap().opening.commitment;
    fs::write(club.record().dir.log(), "rubbish\n").unwrap();
    let mended = TickRunner::open(&club.home, &|| club.now.get())
        .unwrap()
        .restore_game(&backup, "brook")
        .unwrap();
    assert_eq!(mended, Mended::FromBackup);
    assert_eq!(club.steps("hus"), 1);
    let refusal = club.game().resolve(None, true, club.now.get()).unwrap_err();
    assert!(refusal.cause.contains("may have seen the dice"));
    club.game().resume(None, club.now.get()).unwrap();
    assert!(club.is_in("prussia"));
    assert_ne!(club.state().round.unwrap().opening.commitment, seen);
}

#[test]
fn spaces_round_the_lines_of_a_log_do_no_harm() {
    let desk = Desk::with(BROOK);
    for tail in [" ", "\t \r", "\n \n  "] {
        desk.file(LOG, desk.read(LOG) + tail);
        desk.ok("resolve g --force");
    }
    // As 0.2.0 left one, and as Notepad would save it.
    desk.file(
        LOG,
        format!("\u{feff}{}", desk.read(LOG).replace("\n{", "\n {")),
    );
    desk.ok("export g --umpire");
    assert_eq!(desk.json("audit g.jsonl")["verified_rounds"], json!(3));
}

#[test]
fn a_damaged_journal_is_not_backed_up_and_stops_no_game() {
    let club = Club::new();
    club.write(ANN, "hus: walk 2");
    let journal = club.home.path("mail/journal.jsonl");
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, text.replacen("arrived", "arrivad", 1)).unwrap();
    let refusal = back_up(&club.home, &club.home.path("b.zip")).unwrap_err();
    assert!(refusal.cause.contains("journal.jsonl:1:"));
    club.write(BOB, "drag: walk 2");
    assert_eq!(club.steps("drag"), 1);
    club.last_to(UMPIRE)
        .assert_says("The mail journal was damaged");
    back_up(&club.home, &club.home.path("b.zip")).unwrap();
}

/// The files and folders at or under `path` that anyone but their owner may use.
#[cfg(unix)]
fn open_to_others(path: &std::path::Path) -> Vec<String> {
    use std::os::unix::fs::PermissionsExt;
    const GROUP_AND_OTHERS: u32 = 0o077;

    let mut found = Vec::new();
    if let Ok(entries) = path.read_dir() {
        for entry in entries {
            found.extend(open_to_others(&entry.unwrap().path()));
        }
    }
    if path.metadata().unwrap().permissions().mode() & GROUP_AND_OTHERS != 0 {
        found.push(path.display().to_string());
    }
    found
}

#[cfg(unix)]
#[test]
fn everything_in_a_home_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.ok("demo skirmish --out home");
    desk.ok("backup home/b.zip --home home");
    desk.ok("restore home/b.zip --home home/again");
    let home = desk.0.path().join("home");
    assert_eq!(open_to_others(&home), [""; 0]);

    // As 0.2.0 left them.
    for name in [
        "",
        "reports",
        "reports/turn-00",
        "reports/turn-00/umpire.txt",
    ] {
        let path = home.join("games/skirmish").join(name);
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    desk.ok("status --home home");
    assert_eq!(open_to_others(&home), [""; 0]);
}

#[test]
fn a_held_ending_that_is_rolled_back_shows_no_secret_and_no_result() {
    let club = Club::unopened(&format!(
        "fog = true\n{}",
        BROOK.replace("turns = 18", "turns = 2")
    ));
    club.tick();
    club.force_round();
    club.tick();
    club.game()
        .set_needs_approval(true, club.now.get())
        .unwrap();
    club.force_round();
    club.receive(club.reply(ANN, "gmail", "status\nto france: hello"));
    let secrets: Vec<String> = club
        .state()
        .revealed
        .values()
        .map(ToString::to_string)
        .collect();
    club.game()
        .roll_back(None, true, "a slip", club.now.get())
        .unwrap();
    let sent = club.tick();
    assert_eq!(secrets.len(), 2);
    assert!(sent.iter().any(|sent| sent.says("hello")));
    for sent in sent {
        assert!(
            secrets.iter().all(|secret| !sent.says(secret)),
            "{}",
            sent.text
        );
        assert!(!sent.html.contains(": the end"), "{}", sent.text);
        assert!(!sent.subject.contains("over"), "{}", sent.text);
    }
}

#[test]
fn notes_about_a_void_turn_go_with_it() {
    let desk = Desk::with(BROOK);
    desk.ok("resolve g --force");
    desk.ok("umpire rollback g --reopen --reason slip");
    desk.submit("prussia", "ready");
    desk.submit("france", "ready");
    desk.ok("resolve g");
    let report = desk.ok("report g --as france");
    assert!(report.contains("slip"), "{report}");
    assert!(!report.contains("forced"), "{report}");
}

/// The umpire rules that this side has won the current battle.
fn end_battle(club: &Club, winner: &str, reason: &str) {
    let mut game = club.game();
    let request = Request::End {
        winner: Some(winner.to_owned()),
        losses: Vec::new(),
    };
    let act = request.act(game.state()).unwrap();
    game.rule(act, reason, club.now.get()).unwrap();
}

/// Whether any result of a campaign's current battle leads to another.
fn has_next_battle(club: &Club) -> bool {
    let state = club.state();
    let campaign = state.table.campaign.as_ref().unwrap();
    let position = state.table.start().campaign_position.as_ref().unwrap();
    campaign.battles[position.battle_index].next != [None; 3]
}

#[test]
fn a_campaign_keeps_no_stale_notes_briefs_on_the_true_battle_and_names_its_own_winner() {
    let club = Club::unopened("august-1870");

    let first = club.state().battle().settings.title.clone();
    club.force_round();
    end_battle(&club, "france", "a mistake");
    club.game()
        .roll_back(None, false, "wrong result", club.now.get())
        .unwrap();
    let schedule = club.state().clock.schedule.unwrap();
    club.game()
        .seat(
            id("france"),
            "cat@example.org",
            schedule,
            None,
            club.now.get(),
        )
        .unwrap();
    let briefing = club
        .tick()
        .into_iter()
        .find(|sent| sent.to == "cat@example.org")
        .unwrap();
    assert!(
        briefing.subject.starts_with(&format!("{first}: briefing")),
        "{}",
        briefing.subject
    );

    end_battle(&club, "prussia", "the first");
    assert_eq!(club.state().view(Some(id("france"))).notices, [""; 0]);
    while has_next_battle(&club) {
        end_battle(&club, "prussia", "another");
    }
    end_battle(&club, "france", "the last");
    let state = club.state();
    let points = |side| state.table.standings(None).unwrap().points(id(side));
    assert!(points("prussia") > points("france"));
    assert!(galloper::tick::progress(&state).contains("prussia won"));
    assert_eq!(state.view(None).notices.len(), 1);
}

#[test]
fn letters_that_are_with_couriers_arrive_when_the_umpire_ends_the_battle() {
    let desk = Desk::with(STAFF);
    desk.submit("west", "to east: Hold the line");
    assert!(!desk.ok("report g --as east").contains("Hold the line"));
    desk.ok("umpire end g --reason dusk");
    assert!(desk.ok("report g --as east").contains("Hold the line"));
}

/// 0.2.0 wrote these. In `playing`, Ann has an unread line and Bob is in; `ended` is over, and Ann
/// has thanked the umpire.
#[test]
fn a_backup_and_saved_mail_from_the_last_release_play_on_and_audit() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs");
    desk.ok(&format!("restore {frozen}/format-2-backup.zip"));
    // Its rounds were played under an earlier revision of the rules, so only their dice can be
    // checked.
    let verdict = desk.unchecked(&format!("audit ended --mail {frozen}/format-2-saved.mbox"));
    assert_eq!(verdict["ok"], json!(true));
    assert_eq!(verdict["read_backs"], json!(1));
    assert_eq!(verdict["rolls"], json!(5));
    let notes = verdict["not_rederived"].as_array().unwrap();
    assert!(!notes.is_empty());
    assert!(notes.iter().all(|note| note["kind"] == "revision"));
    desk.file(
        "ended.jsonl",
        fs::read(format!("{frozen}/format-2-ended.export")).unwrap(),
    );
    desk.unchecked(&format!(
        "audit ended.jsonl --mail {frozen}/format-2-saved.mbox"
    ));

    desk.ok("umpire resume playing");
    assert_eq!(
        desk.json("status playing")["waiting_for"],
        json!(["prussia"])
    );
    desk.ok("resolve playing --force");
    desk.ok("tick");
    assert_eq!(desk.unit("show playing", "hus")["at"], json!([64, 6]));
    assert_eq!(desk.unchecked("audit playing")["verified_rounds"], json!(1));
}
