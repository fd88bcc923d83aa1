//! Forgeries that add or remove keys and lines, and speak for a seat that is not theirs.

use serde_json::{Value, json};

use crate::audit::{bodies, rechained};
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::language::BROOK;

/// The export of a game in which Ann has just written `hus: advance 3`, and a folder with all her mail.
fn honest() -> (Desk, Vec<Value>) {
    let club = Club::new();
    club.write(ANN, "hus: retire 3\njag: skulk");
    club.write(ANN, "hus: advance 3\nready");
    let record = club.record();
    (
        with_her_mail(&club),
        bodies(&record.export(usize::MAX).unwrap()),
    )
}

fn with_her_mail(club: &Club) -> Desk {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    std::fs::create_dir(desk.0.path().join("saved")).unwrap();
    for (number, sent) in club
        .sent
        .borrow()
        .iter()
        .filter(|sent| sent.to == ANN)
        .enumerate()
    {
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

/// Adds a well-chained line, so that all her receipts still hold. Returns the audit's exit code and words.
fn with_line(desk: &Desk, entries: Value, options: &str) -> (i32, String) {
    let honest = desk.read("honest.jsonl");
    let last: Value = serde_json::from_str(honest.lines().last().unwrap()).unwrap();
    let mut body = last["commit"].clone();
    (body["prev"], body["entries"]) = (last["hash"].clone(), entries);
    let hash = galloper::dice::Digest::of(body.to_string());
    desk.file(
        "x.jsonl",
        format!("{honest}{{\"hash\":\"{hash}\",\"commit\":{body}}}\n"),
    );
    let (code, words) = desk.run(&format!("audit x.jsonl {options}"));
    (code, words.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn her_own_words_with_other_orders_are_caught_whatever_keys_go_with_them() {
    let (desk, log) = honest();
    assert_eq!(
        desk.json("audit honest.jsonl --mail saved")["read_backs"],
        json!(2)
    );
    let [backwards, forwards] = &submissions(&log)[..] else {
        panic!()
    };
    for (key, value) in [
        ("round", json!(1)),
        ("unread", json!([])),
        ("unread", json!(["hus"])),
        ("has_stray", json!(true)),
    ] {
        let mut forged = forwards.clone();
        (forged["orders"], forged[key]) = (backwards["orders"].clone(), value);
        let (code, words) = with_line(&desk, json!([{ "submitted": forged }]), "--mail saved");
        assert!(
            code == 1 && words.contains("are not what prussia wrote"),
            "{key}: {words}"
        );
    }
}

#[test]
fn orders_that_she_never_wrote_are_the_first_words_of_an_audit_with_her_mail() {
    let (desk, log) = honest();
    let mut forged = submissions(&log)[0].clone();
    forged
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "unread" && key != "written");
    forged["text"] = json!("hus: retire 3");
    let answer = json!({ "post": { "owed": { "to": "prussia", "letter": { "answer": { "is_empty": false } } } } });
    for entries in [
        json!([{ "submitted": forged }]),
        json!([{ "submitted": forged }, answer]),
    ] {
        let (code, words) = with_line(&desk, entries, "--mail saved");
        assert!(
            code == 3
                && words.starts_with("NOT")
                && words.contains("reads back these orders of Prussians: \"hus: retire 3\""),
            "{words}"
        );
    }
}

#[test]
fn a_read_back_that_differs_from_its_line_is_a_fault() {
    let (desk, _) = honest();
    let receipt = galloper::email::Incoming::parse(desk.read("saved/2.eml").as_bytes())
        .unwrap()
        .plain_text();
    let sent = crate::clients::Sent::parse(desk.read("saved/2.eml").into());
    for false_text in [
        receipt.replace("move 3", "move 9"),
        receipt.replace("    This turn", "    But if charged: halt.\n    This turn"),
        receipt.replace("You are ready", "You are"),
        receipt.replace(
            "No move ordered",
            "7th Jäger (jag): lie down.\nNo move ordered",
        ),
    ] {
        assert_ne!(false_text, receipt);
        desk.file(
            "saved/2.eml",
            format!(
                "X-Galloper: 1\nSubject: {}\n{}",
                sent.subject,
                crate::clients::plain(&false_text)
            ),
        );
        desk.refuses("audit honest.jsonl --mail saved", "read back");
    }
}

#[test]
fn nobody_withdraws_or_resigns_for_her() {
    let (desk, _) = honest();
    let withdrawal = |commander: &str, key: &str, value: Value| json!({ "submitted": { "round": 1, "commander": commander, "text": "withdraw the army", "orders": {}, "signal": "withdraw", key: value } });
    let takes_over =
        json!({ "post": { "deputised": { "commander": "france", "is_computer": false } } });
    for (entries, cause) in [
        (
            json!([withdrawal("prussia", "by_deputy", json!(true))]),
            "whose seat it did not have",
        ),
        (
            json!([takes_over, withdrawal("france", "by_deputy", json!(true))]),
            "changes hands unannounced",
        ),
        (
            json!([takes_over, { "announced": "Hello" }, withdrawal("france", "by_deputy", json!(true))]),
            "what it never does",
        ),
        (
            json!([withdrawal(
                "prussia",
                "written",
                json!("2027-01-04T13:00:00Z")
            )]),
            "without having been asked",
        ),
        (
            json!([withdrawal("spain", "by_deputy", json!(false))]),
            "no commander spain",
        ),
        (
            json!([{ "post": { "resigned": { "commander": "prussia" } } }]),
            "without having been asked",
        ),
    ] {
        let (code, words) = with_line(&desk, entries, "");
        assert!(code == 1 && words.contains(cause), "{cause}: {words}");
    }
}

#[test]
fn a_resignation_needs_its_question_and_her_mail_shows_whether_she_made_it() {
    let (desk, _) = honest();
    let asked = json!({ "post": { "asked": { "commander": "prussia", "about": "resign" } } });
    let resigned = json!({ "post": { "resigned": { "commander": "prussia" } } });
    assert_eq!(with_line(&desk, json!([asked, resigned]), "").0, 1);
    with_line(&desk, json!([asked]), "");
    desk.file("honest.jsonl", desk.read("x.jsonl"));
    let (code, words) = with_line(&desk, json!([resigned]), "--mail saved");
    assert!(
        code == 3 && words.contains("No mail here acknowledges that Prussians resigned"),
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

#[test]
fn any_key_that_is_added_to_or_taken_from_a_submission_or_a_round_is_caught() {
    let club = Club::new();
    club.write(ANN, "hus: advance 3\njag: skulk");
    club.write(BOB, "deputy");
    club.game().resolve(None, true, club.now.get()).unwrap();
    let desk = with_her_mail(&club);
    desk.ok("audit honest.jsonl");
    let honest = Value::Array(bodies(&desk.read("honest.jsonl")));
    let added = [
        ("unread", json!([])),
        ("by_deputy", json!(true)),
        ("signal", json!("withdraw")),
        ("missing", json!(["france"])),
    ];
    let mut forgeries = 0;
    for (line, place, kind) in (0..12).flat_map(|line| {
        (0..3).flat_map(move |place| ["submitted", "resolved"].map(|kind| (line, place, kind)))
    }) {
        let path = format!("/{line}/entries/{place}/{kind}");
        let Some(Value::Object(keys)) = honest.pointer(&path) else {
            continue;
        };
        // Without `written`, orders are as from a page, and the audit lists them. A round that is called forced is listed too.
        let removals = keys
            .keys()
            .filter(|key| *key != "written")
            .map(|key| (key.as_str(), None));
        let additions = added.iter().filter(|(key, _)| {
            !keys.contains_key(*key) && (*key == "missing") == (kind == "resolved")
        });
        for (key, value) in
            removals.chain(additions.map(|(key, value)| (*key, Some(value.clone()))))
        {
            let mut forged = honest.clone();
            let keys = forged.pointer_mut(&path).unwrap().as_object_mut().unwrap();
            match value {
                Some(value) => keys.insert(key.to_owned(), value),
                None => keys.remove(key),
            };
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
    let (desk, mut log) = honest();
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
    for format in [3, 99] {
        log[1]["v"] = json!(format);
        desk.file("x.jsonl", rechained(&log));
        assert_eq!(desk.unchecked("audit x.jsonl")["verified"], json!(false));
        assert!(
            desk.run("audit x.jsonl")
                .1
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .contains("Galloper 7.1.0 wrote it")
        );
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
    let receipt = club
        .last_to(ANN)
        .text
        .rsplit_once("Receipt")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap()
        .to_owned();
    desk.ok(&format!("audit sent.jsonl --receipt {receipt}"));
}
