//! Which lines of a player's mail are taken for orders. Nothing is invented, and the answer
//! accounts for every line of new text.

use galloper::game::{Format, render};
use galloper::orders::Signal;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::battles::seeds;
use crate::clients::{self, CLIENTS, Sent, multipart, plain, wrap};
use crate::club::{ANN, BOB, Club, DAY, UMPIRE};
use crate::generate::rng;
use crate::language::BROOK;
use crate::table::{Table, id};

/// The answer that Ann gets to a reply with this body.
fn answer_to(club: &Club, body: &str) -> Sent {
    club.wait(1);
    club.write_body(ANN, body)
}

/// The answer to a reply whose new text is this HTML, above the quotation as Apple Mail makes it.
fn answer_to_html(club: &Club, html: &str) -> Sent {
    let template = clients::body("iphone", &club.last_to(ANN), "PLACE");
    answer_to(club, &template.replace("<div>PLACE<br></div>", html))
}

fn anns_signal(club: &Club) -> Option<Signal> {
    club.state().round.unwrap().status_of(id("prussia")).signal
}

fn attachment(kind: &str, name: &str, bytes: &str) -> String {
    format!(
        "Content-Type: {kind}; name=\"{name}\"\n\
         Content-Disposition: attachment; filename=\"{name}\"\n\n{bytes}\n"
    )
}

#[test]
fn a_question_or_a_wrapped_line_never_gives_up_or_hands_over() {
    // Gmail wraps the line just after this, leaving what follows on a line of its own.
    let run_up = "If my dice go on like this for very much longer I am afraid I shall have to";
    let others = [
        "Resign?",
        "Withdraw the army?",
        "deputy?",
        "Away?",
        "If this goes on I shall have to\nresign.",
    ];
    let wrapped = [
        "resign.",
        "resign",
        "withdraw the army.",
        "withdraw the army",
        "wait.",
    ]
    .map(|end| format!("{run_up} {end}"));
    for typed in others.map(str::to_owned).into_iter().chain(wrapped) {
        let club = Club::new();
        let answer = club.write_with(ANN, "gmail-plain", &typed);
        assert!(!answer.says("confirm"), "{typed}:\n{}", answer.text);
        assert!(
            answer.says("No orders were found"),
            "{typed}:\n{}",
            answer.text
        );
        club.write(ANN, "confirm");
        let state = club.state();
        assert!(state.deputised().is_empty(), "{typed}");
        assert!(anns_signal(&club).is_none(), "{typed}");
        assert!(!state.table.is_over(), "{typed}");
    }
}

#[test]
fn resigning_takes_a_second_mail_and_holds_the_turn_meanwhile() {
    let club = Club::new();
    club.write(BOB, "ready");
    let first = club.reply(ANN, "gmail", "ready\nresign\nconfirm");
    let twin = club.reply(ANN, "gmail", "resign");
    club.receive(first);
    club.receive(twin);
    club.wait(120);
    club.tick();
    club.last_to(ANN).assert_says("You have NOT resigned yet");
    assert!(!club.last_to(BOB).says("resign"));
    assert_eq!(club.turn(), 0);
    assert!(
        !club.state().table.is_over(),
        "she had not seen the question"
    );
    club.write(ANN, "hus: walk 2")
        .assert_says("You have not resigned");
    club.write(ANN, "confirm").assert_says("nothing to confirm");
    club.write(ANN, "resign");
    club.write(ANN, "resign");
    assert!(club.state().table.is_over());
    club.assert_audit_passes();
}

#[test]
fn a_withdrawal_is_confirmed_and_ready_never_drops_it() {
    let club = Club::new();
    club.write(ANN, "withdraw the army\nready")
        .assert_says("It has NOT withdrawn yet");
    club.write(ANN, "ready")
        .assert_says("It has NOT withdrawn yet");
    club.write(ANN, "confirm\nready")
        .assert_says("Your army is to WITHDRAW");
    club.write(ANN, "ready")
        .assert_says("Your army is to WITHDRAW");
    club.write(ANN, "hus: walk 2")
        .assert_says("This takes back your withdrawal");
    assert!(anns_signal(&club).is_none());
    club.write(ANN, "withdraw the army");
    club.write(ANN, "confirm");
    club.write(BOB, "ready");
    let state = club.state();
    assert_eq!(
        state.battle().outcome.as_ref().unwrap().withdrawn,
        [id("prussia")]
    );
    club.assert_audit_passes();

    let table = Table::new(BROOK);
    assert_eq!(
        table.read("prussia", "withdraw the army\nready").signal,
        Some(Signal::Withdraw)
    );
}

