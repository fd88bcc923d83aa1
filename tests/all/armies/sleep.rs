//! Sleeping through quiet turns, by mail.

use super::scenario;
use crate::clients::Sent;
use crate::club::{ANN, BOB, Club, DAY};
use crate::fog::masked;
use crate::table::id;
use galloper::game::{EnteredBy, numbered};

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
fn a_sleeper_is_woken_when_a_friend_who_is_going_nowhere_bars_the_only_bridge() {
    let club = Club::unopened(&scenario(
        "terrain = [{ kind = 'river', path = [[0, 30], [96, 30]] }, { kind = 'bridge', at = [48, 30] }]",
        &[
            ("bill", "bases = 4; formation = 'column'; at = [48, 32]"),
            ("bert", "bases = 4; formation = 'column'; at = [48, 26]"),
            ("rex", "at = [48, 94]"),
        ],
    ));
    club.tick();
    club.write(ANN, "bert: move to 48,50\nwake me in 6 turns");
    club.write(BOB, "wake me in 6 turns");
    club.tick();
    // Bill is 4" deep, so bert closes up by 2" in turn 1, and cannot stir in turn 2.
    assert_eq!(club.turn(), 2);
    assert!(club.mail_to(ANN).last().unwrap().says("bert cannot go on"));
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

/// Ann has slept through two turns.
fn two_turns_slept(settings: &str) -> Club {
    let club = Club::unopened(&scenario(
        settings,
        &[
            ("bert", "at = [48, 8]"),
            ("bill", "at = [20, 8]"),
            ("rex", "at = [48, 88]"),
        ],
    ));
    club.tick();
    club.write(ANN, "wake me on contact");
    for _ in 0..2 {
        club.write(BOB, "ready");
        club.tick();
    }
    club
}

#[test]
fn two_mails_that_were_written_in_sleep_are_confirmed_together() {
    let club = two_turns_slept("");
    let replies = ["bert advance 9\nbill advance 9", "bill retire 3"].map(|typed| {
        club.wait(1);
        club.reply(ANN, "gmail", typed)
    });
    for reply in replies {
        club.exchange(ANN, reply);
    }
    club.write(ANN, "confirm\nready");
    club.write(BOB, "ready");
    club.tick();
    assert_eq!([club.y_of("bert"), club.y_of("bill")], [1100, 500]);
}

#[test]
fn going_back_to_sleep_without_a_report_loses_none_of_the_turns() {
    let club = two_turns_slept("");
    club.game()
        .submit(
            id("north"),
            &numbered("wake me on turn 5"),
            EnteredBy::Own,
            club.now.get(),
        )
        .unwrap();
    for _ in 0..2 {
        club.write(BOB, "ready");
        club.tick();
    }
    club.last_to(ANN).assert_says("1 to 4");
}

#[test]
fn turns_do_not_run_over_a_question_that_waits_for_its_answer() {
    let club = far_apart("");
    club.write(ANN, "wake me on contact");
    club.write(ANN, "resign");
    club.write(BOB, "wake me on contact");
    club.tick();
    assert_eq!(club.turn(), 0);
}

#[test]
fn under_fog_a_sleeper_who_wakes_changes_nothing_that_the_enemy_is_told() {
    let mails = [true, false].map(|wakes| {
        let club = two_turns_slept("fog = true\nsight = 20");
        club.wait(DAY);
        if wakes {
            club.write(ANN, "status");
        }
        let answer = club.write(BOB, "status");
        club.force_round();
        club.tick();
        masked(&(answer.text + &club.last_to(BOB).text))
    });
    assert_eq!(mails[0], mails[1]);
}

#[test]
fn an_amendment_that_overtakes_its_order_does_not_put_it_out() {
    let club = far_apart("");
    let [order, amendment] = ["bert advance 9", "bert hold fire"].map(|typed| {
        club.wait(5);
        club.reply(ANN, "gmail", typed)
    });
    club.exchange(ANN, amendment);
    club.exchange(ANN, order).assert_says("send it again");
    assert_eq!(club.steps("bert"), 1);
    club.assert_audit_passes();
}
