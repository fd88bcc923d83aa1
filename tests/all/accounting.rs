//! What is taken for an order: nothing is invented, and every line of new text is accounted for.

use galloper::orders::Signal;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::battles::seeds;
use crate::clients::{self, CLIENTS, Sent, multipart, plain, wrap};
use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::generate::rng;
use crate::table::id;

/// Ann's answer to a reply with this body.
fn answer_to(club: &Club, body: &str) -> Sent {
    club.wait(1);
    club.exchange(
        ANN,
        clients::reply(&club.last_to(ANN), body, club.now.get()),
    )
}

/// A reply whose new text is this HTML, above the quotation as Apple Mail makes it.
fn in_html(club: &Club, html: &str) -> Sent {
    answer_to(
        club,
        &clients::body("iphone", &club.last_to(ANN), "PLACE").replace("<div>PLACE<br></div>", html),
    )
}

fn signal(club: &Club) -> Option<Signal> {
    club.state().round.unwrap().desk(id("prussia")).signal
}

fn attachment(kind: &str, name: &str, bytes: &str) -> String {
    format!(
        "Content-Type: {kind}; name=\"{name}\"\nContent-Disposition: attachment; filename=\"{name}\"\n\n{bytes}\n"
    )
}

#[test]
fn a_question_or_a_wrapped_line_never_gives_up_or_hands_over() {
    let run_up = "If my dice go on like this for very much longer then I am afraid I shall have to";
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
        let answer = club.exchange(
            ANN,
            club.reply(ANN, "gmail-plain", &typed.replace(" then ", " ")),
        );
        assert!(
            !answer.says("confirm") && answer.says("No orders were found"),
            "{typed}:\n{}",
            answer.text
        );
        club.write(ANN, "confirm");
        let state = club.state();
        assert!(
            state.deputised().is_empty() && signal(&club).is_none() && !state.table.is_over(),
            "{typed}"
        );
    }
}

#[test]
fn resigning_takes_a_second_mail_and_holds_the_turn_meanwhile() {
    let club = Club::new();
    club.write(BOB, "ready");
    let (first, twin) = (
        club.reply(ANN, "gmail", "ready\nresign\nconfirm"),
        club.reply(ANN, "gmail", "resign"),
    );
    club.receive(first);
    club.receive(twin);
    club.wait(120);
    club.tick();
    assert!(
        club.last_to(ANN).says("You have NOT resigned yet") && !club.last_to(BOB).says("resign")
    );
    assert_eq!(
        (
            club.state().battle().track.turn,
            club.state().table.is_over()
        ),
        (0, false),
        "she had not seen the question"
    );
    assert!(club.write(ANN, "hus: walk 2").says("You have not resigned"));
    assert!(club.write(ANN, "confirm").says("nothing to confirm"));
    club.write(ANN, "resign");
    club.write(ANN, "resign");
    assert!(club.state().table.is_over());
    let record = club.record();
    galloper::audit::audit(&record.dir, &record.commits).unwrap();
}

#[test]
fn a_withdrawal_is_confirmed_and_ready_never_drops_it() {
    let club = Club::new();
    assert!(
        club.write(ANN, "withdraw the army\nready")
            .says("It has NOT withdrawn yet")
    );
    assert!(club.write(ANN, "ready").says("It has NOT withdrawn yet"));
    assert!(
        club.write(ANN, "confirm\nready")
            .says("Your army is to WITHDRAW")
    );
    assert!(club.write(ANN, "ready").says("Your army is to WITHDRAW"));
    assert!(
        club.write(ANN, "hus: walk 2")
            .says("This takes back your withdrawal")
            && signal(&club).is_none()
    );
    club.write(ANN, "withdraw the army");
    club.write(ANN, "confirm");
    club.write(BOB, "ready");
    let record = club.record();
    assert_eq!(
        record.state.battle().outcome.as_ref().unwrap().withdrawn,
        [id("prussia")]
    );
    galloper::audit::audit(&record.dir, &record.commits).unwrap();

    let table = crate::table::Table::new(crate::language::BROOK);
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
    assert!(club.write(ANN, "status").says("your army is to withdraw"));
    assert!(
        club.write(ANN, "cancel").says("the army STAYS") && signal(&club) == Some(Signal::Wait)
    );
    club.write(ANN, "resign");
    club.write(ANN, "confirm");
    club.game()
        .roll_back(None, false, "she did not mean it", club.now.get())
        .unwrap();
    let record = club.record();
    assert!(
        record.state.deputised().is_empty()
            && record
                .state
                .round
                .as_ref()
                .unwrap()
                .missing()
                .contains(&id("prussia"))
    );
    galloper::audit::audit(&record.dir, &record.commits).unwrap();
}

