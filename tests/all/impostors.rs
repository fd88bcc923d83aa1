//! The audit against a dishonest host, who adds or removes keys and lines of the log, or speaks for
//! a player's seat.

use serde_json::{Map, Value, json};

use crate::audit::{bodies, rechained};
use crate::clients::{Sent, plain};
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::language::BROOK;

/// A folder with Ann's mail, and the export of a game in which she has just written
/// `hus: advance 3`.
fn honest_game() -> (Desk, Vec<Value>) {
    let club = Club::new();
    club.write(ANN, "hus: retire 3\njag: blunder");
    club.write(ANN, "hus: advance 3\nready");
    let export = club.record().export(usize::MAX).unwrap();
    (with_her_mail(&club), bodies(&export))
}

/// A folder with the export in `honest.jsonl`, and the mail that Ann was sent in `saved`.
fn with_her_mail(club: &Club) -> Desk {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    std::fs::create_dir(desk.0.path().join("saved")).unwrap();
    for (number, sent) in club.mail_to(ANN).iter().enumerate() {
        desk.file(&format!("saved/{number}.eml"), &sent.raw);
    }
    desk.file("honest.jsonl", club.record().export(usize::MAX).unwrap());
    desk
}

fn submissions(log: &[Value]) -> Vec<Value> {
    log.iter()
        .map(|body| body["entries"][0]["submitted"].clone())
        .filter(Value::is_object)
        .collect()
}

/// Adds a well-chained line, so that all her receipts still hold, and audits the result.
fn audit_with_line(desk: &Desk, entries: Value, options: &str) -> (i32, String) {
    let honest = desk.read("honest.jsonl");
    let last: Value = serde_json::from_str(honest.lines().last().unwrap()).unwrap();
    let mut body = last["commit"].clone();
    body["prev"] = last["hash"].clone();
    body["entries"] = entries;
    let hash = galloper::dice::Digest::of(body.to_string());
    desk.file(
        "x.jsonl",
        format!("{honest}{{\"hash\":\"{hash}\",\"commit\":{body}}}\n"),
    );
    run_audit(desk, options)
}

