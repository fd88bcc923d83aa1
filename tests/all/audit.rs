//! The audit, against honest logs and forged ones.

use std::fs;
use std::process::Command;

use galloper::audit::{Findings, audit, check_receipt};
use galloper::dice::Digest;
use galloper::email::ReplyKey;
use galloper::error::Result;
use galloper::game::Request;
use galloper::store::GameDir;
use galloper::store::chain::Chain;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::battles::seeds;
use crate::browser::skip;
use crate::club::{ANN, BOB, Club};
use crate::commands::{Desk, galloper};
use crate::generate::{GAMES, rng};
use crate::host::{Host, NOW};
use crate::language::BROOK;
use crate::replays::whole_text;

/// The commit on each line of a log, without its hash.
pub fn bodies(export: &str) -> Vec<Value> {
    export
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["commit"].take())
        .collect()
}

/// What a forger does last: makes every hash agree again.
pub fn rechained(bodies: &[Value]) -> String {
    let mut prev = Digest::default();
    let mut log = String::new();
    for body in bodies {
        let mut body = body.clone();
        body["prev"] = json!(prev);
        prev = Digest::of(body.to_string());
        log += &format!("{{\"hash\":\"{prev}\",\"commit\":{body}}}\n");
    }
    log
}

fn audited(desk: &Desk, log: &str, receipt: Option<&str>) -> Result<Findings> {
    desk.file("x.jsonl", log);
    let dir = GameDir::lone(&desk.0.path().join("x.jsonl"));
    let (_, commits) = Chain::read(&dir.log())?;
    let findings = audit(&dir, &commits)?;
    if let Some(receipt) = receipt {
        check_receipt(&commits, receipt)?;
    }
    Ok(findings)
}

/// The JSON pointer of every number, word and truth value.
pub fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                leaves(item, format!("{path}/{index}"), found);
            }
        }
        Value::Object(fields) => {
            for (key, item) in fields {
                leaves(item, format!("{path}/{key}"), found);
            }
        }
        _ => found.push(path),
    }
}

fn all_leaves(value: &Value) -> Vec<String> {
    let mut paths = Vec::new();
    leaves(value, String::new(), &mut paths);
    paths
}

/// Changes a value to another that is still plausible.
fn nudge(leaf: &mut Value) {
    *leaf = match &*leaf {
        Value::Number(number) => json!(number.as_f64().map(|number| number as i64 + 1)),
        Value::Bool(truth) => json!(!truth),
        Value::String(text) => json!(other_text(text)),
        _ => json!("north"),
    }
}

/// For a unit's id, another unit of its side. Any other text has its first letter changed.
fn other_text(text: &str) -> String {
    for colour in ["red", "blue"] {
        if let Some(number) = text.strip_prefix(colour) {
            let other = if number == "0" { "1" } else { "0" };
            return format!("{colour}{other}");
        }
    }
    let first = if text.starts_with('a') { 'b' } else { 'a' };
    format!("{first}{}", text.get(1..).unwrap_or_default())
}

/// The log of these commits, with one value changed and the hashes made to agree.
fn forge(commits: &Value, path: &str) -> String {
    let mut forged = commits.clone();
    nudge(forged.pointer_mut(path).unwrap());
    rechained(forged.as_array().unwrap())
}

fn count_rolls(log: &str) -> usize {
    log.matches("\"label\":").count()
}

/// A finished game with a ruling and a rollback in it.
pub fn eventful(game: &str, is_foggy: bool, seed: u64) -> (Host, String) {
    let host = Host::generated(game, 3, 3, is_foggy, seed);
    host.round(seed);
    let mut game = host.game();
    game.roll_back(None, false, "a slip", NOW).unwrap();
    let request = Request::Move {
        unit: "blue0".to_owned(),
        to: Some("B2".to_owned()),
        facing: None,
        formation: None,
    };
    game.rule(request.act(game.state()).unwrap(), "misplaced", NOW)
        .unwrap();
    game.resolve(None, false, NOW).unwrap();
    drop(game);
    let host = host.finished(seed);
    let record = host.record();
    let export = record.export(record.commits.len()).unwrap();
    (host, export)
}