#[test]
fn the_lines_round_an_order_decide_what_it_is() {
    let long = "to france: Well played last turn Bob, I really did not see that coming!";
    // What is typed, how many steps the hussars get, and whether she is in.
    for (typed, steps, is_in) in [
        ("Thanks\nHussars Advance\nready".to_owned(), 1, true),
        (
            "guns: unlimber\nRegards\nHussars Advance".to_owned(),
            0,
            false,
        ),
        (
            "guns: unlimber\nHussars Walk\nPreston PR1 2AB".to_owned(),
            0,
            true,
        ),
        (
            "hus: walk 2\nRegards\nAnn Smith\nDeputy".to_owned(),
            1,
            true,
        ),
        (
            "hus: charge nearest\n(only if they come close)".to_owned(),
            1,
            false,
        ),
        ("All advance 3.\nNot the guns though.".to_owned(), 1, false),
        (
            "fus1: advance 3\nThe hussars do the same".to_owned(),
            0,
            false,
        ),
        (
            "to umpire:\nIs it legal to say\nhussars charge nearest\nfrom here?".to_owned(),
            0,
            false,
        ),
        (
            "Next turn:\nhussars charge nearest\n\nThis turn:\nguns: unlimber".to_owned(),
            0,
            false,
        ),
        (
            "Despatch of 7 January 2027, 09:00:\nhus: walk 2".to_owned(),
            1,
            true,
        ),
        (format!("{long}\n# my secret feint\nready"), 0, true),
        (
            format!("{long}\nMy secret is that the hussars are spent.\nready"),
            0,
            false,
        ),
    ] {
        let club = Club::new();
        let answer = answer_to(&club, &plain(&typed));
        assert_eq!(
            (club.steps("hus"), club.is_in("prussia")),
            (steps, is_in),
            "{typed}\n{}",
            answer.text
        );
        assert!(
            !club.last_to(BOB).says("secret f")
                && !club.last_to(BOB).says("My secret")
                && club.state().deputised().is_empty()
        );
    }
}

#[test]
fn a_wrapped_message_goes_whole_or_not_at_all() {
    let club = Club::new();
    let message = "to france: what a fright you gave me at the ford, and so in the end I let my hussars retire 4";
    club.exchange(ANN, club.reply(ANN, "gmail-plain", message));
    assert!(club.last_to(BOB).says("I let my hussars retire 4\"") && club.steps("hus") == 0);

    let club = Club::new();
    let answer = answer_to(
        &club,
        &plain(
            "to france: what a fright you gave me at the ford, you old rascal, and then\nhussars retire 4",
        ),
    );
    assert!(
        answer.says("one line that was wrapped, or two") && !club.is_in("prussia"),
        "{}",
        answer.text
    );
    assert!(!club.last_to(BOB).says("fright") && club.steps("hus") == 0);

    assert!(
        club.write(ANN, "To all: advance 3")
            .says("an order or a message")
            && !club.last_to(BOB).says("writes")
    );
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
            let answer = club.exchange(
                ANN,
                club.reply(ANN, client, &format!("guns: unlimber\n\n{signature}")),
            );
            assert!(
                club.is_in("prussia") && club.steps("hus") == 0 && answer.says("- Hussars"),
                "{}",
                answer.text
            );
        }
    }
    let club = Club::new();
    club.write(ANN, "Regards\nAnn\nPS hussars walk 2\nguns: unlimber");
    assert_eq!((club.steps("hus"), club.steps("guns")), (1, 1));
}

#[test]
fn attachments_links_and_thanks_do_not_keep_a_player_out() {
    let club = Club::new();
    let pdf = attachment("application/pdf", "newsletter.pdf", "%PDF");
    let answer = answer_to(
        &club,
        &multipart("mixed", &[plain("hus: walk 2"), pdf.clone()]),
    );
    assert!(club.is_in("prussia") && answer.says("(attached, and not opened) newsletter.pdf"));
    for client in CLIENTS {
        club.wait(24 * 60 / 10);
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
    let body = clients::body("outlook-german", &sent, "ready").replace(
        "a blank answer",
        &format!("a blank answer<{}\n{}>", &link[..30], &link[30..]),
    );
    let answer = answer_to(&club, &body);
    assert!(
        club.is_in("prussia") && !answer.says("Passed over"),
        "{}",
        answer.text
    );

    let club = Club::new();
    let answer = answer_to(
        &club,
        &multipart("mixed", &[plain("My orders are attached.\nready"), pdf]),
    );
    assert!(!club.is_in("prussia") && answer.says("This attachment cannot be read"));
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
            let answer = club.exchange(
                ANN,
                club.reply(
                    ANN,
                    client,
                    &format!("guns: unlimber\n\n{heading}\nhus: walk 2"),
                ),
            );
            assert!(
                club.is_in("prussia") && club.steps("hus") == 1,
                "{heading}, {client}:\n{}",
                answer.text
            );
        }
    }
}

