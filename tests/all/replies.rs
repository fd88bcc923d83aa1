//! Finding the orders in a reply, whatever the client has done to it.

use galloper::game::numbered;
use rand::RngExt;

use crate::battles::seeds;
use crate::clients::{self, CLIENTS, multipart, plain, wrap};
use crate::club::{ANN, BOB, Club};
use crate::generate::rng;
use crate::table::id;

/// The second line is a valid order as far as where a client would wrap it, and longer than that.
const ORDERS: &str = "fus1: column march to the ford\n\
    2nd Battalion, 39th Fusiliers: quick march to H4 via I2 and then face south and fire at the nearest enemy\n\
    7th Jäger - occupy Grimont Wood\nhus if enemy cavalry within 14\": charge nearest\nEveryone else stay put";

#[test]
fn every_client_gives_the_game_that_a_file_gives() {
    let by_file = Club::new();
    let now = by_file.now.get();
    for (side, orders) in [("prussia", ORDERS), ("france", "drag: trot to B5")] {
        assert_eq!(
            by_file
                .game()
                .submit(
                    id(side),
                    &numbered(orders),
                    galloper::game::EnteredBy::Own,
                    now
                )
                .unwrap()
                .sheet
                .faults,
            []
        );
    }
    by_file.game().resolve(None, false, now).unwrap();
    for client in CLIENTS {
        let club = Club::new();
        let answer = club.exchange(ANN, club.reply(ANN, client, &format!("Hello!\n\n{ORDERS}")));
        assert!(
            answer.says("You are in.") && answer.says("- Hello!"),
            "{client}:\n{}",
            answer.text
        );
        // The read-back is full of orders, and none of them may be taken for new ones.
        let answer = club.exchange(ANN, club.reply(ANN, client, "ready"));
        assert!(
            answer.says("You are ready") && !answer.says("This turn"),
            "{client}:\n{}",
            answer.text
        );
        club.exchange(BOB, club.reply(BOB, client, "drag: trot to B5\nready"));
        assert!(
            club.state().battle() == by_file.state().battle(),
            "{client}"
        );
        let answer = club.exchange(ANN, club.reply(ANN, client, "Thanks, lovely map"));
        assert!(
            answer.says("No orders were found") && !club.is_in("prussia"),
            "{client}:\n{}",
            answer.text
        );
    }
}

#[test]
fn the_players_own_earlier_mail_is_not_read_again() {
    for client in CLIENTS.into_iter().filter(|client| *client != "mailto") {
        let club = Club::new();
        let earlier = club.reply(ANN, client, "fus1: advance 3");
        let mut own = clients::Sent::parse(
            earlier
                .replace(
                    "Content-Type: text/plain; charset=utf-8; format=flowed",
                    "Content-Type: text/plain; charset=utf-8",
                )
                .into(),
        );
        own.to = ANN.to_owned();
        let answer = club.exchange(
            ANN,
            clients::reply(
                &own,
                &clients::body(client, &own, "hus: walk 2"),
                club.now.get(),
            ),
        );
        assert_eq!(
            (club.steps("hus"), club.steps("fus1")),
            (1, 0),
            "{client}:\n{}",
            answer.text
        );
    }
}

#[test]
fn an_order_typed_inside_the_quoted_report_is_reported_even_if_it_copies_an_example() {
    for prefix in ["> ", ""] {
        let club = Club::new();
        let sent = club.last_to(ANN);
        let example = sent
            .text
            .lines()
            .find_map(|line| line.trim().strip_prefix("e.g. "))
            .unwrap();
        let quoted = wrap(&sent.text, 74, prefix, "")
            .replace("YOUR TROOPS\n", &format!("YOUR TROOPS\n{example}\n"));
        let answer = club.exchange(
            ANN,
            clients::reply(
                &sent,
                &plain(&format!("hus: walk 2\n\n{quoted}")),
                club.now.get(),
            ),
        );
        assert!(
            answer.says(&format!(
                "inside the quoted mail, so it was not read: {example}"
            )),
            "{}",
            answer.text
        );
        assert_eq!(
            (
                answer.text.matches("inside the quoted").count(),
                club.steps("hus"),
                club.is_in("prussia")
            ),
            (1, 1, false)
        );
    }
}