#[test]
fn honest_games_verify_whole_in_every_rule_set() {
    for game in GAMES {
        for seed in seeds(4) {
            let host = Host::generated(game, 6, 8, seed % 2 == 1, seed).finished(seed);
            let record = host.record();
            let findings = audited(&host.desk, &record.export(usize::MAX).unwrap(), None)
                .unwrap_or_else(|error| panic!("{game}, seed {seed}: {error}"));
            assert_eq!(
                findings.verified_rounds as u32, record.state.last_round,
                "{game}"
            );
            assert_eq!(findings.interventions.len(), 0, "{game}");
            assert_eq!(
                findings.rolls,
                count_rolls(&host.desk.read("games/g/log.jsonl")),
                "{game}"
            );
        }
    }
}

/// Whether the audit can work out the value at this path for itself.
fn is_derived(path: &str) -> bool {
    const DERIVED: [&str; 10] = [
        "/events/",
        "/orders/",
        "/signal",
        "/secret",
        "/commitment",
        "/owing/",
        "/round",
        "/act/",
        "/revealed/",
        "/commander",
    ];
    !path.contains("/scenario/") && DERIVED.iter().any(|part| path.contains(part))
}

/// Nothing in an `eventful` game follows from a place within a cell, or from the dice of round 2,
/// which was rolled back unplayed.
fn has_no_effect(game: &str, commits: &Value, path: &str) -> bool {
    let has_cells = game.contains(' ');
    if has_cells && path.contains("/act/move/pose/at") {
        return true;
    }
    let opening = path
        .strip_suffix("/commitment")
        .and_then(|parent| commits.pointer(parent));
    opening.is_some_and(|opening| opening["round"] == 2)
}

#[test]
fn every_rechained_edit_of_an_order_die_or_result_is_caught_without_a_receipt() {
    for (seed, game) in (0..).zip(GAMES) {
        let (host, export) = eventful(game, seed % 2 == 0, seed);
        let honest = Value::Array(bodies(&export));
        let receipt = host.record().state.receipt.to_string();
        let findings = audited(&host.desk, &rechained(honest.as_array().unwrap()), None).unwrap();
        assert_eq!(findings.interventions.len(), 2);

        let paths = all_leaves(&honest);
        let (derived, free): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_derived(path));
        assert!(derived.len() > 200, "{game}");
        assert!(
            derived
                .iter()
                .any(|path| path.contains("/resolved/events/")),
            "{game}"
        );
        for path in derived {
            if has_no_effect(game, &honest, path) {
                continue;
            }
            let Err(error) = audited(&host.desk, &forge(&honest, path), None) else {
                panic!("{game}: {path} went unseen");
            };
            if path.contains("/resolved/events/") {
                let commit: usize = path.split('/').nth(1).unwrap().parse().unwrap();
                let line = format!("x.jsonl:{}:", commit + 1);
                assert!(error.cause.contains(&line), "{game}, {path}: {error}");
            }
        }
        // Times, names and reasons follow from nothing, so only a receipt can vouch for them.
        assert!(!free.is_empty(), "{game}");
        for path in free.sample(&mut rng(seed), 60) {
            let verdict = audited(&host.desk, &forge(&honest, path), Some(&receipt));
            assert!(verdict.is_err(), "{game}: {path} went unseen");
        }
    }
}

/// Removes each event in turn, and swaps it with the next.
fn assert_edits_of_events_are_caught(desk: &Desk, honest: &[Value]) {
    const EVENTS: &str = "/entries/0/resolved/events";
    assert!(honest.iter().any(|body| body.pointer(EVENTS).is_some()));
    for (line, body) in honest.iter().enumerate() {
        let Some(Value::Array(events)) = body.pointer(EVENTS) else {
            continue;
        };
        for index in 0..events.len() {
            let mut without = events.clone();
            without.remove(index);
            let mut swapped = events.clone();
            swapped.swap(index, (index + 1) % events.len());
            for edited in [without, swapped] {
                if edited == *events {
                    continue;
                }
                let mut forged = honest.to_vec();
                *forged[line].pointer_mut(EVENTS).unwrap() = Value::Array(edited);
                let verdict = audited(desk, &rechained(&forged), None);
                assert!(verdict.is_err(), "line {line}, event {index}");
            }
        }
    }
}