#[test]
fn cancel_takes_back_a_withdrawal_and_a_rollback_a_resignation() {
    let club = Club::new();
    club.write(ANN, "withdraw the army");
    club.write(ANN, "Confirmed.");
    club.write(ANN, "status")
        .assert_says("your army is to withdraw");
    club.write(ANN, "cancel").assert_says("the army STAYS");
    assert_eq!(anns_signal(&club), Some(Signal::Wait));
    club.write(ANN, "resign");
    club.write(ANN, "confirm");
    club.game()
        .roll_back(None, false, "she did not mean it", club.now.get())
        .unwrap();
    let state = club.state();
    assert!(state.deputised().is_empty());
    assert!(state.round.unwrap().missing().contains(&id("prussia")));
    club.assert_audit_passes();
}

/// Whether a player counts as having sent their orders.
#[derive(PartialEq)]
enum Status {
    In,
    Out,
}

/// Has Ann send this text in a new game. It must give her hussars that many steps, leave her with
/// that status, and neither pass a secret to Bob nor hand her seat to the deputy.
#[track_caller]
fn assert_read_as(typed: &str, hussar_steps: usize, status: Status) {
    let club = Club::new();
    let answer = answer_to(&club, &plain(typed));
    let context = format!("{typed}\n{}", answer.text);
    assert_eq!(club.steps("hus"), hussar_steps, "{context}");
    assert_eq!(club.is_in("prussia"), status == Status::In, "{context}");
    let to_bob = club.last_to(BOB);
    assert!(!to_bob.says("secret f"));
    assert!(!to_bob.says("My secret"));
    assert!(club.state().deputised().is_empty());
}

#[test]
fn the_lines_round_an_order_decide_what_it_is() {
    let long = "to france: Well played last turn Bob, I really did not see that coming!";
    assert_read_as("Thanks\nHussars Advance\nready", 1, Status::In);
    assert_read_as("guns: unlimber\nRegards\nHussars Advance", 0, Status::Out);
    assert_read_as(
        "guns: unlimber\nHussars Walk\nPreston PR1 2AB",
        0,
        Status::In,
    );
    assert_read_as("hus: walk 2\nRegards\nAnn Smith\nDeputy", 1, Status::In);
    assert_read_as(
        "hus: charge nearest\n(only if they come close)",
        0,
        Status::Out,
    );
    assert_read_as("All advance 3.\nNot the guns though.", 0, Status::Out);
    assert_read_as("fus1: advance 3\nThe hussars do the same", 0, Status::Out);
    assert_read_as(
        "to umpire:\nIs it legal to say\nhussars charge nearest\nfrom here?",
        0,
        Status::Out,
    );
    assert_read_as(
        "Next turn:\nhussars charge nearest\n\nThis turn:\nguns: unlimber",
        0,
        Status::Out,
    );
    assert_read_as(
        "Despatch of 7 January 2027, 09:00:\nhus: walk 2",
        1,
        Status::In,
    );
    assert_read_as(&format!("{long}\n# my secret feint\nready"), 0, Status::In);
    assert_read_as(
        &format!("{long}\nMy secret is that the hussars are spent.\nready"),
        0,
        Status::Out,
    );
}

#[test]
fn a_wrapped_message_goes_whole_or_not_at_all() {
    let club = Club::new();
    let message = "to france: what a fright you gave me at the ford, and so in the end I let \
        my hussars retire 4";
    club.write_with(ANN, "gmail-plain", message);
    club.last_to(BOB).assert_says("I let my hussars retire 4\"");
    assert_eq!(club.steps("hus"), 0);

    let club = Club::new();
    let answer = answer_to(
        &club,
        &plain(
            "to france: what a fright you gave me at the ford, you old rascal, and \
             then\nhussars retire 4",
        ),
    );
    answer.assert_says("one line that was wrapped, or two");
    assert!(!club.is_in("prussia"), "{}", answer.text);
    assert!(!club.last_to(BOB).says("fright"));
    assert_eq!(club.steps("hus"), 0);

    club.write(ANN, "To all: advance 3")
        .assert_says("an order or a message");
    assert!(!club.last_to(BOB).says("writes"));
}

#[test]
fn an_address_or_motto_in_a_signature_is_not_an_order() {
    for signature in [
        "Regards\nAnn\nGrenadiers Walk\nHussars Walk",
        "Ann Smith\nHussars Walk\nGrimsworth",
        "-- \nHussars charge!",
        "Cheers, Ann\nHussars Walk 12",
    ] {
        for client in ["gmail", "gmail-plain"] {
            let club = Club::new();
            let answer = club.write_with(ANN, client, &format!("guns: unlimber\n\n{signature}"));
            assert!(club.is_in("prussia"), "{}", answer.text);
            assert_eq!(club.steps("hus"), 0, "{}", answer.text);
            answer.assert_says("- Hussars");
        }
    }
    let club = Club::new();
    club.write(ANN, "Regards\nAnn\nPS hussars walk 2\nguns: unlimber");
    assert_eq!(club.steps("hus"), 1);
    assert_eq!(club.steps("guns"), 1);
}

