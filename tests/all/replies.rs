//! Finding the orders in a player's reply, whatever their mail client has done to it.

use galloper::email::Incoming;
use galloper::game::{EnteredBy, numbered};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::battles::seeds;
use crate::clients::{self, CLIENTS, multipart, plain, wrap};
use crate::club::{ANN, BOB, Club};
use crate::generate::rng;
use crate::table::id;

/// The second line is a valid order as far as where a client would wrap it, and longer than that.
const ORDERS: &str = "fus1: column march to the ford\n\
    2nd Battalion, 39th Fusiliers: quick march to H4 via I2 and then face south and fire at the \
    nearest enemy\n\
    7th Jäger - occupy Grimont Wood\n\
    hus if enemy cavalry within 14\": charge nearest\n\
    Everyone else stay put";

#[test]
fn every_client_gives_the_game_that_a_file_gives() {
    let by_file = Club::new();
    let now = by_file.now.get();
    for (side, orders) in [("prussia", ORDERS), ("france", "drag: trot to B5")] {
        let reading = by_file
            .game()
            .submit(id(side), &numbered(orders), EnteredBy::Own, now)
            .unwrap();
        assert_eq!(reading.sheet.faults, []);
    }
    by_file.game().resolve(None, false, now).unwrap();
    for client in CLIENTS {
        let club = Club::new();
        let answer = club.write_with(ANN, client, &format!("Hello!\n\n{ORDERS}"));
        assert!(answer.says("You are in."), "{client}:\n{}", answer.text);
        assert!(answer.says("- Hello!"), "{client}:\n{}", answer.text);
        // The read-back is full of orders, and none of them may be taken for new ones.
        let answer = club.write_with(ANN, client, "ready");
        assert!(answer.says("You are ready"), "{client}:\n{}", answer.text);
        assert!(!answer.says("This turn"), "{client}:\n{}", answer.text);
        club.write_with(BOB, client, "drag: trot to B5\nready");
        assert!(
            club.state().battle() == by_file.state().battle(),
            "{client}"
        );
        let answer = club.write_with(ANN, client, "Thanks, lovely map");
        assert!(
            answer.says("No orders were found"),
            "{client}:\n{}",
            answer.text
        );
        assert!(!club.is_in("prussia"), "{client}:\n{}", answer.text);
    }
}

#[test]
fn the_players_own_earlier_mail_is_not_read_again() {
    for client in CLIENTS.into_iter().filter(|client| *client != "mailto") {
        let club = Club::new();
        let earlier = club.reply(ANN, client, "fus1: advance 3");
        let earlier = earlier.replace(
            "Content-Type: text/plain; charset=utf-8; format=flowed",
            "Content-Type: text/plain; charset=utf-8",
        );
        let mut own = clients::Sent::parse(earlier.into());
        own.to = ANN.to_owned();
        let body = clients::body(client, &own, "hus: walk 2");
        let answer = club.exchange(ANN, clients::reply(&own, &body, club.now.get()));
        assert_eq!(club.steps("hus"), 1, "{client}:\n{}", answer.text);
        assert_eq!(club.steps("fus1"), 0, "{client}:\n{}", answer.text);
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
        let answer = club.write_body(ANN, &plain(&format!("hus: walk 2\n\n{quoted}")));
        assert!(
            answer.says(&format!(
                "inside the quoted mail, so it was not read: {example}"
            )),
            "{}",
            answer.text
        );
        assert_eq!(answer.text.matches("inside the quoted").count(), 1);
        assert_eq!(club.steps("hus"), 1);
        assert!(!club.is_in("prussia"));
    }
}

#[test]
fn a_wrapped_line_is_never_taken_for_a_shorter_order() {
    let club = Club::new();
    let answer = club.write_with(
        ANN,
        "gmail-plain",
        "2nd Battalion, 39th Fusiliers: form double line and then quick march to \
         H4 unless something turns up",
    );
    answer.assert_says("NOT READ");
    assert_eq!(club.steps("fus2"), 0, "{}", answer.text);
    let answer = club.write_with(
        ANN,
        "gmail-plain",
        "2nd Battalion, 39th Fusiliers: form double line, face south and then fire \
         at\nline1",
    );
    answer.assert_says("fire at line1");
}

#[test]
fn orders_are_read_from_an_attachment_and_from_after_an_inline_picture() {
    let club = Club::new();
    // "hus: walk 2" as Notepad saves it in UTF-16.
    let notepad = "Content-Type: text/plain; name=o.txt\n\
        Content-Disposition: attachment; filename=o.txt\n\
        Content-Transfer-Encoding: base64\n\n//5oAHUAcwA6ACAAdwBhAGwAawAgADIA\n";
    let picture = "Content-Type: image/png\nContent-Disposition: inline\n\
        Content-Transfer-Encoding: base64\n\niVBORw0KGgo=\n";
    let body = multipart(
        "mixed",
        &[
            plain("fus1: advance 3"),
            picture.to_owned(),
            plain("guns: unlimber"),
            notepad.to_owned(),
        ],
    );
    club.write_body(ANN, &body);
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
    let answer = club.write_body(ANN, &body);
    answer.assert_says("Outlook sent your mail as Rich Text");
    assert!(!club.is_in("prussia"), "{}", answer.text);
}

