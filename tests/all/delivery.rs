//! Mail through servers that misbehave. One bad message or recipient never holds up another.

use std::time::Duration;

use galloper::tick::{TickSummary, held_mail};

use crate::clients::{self, Sent, plain};
use crate::club::{ANN, BOB, Club, DAY};
use crate::commands::{Desk, galloper};
use crate::language::BROOK;
use crate::rogues::{ContentFilter, Fault, Rogues, Script};

const UMPIRE: &str = "ump@example.org";
const STRANGER: &str = "From: shop@example.com\nSubject: Offers\n\nhus: charge nearest\n";

/// A club whose mail goes through servers that misbehave.
struct Rig {
    club: Club,
    rogues: Rogues,
}

impl Rig {
    fn unopened(scenario: &str) -> Self {
        let club = Club::unopened(scenario);
        let rogues = Rogues::start();
        let rig = Self { club, rogues };
        rig.set_timeout(30);
        rig
    }

    fn new() -> Self {
        let rig = Self::unopened(BROOK);
        assert_eq!(rig.tick().troubles, []);
        rig
    }

    fn set_timeout(&self, seconds: u16) {
        self.club
            .drop_file("galloper.toml", self.rogues.settings(seconds));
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
    fn tick_for_trouble(&self) -> String {
        let tally = self.tick();
        tally.troubles.first().expect("a trouble").to_string()
    }

    /// Puts that player's reply in the inbox, and returns its UID.
    fn write(&self, address: &str, typed: &str, fault: Option<Fault>) -> usize {
        self.rogues
            .post(self.club.reply(address, "gmail", typed), fault)
    }

    /// Returns a mail as undeliverable, quoting these of its headers.
    fn bounce(&self, sent: &Sent, headers: &str) {
        let text = format!("This address does not exist: <{}>.\n\n{headers}", sent.to);
        let serial = self.rogues.script().inbox.len();
        let head = format!("From: MAILER-DAEMON <>\nSubject: Returned {serial}\n");
        self.rogues.post(head + &plain(&text), None);
    }
}

#[test]
fn orders_that_the_server_will_not_give_up_are_waited_for_and_not_lost() {
    for fault in Fault::ALL {
        let rig = Rig::new();
        rig.write(ANN, "hus: walk 2", Some(fault));
        rig.write(BOB, "ready", None);
        rig.club.wait(10 * DAY);
        let trouble = rig.tick_for_trouble();
        assert!(
            trouble.contains("cannot be fetched"),
            "{fault:?}: {trouble}"
        );
        assert!(!trouble.contains("walk 2"), "{fault:?}: {trouble}");
        assert_eq!(rig.club.turn(), 0, "{fault:?}");
        assert!(rig.club.is_in("france"), "{fault:?}");
        assert_eq!(rig.tick().troubles, [], "{fault:?}");
        rig.rogues.script().faults.clear();
        rig.tick();
        assert_eq!(rig.club.y_of("hus"), 600, "{fault:?}");
    }
}

#[test]
fn a_mail_that_can_never_be_fetched_holds_its_turn_for_a_day_at_most() {
    let rig = Rig::new();
    rig.write(ANN, "hus: walk 2", Some(Fault::No));
    rig.club.wait(10 * DAY);
    rig.tick();
    rig.club.wait(DAY);
    rig.tick();
    assert_eq!(rig.club.turn(), 1);
    assert!(rig.club.mail_to(UMPIRE)[0].says("from ann@example.org, cannot be fetched"));
}

#[test]
fn strangers_mail_is_never_downloaded_and_stops_nothing() {
    let rig = Rig::new();
    let mut script = rig.rogues.script();
    script.junk_is_shut = true;
    script.refuses_search = true;
    script.warns_on_examine = true;
    drop(script);
    for fault in [None, Some(Fault::No), Some(Fault::NoAtAll)] {
        rig.rogues.post(STRANGER, fault);
    }
    let personal = format!(
        "From: {ANN}\nDate: Mon, 4 Jan 2021 12:00:00 +0000\nSubject: Moving house\n\n\
         Help!\n"
    );
    rig.rogues.post(personal, None);
    let game_mail = [ANN, BOB].map(|player| rig.write(player, "ready", None));
    rig.tick();
    assert_eq!(rig.club.turn(), 1);
    assert_eq!(rig.tick().troubles, []);
    assert_eq!(rig.rogues.script().downloaded, game_mail);
    assert!(rig.club.mail_to(UMPIRE)[0].says("The junk folder cannot be read"));
}

#[test]
fn a_server_that_only_says_still_here_is_given_up_on() {
    for word in ["LOGIN", "EXAMINE", "FETCH"] {
        let rig = Rig::new();
        rig.set_timeout(2);
        rig.write(ANN, "hus: walk 2", None);
        rig.rogues.script().stalls_at = Some(word);
        assert!(
            rig.tick_for_trouble().contains("no answer within 2 s"),
            "{word}"
        );
        rig.rogues.script().stalls_at = None;
        rig.set_timeout(30);
        rig.tick();
        assert_eq!(rig.club.steps("hus"), 1, "{word}");
    }
}

#[test]
fn a_letter_that_is_refused_is_dropped_alone_and_its_writer_is_told() {
    let rig = Rig::new();
    rig.rogues.script().filter = Some(ContentFilter {
        words: "http://spam.example",
        reply: "554 5.7.1 Message contains a listed URL",
    });
    rig.write(ANN, "to france: look at http://spam.example\nready", None);
    rig.write(BOB, "ready", None);
    assert!(
        rig.tick_for_trouble()
            .contains("objects to something in that one mail")
    );
    assert!(rig.club.last_to(BOB).subject.contains("turn 1 of 18"));
    assert!(
        rig.club
            .mail_to(ANN)
            .iter()
            .any(|sent| sent.says("refused your message to French"))
    );
    let offers = rig.rogues.script().offers;
    assert_eq!(rig.tick().troubles, []);
    assert_eq!(rig.rogues.script().offers, offers);
}

#[test]
fn a_dead_address_in_a_finished_game_is_reported_once() {
    let rig = Rig::unopened(&BROOK.replace("turns = 18", "turns = 1"));
    rig.tick();
    rig.rogues
        .script()
        .recipient_replies
        .insert(BOB, "550 5.1.1 No such user");
    rig.club.force_round();
    assert!(rig.tick_for_trouble().contains("Check the address"));
    assert!(rig.club.last_to(ANN).subject.contains("the replay"));
    rig.club.wait(2 * DAY);
    assert_eq!(rig.tick().troubles, []);

    // No game is in play now, and mail is still answered.
    rig.write(ANN, "resend\nto umpire: thanks for running it", None);
    rig.club.wait(61);
    assert_eq!(rig.tick().read, 1);
    assert!(rig.club.last_to(ANN).subject.contains("the replay"));
    rig.club
        .last_to(UMPIRE)
        .assert_says("thanks for running it");
}

#[test]
fn a_busy_server_or_a_daily_limit_loses_nothing_and_blames_no_address() {
    for reply in [
        "421 4.3.2 Service shutting down",
        "550 5.4.5 Daily user sending limit exceeded",
        "451 4.3.0 Try later",
    ] {
        for command in ["MAIL", "RCPT", "DATA"] {
            let rig = Rig::unopened(BROOK);
            let mut script = rig.rogues.script();
            match command {
                "MAIL" => script.sender_reply = Some(reply),
                "RCPT" => script.recipient_replies = [(ANN, reply), (BOB, reply)].into(),
                _ => {
                    script.filter = Some(ContentFilter {
                        words: "GALLOPER",
                        reply,
                    })
                }
            }
            drop(script);
            let trouble = rig.tick_for_trouble();
            assert!(trouble.contains(reply), "{trouble}");
            assert!(!trouble.contains("Check the address"), "{trouble}");
            *rig.rogues.script() = Script::default();
            assert_eq!(rig.tick().troubles, []);
            assert_eq!(rig.club.mail_to(ANN).len(), 1);
            assert_eq!(rig.club.mail_to(BOB).len(), 1);
        }
    }
}

#[test]
fn words_in_an_address_that_a_refusal_repeats_are_not_taken_for_the_servers() {
    let rig = Rig::unopened(BROOK);
    let refusal = "550 5.1.1 <bob@dailyplanet.example> at 10.2.2.1: User unknown";
    rig.rogues.script().recipient_replies.insert(BOB, refusal);
    assert!(rig.tick_for_trouble().contains("Check the address"));
    assert_eq!(rig.club.mail_to(ANN).len(), 1);
}

#[test]
fn a_reply_with_a_good_key_is_read_whatever_its_date() {
    let rig = Rig::new();
    let reply = rig.club.reply(ANN, "gmail", "hus: walk 2");
    rig.rogues
        .post(reply.replacen("Jan 2027", "Jan 2021", 1), None);
    assert_eq!(rig.tick().read, 1);
    assert_eq!(rig.club.steps("hus"), 1);
}

#[test]
fn a_server_that_is_slow_to_take_a_mail_gets_it_once() {
    let rig = Rig::unopened(BROOK);
    rig.set_timeout(2);
    rig.rogues.script().pause_after_data = Duration::from_millis(2500);
    rig.tick();
    rig.tick();
    assert_eq!(rig.club.mail_to(ANN).len(), 1);
    assert_eq!(rig.club.mail_to(BOB).len(), 1);
}

#[test]
fn a_player_whose_report_has_bounced_is_not_timed_out() {
    for has_subject in [true, false] {
        let rig = Rig::new();
        let report = rig.club.last_to(BOB);
        let headers = if has_subject {
            format!("Subject: {}", report.subject)
        } else {
            String::new()
        };
        rig.bounce(&report, &headers);
        rig.write(ANN, "ready", None);
        rig.tick();
        let digest = rig.club.last_to(UMPIRE);
        digest.assert_says("They will not be timed out");
        rig.club.wait(10 * DAY);
        rig.tick();
        assert_eq!(rig.club.turn(), 0);
        assert_eq!(
            rig.club.mail_to(BOB).len(),
            2,
            "it is sent again, and this time it does not bounce"
        );
        rig.club.wait(2 * DAY);
        rig.tick();
        assert_eq!(rig.club.turn(), 0, "he has a whole turn's time");
        rig.club.wait(2 * DAY);
        rig.tick();
        assert_eq!(rig.club.turn(), 1);
    }
}

#[test]
fn a_warning_of_delay_is_no_bounce() {
    let rig = Rig::new();
    let report = rig.club.last_to(BOB);
    rig.bounce(
        &report,
        &format!("Action: delayed\nSubject: {}", report.subject),
    );
    rig.club.wait(10 * DAY);
    rig.tick();
    assert_eq!(rig.club.turn(), 1);
    assert_eq!(held_mail(&rig.club.home).unwrap().len(), 1);
}

#[test]
fn setup_passes_a_relay_that_replaces_the_message_id_and_gives_the_servers_whole_reason() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    let rogues = Rogues::start();
    let setup = format!(
        "setup --address games@example.org --imap 127.0.0.1:{} --smtp 127.0.0.1:{} \
         --imap-security none --smtp-security none --password-env WORD",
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
        "NO [AUTHENTICATIONFAILED] Application-specific password required: \
         https://help.example/answer/185833 for b3Blbi1zZXNhbWU=",
    );
    let refusal = run();
    assert!(
        refusal.contains(
            "Application-specific password required: \
             https://help.example/answer/185833 for (hidden)"
        ),
        "{refusal}"
    );
    rogues.script().login_refusal = None;
    assert!(run().contains("Mail works both ways"));
}

