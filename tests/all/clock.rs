//! Deadlines, reminders, and when a turn runs, in a game by mail whose clock the test moves.

use galloper::email::{Config, Schedule, date_ahead};
use jiff::Timestamp;

use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::language::BROOK;

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

/// Runs a tick at that time, and returns how many turns have then been played.
fn turn_at(club: &Club, time: &str) -> u32 {
    club.tick_at(time);
    club.turn()
}

#[test]
fn a_pace_keeps_its_hour_through_daylight_saving_and_late_reports() {
    let deadline = |schedule: &str, sent: &str| {
        Schedule::parse(Some(schedule), &Config::default())
            .unwrap()
            .deadline(time(sent))
    };
    let london = "every 3 days at 20:00 Europe/London";
    // British clocks go forward on 28 March 2027, and back on 31 October.
    assert_eq!(
        deadline(london, "2027-03-26T20:35Z"),
        time("2027-03-29T19:00Z")
    );
    assert_eq!(
        deadline(london, "2027-10-29T19:35Z"),
        time("2027-11-01T20:00Z")
    );
    assert_eq!(
        deadline(london, "2027-01-05T03:00Z"),
        time("2027-01-08T20:00Z")
    );
    assert_eq!(
        deadline("Daily at 11:45pm UTC", "2027-01-05T00:20Z"),
        time("2027-01-05T23:45Z")
    );
    assert_eq!(
        deadline("every day at 01:30 Europe/London", "2027-03-27T02:00Z"),
        time("2027-03-28T01:30Z"),
        "that hour is skipped"
    );
    assert_eq!(
        deadline("every 2 weeks at 8pm America/New_York", "2027-01-04T15:00Z"),
        time("2027-01-19T01:00Z")
    );
    for wrong in [
        "every 0 days",
        "sometimes",
        "every 3 days at 25:00",
        "every 3 days at 20:00 Europe/Narnia",
        "every 9999 weeks",
    ] {
        assert!(
            Schedule::parse(Some(wrong), &Config::default()).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn dates_are_read_only_where_they_are_certain() {
    let read =
        |text| date_ahead(text, jiff::civil::date(2027, 12, 20)).map(|date| date.to_string());
    for text in [
        "2028-01-05",
        "5 January",
        "the 5th of Jan",
        "January 5, 2028",
        "Wednesday 05 January",
    ] {
        assert_eq!(read(text).as_deref(), Some("2028-01-05"), "{text}");
    }
    assert_eq!(read("Friday").as_deref(), Some("2027-12-24"));
    for text in ["5/1", "soon", "2027-01-05", "Monday 5 January"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn when_all_are_in_the_turn_runs_an_hour_after_the_last_read_back_was_sent() {
    let club = Club::new();
    club.write(ANN, "fus1: advance 3\nready");
    club.receive(club.reply(BOB, "gmail", "drag: walk 2"));
    assert_eq!(turn_at(&club, "2027-01-04T15:00Z"), 0);
    assert_eq!(turn_at(&club, "2027-01-04T15:59Z"), 0);
    assert_eq!(turn_at(&club, "2027-01-04T16:00Z"), 1);
}

#[test]
fn wait_holds_the_turn_to_the_deadline_and_its_grace() {
    let club = Club::new();
    club.write(ANN, "ready");
    club.write(BOB, "drag: walk 2\nwait");
    let refusal = club
        .game()
        .resolve(None, false, club.now.get())
        .unwrap_err();
    assert!(refusal.cause.contains("france asked"));
    assert_eq!(turn_at(&club, "2027-01-07T20:29Z"), 0);
    assert_eq!(turn_at(&club, "2027-01-07T20:30Z"), 1);
}

#[test]
fn only_those_who_are_not_in_are_reminded_and_only_once() {
    let club = Club::new();
    club.write(ANN, "fus1: advance 9");
    assert_eq!(club.tick_at("2027-01-06T19:59Z").len(), 0);
    let sent = club.tick_at("2027-01-06T20:00Z");
    assert_eq!(sent.len(), 1);
    assert_eq!(sent[0].to, BOB);
    assert!(sent[0].subject.contains("reminder"));
    assert_eq!(club.tick_at("2027-01-07T12:00Z").len(), 0);
}

#[test]
fn a_host_that_was_off_for_weeks_resolves_one_turn_and_the_umpire_hears_who_was_silent() {
    let club = Club::new();
    club.write(ANN, "hus: walk 12");
    assert_eq!(turn_at(&club, "2027-01-25T09:00Z"), 1);
    assert_eq!(turn_at(&club, "2027-01-25T09:05Z"), 1);
    assert_eq!(turn_at(&club, "2027-01-28T20:29Z"), 1);
    assert!(
        club.last_to(UMPIRE)
            .says("French was not in by the deadline of turn 1")
    );
    assert_eq!(turn_at(&club, "2027-01-28T20:30Z"), 2);
    assert_eq!(club.y_of("hus"), 1200, "the standing order carried on");
    assert!(club.last_to(BOB).says("Not in by the deadline"));
}

#[test]
fn the_deadline_runs_from_when_the_report_was_really_sent() {
    let club = Club::unopened(BROOK);
    assert!(club.tick_at("2027-02-01T10:00Z")[0].says("due by Thursday 4 February, 20:00 GMT"));
    assert_eq!(club.state().deadline(), Some(time("2027-02-04T20:00Z")));
}

#[test]
fn a_line_still_unread_after_an_hour_reaches_the_umpire_unless_they_play() {
    for (settings, is_told) in [
        (String::new(), true),
        (format!("[mail]\numpire = \"{BOB}\""), false),
    ] {
        let club = Club::new();
        club.drop_file("galloper.toml", settings);
        club.write(ANN, "fus1: blunder to the ford");
        club.wait(60);
        assert_eq!(
            club.tick()
                .iter()
                .any(|sent| sent.says("blunder to the ford")),
            is_told
        );
    }
}

#[test]
fn away_puts_the_deadline_off_and_everyone_is_told() {
    let club = Club::new();
    club.write(ANN, "away until 20 January");
    assert!(club.last_to(BOB).says("away until Wednesday 20 January"));
    assert!(club.last_to(BOB).says("due by Thursday 21 January, 20:00"));
    assert_eq!(turn_at(&club, "2027-01-21T20:29Z"), 0);
    assert_eq!(turn_at(&club, "2027-01-21T20:30Z"), 1);
    assert!(club.write(ANN, "away until 5/3").says("not understood"));
    assert!(
        club.write(ANN, "away until 1 December")
            .says("at most 60 days")
    );
}

#[test]
fn the_umpire_can_extend_pause_and_resume() {
    let club = Club::new();
    club.game().extend(2, None, club.now.get()).unwrap();
    assert!(club.tick()[0].says("Saturday 9 January, 20:00"));
    club.game()
        .pause("holidays.", None, club.now.get())
        .unwrap();
    assert_eq!(turn_at(&club, "2027-03-01T12:00Z"), 0);
    club.game().resume(None, club.now.get()).unwrap();
    assert_eq!(turn_at(&club, "2027-03-04T20:29Z"), 0);
    assert_eq!(turn_at(&club, "2027-03-04T20:30Z"), 1);
}

#[test]
fn live_counter_moves_take_two_rounds_of_mail() {
    let club = Club::unopened(&BROOK.replace("turns = 18", "turns = 18\ncounter_moves = \"live\""));
    club.tick();
    club.write(ANN, "gren1: advance 3\nready");
    club.write(BOB, "ready");
    assert!(club.last_to(BOB).subject.contains("first moves"));
    assert!(club.last_to(BOB).says("Counter-moves for turn 1 are due"));
    club.write(ANN, "ready");
    club.write(BOB, "drag: walk 2\nready");
    assert_eq!(club.turn(), 1);
    assert_eq!(club.state().last_round, 3);
    assert_eq!(club.y_of("drag"), 4200);
}