#[test]
fn attachments_links_and_thanks_do_not_keep_a_player_out() {
    let club = Club::new();
    let pdf = attachment("application/pdf", "newsletter.pdf", "%PDF");
    let answer = answer_to(
        &club,
        &multipart("mixed", &[plain("hus: walk 2"), pdf.clone()]),
    );
    assert!(club.is_in("prussia"));
    answer.assert_says("(attached, and not opened) newsletter.pdf");
    for client in CLIENTS {
        club.wait(DAY / 10);
        club.receive(club.reply(
            ANN,
            client,
            "Thanks, that is just what I wanted the hussars to do at the ford.",
        ));
        assert!(club.is_in("prussia"), "{client}");
    }

    let club = Club::new();
    let sent = club.last_to(ANN);
    let link = sent
        .text
        .lines()
        .find(|line| line.starts_with("mailto:"))
        .unwrap();
    let (link_start, link_end) = link.split_at(30);
    let with_link = format!("a blank answer<{link_start}\n{link_end}>");
    let body =
        clients::body("outlook-german", &sent, "ready").replace("a blank answer", &with_link);
    assert!(body.contains(&with_link));
    let answer = answer_to(&club, &body);
    assert!(club.is_in("prussia"), "{}", answer.text);
    assert!(!answer.says("Passed over"), "{}", answer.text);

    let club = Club::new();
    let answer = answer_to(
        &club,
        &multipart("mixed", &[plain("My orders are attached.\nready"), pdf]),
    );
    assert!(!club.is_in("prussia"));
    answer.assert_says("This attachment cannot be read");
}

#[test]
fn orders_under_a_heading_of_their_own_are_read() {
    let headings = [
        "--- Left wing ---",
        "Second thoughts, added at 21:15:",
        "From: General Kameke\nTo: the cavalry\nTime: 14:30",
        "Cavalry:",
    ];
    for heading in headings {
        for client in ["gmail", "outlook-plain", "thunderbird", "mailto"] {
            let club = Club::new();
            let answer = club.write_with(
                ANN,
                client,
                &format!("guns: unlimber\n\n{heading}\nhus: walk 2"),
            );
            assert!(
                club.is_in("prussia"),
                "{heading}, {client}:\n{}",
                answer.text
            );
            assert_eq!(
                club.steps("hus"),
                1,
                "{heading}, {client}:\n{}",
                answer.text
            );
        }
    }
}

#[test]
fn html_is_read_as_its_writer_saw_it() {
    for (html, hussar_steps) in [
        (
            "<blockquote style=\"margin: 0 0 0 40px; border: none; padding: 0px;\">\
             <div>hus: walk 2</div></blockquote>",
            1,
        ),
        ("<blockquote><p>hus: walk 2</p></blockquote>", 1),
        ("<h3>hus: walk 2</h3>", 1),
        (
            "<ol><li>15<sup>th</sup> Hussars: <b>walk</b>&nbsp;2</li></ol>",
            1,
        ),
        (
            "<table><tr><th>Unit</th><th>Orders</th></tr><tr><td><p>Hussars</p></td>\
             <td><p>walk 2</p><p>face west</p></td></tr></table>",
            2,
        ),
        ("<div>| Hussars | walk 2 |</div>", 1),
        (
            "<div><span style=\"text-decoration: line-through;\">hus: walk 2</span></div>",
            0,
        ),
        (
            "<style><!-- span.s1 {text-decoration-line: underline line-through} -->\
             </style><p><span class=s1>hus: walk 2</span></p>",
            0,
        ),
        ("<div style=\"display:none\">hus: walk 2</div>", 0),
        ("<div>hus: <s>form column;</s> walk 2</div>", 1),
    ] {
        let club = Club::new();
        let answer = answer_to_html(&club, &format!("<div>guns: unlimber</div>{html}"));
        assert!(club.is_in("prussia"), "{html}:\n{}", answer.text);
        assert_eq!(club.steps("hus"), hussar_steps, "{html}:\n{}", answer.text);
    }
}

/// The forms in which a player can send a report back.
#[derive(Debug, Clone, Copy)]
enum ReportForm {
    MailText,
    FiledText,
    Html,
    Forwarded,
}