#[test]
fn every_deletion_and_reordering_is_caught_and_truncation_given_a_receipt() {
    let (host, export) = eventful("rifle", false, 3);
    let lines: Vec<&str> = export.split_inclusive('\n').collect();
    let receipt = host.record().state.receipt.to_string();
    let is_caught =
        |lines: &[&str], receipt| audited(&host.desk, &lines.concat(), receipt).is_err();
    assert!(!is_caught(&lines, Some(&receipt)));
    assert!(!is_caught(&lines, Some(&receipt[..16])));
    for index in 0..lines.len() {
        // Removing the last line is a truncation, which only a receipt shows.
        let is_last = index + 1 == lines.len();
        let mut without = lines.clone();
        without.remove(index);
        let mut swapped = lines.clone();
        swapped.swap(index, (index + 1) % lines.len());
        let truncated = &lines[..index];

        assert!(is_caught(&swapped, None), "line {index}");
        assert!(is_last || is_caught(&without, None), "line {index}");
        assert!(is_caught(truncated, Some(&receipt)), "line {index}");
        assert!(
            truncated.is_empty() || !is_caught(truncated, None),
            "line {index}"
        );
        if !is_last {
            let forged = rechained(&bodies(&without.concat()));
            assert!(
                audited(&host.desk, &forged, None).is_err(),
                "line {index}, rechained"
            );
        }
    }
    assert_edits_of_events_are_caught(&host.desk, &bodies(&export));
}

#[test]
fn a_false_roll_is_named_and_another_revision_is_never_counted_as_verified() {
    let desk = Desk::with(BROOK);
    for _ in 0..2 {
        desk.ok("resolve g --force");
    }
    desk.refuses("export g", "--umpire");
    desk.ok("export g --umpire");
    let verdict = desk.json("audit g.jsonl");
    assert_eq!(verdict["verified"], json!(true));
    assert_eq!(verdict["verified_rounds"], json!(2));
    assert_eq!(verdict["interventions"][1]["kind"], json!("forced"));
    let mut forged = bodies(&desk.read("g.jsonl"));
    forged[1]["entries"][0]["resolved"]["revision"] = json!(99);
    desk.file("x.jsonl", rechained(&forged));
    let verdict = desk.unchecked("audit x.jsonl");
    assert_eq!(verdict["verified"], json!(false));
    assert_eq!(verdict["verified_rounds"], json!(1));
    assert_eq!(verdict["not_rederived"][0]["line"], json!(2));
    let paths = all_leaves(&forged[1]);
    let first_die = paths
        .iter()
        .find(|path| path.ends_with("/roll/dice/0"))
        .unwrap();
    let die = forged[1].pointer_mut(first_die).unwrap();
    *die = json!(die.as_u64().unwrap() % 6 + 1);
    desk.file("x.jsonl", rechained(&forged));
    desk.refuses(
        "audit x.jsonl",
        "x.jsonl:2: in round 1 (turn 1), the roll fire/",
    );
}

#[test]
fn under_fog_an_early_export_has_its_dice_listed_as_unverified() {
    let host = Host::generated("rifle", 6, 9, true, 1);
    for _ in 0..4 {
        assert!(host.round(1));
    }
    host.desk.ok("export g --umpire");
    assert_eq!(
        host.desk.unchecked("audit g.jsonl")["sealed_rounds"],
        json!([1, 2, 3, 4])
    );
    assert_eq!(
        host.desk.json("audit g")["verified_rounds"],
        json!(4),
        "the umpire has the secret"
    );
}