/// Audits `x.jsonl`, and returns the exit code and the output on one line.
fn run_audit(desk: &Desk, options: &str) -> (i32, String) {
    let (code, words) = desk.run(&format!("audit x.jsonl {options}"));
    (code, words.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn her_own_words_with_other_orders_are_caught_whatever_keys_go_with_them() {
    let (desk, log) = honest_game();
    assert_eq!(
        desk.json("audit honest.jsonl --mail saved")["read_backs"],
        json!(2)
    );
    let [backwards, forwards] = &submissions(&log)[..] else {
        panic!("she wrote twice")
    };
    for (key, value) in [
        ("round", json!(1)),
        ("unread", json!([])),
        ("unread", json!(["hus"])),
        ("has_stray", json!(true)),
    ] {
        let mut forged = forwards.clone();
        forged["orders"] = backwards["orders"].clone();
        forged[key] = value;
        let (code, words) =
            audit_with_line(&desk, json!([{ "submitted": forged }]), "--mail saved");
        assert_eq!(code, 1, "{key}: {words}");
        assert!(
            words.contains("are not what prussia wrote"),
            "{key}: {words}"
        );
    }
}

#[test]
fn orders_that_she_never_wrote_are_the_first_words_of_an_audit_with_her_mail() {
    let (desk, log) = honest_game();
    let mut forged = submissions(&log)[0].clone();
    forged
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "unread" && key != "written");
    forged["text"] = json!("hus: retire 3");
    let letter = json!({ "answer": { "is_empty": false } });
    let answer = json!({ "post": { "owed": { "to": "prussia", "letter": letter } } });
    for entries in [
        json!([{ "submitted": forged }]),
        json!([{ "submitted": forged }, answer]),
    ] {
        let (code, words) = audit_with_line(&desk, entries, "--mail saved");
        assert_eq!(code, 3, "{words}");
        assert!(words.starts_with("NOT"), "{words}");
        assert!(
            words.contains("reads back these orders of Prussians: \"hus: retire 3\""),
            "{words}"
        );
    }
}

#[test]
fn a_read_back_that_differs_from_its_line_is_a_fault() {
    let (desk, _) = honest_game();
    let raw = desk.read("saved/2.eml");
    let read_back = galloper::email::Incoming::parse(raw.as_bytes())
        .unwrap()
        .plain_text();
    let sent = Sent::parse(raw.into());
    for false_text in [
        read_back.replace("move 3", "move 9"),
        read_back.replace("    This turn", "    But if charged: halt.\n    This turn"),
        read_back.replace("You are ready", "You are"),
        read_back.replace(
            "No move ordered",
            "7th Jäger (jag): lie down.\nNo move ordered",
        ),
    ] {
        assert_ne!(false_text, read_back);
        desk.file(
            "saved/2.eml",
            format!(
                "X-Galloper: 1\nSubject: {}\n{}",
                sent.subject,
                plain(&false_text)
            ),
        );
        desk.refuses("audit honest.jsonl --mail saved", "read back");
    }
}

/// An entry in which that commander withdraws the army, with one more field.
fn withdrawal(commander: &str, key: &str, value: Value) -> Value {
    json!({
        "submitted": {
            "round": 1,
            "commander": commander,
            "text": "withdraw the army",
            "orders": {},
            "signal": "withdraw",
            key: value,
        }
    })
}

#[test]
fn nobody_withdraws_or_resigns_for_her() {
    let (desk, _) = honest_game();

    let takes_over =
        json!({ "post": { "deputised": { "commander": "france", "is_computer": false } } });
    let announced = json!({ "announced": "Hello" });
    let resigned = json!({ "post": { "resigned": { "commander": "prussia" } } });
    let by_her_deputy = withdrawal("prussia", "by_deputy", json!(true));
    let by_his_deputy = withdrawal("france", "by_deputy", json!(true));
    let by_her = withdrawal("prussia", "written", json!("2027-01-04T13:00:00Z"));
    let by_stranger = withdrawal("spain", "by_deputy", json!(false));
    for (entries, cause) in [
        (json!([by_her_deputy]), "whose seat it did not have"),
        (
            json!([takes_over, by_his_deputy]),
            "changes hands unannounced",
        ),
        (
            json!([takes_over, announced, by_his_deputy]),
            "what it never does",
        ),
        (json!([by_her]), "without having been asked"),
        (json!([by_stranger]), "no commander spain"),
        (json!([resigned]), "without having been asked"),
    ] {
        let (code, words) = audit_with_line(&desk, entries, "");
        assert_eq!(code, 1, "{cause}: {words}");
        assert!(words.contains(cause), "{cause}: {words}");
    }
}

#[test]
fn a_resignation_needs_its_question_and_her_mail_shows_whether_she_made_it() {
    let (desk, _) = honest_game();
    let asked = json!({ "post": { "asked": { "commander": "prussia", "about": "resign" } } });
    let resigned = json!({ "post": { "resigned": { "commander": "prussia" } } });
    assert_eq!(audit_with_line(&desk, json!([asked, resigned]), "").0, 1);
    audit_with_line(&desk, json!([asked]), "");
    desk.file("honest.jsonl", desk.read("x.jsonl"));
    let (code, words) = audit_with_line(&desk, json!([resigned]), "--mail saved");
    assert_eq!(code, 3, "{words}");
    assert!(
        words.contains("No mail here acknowledges that Prussians resigned"),
        "{words}"
    );

    let club = Club::new();
    for typed in [
        "hus: walk 2\nhus if charged: retire 3\nwait",
        "resign",
        "confirm\nready",
    ] {
        club.write(ANN, typed);
    }
    assert_eq!(
        with_her_mail(&club).json("audit honest.jsonl --mail saved")["read_backs"],
        json!(2)
    );
}

/// The JSON pointer and the kind of each submission and resolution in a log.
fn submissions_and_rounds(log: &Value) -> Vec<(String, &'static str)> {
    let mut found = Vec::new();
    for line in 0..12 {
        for entry in 0..3 {
            for kind in ["submitted", "resolved"] {
                let path = format!("/{line}/entries/{entry}/{kind}");
                if log.pointer(&path).is_some_and(Value::is_object) {
                    found.push((path, kind));
                }
            }
        }
    }
    found
}

/// Each copy of an entry that has one key fewer or one more, with that key.
fn with_one_key_changed(kind: &str, fields: &Map<String, Value>) -> Vec<(String, Value)> {
    let mut forgeries = Vec::new();
    // Without `written`, orders are as from a page, and the audit lists them.
    for key in fields.keys().filter(|key| *key != "written") {
        let mut forged = fields.clone();
        forged.remove(key);
        forgeries.push((key.clone(), Value::Object(forged)));
    }
    // `forced` is not added, because the audit only lists a round that is called forced.
    let additions = if kind == "resolved" {
        vec![("missing", json!(["france"]))]
    } else {
        vec![
            ("unread", json!([])),
            ("by_deputy", json!(true)),
            ("signal", json!("withdraw")),
        ]
    };
    for (key, value) in additions {
        if !fields.contains_key(key) {
            let mut forged = fields.clone();
            forged.insert(key.to_owned(), value);
            forgeries.push((key.to_owned(), Value::Object(forged)));
        }
    }
    forgeries
}

#[test]
fn any_key_that_is_added_to_or_taken_from_a_submission_or_a_round_is_caught() {
    let club = Club::new();
    club.write(ANN, "hus: advance 3\njag: blunder");
    club.write(BOB, "deputy");
    club.force_round();
    let desk = with_her_mail(&club);
    desk.ok("audit honest.jsonl");
    let honest = Value::Array(bodies(&desk.read("honest.jsonl")));
    let mut forgeries = 0;
    for (path, kind) in submissions_and_rounds(&honest) {
        let fields = honest.pointer(&path).unwrap().as_object().unwrap();
        for (key, entry) in with_one_key_changed(kind, fields) {
            let mut forged = honest.clone();
            *forged.pointer_mut(&path).unwrap() = entry;
            desk.file("x.jsonl", rechained(forged.as_array().unwrap()));
            let (code, words) = desk.run("audit x.jsonl");
            let is_listed =
                kind == "submitted" && key == "by_deputy" && words.contains("Someone gave orders");
            assert!(code == 1 || is_listed, "{path}: {key}\n{words}");
            forgeries += 1;
        }
    }
    assert!(forgeries > 15, "{forgeries}");
}

#[test]
fn a_line_cannot_pass_for_an_older_releases() {
    let (desk, mut log) = honest_game();
    log.last_mut().unwrap()["v"] = json!(2);
    desk.file("x.jsonl", rechained(&log));
    desk.refuses("audit x.jsonl", "older format");
}

#[test]
fn what_cannot_be_checked_comes_first_and_names_the_release_that_can() {
    let desk = Desk::with(BROOK);
    desk.ok("resolve g --force");
    desk.ok("export g --umpire");
    let mut log = bodies(&desk.read("g.jsonl"));
    log[1]["entries"][0]["resolved"]["revision"] = json!(99);
    log[1]["by"] = json!("7.1.0");
    let present_format = log[1]["v"].clone();
    for format in [present_format, json!(99)] {
        log[1]["v"] = format;
        desk.file("x.jsonl", rechained(&log));
        assert_eq!(desk.unchecked("audit x.jsonl")["verified"], json!(false));
        let (_, words) = run_audit(&desk, "");
        assert!(words.contains("Galloper 7.1.0 wrote it"), "{words}");
    }
}

#[test]
fn mail_after_the_end_does_not_accuse_an_honest_host() {
    let club = Club::unopened(&BROOK.replace("turns = 18", "turns = 1"));
    club.tick();
    club.write(ANN, "hus: advance 3\nready");
    club.write(BOB, "ready");
    let archive = club.last_to(ANN);
    club.write(ANN, "Thanks, good game.");
    club.write(BOB, "to prussia: well played");
    club.write(ANN, "resend");
    let desk = with_her_mail(&club);
    let mail = mail_parser::MessageParser::default()
        .parse(&archive.raw)
        .unwrap();
    desk.file("sent.jsonl", mail.attachments().last().unwrap().decoded());
    assert_eq!(
        desk.json("audit sent.jsonl --mail saved")["verified"],
        json!(true)
    );
    let receipt = club.last_to(ANN).receipt().to_owned();
    desk.ok(&format!("audit sent.jsonl --receipt {receipt}"));
}