/// Ann's latest report as an attachment, with an order typed into the middle of it.
fn attached_report(club: &Club, form: ReportForm) -> String {
    let with_order = |text: &str| text.replacen("YOUR TROOPS\n", "YOUR TROOPS\nhus: walk 2\n", 1);
    let sent = club.last_to(ANN);
    match form {
        ReportForm::MailText => attachment("text/plain", "report.txt", &with_order(&sent.text)),
        ReportForm::FiledText => {
            let view = club.state().view(Some(id("prussia")));
            let text = String::from_utf8(render(&view, Format::Text).unwrap()).unwrap();
            attachment("text/plain", "report.txt", &with_order(&text))
        }
        ReportForm::Html => {
            let html = sent.html.replacen("<h2", "<p>hus: walk 2</p><h2", 1);
            attachment("text/html; charset=utf-8", "report.html", &html)
        }
        ReportForm::Forwarded => {
            let mail = format!("Subject: x\n{}", plain(&with_order(&sent.text)));
            attachment("message/rfc822", "report.eml", &mail)
        }
    }
}

#[test]
fn an_order_typed_into_an_attached_report_is_never_lost() {
    for form in [
        ReportForm::MailText,
        ReportForm::FiledText,
        ReportForm::Html,
        ReportForm::Forwarded,
    ] {
        let club = Club::new();
        let attached = attached_report(&club, form);
        let answer = answer_to(
            &club,
            &multipart("mixed", &[plain("guns: unlimber"), attached]),
        );
        assert_eq!(
            answer.text.matches("inside the quoted mail").count(),
            1,
            "{form:?}:\n{}",
            answer.text
        );
        answer.assert_says("hus: walk 2");
        assert!(!club.is_in("prussia"));
        assert_eq!(club.steps("guns"), 1);
    }
}

#[test]
fn a_receipt_that_starts_like_a_units_number_is_no_order() {
    let club = Club::new();
    club.write(
        ANN,
        "guns: unlimber\n\n\
         7e7d052c6f0130a7a7c426155b334189aed076747f9e934dc48fcc69b38c9b9e",
    );
    assert!(club.is_in("prussia"));
}

#[test]
fn a_faulty_condition_takes_down_only_its_own_order_and_names_every_line_of_it() {
    let club = Club::new();
    let answer = club.write(
        ANN,
        "guns: unlimber\nIf the dragons look frisky, hussars retire 3\njag: lie down",
    );
    assert_eq!(club.steps("guns"), 1, "{}", answer.text);
    assert_eq!(club.steps("jag"), 1, "{}", answer.text);
    assert!(!club.is_in("prussia"), "{}", answer.text);
    let answer = club.write(ANN, "fus1: advance 3\nif the hussars retire");
    assert_eq!(club.steps("fus1"), 0, "{}", answer.text);
    answer.assert_says("fus1: advance 3");
    answer.assert_says("if the hussars retire");
}

#[test]
fn a_players_earlier_mail_is_known_by_its_content_under_any_attribution() {
    let attributions = [
        "Sam kirjoitti:",
        "2027年1月4日(月) 12:01 Sam <ann@example.org>",
        "Dne 4. 1. 2027 v 12:01 jsem napsala:",
        "Eerder:",
    ];
    for attribution in attributions {
        let club = Club::new();
        let briefing = club.last_to(ANN);
        let earlier = clients::body(
            "outlook-german",
            &briefing,
            "Hello\nhus: walk 2\nguns: unlimber",
        );
        answer_to(&club, &earlier);
        club.write(ANN, "guns: hold");
        let quoted = earlier.split_once("\n\n").unwrap().1;
        let answer = answer_to(
            &club,
            &plain(&format!("hus: halt\n\n{attribution}\n{quoted}")),
        );
        assert!(club.is_in("prussia"), "{attribution}:\n{}", answer.text);
        assert!(
            answer.says("so not read: 2 orders"),
            "{attribution}:\n{}",
            answer.text
        );
        assert_eq!(club.steps("hus"), 0, "{attribution}");
        assert_eq!(club.steps("guns"), 0, "{attribution}");
    }
}

#[test]
fn a_line_is_not_old_for_being_part_of_an_old_one_or_for_having_an_address() {
    let club = Club::new();
    club.write(ANN, "hus: walk 12");
    let answer = answer_to(
        &club,
        &plain(
            "guns: unlimber\n\nOn 4 Jan 2027 at 12:01 Sam <ann@example.org> wrote:\n\
             hus: walk 1",
        ),
    );
    answer.assert_says("so it was not read: hus: walk 1");
    assert!(!club.is_in("prussia"), "{}", answer.text);
    let answer = answer_to(
        &club,
        &plain("Hussars to charge the guns, as agreed with bob@example.org:\nready"),
    );
    answer.assert_says("Hussars to charge the guns");
    assert!(!club.is_in("prussia"), "{}", answer.text);
}