#[test]
fn the_players_are_sent_an_export_that_audits_elsewhere_against_their_mail() {
    let club = Club::unopened(&BROOK.replace("turns = 18", "turns = 2"));
    club.tick();
    for _ in 0..2 {
        club.write(ANN, "all: advance 3\nto france: a private word\nready");
        club.write(BOB, "ready");
    }
    let elsewhere = Desk(tempfile::TempDir::new().unwrap());
    fs::create_dir(elsewhere.0.path().join("saved")).unwrap();
    let sent = club.sent.borrow();
    for (number, mail) in sent.iter().filter(|mail| mail.to == ANN).enumerate() {
        elsewhere.file(&format!("saved/{number}.eml"), &mail.raw);
    }
    for player in [ANN, BOB] {
        let last = club.last_to(player);
        let mail = mail_parser::MessageParser::default()
            .parse(&last.raw)
            .unwrap();
        let names = ["replay.html", "export.jsonl"];
        assert!(mail.attachments().count() >= names.len());
        for (part, name) in mail.attachments().zip(names) {
            elsewhere.file(name, part.decoded());
        }
    }
    let files = elsewhere.read("export.jsonl") + &whole_text(&elsewhere.read("replay.html"));
    assert!(!files.contains("example.org"));
    assert!(!files.contains("private word"));
    let tokens: Vec<ReplyKey> = sent
        .iter()
        .filter_map(|mail| ReplyKey::in_subject(&mail.subject))
        .collect();
    assert!(!tokens.is_empty());
    assert!(
        tokens
            .iter()
            .all(|reply_key| !files.contains(&reply_key.key))
    );

    let mut homeless = galloper(elsewhere.0.path(), "audit export.jsonl --mail saved --json");
    let verdict: Value =
        serde_json::from_slice(&homeless.env_clear().output().unwrap().stdout).unwrap();
    assert_eq!(verdict["verified"], json!(true));
    assert_eq!(verdict["over"], json!(true));
    assert_eq!(verdict["vouched_to_line"], verdict["commits"]);
    let export = elsewhere.read("export.jsonl");
    elsewhere.file(
        "short.jsonl",
        export.split_inclusive('\n').take(8).collect::<String>(),
    );
    elsewhere.ok("audit short.jsonl");
    elsewhere.refuses("audit short.jsonl --mail saved", "no line of this log does");
    elsewhere.refuses("audit export.jsonl --mail .", "holds no mail");
}

/// Whether `docs/verify.py` passes the log, and what it prints. `None` if there is no Python.
fn verify_in_python(desk: &Desk, log: &str) -> Option<(bool, String)> {
    desk.file("x.jsonl", log);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/verify.py");
    let output = Command::new("python3")
        .arg(script)
        .arg(desk.0.path().join("x.jsonl"))
        .output()
        .ok()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Some((output.status.success(), printed))
}

fn assert_python_refuses(desk: &Desk, log: &str, words: &str) {
    let (passed, printed) = verify_in_python(desk, log).unwrap();
    assert!(!passed && printed.contains(words), "{printed}");
}

#[test]
fn the_python_verifier_agrees_on_real_games_and_catches_a_false_die() {
    for (seed, game) in (0..).zip(GAMES) {
        let host = Host::generated(game, 6, 6, seed % 2 == 0, seed).finished(seed);
        let log = host.desk.read("games/g/log.jsonl");
        let Some((passed, printed)) = verify_in_python(&host.desk, &log) else {
            return skip("python3");
        };
        let rolls = format!(" {} rolls", count_rolls(&log));
        assert!(passed && printed.contains(&rolls), "{game}: {printed}");

        let honest = Value::Array(bodies(&log));
        let paths = all_leaves(&honest);
        let last_die = paths
            .iter()
            .rfind(|path| path.ends_with("/dice/0"))
            .unwrap();
        assert_python_refuses(&host.desk, &forge(&honest, last_die), "the roll");
        assert_python_refuses(&host.desk, &log.replacen("Random", "Rondom", 1), "line 1");
    }
}

#[test]
fn frozen_logs_audit_with_no_fault() {
    let desk = Desk::with(BROOK);
    let logs: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|file| file.extension().unwrap() == "jsonl")
        .collect();
    assert!(!logs.is_empty());
    for file in logs {
        let log = fs::read_to_string(&file).unwrap();
        let findings =
            audited(&desk, &log, None).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let listed = findings
            .not_rederived
            .iter()
            .filter(|note| note.text.starts_with("Round"))
            .count();
        assert_eq!(
            findings.verified_rounds + listed,
            log.matches("{\"resolved\":").count(),
            "{file:?}"
        );
    }
}

#[test]
fn a_gap_that_decides_what_a_condition_governs_is_kept() {
    let desk = Desk::with(BROOK);
    let (_, answer) = desk.submit(
        "prussia",
        "guns: hold\n\nif enemy within 12\nhussars charge nearest",
    );
    assert!(answer.contains("But if any enemy"));
    assert_eq!(desk.json("audit g")["verified"], json!(true));
}