#[test]
fn a_wrapped_line_is_never_taken_for_a_shorter_order() {
    let club = Club::new();
    let answer = club.exchange(
        ANN,
        club.reply(
            ANN,
            "gmail-plain",
            "2nd Battalion, 39th Fusiliers: form double line and then quick march to H4 unless something turns up",
        ),
    );
    assert!(
        answer.says("NOT READ") && club.steps("fus2") == 0,
        "{}",
        answer.text
    );
    let answer = club.exchange(
        ANN,
        club.reply(
            ANN,
            "gmail-plain",
            "2nd Battalion, 39th Fusiliers: form double line, face south and then fire at\nline1",
        ),
    );
    assert!(answer.says("fire at line1"), "{}", answer.text);
}

#[test]
fn orders_are_read_from_an_attachment_and_from_after_an_inline_picture() {
    let club = Club::new();
    // "hus: walk 2" as Notepad saves it in UTF-16.
    let notepad = "Content-Type: text/plain; name=o.txt\nContent-Disposition: attachment; filename=o.txt\nContent-Transfer-Encoding: base64\n\n//5oAHUAcwA6ACAAdwBhAGwAawAgADIA\n";
    let picture = "Content-Type: image/png\nContent-Disposition: inline\nContent-Transfer-Encoding: base64\n\niVBORw0KGgo=\n";
    let body = multipart(
        "mixed",
        &[
            plain("fus1: advance 3"),
            picture.to_owned(),
            plain("guns: unlimber"),
            notepad.to_owned(),
        ],
    );
    club.exchange(
        ANN,
        clients::reply(&club.last_to(ANN), &body, club.now.get()),
    );
    assert_eq!(
        ["fus1", "guns", "hus"].map(|unit| club.steps(unit)),
        [1, 1, 1]
    );
}

#[test]
fn rich_text_in_winmail_dat_is_asked_for_again() {
    let club = Club::new();
    let body = multipart(
        "mixed",
        &[
            plain(""),
            "Content-Type: application/ms-tnef; name=winmail.dat\n\nx\n".to_owned(),
        ],
    );
    let answer = club.exchange(
        ANN,
        clients::reply(&club.last_to(ANN), &body, club.now.get()),
    );
    assert!(
        answer.says("Outlook sent your mail as Rich Text") && !club.is_in("prussia"),
        "{}",
        answer.text
    );
}

#[test]
fn a_line_about_the_game_that_does_not_parse_keeps_the_player_out_until_mended_or_ready() {
    let club = Club::new();
    let answer = club.write(
        ANN,
        "guns: unlimber\nI would like the hussars somewhere on the left\nfus1: advnace 3",
    );
    assert!(
        answer.says("You are NOT in")
            && answer.subject.contains("NOT read")
            && club.steps("guns") == 1
    );
    club.write(ANN, "hus: walk 2");
    assert!(!club.is_in("prussia"), "fus1 is still unmended");
    club.write(ANN, "fus1: advance 3");
    assert!(club.is_in("prussia"));
    club.write(
        BOB,
        "ready\nDragons to the fore and the devil take the hindmost",
    );
    assert!(
        !club.is_in("france"),
        "he has not yet been told of that line"
    );
    club.write(
        BOB,
        "ready\nDragons to the fore and the devil take the hindmost",
    );
    assert!(club.is_in("france"));
}

#[test]
fn a_struck_out_order_is_not_obeyed() {
    let club = Club::new();
    let body = "Content-Type: text/html\n\n<div><s>fus1: advance 3</s></div><div><del>hus: walk 2</del></div><div><strike>jag: lie down</strike></div><div>guns: unlimber</div>";
    club.exchange(
        ANN,
        clients::reply(&club.last_to(ANN), body, club.now.get()),
    );
    assert_eq!(
        ["fus1", "hus", "jag", "guns"].map(|unit| club.steps(unit)),
        [0, 0, 0, 1]
    );
}

