//! Mail through servers that misbehave. One bad message or recipient never holds up another.

use std::time::Duration;

use galloper::tick::{TickSummary, held_mail};

use crate::clients::{self, Sent, plain};
use crate::club::{ANN, BOB, Club};
use crate::commands::{Desk, galloper};
use crate::language::BROOK;
use crate::rogues::{Fault, Rogues};
use crate::table::id;

const UMPIRE: &str = "ump@example.org";
const STRANGER: &str = "From: shop@example.com\nSubject: Offers\n\nhus: charge nearest\n";
const DAY: i64 = 24 * 60;

struct Post {
    club: Club,
    rogues: Rogues,
}

impl Post {
    fn unopened(scenario: &str) -> Self {
        let (club, rogues) = (Club::unopened(scenario), Rogues::start());
        club.drop_file("galloper.toml", rogues.settings(30));
        Self { club, rogues }
    }

    fn new() -> Self {
        let post = Self::unopened(BROOK);
        assert_eq!(post.tick().troubles, []);
        post
    }

    fn tick(&self) -> TickSummary {
        let tally = self.club.try_tick();
        self.club
            .sent
            .borrow_mut()
            .append(&mut self.rogues.script().delivered);
        tally
    }

    /// The first trouble of a tick, with its remedy.
    fn trouble(&self) -> String {
        self.tick()
            .troubles
            .first()
            .map(ToString::to_string)
            .unwrap_or_default()
    }

    fn write(&self, address: &str, typed: &str, fault: Option<Fault>) -> usize {
        self.rogues
            .post(self.club.reply(address, "gmail", typed), fault)
    }

    fn turn(&self) -> u32 {
        self.club.state().battle().track.turn
    }

    fn mail_to(&self, address: &str) -> Vec<Sent> {
        self.club
            .sent
            .borrow()
            .iter()
            .filter(|sent| sent.to == address)
            .cloned()
            .collect()
    }

    fn bounce(&self, sent: &Sent, headers: &str) {
        let text = format!("This address does not exist: <{}>.\n\n{headers}", sent.to);
        let serial = self.rogues.script().inbox.len();
        self.rogues.post(
            format!(
                "From: MAILER-DAEMON <>\nSubject: Returned {serial}\n{}",
                plain(&text)
            ),
            None,
        );
    }
}

#[test]
fn orders_that_the_server_will_not_give_up_are_waited_for_and_not_lost() {
    for fault in [
        Fault::NilBody,
        Fault::BareOk,
        Fault::No,
        Fault::NoAtAll,
        Fault::HangsUp,
        Fault::Gibberish,
    ] {
        let post = Post::new();
        post.write(ANN, "hus: walk 2", Some(fault));
        post.write(BOB, "ready", None);
        post.club.wait(10 * DAY);
        let trouble = post.trouble();
        assert!(
            trouble.contains("cannot be fetched") && !trouble.contains("walk 2"),
            "{fault:?}: {trouble}"
        );
        assert_eq!(
            (post.turn(), post.club.is_in("france"), post.tick().troubles),
            (0, true, vec![]),
            "{fault:?}"
        );
        post.rogues.script().faults.clear();
        post.tick();
        assert_eq!(
            post.club
                .state()
                .battle()
                .unit(id("hus"))
                .unwrap()
                .piece
                .pose
                .at
                .y,
            600,
            "{fault:?}"
        );
    }
}

#[test]
fn a_mail_that_can_never_be_fetched_holds_its_turn_for_a_day_at_most() {
    let post = Post::new();
    post.write(ANN, "hus: walk 2", Some(Fault::No));
    post.club.wait(10 * DAY);
    post.tick();
    post.club.wait(DAY);
    post.tick();
    assert!(
        post.turn() == 1 && post.mail_to(UMPIRE)[0].says("from ann@example.org, cannot be fetched")
    );
}

#[test]
fn strangers_mail_is_never_downloaded_and_stops_nothing() {
    let post = Post::new();
    let mut script = post.rogues.script();
    (
        script.junk_is_shut,
        script.refuses_search,
        script.warns_on_examine,
    ) = (true, true, true);
    drop(script);
    for fault in [None, Some(Fault::No), Some(Fault::NoAtAll)] {
        post.rogues.post(STRANGER, fault);
    }
    post.rogues.post(
        format!(
            "From: {ANN}\nDate: Mon, 4 Jan 2021 12:00:00 +0000\nSubject: Moving house\n\nHelp!\n"
        ),
        None,
    );
    let theirs = [ANN, BOB].map(|player| post.write(player, "ready", None));
    post.tick();
    assert_eq!((post.turn(), post.tick().troubles), (1, vec![]));
    assert_eq!(post.rogues.script().downloaded, theirs);
    assert!(post.mail_to(UMPIRE)[0].says("The junk folder cannot be read"));
}

