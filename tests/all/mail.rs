//! Whose mail counts, and what a player can ask for.

use galloper::email::{Config, Schedule};
use galloper::tick::{TickRunner, held_mail};
use mail_parser::{Message, MessageParser};

use crate::clients::{self, plain};
use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::language::BROOK;
use crate::table::id;

fn header(mail: &Message, name: &'static str) -> String {
    String::from_utf8_lossy(mail.headers().get(name).unwrap().raw_value()).into_owned()
}

#[test]
fn a_report_has_the_parts_and_headers_that_clients_need() {
    let club = Club::new();
    let (briefing, answer) = (club.last_to(ANN), club.write(ANN, "hus: trot to K3"));
    for sent in [&briefing, &answer] {
        let mail = MessageParser::default().parse(&sent.raw).unwrap();
        let map = mail
            .parts()
            .find(|part| part.is_content_type("image", "png"))
            .unwrap();
        assert!(
            sent.html
                .contains(&format!("src=\"cid:{}\"", map.content_id().unwrap()))
                && map.decoded().starts_with(b"\x89PNG")
        );
        assert!(
            mail.parts()
                .any(|part| part.is_content_type("multipart", "related"))
        );
        assert!(
            header(&mail, "Auto-Submitted").contains("auto-")
                && header(&mail, "X-Auto-Response-Suppress").contains("All")
        );
        assert!(
            sent.html.len() < 80_000
                && !sent.html.contains("<svg")
                && sent.html.contains("href=\"mailto:")
                && sent.text.contains("mailto:")
        );
    }
    let references = header(
        &MessageParser::default().parse(&answer.raw).unwrap(),
        "References",
    );
    assert!(references.contains(&briefing.id) && references.contains("@client.example"));
    assert!(
        answer.says(
            &club
                .game()
                .record()
                .commits
                .iter()
                .rfind(|commit| commit.private.is_some())
                .unwrap()
                .hash
                .to_string()
        )
    );
}

#[test]
fn a_long_report_is_cut_to_fit_gmail_and_attached_whole() {
    let club = Club::unopened(
        &crate::generate::scenario(&mut crate::generate::rng(1), "rifle", 120, 5).text(),
    );
    let sent = club.tick().remove(0);
    let mail = MessageParser::default().parse(&sent.raw).unwrap();
    let whole = mail
        .attachments()
        .find(|part| part.attachment_name() == Some("report.html"))
        .unwrap();
    assert!(sent.html.len() < 80_000 && whole.text().unwrap().contains("blue119"));
}

#[test]
fn forged_and_forwarded_mail_is_held_and_gets_no_answer() {
    let club = Club::new();
    let honest = club.reply(ANN, "gmail", "fus1: advance 3");
    let key = galloper::email::ReplyKey::in_subject(&club.last_to(ANN).subject)
        .unwrap()
        .key;
    for forged in [
        honest.replacen(ANN, "eve@example.org", 1),
        honest.replacen(ANN, BOB, 1),
        honest.replace(&key, "aaaaaaaaaaaa"),
    ] {
        assert_eq!(club.receive(forged).held, 1);
    }
    assert_eq!(
        club.tick()
            .iter()
            .map(|sent| sent.to.as_str())
            .collect::<Vec<_>>(),
        [UMPIRE]
    );
    assert!(
        club.last_to(UMPIRE)
            .says("from eve@example.org is held: it has the key of Prussians")
            && club.steps("fus1") == 0
    );
    let held = held_mail(&club.home).unwrap();
    TickRunner::open(&club.home, &|| club.now.get())
        .unwrap()
        .accept(&held[0].id[..8], None, None, None)
        .unwrap();
    assert_eq!(
        (
            club.steps("fus1"),
            held_mail(&club.home).unwrap().len(),
            club.tick()[0].to.as_str()
        ),
        (1, 2, ANN)
    );
    assert!(
        club.state()
            .view(Some(id("france")))
            .notices
            .concat()
            .contains("accepted a held mail")
    );
}

#[test]
fn an_answer_goes_to_the_registered_address_whatever_reply_to_says() {
    let club = Club::new();
    club.receive(format!(
        "Reply-To: eve@example.org\n{}",
        club.reply(ANN, "mailto", "resend")
            .replacen(ANN, "ANN@Example.org", 1)
    ));
    assert!(
        club.tick()
            .iter()
            .map(|sent| sent.to.as_str())
            .eq([ANN, ANN])
    );
}

#[test]
fn a_fresh_mail_with_no_key_is_not_obeyed_but_its_sender_is_told() {
    let club = Club::new();
    let answer = club.exchange(
        ANN,
        format!("From: {ANN}\nSubject: my orders\n\nfus1: advance 3\n"),
    );
    assert!(answer.says("no reply key") && club.steps("fus1") == 0);
    club.write(ANN, "fus1: advance 3");
    assert_eq!(club.steps("fus1"), 1);
}