#[test]
fn fuzzed_mail_never_stops_the_post() {
    let club = Club::new();
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let mut raw = club
            .reply(ANN, CLIENTS[seed as usize % CLIENTS.len()], ORDERS)
            .into_bytes();
        for _ in 0..rng.random_range(1..12) {
            let at =
                rng.random_range(0..raw.len().min(if seed % 2 == 0 { 900 } else { usize::MAX }));
            match rng.random_range(0..4) {
                0 => raw[at] = rng.random(),
                1 => drop(raw.drain(at..raw.len().min(at + rng.random_range(1..200)))),
                2 => drop(raw.splice(at..at, "\n[[GALLOPER END é\n>:".bytes())),
                _ => raw.truncate(raw.len().max(400) - 100),
            }
        }
        club.receive(&raw);
        assert_eq!(
            club.home
                .path("mail/waiting")
                .read_dir()
                .map_or(0, Iterator::count),
            0,
            "seed {seed}"
        );
    }
    club.tick();
}

#[test]
fn a_fuzzed_signature_is_opened_or_reported() {
    for seed in seeds(300) {
        let mut rng = rng(seed);
        let signed = include_str!("../fixtures/signed.txt")
            .split("\n\n")
            .nth(seed as usize % 2)
            .unwrap();
        let mut bytes = mail_parser::Encoding::Base64
            .decode(signed.as_bytes())
            .into_owned();
        let at = rng.random_range(0..120);
        bytes[at] = rng.random();
        let raw = [
            b"From: ann@example.org\nContent-Type: application/pkcs7-mime\n\n".as_slice(),
            &bytes,
        ]
        .concat();
        let content = galloper::email::Incoming::parse(&raw)
            .unwrap()
            .content()
            .unwrap();
        // The signed text lies from about byte 50, and a change there may leave none.
        assert!(
            at > 45 || content.text.contains("walk") || !content.unreadable.is_empty(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_condition_on_a_line_of_its_own_is_not_taken_for_chat() {
    let club = Club::new();
    let answer = club.write(
        ANN,
        "If enemy cavalry within 12,\nhussars charge nearest\njag: advance 6\nunless charged",
    );
    assert!(
        answer.says("But if any enemy cavalry is within 12")
            && club.steps("hus") + club.steps("jag") == 0
            && !club.is_in("prussia")
    );
}

#[test]
fn every_rule_set_reads_its_own_quoted_mail_as_old_text() {
    for built_in in galloper::rules::built_in_scenarios() {
        let club = Club::unopened(built_in.text);
        let others = club.state().scenario().commanders.clone();
        for other in &others[1..others.len() - 1] {
            club.game()
                .seat(
                    other.id,
                    "computer",
                    club.state().clock.schedule.unwrap(),
                    None,
                    club.now.get(),
                )
                .unwrap();
        }
        club.tick();
        for client in ["outlook-plain", "gmail", "yahoo"]
            .repeat(2)
            .into_iter()
            .take_while(|_| club.state().round.is_some())
        {
            let answer = club.exchange(
                ANN,
                club.reply(ANN, client, "all infantry: charge nearest\nready"),
            );
            assert!(
                answer.says("You are in."),
                "{}, {client}:\n{}",
                built_in.name,
                answer.text
            );
            let answer = club.exchange(BOB, club.reply(BOB, client, "ready"));
            assert!(
                answer.says("Everyone is in"),
                "{}, {client}:\n{}",
                built_in.name,
                answer.text
            );
        }
    }
}

#[test]
fn an_order_that_gmail_has_indented_is_not_taken_for_a_quotation() {
    let club = Club::new();
    let indented = "<blockquote style=\"margin:0 0 0 40px;border:none;padding:0px\"><div>hus: walk 2</div></blockquote>";
    let body = clients::body("gmail", &club.last_to(ANN), "PLACE")
        .replace("<div>PLACE<br></div>", indented);
    let answer = club.exchange(
        ANN,
        clients::reply(&club.last_to(ANN), &body, club.now.get()),
    );
    assert!(
        club.steps("hus") == 1 && club.is_in("prussia"),
        "{}",
        answer.text
    );
}

#[test]
fn an_example_made_into_an_order_inside_the_quotation_is_reported() {
    let club = Club::new();
    let sent = club.last_to(ANN);
    let body = plain(&wrap(&sent.text.replacen("e.g. ", "", 1), 74, "> ", ""));
    let answer = club.exchange(ANN, clients::reply(&sent, &body, club.now.get()));
    assert!(
        answer.says("inside the quoted mail, so it was not read: fus1: move to"),
        "{}",
        answer.text
    );
}