#[test]
fn a_server_that_only_says_still_here_is_given_up_on() {
    for word in ["LOGIN", "EXAMINE", "FETCH"] {
        let post = Post::new();
        post.club
            .drop_file("galloper.toml", post.rogues.settings(2));
        post.write(ANN, "hus: walk 2", None);
        post.rogues.script().stalls_at = Some(word);
        assert!(post.trouble().contains("no answer within 2 s"), "{word}");
        post.rogues.script().stalls_at = None;
        post.club
            .drop_file("galloper.toml", post.rogues.settings(30));
        post.tick();
        assert_eq!(post.club.steps("hus"), 1, "{word}");
    }
}

#[test]
fn a_letter_that_is_refused_is_dropped_alone_and_its_writer_is_told() {
    let post = Post::new();
    post.rogues.script().filter = Some((
        "http://spam.example",
        "554 5.7.1 Message contains a listed URL",
    ));
    post.write(ANN, "to france: look at http://spam.example\nready", None);
    post.write(BOB, "ready", None);
    assert!(
        post.trouble()
            .contains("objects to something in that one mail")
    );
    assert!(post.club.last_to(BOB).subject.contains("turn 1 of 18"));
    assert!(
        post.mail_to(ANN)
            .iter()
            .any(|sent| sent.says("refused your message to French"))
    );
    let offers = post.rogues.script().offers;
    assert_eq!(
        (post.tick().troubles, post.rogues.script().offers),
        (vec![], offers)
    );
}

#[test]
fn a_dead_address_in_a_finished_game_is_reported_once() {
    let post = Post::unopened(&BROOK.replace("turns = 18", "turns = 1"));
    post.tick();
    post.rogues
        .script()
        .recipient_replies
        .insert(BOB, "550 5.1.1 No such user");
    post.club
        .game()
        .resolve(None, true, post.club.now.get())
        .unwrap();
    assert!(
        post.trouble().contains("Check the address")
            && post.club.last_to(ANN).subject.contains("the replay")
    );
    post.club.wait(2 * DAY);
    assert_eq!(post.tick().troubles, []);

    // No game is in play now, and the post still answers.
    post.write(ANN, "resend\nto umpire: thanks for running it", None);
    post.club.wait(61);
    assert_eq!(post.tick().read, 1);
    assert!(
        post.club.last_to(ANN).subject.contains("the replay")
            && post.club.last_to(UMPIRE).says("thanks for running it")
    );
}

#[test]
fn a_busy_server_or_a_daily_limit_loses_nothing_and_blames_no_address() {
    for reply in [
        "421 4.3.2 Service shutting down",
        "550 5.4.5 Daily user sending limit exceeded",
        "451 4.3.0 Try later",
    ] {
        for step in 0..3 {
            let post = Post::unopened(BROOK);
            let mut script = post.rogues.script();
            match step {
                0 => script.sender_reply = Some(reply),
                1 => script.recipient_replies = [(ANN, reply), (BOB, reply)].into(),
                _ => script.filter = Some(("GALLOPER", reply)),
            }
            drop(script);
            let trouble = post.trouble();
            assert!(
                trouble.contains(reply) && !trouble.contains("Check the address"),
                "{trouble}"
            );
            *post.rogues.script() = Default::default();
            assert_eq!(
                (
                    post.tick().troubles,
                    post.mail_to(ANN).len(),
                    post.mail_to(BOB).len()
                ),
                (vec![], 1, 1)
            );
        }
    }
}

#[test]
fn words_in_an_address_that_a_refusal_repeats_are_not_taken_for_the_servers() {
    let post = Post::unopened(BROOK);
    post.rogues.script().recipient_replies.insert(
        BOB,
        "550 5.1.1 <bob@dailyplanet.example> at 10.2.2.1: User unknown",
    );
    assert!(post.trouble().contains("Check the address") && post.mail_to(ANN).len() == 1);
}

#[test]
fn a_reply_with_a_good_key_is_read_whatever_its_date() {
    let post = Post::new();
    post.rogues.post(
        post.club
            .reply(ANN, "gmail", "hus: walk 2")
            .replacen("Jan 2027", "Jan 2021", 1),
        None,
    );
    assert_eq!((post.tick().read, post.club.steps("hus")), (1, 1));
}

#[test]
fn a_server_that_is_slow_to_take_a_mail_gets_it_once() {
    let post = Post::unopened(BROOK);
    post.club
        .drop_file("galloper.toml", post.rogues.settings(2));
    post.rogues.script().pause_after_data = Duration::from_millis(2500);
    post.tick();
    post.tick();
    assert_eq!((post.mail_to(ANN).len(), post.mail_to(BOB).len()), (1, 1));
}

#[test]
fn a_player_whose_report_has_bounced_is_not_timed_out() {
    for has_subject in [true, false] {
        let post = Post::new();
        let report = post.club.last_to(BOB);
        post.bounce(
            &report,
            &if has_subject {
                format!("Subject: {}", report.subject)
            } else {
                String::new()
            },
        );
        post.write(ANN, "ready", None);
        post.tick();
        assert!(
            post.club.last_to(UMPIRE).says("They will not be timed out"),
            "{}",
            post.club.last_to(UMPIRE).text
        );
        post.club.wait(10 * DAY);
        post.tick();
        assert_eq!(
            (post.turn(), post.mail_to(BOB).len()),
            (0, 2),
            "it is sent again, and this time it does not bounce"
        );
        post.club.wait(2 * DAY);
        post.tick();
        assert_eq!(post.turn(), 0, "he has a whole turn's time");
        post.club.wait(2 * DAY);
        post.tick();
        assert_eq!(post.turn(), 1);
    }
}

