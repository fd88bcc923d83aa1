//! Fuzzes exported logs. An export can come from anyone, so however it was made up, reading it must
//! give an answer or an error, and never a panic.

use std::collections::BTreeSet;

use galloper::audit::{self, Filter};

use galloper::game::{self, Format, Record};
use galloper::store::GameDir;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::audit::{bodies, eventful, leaves, rechained};
use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::{GAMES, rng};
use crate::host::{Host, NOW};

const ODD_NUMBERS: [i64; 16] = [
    0,
    -1,
    1,
    2,
    7,
    99,
    255,
    999,
    99_999,
    -99_999,
    299_999,
    999_999,
    i32::MAX as i64,
    u32::MAX as i64,
    i64::MAX,
    i64::MIN,
];
const ODD_WORDS: [&str; 13] = [
    "", "blue0", "red1", "north", "nobody", "hexes", "squares", "pike", "leader", "alone", "wood",
    "road", "ford",
];

/// Does everything that can be done with a log, and says whether it opened.
fn try_everything(desk: &Desk, log: &str) -> bool {
    desk.file("x.jsonl", log);
    let dir = GameDir::lone(&desk.0.path().join("x.jsonl"));
    let _ = audit::examine(&dir, &[], &[]).map(|verdict| verdict.words(audit::Reader::Terminal));
    let Ok(record) = Record::at(dir) else {
        return false;
    };
    let state = &record.state;
    let seat = state.scenario().commanders[0].id;
    // Any of these may fail, so long as it does not panic.
    let _ = audit::listing(&record, &Filter::default());
    let _ = audit::why(state, state.battle().units[0].id().as_str(), None);
    let _ = galloper::export::replay(state);
    let _ = game::render(&state.view(Some(seat)), Format::Text);
    let _ = record
        .preview(NOW)
        .and_then(|view| game::render(&view, Format::Html));
    let _ = record
        .check(seat, &[(1, "all: advance 2")])
        .and_then(|reading| reading.read_back());
    let _ = game::draft(&state.view(Some(seat)));
    true
}

struct HonestLog {
    /// An array of the bodies of its lines.
    json: Value,
    /// A JSON pointer to each plain value in its entries.
    paths: Vec<String>,
}

impl HonestLog {
    fn parse(text: &str) -> Self {
        let json = Value::Array(bodies(text));
        let mut paths = Vec::new();
        leaves(&json, String::new(), &mut paths);
        paths.retain(|path| path.contains("/entries/"));
        Self { json, paths }
    }

    /// Picks a value to spoil, or sometimes something that holds it. Each kind of value is as
    /// likely as any other, however few there are of it.
    fn choose_path(&self, rng: &mut StdRng) -> &str {
        let kinds: BTreeSet<String> = self.paths.iter().map(|path| kind_of(path)).collect();
        let kinds: Vec<String> = kinds.into_iter().collect();
        let kind = kinds.choose(rng).unwrap();
        let candidates: Vec<&String> = self
            .paths
            .iter()
            .filter(|path| kind_of(path) == *kind)
            .collect();
        let mut path = candidates.choose(rng).unwrap().as_str();
        while rng.random_ratio(1, 4) && path.matches('/').count() > 2 {
            path = path.rsplit_once('/').unwrap().0;
        }
        path
    }
}

/// A path without its indices.
fn kind_of(path: &str) -> String {
    path.replace(|c: char| c.is_ascii_digit(), "")
}

/// Two battles of each rule set, and a campaign.
fn honest_logs() -> Vec<HonestLog> {
    let mut logs = Vec::new();
    for (number, game) in (0..).zip(GAMES) {
        let (_, export) = eventful(game, number % 2 == 0, number);
        logs.push(HonestLog::parse(&export));

        let host = Host::generated(game, 4, 9, number % 2 == 1, number);
        for _ in 0..3 {
            if !host.round(number) {
                break;
            }
        }
        logs.push(HonestLog::parse(&host.desk.read("games/g/log.jsonl")));
    }

    let desk = Desk(tempfile::TempDir::new().unwrap());
    desk.ok("campaign new g --campaign august-1870 --seed s --player prussia=a@example.org");
    desk.ok("resolve g --force");
    desk.ok("campaign result g --winner france");
    logs.push(HonestLog::parse(&desk.read("games/g/log.jsonl")));
    logs
}

/// Changes a value at random. A string may become `other`, which is from elsewhere in the log.
fn spoil(value: &mut Value, other: Value, rng: &mut StdRng) {
    match value {
        Value::Array(items) => {
            if rng.random() {
                items.truncate(rng.random_range(0..2));
            } else if let Some(item) = items.choose(rng).cloned() {
                items.push(item);
            }
        }
        Value::Object(fields) => {
            let index = rng.random_range(0..fields.len());
            let key = fields.keys().nth(index).unwrap().clone();
            fields.remove(&key);
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(_) if other.is_string() => *value = other,
        Value::String(_) => *value = json!(ODD_WORDS.choose(rng)),
        Value::Number(_) | Value::Null => *value = json!(ODD_NUMBERS.choose(rng)),
    }
}

#[test]
fn a_rechained_log_with_absurd_contents_never_panics() {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    let logs = honest_logs();
    let mut opened = 0;
    let mut panics = Vec::new();
    for seed in seeds(400) {
        let mut rng = rng(seed);
        let log = &logs[seed as usize % logs.len()];
        let path = log.choose_path(&mut rng);
        let other = log
            .json
            .pointer(log.paths.choose(&mut rng).unwrap())
            .unwrap()
            .clone();
        let mut forged = log.json.clone();
        spoil(forged.pointer_mut(path).unwrap(), other, &mut rng);

        let text = rechained(forged.as_array().unwrap());
        match std::panic::catch_unwind(|| try_everything(&desk, &text)) {
            Ok(true) => opened += 1,
            Ok(false) => {}
            Err(_) => {
                let value = forged.pointer(path).unwrap().to_string();
                panics.push(format!("seed {seed}: {path} = {value:.60}"));
            }
        }
    }
    assert!(panics.is_empty(), "{}", panics.join("\n"));
    assert!(
        opened * 5 > seeds(400).count(),
        "too few opened to test anything: {opened}"
    );
}