#[test]
fn a_reply_to_a_closed_round_is_refused_and_its_answer_can_be_replied_to() {
    let club = Club::new();
    let stale = club.reply(ANN, "gmail", "fus1: advance 3\nresign");
    club.game().resolve(None, true, club.now.get()).unwrap();
    club.tick();
    assert!(
        club.exchange(ANN, stale).says("earlier round")
            && club.steps("fus1") == 0
            && !club.is_in("prussia")
    );
    club.write(ANN, "fus1: advance 3");
    assert_eq!(club.steps("fus1"), 1);
}

#[test]
fn the_same_message_twice_counts_once_with_or_without_an_id() {
    for header in ["Message-ID:", "X-Was:"] {
        let club = Club::new();
        let first = club
            .reply(ANN, "gmail", "fus1: advance 3")
            .replace("Message-ID:", header);
        club.exchange(ANN, &first);
        club.write(ANN, "fus1: hold");
        let again = format!("Received: by another.example\n{first}").replace('\n', "\r\n");
        assert_eq!(
            (
                club.receive(&again).read,
                club.tick().len(),
                club.steps("fus1")
            ),
            (0, 0, 0)
        );
        std::fs::remove_dir_all(club.home.path("mail")).unwrap();
        assert_eq!(
            (club.receive(&again).read, club.tick().len()),
            (0, 0),
            "the log alone knows it"
        );
    }
}

#[test]
fn two_mails_apply_in_the_order_written() {
    let club = Club::new();
    let (first, second) = (
        club.reply(ANN, "gmail", "fus1: advance 3\nguns: unlimber\nwait"),
        club.reply(ANN, "gmail", "fus1: form line; lie down\nready"),
    );
    club.exchange(ANN, second);
    assert!(club.exchange(ANN, first).says("its orders stand for fus1"));
    assert_eq!(
        (
            club.steps("fus1"),
            club.steps("guns"),
            club.state().round.unwrap().waiting().len()
        ),
        (2, 1, 0)
    );
}

#[test]
fn one_person_plays_in_two_games_from_one_mailbox() {
    let club = Club::new();
    let to_first = club.reply(ANN, "gmail", "fus1: advance 3");
    club.start("other", BROOK);
    club.tick();
    club.receive(club.reply(ANN, "gmail", "hus: walk 2"));
    club.receive(to_first);
    let other = galloper::game::Record::read(&club.home, "other")
        .unwrap()
        .state
        .battle()
        .clone();
    assert_eq!(
        (
            club.steps("fus1"),
            club.steps("hus"),
            other.unit(id("hus")).unwrap().command.steps().len()
        ),
        (1, 0, 1)
    );
}

#[test]
fn robots_are_never_answered_and_a_bounce_reaches_the_umpire() {
    let club = Club::new();
    for header in [
        "Auto-Submitted: auto-replied",
        "Return-Path: <>",
        "Precedence: bulk",
        "X-Autoreply: yes",
    ] {
        club.receive(format!("{header}\n{}", club.reply(ANN, "outlook", "ready")));
    }
    let original = String::from_utf8(club.last_to(BOB).raw).unwrap();
    let report = clients::multipart(
        "report",
        &[
            plain("No such user"),
            format!("Content-Type: message/rfc822\n\n{original}"),
        ],
    );
    club.receive(format!(
        "From: MAILER-DAEMON@example.org\nSubject: Undelivered\n{report}"
    ));
    assert_eq!(
        club.tick()
            .iter()
            .map(|sent| sent.to.as_str())
            .collect::<Vec<_>>(),
        [UMPIRE]
    );
    assert!(
        club.last_to(UMPIRE)
            .says("mail to French at bob@example.org is not arriving")
            && !club.is_in("prussia")
    );
}

#[test]
fn a_robot_that_hides_what_it_is_cannot_make_a_loop() {
    for (text, most) in [
        ("I am out of the office.", 3),
        ("Back soon. Hussars to mind the ford.", 40),
    ] {
        let club = Club::new();
        let answered = (0..60).take_while(|_| {
            club.receive(club.reply(ANN, "mailto", text));
            club.tick().iter().any(|sent| sent.to == ANN)
        });
        assert_eq!(answered.count(), most);
        club.receive(club.reply(ANN, "mailto", "fus1: advance 3"));
        assert_eq!(club.steps("fus1"), 1, "orders are stored even so");
    }
}

#[test]
fn our_own_mail_coming_back_changes_nothing() {
    let club = Club::new();
    let tally = club.receive(club.last_to(ANN).raw);
    assert_eq!((tally.read, tally.held, club.tick().len()), (0, 0, 0));
}

