//! The audit, against honest logs and forged ones.

use std::fs;
use std::process::Command;

use galloper::audit::{Findings, audit, check_receipt};
use galloper::dice::Digest;
use galloper::error::Result;
use galloper::game::Request;
use galloper::store::GameDir;
use galloper::store::chain::Chain;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::battles::seeds;
use crate::club::{ANN, BOB, Club};
use crate::commands::{Desk, galloper};
use crate::generate::{GAMES, rng};
use crate::host::{Host, NOW};
use crate::language::BROOK;

pub fn bodies(export: &str) -> Vec<Value> {
    export
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["commit"].take())
        .collect()
}

/// What a forger does last: makes every hash agree again.
pub fn rechained(bodies: &[Value]) -> String {
    let mut prev = Digest::default();
    let line = |body: &Value| {
        let mut body = body.clone();
        body["prev"] = json!(prev);
        prev = Digest::of(body.to_string());
        format!("{{\"hash\":\"{prev}\",\"commit\":{body}}}\n")
    };
    bodies.iter().map(line).collect()
}

fn audited(desk: &Desk, log: &str, receipt: Option<&str>) -> Result<Findings> {
    desk.file("x.jsonl", log);
    let dir = GameDir::lone(&desk.0.path().join("x.jsonl"));
    let (_, commits) = Chain::read(&dir.log())?;
    let findings = audit(&dir, &commits)?;
    receipt
        .map(|receipt| check_receipt(&commits, receipt))
        .transpose()?;
    Ok(findings)
}

/// The JSON pointer of every number, word and truth value.
pub fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(place, item)| leaves(item, format!("{path}/{place}"), found)),
        Value::Object(keys) => keys
            .iter()
            .for_each(|(key, item)| leaves(item, format!("{path}/{key}"), found)),
        _ => found.push(path),
    }
}

fn nudge(leaf: &mut Value) {
    *leaf = match &*leaf {
        Value::Number(number) => json!(number.as_f64().map(|number| number as i64 + 1)),
        Value::Bool(truth) => json!(!truth),
        Value::String(text) if text.starts_with("red") => {
            json!(if text == "red0" { "red1" } else { "red0" })
        }
        Value::String(text) if text.starts_with("blue") => {
            json!(if text == "blue0" { "blue1" } else { "blue0" })
        }
        Value::String(text) => {
            json!(format!(
                "{}{}",
                if text.starts_with('a') { 'b' } else { 'a' },
                text.get(1..).unwrap_or_default()
            ))
        }
        _ => json!("north"),
    }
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
    game.rule(request.act(&game.state()).unwrap(), "misplaced", NOW)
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
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| seeds(4).map(move |seed| (game, seed)))
    {
        let host = Host::generated(game, 6, 8, seed % 2 == 1, seed).finished(seed);
        let record = host.record();
        let findings = audited(&host.desk, &record.export(usize::MAX).unwrap(), None)
            .unwrap_or_else(|error| panic!("{game}, seed {seed}: {error}"));
        assert_eq!(
            (
                findings.verified_rounds as u32,
                findings.interventions.len()
            ),
            (record.state.last_round, 0),
            "{game}"
        );
        assert_eq!(
            findings.rolls,
            host.desk
                .read("games/g/log.jsonl")
                .matches("\"label\":")
                .count(),
            "{game}"
        );
    }
}