#[test]
fn a_warning_of_delay_is_no_bounce() {
    let post = Post::new();
    let report = post.club.last_to(BOB);
    post.bounce(
        &report,
        &format!("Action: delayed\nSubject: {}", report.subject),
    );
    post.club.wait(10 * DAY);
    post.tick();
    assert_eq!(
        (post.turn(), held_mail(&post.club.home).unwrap().len()),
        (1, 1)
    );
}

#[test]
fn setup_passes_a_relay_that_replaces_the_message_id_and_gives_the_servers_whole_reason() {
    let (desk, rogues) = (Desk(tempfile::TempDir::new().unwrap()), Rogues::start());
    let setup = format!(
        "setup --address games@example.org --imap 127.0.0.1:{} --smtp 127.0.0.1:{} --imap-security none --smtp-security none --password-env WORD",
        rogues.imap_port, rogues.smtp_port
    );
    let run = || {
        let output = galloper(desk.0.path(), &setup)
            .env("WORD", "open-sesame")
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    // The last word is the password in base64.
    rogues.script().login_refusal = Some(
        "NO [AUTHENTICATIONFAILED] Application-specific password required: https://help.example/answer/185833 for b3Blbi1zZXNhbWU=",
    );
    let refusal = run();
    assert!(
        refusal.contains("Application-specific password required: https://help.example/answer/185833 for (hidden)"),
        "{refusal}"
    );
    rogues.script().login_refusal = None;
    assert!(run().contains("Mail works both ways"));
}

#[test]
fn a_game_is_played_to_its_end_through_servers_that_do_all_of_this() {
    let post = Post::unopened(&BROOK.replace("turns = 18", "turns = 6"));
    post.club
        .drop_file("galloper.toml", post.rogues.settings(3));
    let faults = [
        Fault::NilBody,
        Fault::BareOk,
        Fault::No,
        Fault::NoAtAll,
        Fault::HangsUp,
        Fault::Gibberish,
    ];
    post.tick();
    for (turn, fault) in faults.into_iter().enumerate() {
        post.rogues.post(STRANGER, Some(fault));
        let typed = "Hello!\n--- Right wing ---\nhus: walk 1\nall: hold fire\nto france: see http://spam.example\nready\n\nRegards\nHussars Walk";
        let hers = post.rogues.post(
            post.club.reply(ANN, clients::CLIENTS[2 * turn], typed),
            Some(fault),
        );
        post.write(BOB, "Resign?\nall: hold fire\nready", None);
        let mut script = post.rogues.script();
        (
            script.junk_is_shut,
            script.refuses_search,
            script.warns_on_examine,
        ) = (turn % 2 == 0, turn % 3 == 0, true);
        script.filter = Some(("http://spam.example", "554 5.7.1 Listed URL"));
        match turn {
            0 => script.sender_reply = Some("421 4.7.0 Try again later"),
            1 => script.sender_reply = Some("550 5.4.5 Daily sending limit exceeded"),
            2 => drop(
                script
                    .recipient_replies
                    .insert(BOB, "452 4.2.2 Mailbox full"),
            ),
            3 => script.stalls_at = Some("SEARCH"),
            _ => {}
        }
        script.refuses_search &= turn != 3;
        drop(script);
        post.club.wait(4 * DAY);
        post.tick();
        assert_eq!(
            post.turn() as usize,
            turn,
            "her orders are still in the mailbox"
        );

        let mut script = post.rogues.script();
        (script.sender_reply, script.stalls_at) = (None, None);
        script.recipient_replies.clear();
        script.faults.remove(&hers);
        drop(script);
        post.tick();
        assert_eq!(post.turn() as usize, turn + 1);
        if turn == 3 {
            let report = post.club.last_to(BOB);
            post.bounce(&report, &format!("Subject: {}", report.subject));
            post.tick();
            post.club.wait(DAY);
            post.tick();
        }
    }
    let record = post.club.record();
    assert!(record.state.table.is_over() && record.state.unsent().count() == 0);
    assert_eq!(
        record
            .state
            .battle()
            .unit(id("hus"))
            .unwrap()
            .piece
            .pose
            .at
            .y,
        400 + 6 * 100
    );
    for (number, sent) in post.mail_to(BOB).iter().enumerate() {
        post.club
            .drop_file(&format!("saved/{number}.eml"), &sent.raw);
    }
    let verdict =
        galloper::audit::examine(&record.dir, &[], &[post.club.home.path("saved")]).unwrap();
    assert!(
        verdict.is_whole() && verdict.read_backs == 6 && verdict.findings.verified_rounds == 6,
        "{}",
        verdict.words(galloper::audit::Reader::Terminal)
    );
}