#[test]
fn help_status_resend_and_check_store_nothing() {
    let club = Club::new();
    assert!(club.write(ANN, "Help").says("\"away until 5 March\""));
    assert!(
        club.write(ANN, "status?").says(
            "You are not in yet. Not yet in: French. Orders for turn 1 are due by Thursday 7 January, 20:00 GMT."
        )
    );
    assert!(
        club.write(ANN, "check\nfus1: advance 3")
            .says("nothing was stored")
    );
    club.wait(24 * 60);
    club.write(ANN, "resend");
    assert!(
        club.last_to(ANN).says("THE GAME ON ONE PAGE")
            && club.last_to(ANN).says("Thursday 7 January")
    );
    assert_eq!((club.steps("fus1"), club.is_in("prussia")), (0, false));
    assert!(
        club.write(ANN, "time zone america/new_york")
            .says("Thursday 7 January, 15:00 EST")
    );
}

#[test]
fn a_message_reaches_only_its_addressee_and_takes_no_order_with_it() {
    let club = Club::new();
    let long = "to the French: <b>good luck</b> with the defence, you will certainly need it";
    club.exchange(
        ANN,
        club.reply(
            ANN,
            "gmail-plain",
            &format!("{long}\nfus1: advnace 3\nTo Umpire: is it raining\nDo we play at Easter?\nto Zed: hello"),
        ),
    );
    let (message, digest) = (club.last_to(BOB), club.last_to(UMPIRE));
    assert!(
        message.says("Prussians writes: \"<b>good luck</b>")
            && !message.html.contains("<b>good")
            && !message.says("fus1")
            && !message.says("raining")
    );
    assert!(digest.says("writes: is it raining") && digest.says("asks: Do we play at Easter?"));
    assert!(club.last_to(ANN).says("nobody called \"Zed\""));
}

#[test]
fn resigning_ends_the_game_and_both_are_told() {
    let club = Club::new();
    club.write(BOB, "I resign.");
    club.write(BOB, "Confirm");
    assert!([ANN, BOB].iter().all(|player| {
        club.last_to(player)
            .says("The French resigned: victory to the Prussians!")
    }));
    assert!(club.write(ANN, "fus1: advance 3").says("The game is over"));
}

#[test]
fn a_replaced_players_keys_die_and_the_new_one_is_briefed() {
    let club = Club::new();
    club.game().resolve(None, true, club.now.get()).unwrap();
    club.tick();
    let old = club.reply(ANN, "gmail", "fus1: advance 3");
    club.game()
        .seat(
            id("prussia"),
            "cat@example.org",
            Schedule::parse(None, &Config::default()).unwrap(),
            None,
            club.now.get(),
        )
        .unwrap();
    let sent = club.tick();
    assert!(
        sent.iter().all(|sent| sent.to == "cat@example.org")
            && sent[0].says("THE GAME ON ONE PAGE")
            && sent[1].says("Turn 1 of 18")
    );
    assert_eq!(
        club.receive(old.replacen(ANN, "cat@example.org", 1)).held,
        1
    );
    club.write("cat@example.org", "hus: walk 2");
    assert_eq!((club.steps("fus1"), club.steps("hus")), (0, 1));
}

#[test]
fn nothing_that_one_side_orders_changes_what_the_other_is_sent() {
    let mail_to_bob = |orders: &str| {
        let club = Club::new();
        club.write(ANN, orders);
        club.write(BOB, "drag: trot to B5\nstatus\nresend");
        let masked = |text: &str| {
            text.lines()
                .filter(|line| !line.contains("brook/") && line.trim().len() != 64)
                .collect::<String>()
        };
        club.sent
            .borrow()
            .iter()
            .filter(|sent| sent.to == BOB)
            .map(|sent| masked(&sent.text))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        mail_to_bob("ready"),
        mail_to_bob("all: advance 20\nhus if enemy within 9: charge nearest\nwait")
    );
}

#[test]
fn the_log_holds_no_reply_key_and_addresses_only_in_its_private_parts() {
    let club = Club::new();
    club.write(
        ANN,
        "fus1: advance 3\nto france: my secret words\nSee you, ann@example.org",
    );
    let (log, key) = (
        std::fs::read_to_string(club.game().record().dir.log()).unwrap(),
        galloper::email::ReplyKey::in_subject(&club.last_to(ANN).subject)
            .unwrap()
            .key,
    );
    let public: String = log
        .lines()
        .map(|line| line.split(",\"private\":{").next().unwrap())
        .collect();
    assert!(
        !log.contains(&key)
            && log.contains("secret words")
            && !public.contains('@')
            && !public.contains("secret words")
    );
}
