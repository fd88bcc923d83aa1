//! Sleeping through quiet turns, by mail.

use super::scenario;
use crate::clients::Sent;
use crate::club::{ANN, BOB, Club};
use crate::fog::masked;
use crate::table::id;

/// The two battalions are 80" apart, and march 3" a turn.
fn far_apart(settings: &str) -> Club {
    let club = Club::unopened(&scenario(
        settings,
        &[("bert", "at = [48, 8]"), ("rex", "at = [48, 88]")],
    ));
    club.tick();
    club
}

fn is_asleep(club: &Club, commander: &str) -> bool {
    club.state().sleepers.is_asleep(id(commander))
}

#[test]
fn when_everyone_sleeps_the_turns_run_at_once_and_each_gets_one_report() {
    let club = far_apart("");
    club.write(ANN, "bert advance 30\nwake me in 3 turns");
    let letters_before = club.mail_to(ANN).len();
    club.write(BOB, "wake me in 3 turns");
    club.tick();
    assert_eq!(club.turn(), 3);
    assert_eq!(club.y_of("bert"), 800 + 3 * 300);
    assert_eq!(club.mail_to(ANN).len(), letters_before + 1);
    let deadline = club.state().deadline().unwrap();
    assert!(deadline.duration_since(club.now.get()).as_hours() >= 48);
    club.assert_audit_passes();
}

#[test]
fn nobody_sleeps_more_than_six_turns() {
    let club = far_apart("");
    club.write(ANN, "wake me on contact");
    club.write(BOB, "wake me on contact");
    club.tick();
    assert_eq!(club.turn(), 6);
    assert!(!is_asleep(&club, "north") && !is_asleep(&club, "south"));
}

#[test]
fn contact_wakes_a_sleeper_whatever_they_asked() {
    let club = Club::unopened(&scenario(
        "",
        &[("bert", "at = [48, 8]"), ("rex", "at = [48, 46]")],
    ));
    club.tick();
    club.write(ANN, "bert hold fire\nwake me in 6 turns");
    club.write(BOB, "rex advance 30; hold fire\nwake me in 6 turns");
    club.tick();
    // Medium range is 24" and a quick march 4", so contact is at 28". The gap of 38" is 26" after four turns.
    assert_eq!(club.turn(), 4);
}

#[test]
fn a_sleeper_is_ready_in_each_round_and_an_enemys_message_does_not_wake_them() {
    let club = far_apart("");
    club.write(ANN, "wake me on turn 4");
    let letters_before = club.mail_to(ANN).len();
    for turn in 1..=2 {
        club.write(BOB, "to north: good morning\n\nready");
        club.tick();
        assert_eq!(club.turn(), turn);
        assert!(is_asleep(&club, "north"));
    }
    let is_report = |sent: &Sent| sent.says("rex") && sent.says("bert");
    assert!(!club.mail_to(ANN)[letters_before..].iter().any(is_report));
    club.write(BOB, "ready");
    club.tick();
    assert!(!is_asleep(&club, "north"));
}

#[test]
fn writing_wakes_a_sleeper_whose_orders_then_wait_to_be_confirmed() {
    let club = far_apart("");
    club.write(ANN, "wake me on contact");
    for _ in 0..2 {
        club.write(BOB, "ready");
        club.tick();
    }
    club.write(ANN, "bert advance 9").assert_says("NOT stored");
    assert!(!is_asleep(&club, "north"));
    assert_eq!(club.steps("bert"), 0);
    club.write(ANN, "confirm");
    assert_eq!(club.steps("bert"), 1);
    club.assert_audit_passes();
}

#[test]
fn under_fog_nobody_learns_whether_the_enemy_is_asleep_or_in() {
    let answers = ["wake me on contact", "status"].map(|typed| {
        let club = far_apart("fog = true\nsight = 20");
        club.write(BOB, typed);
        let answer = club.write(ANN, "bert advance 3\nstatus");
        masked(&answer.text)
    });
    assert_eq!(answers[0], answers[1]);
}