/// Sets a different mixture of failures for each turn.
fn break_servers(script: &mut Script, turn: usize) {
    script.junk_is_shut = turn.is_multiple_of(2);
    script.refuses_search = turn == 0;
    script.warns_on_examine = true;
    script.filter = Some(ContentFilter {
        words: "http://spam.example",
        reply: "554 5.7.1 Listed URL",
    });
    match turn {
        0 => script.sender_reply = Some("421 4.7.0 Try again later"),
        1 => script.sender_reply = Some("550 5.4.5 Daily sending limit exceeded"),
        2 => {
            script
                .recipient_replies
                .insert(BOB, "452 4.2.2 Mailbox full");
        }
        3 => script.stalls_at = Some("SEARCH"),
        _ => {}
    }
}

/// Ends the failures that hold up a turn, including that of the message `uid`.
fn mend_servers(script: &mut Script, uid: usize) {
    script.sender_reply = None;
    script.stalls_at = None;
    script.recipient_replies.clear();
    script.faults.remove(&uid);
}

#[test]
fn a_game_is_played_to_its_end_through_servers_that_do_all_of_this() {
    let rig = Rig::unopened(&BROOK.replace("turns = 18", "turns = 6"));
    rig.set_timeout(3);

    rig.tick();
    for (turn, fault) in Fault::ALL.into_iter().enumerate() {
        rig.rogues.post(STRANGER, Some(fault));
        let typed = "Hello!\n--- Right wing ---\nhus: walk 1\nall: hold fire\n\
            to france: see http://spam.example\nready\n\nRegards\nHussars Walk";
        let reply = rig.club.reply(ANN, clients::CLIENTS[2 * turn], typed);
        let her_uid = rig.rogues.post(reply, Some(fault));
        rig.write(BOB, "Resign?\nall: hold fire\nready", None);
        break_servers(&mut rig.rogues.script(), turn);
        rig.club.wait(4 * DAY);
        rig.tick();
        assert_eq!(
            rig.club.turn() as usize,
            turn,
            "her orders are still in the mailbox"
        );

        mend_servers(&mut rig.rogues.script(), her_uid);
        rig.tick();
        assert_eq!(rig.club.turn() as usize, turn + 1);
        if turn == 3 {
            let report = rig.club.last_to(BOB);
            rig.bounce(&report, &format!("Subject: {}", report.subject));
            rig.tick();
            rig.club.wait(DAY);
            rig.tick();
        }
    }
    let record = rig.club.record();
    assert!(record.state.table.is_over());
    assert_eq!(record.state.unsent().count(), 0);
    assert_eq!(rig.club.y_of("hus"), 400 + 6 * 100);
    for (number, sent) in rig.club.mail_to(BOB).iter().enumerate() {
        rig.club
            .drop_file(&format!("saved/{number}.eml"), &sent.raw);
    }
    let verdict =
        galloper::audit::examine(&record.dir, &[], &[rig.club.home.path("saved")]).unwrap();
    let words = verdict.words(galloper::audit::Reader::Terminal);
    assert!(verdict.is_whole(), "{words}");
    assert_eq!(verdict.read_backs, 6, "{words}");
    assert_eq!(verdict.findings.verified_rounds, 6, "{words}");
}