#[test]
fn the_same_orders_sent_again_are_new() {
    let club = Club::new();
    let repeated = "jag: hold\n\nRight wing:\nhus: walk 2\nready";
    for typed in ["hus: walk 2\nready", repeated, repeated] {
        club.write(ANN, typed);
        club.write(BOB, "ready");
    }
    assert_eq!(club.y_of("hus"), 1000);
}

#[test]
fn a_mail_with_an_opaque_signature_is_read_and_an_encrypted_one_is_explained() {
    let club = Club::new();
    let sealed = |base64: &str| {
        format!(
            "Content-Type: application/pkcs7-mime; name=smime.p7m\n\
             Content-Transfer-Encoding: base64\n\n{base64}"
        )
    };
    assert!(
        answer_to(&club, &sealed("MAsGCSqGSIb3DQEHAw=="))
            .says("cannot open S/MIME or PGP encryption")
    );
    // Both are "hus: walk 2", signed by `openssl smime -sign -nodetach`: with definite lengths, and
    // with `-stream`.
    for signed in include_str!("../fixtures/signed.txt").split("\n\n") {
        club.write(ANN, "hus: halt");
        answer_to(&club, &sealed(signed));
        assert_eq!(club.steps("hus"), 1);
    }
}

#[test]
fn a_player_is_known_with_or_without_a_tag_but_not_with_another() {
    let club = Club::new();
    let schedule = club.state().clock.schedule.unwrap();
    club.game()
        .seat(
            id("prussia"),
            "ann+war@example.org",
            schedule,
            None,
            club.now.get(),
        )
        .unwrap();
    club.tick();
    let from = |address: &str| {
        club.reply("ann+war@example.org", "gmail", "hus: walk 2")
            .replacen("ann+war@", address, 1)
    };
    assert_eq!(club.receive(from("ann+bob@")).held, 1);
    assert_eq!(club.steps("hus"), 0);
    assert_eq!(club.receive(from("ann@")).held, 0);
    assert_eq!(club.steps("hus"), 1);
    let sent = club.tick();
    assert!(!sent.is_empty());
    assert!(
        sent.iter()
            .all(|sent| sent.to == "ann+war@example.org" || sent.to == UMPIRE)
    );
}

/// Each line that may be typed, and the words by which the answer must show it.
const TYPED: [(&str, &str); 16] = [
    ("hus: walk 2", "(hus): walk 2"),
    ("Guns unlimber", "(guns): unlimber"),
    ("fus1: advance 3", "(fus1): move 3"),
    ("jag: sneak about", "jag: sneak about"),
    ("Send the 2nd Grenadiers to H4", "(gren2): move to H4"),
    (
        "If it looks bad, fus2 retire 3",
        "If it looks bad, fus2 retire 3",
    ),
    ("unless charged", "is charging it"),
    ("--- Right wing ---", "Right wing"),
    ("Added at 21:15:", "Added at 21:15"),
    ("On 4 Jan 2027 at 21:15 I thought again:", "I thought again"),
    ("Hello there!", "Hello there!"),
    ("# a note to myself", "a note to myself"),
    ("Kind regards", "Kind regards"),
    ("to umpire: is it raining", "is it raining"),
    ("> gren1: lie down", "gren1: lie down"),
    ("From: HQ", "From: HQ"),
];

#[test]
fn every_line_of_new_text_is_accounted_for_in_the_answer() {
    for seed in seeds(56) {
        let club = Club::new();
        let mut rng = rng(seed);
        let mut lines = TYPED.to_vec();
        lines.shuffle(&mut rng);
        lines.truncate(rng.random_range(2..8));
        let mut typed = String::new();
        for (line, _) in &lines {
            typed += line;
            typed += ["\n", "\n\n"].choose(&mut rng).unwrap();
        }
        let client = CLIENTS[seed as usize % CLIENTS.len()];
        let answer = club.write_with(ANN, client, &wrap(&typed, 200, "", ""));
        for (line, words) in lines {
            // An order that was not stored must be shown as typed, and keep her from being in.
            let is_refused = answer.says(line) && (words == line || !club.is_in("prussia"));
            assert!(
                answer.says(words) || is_refused,
                "seed {seed}, {client}: {line}\n{typed}\n{}",
                answer.text
            );
        }
        let record = club.record();
        galloper::audit::audit(&record.dir, &record.commits)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}