#[test]
fn a_line_about_the_game_that_does_not_parse_keeps_the_player_out_until_mended_or_ready() {
    let club = Club::new();
    let answer = club.write(
        ANN,
        "guns: unlimber\nI would like the hussars somewhere on the left\nfus1: blunder 3",
    );
    answer.assert_says("You are NOT in");
    assert!(answer.subject.contains("NOT read"));
    assert_eq!(club.steps("guns"), 1);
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
    let body = "Content-Type: text/html\n\n\
        <div><s>fus1: advance 3</s></div><div><del>hus: walk 2</del></div><div>\
        <strike>jag: lie down</strike></div><div>guns: unlimber</div>";
    club.write_body(ANN, body);
    assert_eq!(
        ["fus1", "hus", "jag", "guns"].map(|unit| club.steps(unit)),
        [0, 0, 0, 1]
    );
}

/// Changes, cuts or adds some bytes, starting within the first `reach` if that is given.
fn damage(raw: &mut Vec<u8>, reach: Option<usize>, rng: &mut StdRng) {
    let limit = reach.map_or(raw.len(), |reach| reach.min(raw.len()));
    let at = rng.random_range(0..limit);
    match rng.random_range(0..4) {
        0 => raw[at] = rng.random(),
        1 => {
            let end = raw.len().min(at + rng.random_range(1..200));
            raw.drain(at..end);
        }
        2 => {
            raw.splice(at..at, "\n[[GALLOPER END é\n>:".bytes());
        }
        _ => raw.truncate(raw.len().max(400) - 100),
    }
}

#[test]
fn fuzzed_mail_never_stops_the_post() {
    let club = Club::new();
    for seed in seeds(60) {
        let mut rng = rng(seed);
        let mut raw = club
            .reply(ANN, CLIENTS[seed as usize % CLIENTS.len()], ORDERS)
            .into_bytes();
        // Half of the mails are damaged only in or near their headers.
        let reach = if seed % 2 == 0 { Some(900) } else { None };
        for _ in 0..rng.random_range(1..12) {
            damage(&mut raw, reach, &mut rng);
        }
        club.receive(&raw);
        let waiting = club
            .home
            .path("mail/waiting")
            .read_dir()
            .map_or(0, Iterator::count);
        assert_eq!(waiting, 0, "seed {seed}");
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
        let content = Incoming::parse(&raw).unwrap().content().unwrap();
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
        "If enemy cavalry within 12,\nhussars charge nearest\njag: advance 6\n\
         unless it rains",
    );
    answer.assert_says("But if any enemy cavalry is within 12");
    assert_eq!(club.steps("hus"), 0);
    assert_eq!(club.steps("jag"), 0);
    assert!(!club.is_in("prussia"));
}

#[test]
fn every_rule_set_reads_its_own_quoted_mail_as_old_text() {
    for built_in in galloper::rules::built_in_scenarios() {
        let club = Club::unopened(built_in.text);
        let state = club.state();
        let commanders = &state.scenario().commanders;
        // Ann and Bob play the first and the last.
        for other in &commanders[1..commanders.len() - 1] {
            let schedule = club.state().clock.schedule.unwrap();
            club.game()
                .seat(other.id, "computer", schedule, None, club.now.get())
                .unwrap();
        }
        club.tick();
        for client in ["outlook-plain", "gmail", "yahoo"].repeat(2) {
            if club.state().round.is_none() {
                break;
            }
            let answer = club.write_with(ANN, client, "all infantry: charge nearest\nready");
            assert!(
                answer.says("You are in."),
                "{}, {client}:\n{}",
                built_in.name,
                answer.text
            );
            let answer = club.write_with(BOB, client, "ready");
            assert!(
                answer.says("You are in."),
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
    let indented = "<blockquote style=\"margin:0 0 0 40px;border:none;padding:0px\"><div>hus: \
        walk 2</div></blockquote>";
    let body = clients::body("gmail", &club.last_to(ANN), "PLACE")
        .replace("<div>PLACE<br></div>", indented);
    let answer = club.write_body(ANN, &body);
    assert_eq!(club.steps("hus"), 1, "{}", answer.text);
    assert!(club.is_in("prussia"), "{}", answer.text);
}

#[test]
fn an_example_made_into_an_order_inside_the_quotation_is_reported() {
    let club = Club::new();
    let sent = club.last_to(ANN);
    let body = plain(&wrap(&sent.text.replacen("e.g. ", "", 1), 74, "> ", ""));
    let answer = club.write_body(ANN, &body);
    answer.assert_says("inside the quoted mail, so it was not read: fus1: move to");
}
