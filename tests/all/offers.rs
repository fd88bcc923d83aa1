//! Offers, and the `yes` that takes them: by file, by mail and on the phone.

use serde_json::json;

use crate::club::{ANN, Club};
use crate::commands::Desk;
use crate::language::BROOK;
use crate::night::{Night, each, words};

/// "Fort" may be a slip for "ford", so each line has one offer: 1, 2 and 3.
const DOUBTFUL: &str = "hussars go to the fort\nfus1 go to the fort\nJägers go to the fort";

/// Sends each text in turn, and gives the last answer on one line. The log must audit.
fn last_answer(texts: &[&str]) -> String {
    let desk = Desk::with(BROOK);
    let mut answer = String::new();
    for text in texts {
        answer = desk.submit("prussia", text).1;
    }
    desk.ok("audit g");
    answer.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn units_sent_to_ford(answer: &str) -> Vec<&'static str> {
    let mut units = vec!["hus", "fus1", "jag"];
    units.retain(|unit| answer.contains(&format!("({unit}): move to the ford")));
    units
}

#[test]
fn an_answer_takes_just_the_offers_that_it_says_yes_to() {
    let all = ["hus", "fus1", "jag"];
    let cases: [(&str, &[&str]); 14] = [
        ("yes", &all),
        ("Yes please!", &all),
        ("yes 1-3", &all),
        ("yes 2, 3", &["fus1", "jag"]),
        ("Yes to 1, no to 2", &["hus"]),
        ("No to 1, yes to 2", &["fus1"]),
        ("yes to all but 2", &["hus", "jag"]),
        ("Yes\nbut not number 2", &["hus", "jag"]),
        ("yes 1\n2 is wrong", &["hus"]),
        ("Yes. Guns unlimber.", &all),
        ("yes\n2 is wrong, leave it out", &[]),
        ("yes\nForget the last one though.", &[]),
        ("no", &[]),
        ("yes 1, 4", &[]),
    ];
    for (reply, taken) in cases {
        let answer = last_answer(&[DOUBTFUL, reply]);
        assert_eq!(units_sent_to_ford(&answer), taken, "{reply}: {answer}");
        assert_eq!(
            answer.contains("NOT READ"),
            taken.is_empty(),
            "{reply}: {answer}"
        );
    }
}

#[test]
fn nothing_offered_is_stored_and_offers_lapse_with_the_round() {
    let desk = Desk::with(BROOK);
    desk.submit("france", "ready");
    desk.submit("prussia", DOUBTFUL);
    desk.submit("prussia", "yes 2");
    assert_eq!(desk.json("status g")["waiting_for"], json!(["prussia"]));
    let before = ["hus", "fus1"].map(|unit| desk.unit("show g", unit)["at"].clone());
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "hus")["at"], before[0]);
    assert_ne!(desk.unit("show g", "fus1")["at"], before[1]);
    assert!(
        desk.submit("prussia", "yes 1")
            .1
            .contains("no offer 1 is open")
    );
    desk.ok("audit g");
}

#[test]
fn taking_an_offer_keeps_the_units_other_lines_and_undoes_no_newer_order() {
    let answer = last_answer(&["fus1 go to the fort\nall infantry: hold fire", "yes"]);
    assert!(
        answer.contains("(fus1): move to the ford; hold fire."),
        "{answer}"
    );

    let answer = last_answer(&["fus1 and jag go to the fort", "fus1: advance 2", "yes"]);
    assert_eq!(units_sent_to_ford(&answer), ["jag"], "{answer}");

    let answer = last_answer(&[DOUBTFUL, "yes\nfus1: move to H5"]);
    assert_eq!(units_sent_to_ford(&answer), ["hus", "jag"], "{answer}");
    assert!(answer.contains("(fus1): move to H5."), "{answer}");

    let answer = last_answer(&[
        "everyone else go to the fort\nhus: walk 2\nfus1 go to the fort",
        "yes 1",
    ]);
    assert!(
        answer.contains("jag") && !answer.contains("(fus1)") && !answer.contains("(hus)"),
        "{answer}"
    );
}

#[test]
fn an_offer_that_ends_untaken_is_named_and_a_second_yes_changes_nothing() {
    let answer = last_answer(&["fus1 go to the fort", "fus1: hold fire"]);
    assert!(
        answer.contains("no longer on offer: \"fus1 go to the fort\""),
        "{answer}"
    );

    let desk = Desk::with(BROOK);
    for text in ["fus1 go to the fort", "yes 1", "yes 1"] {
        desk.submit("prussia", text);
    }
    assert_eq!(desk.json("status g")["waiting_for"], json!(["france"]));
}

#[test]
fn an_offer_is_taken_by_mail_and_the_log_audits() {
    let club = Club::new();
    let answer = club.write(
        ANN,
        "Evening all.\n\nGuns unlimber. Hussars go to the fort.\n\nAnn",
    );
    answer.assert_says("1. hus: move to the ford");
    assert!(!club.is_in("prussia"));
    assert_eq!([club.steps("guns"), club.steps("hus")], [1, 0]);
    club.write(ANN, "Yes please\n\nAnn");
    assert!(club.is_in("prussia"));
    assert_eq!([club.steps("guns"), club.steps("hus")], [1, 1]);
    club.assert_audit_passes();
}

#[test]
fn a_button_on_the_phone_replaces_only_the_doubtful_words() {
    let night = Night::new(BROOK);
    for (typed, mended) in [
        (
            "Guns unlimber. Hussars go to the fort\njag: hold",
            "Guns unlimber. hus: move to the ford\njag: hold",
        ),
        (
            "Hussars:\ngo to the fort\nface south",
            "hus: move to the ford\nHussars:\nface south",
        ),
    ] {
        let page = night.send(0, "send", typed).body;
        let buttons = each(&page, "button.reading", |button| {
            button.attr("value").unwrap().to_owned()
        });
        assert_eq!(buttons, ["hus: move to the ford"], "{typed}");
        let log = night.log();
        let page = night.press(0, ("reading", &buttons[0]), typed).body;
        assert_eq!(words(&page, "#orders").trim(), mended);
        assert_eq!(night.log(), log);
    }
    night.desk.ok("audit g");
}