#[test]
fn every_rechained_edit_of_an_order_die_or_result_is_caught_without_a_receipt() {
    for (number, game) in (0..).zip(GAMES) {
        let (host, export) = eventful(game, number % 2 == 0, number);
        let (honest, receipt) = (
            Value::Array(bodies(&export)),
            host.record().state.receipt.to_string(),
        );
        assert_eq!(
            audited(&host.desk, &rechained(honest.as_array().unwrap()), None)
                .unwrap()
                .interventions
                .len(),
            2
        );
        let mut paths = Vec::new();
        leaves(&honest, String::new(), &mut paths);
        let derived = [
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
        let (bound, free): (Vec<_>, Vec<_>) = paths.iter().partition(|path| {
            !path.contains("/scenario/") && derived.iter().any(|part| path.contains(part))
        });
        assert!(bound.len() > 200, "{game}");
        let forge = |path: &str| {
            let mut forged = honest.clone();
            nudge(forged.pointer_mut(path).unwrap());
            rechained(forged.as_array().unwrap())
        };
        // Nothing follows from a place within a cell, or from the dice of round 2, which was rolled back unplayed.
        let is_idle = |path: &str| {
            let opened = path
                .strip_suffix("/commitment")
                .and_then(|opened| honest.pointer(opened));
            (path.contains("/act/move/pose/at") && game.contains(' '))
                || opened.is_some_and(|opened| opened["round"] == 2)
        };
        for path in bound.into_iter().filter(|path| !is_idle(path)) {
            let error = audited(&host.desk, &forge(path), None)
                .err()
                .unwrap_or_else(|| panic!("{game}: {path} went unseen"));
            let line = path.split('/').nth(1).unwrap().parse::<usize>().unwrap() + 1;
            assert!(
                !path.contains("/resolved/events/")
                    || error.cause.contains(&format!("x.jsonl:{line}:")),
                "{game}, {path}: {error}"
            );
        }
        // Times, names and reasons follow from nothing, so only a receipt can vouch for them.
        for path in free.sample(&mut rng(number), 60) {
            assert!(
                audited(&host.desk, &forge(path), Some(&receipt)).is_err(),
                "{game}: {path} went unseen"
            );
        }
    }
}

#[test]
fn every_deletion_and_reordering_is_caught_and_truncation_given_a_receipt() {
    let (host, export) = eventful("rifle", false, 3);
    let (lines, receipt): (Vec<&str>, _) = (
        export.split_inclusive('\n').collect(),
        host.record().state.receipt.to_string(),
    );
    let is_caught =
        |lines: &[&str], receipt| audited(&host.desk, &lines.concat(), receipt).is_err();
    assert!(!is_caught(&lines, Some(&receipt)) && !is_caught(&lines, Some(&receipt[..16])));
    for place in 0..lines.len() {
        let (mut without, mut swapped) = (lines.clone(), lines.clone());
        without.remove(place);
        swapped.swap(place, (place + 1) % lines.len());
        assert!(
            is_caught(&swapped, None) && (place + 1 == lines.len() || is_caught(&without, None)),
            "line {place}"
        );
        assert!(
            is_caught(&lines[..place], Some(&receipt))
                && (place == 0 || !is_caught(&lines[..place], None)),
            "line {place}"
        );
        let rechained = rechained(&bodies(&without.concat()));
        assert!(
            place + 1 == lines.len() || audited(&host.desk, &rechained, None).is_err(),
            "line {place}, rechained"
        );
    }
    let honest = bodies(&export);
    for (line, body) in honest.iter().enumerate() {
        for place in 0..body["entries"][0]["resolved"]["events"]
            .as_array()
            .map_or(0, Vec::len)
        {
            for is_swapped in [false, true] {
                let mut forged = honest.clone();
                let events = forged[line]["entries"][0]["resolved"]["events"]
                    .as_array_mut()
                    .unwrap();
                let next = (place + 1) % events.len();
                if is_swapped {
                    events.swap(place, next)
                } else {
                    drop(events.remove(place))
                }
                assert!(
                    forged == honest || audited(&host.desk, &rechained(&forged), None).is_err(),
                    "line {line}, event {place}"
                );
            }
        }
    }
}

#[test]
fn a_false_roll_is_named_and_another_revision_is_never_counted_as_verified() {
    let desk = Desk::with(BROOK);
    (0..2).for_each(|_| drop(desk.ok("resolve g --force")));
    desk.refuses("export g", "--umpire");
    desk.ok("export g --umpire");
    let verdict = desk.json("audit g.jsonl");
    assert_eq!(
        [
            &verdict["verified"],
            &verdict["verified_rounds"],
            &verdict["interventions"][1]["kind"]
        ],
        [&json!(true), &json!(2), &json!("forced")]
    );
    let mut forged = bodies(&desk.read("g.jsonl"));
    forged[1]["entries"][0]["resolved"]["revision"] = json!(99);
    desk.file("x.jsonl", rechained(&forged));
    let verdict = desk.unchecked("audit x.jsonl");
    assert_eq!(
        [
            &verdict["verified"],
            &verdict["verified_rounds"],
            &verdict["not_rederived"][0]["line"]
        ],
        [&json!(false), &json!(1), &json!(2)]
    );
    let mut paths = Vec::new();
    leaves(&forged[1], String::new(), &mut paths);
    let die = forged[1]
        .pointer_mut(
            paths
                .iter()
                .find(|path| path.ends_with("/roll/dice/0"))
                .unwrap(),
        )
        .unwrap();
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
    (0..4).for_each(|_| assert!(host.round(1)));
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
    sent.iter()
        .filter(|sent| sent.to == ANN)
        .enumerate()
        .for_each(|(number, sent)| elsewhere.file(&format!("saved/{number}.eml"), &sent.raw));
    for player in [ANN, BOB] {
        let last = club.last_to(player);
        let mail = mail_parser::MessageParser::default()
            .parse(&last.raw)
            .unwrap();
        let names = ["replay.html", "export.jsonl"];
        assert_eq!(
            mail.attachments()
                .zip(names)
                .map(|(part, name)| elsewhere.file(name, part.decoded()))
                .count(),
            2
        );
    }
    let files = elsewhere.read("export.jsonl")
        + &crate::replays::whole_text(&elsewhere.read("replay.html"));
    assert!(!files.contains("example.org") && !files.contains("private word"));
    assert!(
        sent.iter()
            .filter_map(|sent| galloper::email::ReplyKey::in_subject(&sent.subject))
            .all(|token| !files.contains(&token.key))
    );
    let mut homeless = galloper(elsewhere.0.path(), "audit export.jsonl --mail saved --json");
    let verdict: Value =
        serde_json::from_slice(&homeless.env_clear().output().unwrap().stdout).unwrap();
    assert_eq!(
        [
            &verdict["verified"],
            &verdict["over"],
            &verdict["vouched_to_line"]
        ],
        [&json!(true), &json!(true), &verdict["commits"]]
    );
    let export = elsewhere.read("export.jsonl");
    elsewhere.file(
        "short.jsonl",
        export.split_inclusive('\n').take(8).collect::<String>(),
    );
    elsewhere.ok("audit short.jsonl");
    elsewhere.refuses("audit short.jsonl --mail saved", "no line of this log does");
    elsewhere.refuses("audit export.jsonl --mail .", "holds no mail");
}

#[test]
fn the_python_verifier_agrees_on_real_games_and_catches_a_false_die() {
    let verify = |desk: &Desk, log: &str| {
        desk.file("x.jsonl", log);
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/verify.py");
        let output = Command::new("python3")
            .arg(script)
            .arg(desk.0.path().join("x.jsonl"))
            .output()
            .ok()?;
        Some((
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        ))
    };
    for (number, game) in (0..).zip(GAMES) {
        let host = Host::generated(game, 6, 6, number % 2 == 0, number).finished(number);
        let log = host.desk.read("games/g/log.jsonl");
        let Some((is_good, words)) = verify(&host.desk, &log) else {
            return crate::browser::skip("python3");
        };
        assert!(
            is_good && words.contains(&format!(" {} rolls", log.matches("\"label\":").count())),
            "{game}: {words}"
        );
        let (mut forged, mut paths) = (Value::Array(bodies(&log)), Vec::new());
        leaves(&forged, String::new(), &mut paths);
        nudge(
            forged
                .pointer_mut(
                    paths
                        .iter()
                        .rfind(|path| path.ends_with("/dice/0"))
                        .unwrap(),
                )
                .unwrap(),
        );
        assert!(
            verify(&host.desk, &rechained(forged.as_array().unwrap()))
                .is_some_and(|(is_good, words)| !is_good && words.contains("the roll"))
        );
        assert!(
            verify(&host.desk, &log.replacen("Random", "Rondom", 1))
                .is_some_and(|(is_good, words)| !is_good && words.contains("line 1"))
        );
    }
}

#[test]
fn frozen_logs_audit_with_no_fault() {
    let desk = Desk::with(BROOK);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs"))
        .unwrap()
        .map(|file| file.unwrap().path())
    {
        if file.extension().unwrap() == "jsonl" {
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
}

#[test]
fn a_gap_that_decides_what_a_condition_governs_is_kept() {
    let desk = Desk::with(BROOK);
    assert!(
        desk.submit(
            "prussia",
            "guns: hold\n\nif enemy within 12\nhussars charge nearest"
        )
        .1
        .contains("But if any enemy")
    );
    assert_eq!(desk.json("audit g")["verified"], json!(true));
}