#[test]
fn html_is_read_as_its_writer_saw_it() {
    for (html, hussars) in [
        (
            "<blockquote style=\"margin: 0 0 0 40px; border: none; padding: 0px;\"><div>hus: walk 2</div></blockquote>",
            1,
        ),
        ("<blockquote><p>hus: walk 2</p></blockquote>", 1),
        ("<h3>hus: walk 2</h3>", 1),
        (
            "<ol><li>15<sup>th</sup> Hussars: <b>walk</b>&nbsp;2</li></ol>",
            1,
        ),
        (
            "<table><tr><th>Unit</th><th>Orders</th></tr><tr><td><p>Hussars</p></td><td><p>walk 2</p><p>face west</p></td></tr></table>",
            2,
        ),
        ("<div>| Hussars | walk 2 |</div>", 1),
        (
            "<div><span style=\"text-decoration: line-through;\">hus: walk 2</span></div>",
            0,
        ),
        (
            "<style><!-- span.s1 {text-decoration-line: underline line-through} --></style><p><span class=s1>hus: walk 2</span></p>",
            0,
        ),
        ("<div style=\"display:none\">hus: walk 2</div>", 0),
        ("<div>hus: <s>form column;</s> walk 2</div>", 1),
    ] {
        let club = Club::new();
        let answer = in_html(&club, &format!("<div>guns: unlimber</div>{html}"));
        assert!(
            club.is_in("prussia") && club.steps("hus") == hussars,
            "{html}:\n{}",
            answer.text
        );
    }
}

#[test]
fn an_order_typed_into_an_attached_report_is_never_lost() {
    let typed_into = |text: &str| text.replacen("YOUR TROOPS\n", "YOUR TROOPS\nhus: walk 2\n", 1);
    for form in 0..4 {
        let club = Club::new();
        let sent = club.last_to(ANN);
        let filed = galloper::game::render(
            &club.state().view(Some(id("prussia"))),
            galloper::game::Format::Text,
        )
        .unwrap();
        let attached = match form {
            0 => attachment("text/plain", "report.txt", &typed_into(&sent.text)),
            1 => attachment(
                "text/plain",
                "report.txt",
                &typed_into(&String::from_utf8(filed).unwrap()),
            ),
            2 => attachment(
                "text/html; charset=utf-8",
                "report.html",
                &sent.html.replacen("<h2", "<p>hus: walk 2</p><h2", 1),
            ),
            _ => attachment(
                "message/rfc822",
                "report.eml",
                &format!("Subject: x\n{}", plain(&typed_into(&sent.text))),
            ),
        };
        let answer = answer_to(
            &club,
            &multipart("mixed", &[plain("guns: unlimber"), attached]),
        );
        assert_eq!(
            answer.text.matches("inside the quoted mail").count(),
            1,
            "{form}:\n{}",
            answer.text
        );
        assert!(answer.says("hus: walk 2") && !club.is_in("prussia") && club.steps("guns") == 1);
    }
}

#[test]
fn a_receipt_that_starts_like_a_units_number_is_no_order() {
    let club = Club::new();
    club.write(
        ANN,
        "guns: unlimber\n\n7e7d052c6f0130a7a7c426155b334189aed076747f9e934dc48fcc69b38c9b9e",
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
    assert_eq!(
        (club.steps("guns"), club.steps("jag"), club.is_in("prussia")),
        (1, 1, false),
        "{}",
        answer.text
    );
    let answer = club.write(ANN, "fus1: advance 3\nif the hussars retire");
    assert!(
        club.steps("fus1") == 0
            && answer.says("fus1: advance 3")
            && answer.says("if the hussars retire"),
        "{}",
        answer.text
    );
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
        assert!(
            club.is_in("prussia") && answer.says("so not read: 2 orders"),
            "{attribution}:\n{}",
            answer.text
        );
        assert_eq!(
            (club.steps("hus"), club.steps("guns")),
            (0, 0),
            "{attribution}"
        );
    }
}

#[test]
fn a_line_is_not_old_for_being_part_of_an_old_one_or_for_having_an_address() {
    let club = Club::new();
    club.write(ANN, "hus: walk 12");
    let answer = answer_to(
        &club,
        &plain(
            "guns: unlimber\n\nOn 4 Jan 2027 at 12:01 Sam <ann@example.org> wrote:\nhus: walk 1",
        ),
    );
    assert!(
        answer.says("so it was not read: hus: walk 1") && !club.is_in("prussia"),
        "{}",
        answer.text
    );
    let answer = answer_to(
        &club,
        &plain("Hussars to charge the guns, as agreed with bob@example.org:\nready"),
    );
    assert!(
        answer.says("Hussars to charge the guns") && !club.is_in("prussia"),
        "{}",
        answer.text
    );
}

#[test]
fn the_same_orders_sent_again_are_new() {
    let club = Club::new();
    for turn in 0..3 {
        club.write(
            ANN,
            if turn == 0 {
                "hus: walk 2\nready"
            } else {
                "jag: hold\n\nRight wing:\nhus: walk 2\nready"
            },
        );
        club.write(BOB, "ready");
    }
    assert_eq!(
        club.state()
            .battle()
            .unit(id("hus"))
            .unwrap()
            .piece
            .pose
            .at
            .y,
        1000
    );
}

#[test]
fn a_mail_with_an_opaque_signature_is_read_and_an_encrypted_one_is_explained() {
    let club = Club::new();
    let sealed = |base64: &str| {
        format!(
            "Content-Type: application/pkcs7-mime; name=smime.p7m\nContent-Transfer-Encoding: base64\n\n{base64}"
        )
    };
    assert!(
        answer_to(&club, &sealed("MAsGCSqGSIb3DQEHAw=="))
            .says("cannot open S/MIME or PGP encryption")
    );
    // Both are "hus: walk 2", signed by `openssl smime -sign -nodetach`: with definite lengths, and with `-stream`.
    for signed in include_str!("../fixtures/signed.txt").split("\n\n") {
        club.write(ANN, "hus: halt");
        answer_to(&club, &sealed(signed));
        assert_eq!(club.steps("hus"), 1);
    }
}

#[test]
fn a_player_is_known_with_or_without_a_tag_but_not_with_another() {
    let club = Club::new();
    let pace = club.state().clock.schedule.unwrap();
    club.game()
        .seat(
            id("prussia"),
            "ann+war@example.org",
            pace,
            None,
            club.now.get(),
        )
        .unwrap();
    club.tick();
    let from = |address: &str| {
        club.reply("ann+war@example.org", "gmail", "hus: walk 2")
            .replacen("ann+war@", address, 1)
    };
    assert_eq!(
        (club.receive(from("ann+bob@")).held, club.steps("hus")),
        (1, 0)
    );
    assert_eq!((club.receive(from("ann@")).held, club.steps("hus")), (0, 1));
    assert!(
        club.tick()
            .iter()
            .all(|sent| ["ann+war@example.org", UMPIRE].contains(&sent.to.as_str()))
    );
}

/// Each line that may be typed, and the words by which the answer must show it.
const TYPED: [(&str, &str); 16] = [
    ("hus: walk 2", "(hus): walk 2"),
    ("Guns unlimber", "(guns): unlimber"),
    ("fus1: advance 3", "(fus1): move 3"),
    ("jag: sneak about", "jag: sneak about"),
    (
        "Send the 2nd Grenadiers to H4",
        "Send the 2nd Grenadiers to H4",
    ),
    (
        "If it looks bad, fus2 retire 3",
        "If it looks bad, fus2 retire 3",
    ),
    ("unless charged", "unless charged"),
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
        let (club, mut rng) = (Club::new(), rng(seed));
        let mut lines = TYPED.to_vec();
        lines.shuffle(&mut rng);
        lines.truncate(rng.random_range(2..8));
        let typed: String = lines
            .iter()
            .map(|(line, _)| format!("{line}{}", ["\n", "\n\n"].choose(&mut rng).unwrap()))
            .collect();
        let client = CLIENTS[seed as usize % CLIENTS.len()];
        let answer = club.exchange(ANN, club.reply(ANN, client, &wrap(&typed, 200, "", "")));
        for (line, words) in lines {
            // An order that was not stored must be shown as it was typed, and keep her from being in.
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
