//! An export can come from anyone. However it was made up, reading it gives an answer or an error.

use galloper::audit::{self, Filter};
use galloper::error::Result;
use galloper::game::{self, Format, Record};
use galloper::store::GameDir;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::audit::{bodies, eventful, leaves, rechained};
use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::{GAMES, rng};
use crate::host::{Host, NOW};

/// Does everything that can be done with a log, and says whether it opened.
fn handle(desk: &Desk, log: &str) -> bool {
    desk.file("x.jsonl", log);
    let dir = GameDir::lone(&desk.0.path().join("x.jsonl"));
    let _ = audit::examine(&dir, &[], &[]).map(|verdict| verdict.words(audit::Reader::Terminal));
    let Ok(record) = Record::at(dir) else {
        return false;
    };
    let (state, seat) = (&record.state, record.state.scenario().commanders[0].id);
    let _: [Result<()>; 7] = [
        audit::listing(&record, &Filter::default()).map(drop),
        audit::why(state, state.battle().units[0].id().as_str(), None).map(drop),
        galloper::export::replay(state).map(drop),
        game::render(&state.view(Some(seat)), Format::Text).map(drop),
        record
            .preview(NOW)
            .and_then(|view| game::render(&view, Format::Html))
            .map(drop),
        record
            .check(seat, &[(1, "all: advance 2")])
            .and_then(|reading| reading.read_back())
            .map(drop),
        game::draft(&state.view(Some(seat))).map(drop),
    ];
    true
}

fn honest_logs() -> Vec<(Value, Vec<String>)> {
    let desk = Desk(tempfile::TempDir::new().unwrap());
    for command in [
        "campaign new g --campaign august-1870 --seed s --player prussia=a@example.org",
        "resolve g --force",
        "campaign result g --winner france",
    ] {
        desk.ok(command);
    }
    let battles = (0..).zip(GAMES).flat_map(|(number, game)| {
        let host = Host::generated(game, 4, 9, number % 2 == 1, number);
        (0..3).take_while(|_| host.round(number)).count();
        [
            eventful(game, number % 2 == 0, number).1,
            host.desk.read("games/g/log.jsonl"),
        ]
    });
    let with_paths = |log: String| {
        let (log, mut paths) = (Value::Array(bodies(&log)), Vec::new());
        leaves(&log, String::new(), &mut paths);
        paths.retain(|path| path.contains("/entries/"));
        (log, paths)
    };
    battles
        .chain([desk.read("games/g/log.jsonl")])
        .map(with_paths)
        .collect()
}

#[test]
fn a_rechained_log_with_absurd_contents_never_panics() {
    let (desk, logs) = (Desk(tempfile::TempDir::new().unwrap()), honest_logs());
    let numbers = [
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
        i32::MAX.into(),
        u32::MAX.into(),
        i64::MAX,
        i64::MIN,
    ];
    let (mut opened, mut panics) = (0, Vec::new());
    for seed in seeds(400) {
        let (mut rng, (log, paths)) = (rng(seed), &logs[seed as usize % logs.len()]);
        // Each kind of value is as likely as any other, however few there are of it.
        let kind = |path: &str| path.replace(|c: char| c.is_ascii_digit(), "");
        let kinds: Vec<String> = paths
            .iter()
            .map(|path| kind(path))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let wanted = kinds.choose(&mut rng).unwrap();
        let mut path = paths
            .iter()
            .filter(|path| kind(path) == *wanted)
            .collect::<Vec<_>>()
            .choose(&mut rng)
            .unwrap()
            .as_str();
        while rng.random_ratio(1, 4) && path.matches('/').count() > 2 {
            path = path.rsplit_once('/').unwrap().0;
        }
        let mut forged = log.clone();
        let other = log
            .pointer(paths.choose(&mut rng).unwrap())
            .unwrap()
            .clone();
        match forged.pointer_mut(path).unwrap() {
            Value::Array(items) if rng.random() => items.truncate(rng.random_range(0..2)),
            Value::Array(items) => items.extend(items.choose(&mut rng).cloned()),
            Value::Object(keys) => drop(
                keys.remove(
                    &keys
                        .keys()
                        .nth(rng.random_range(0..keys.len()))
                        .unwrap()
                        .clone(),
                ),
            ),
            Value::Bool(truth) => *truth = !*truth,
            text @ Value::String(_) => {
                let words = [
                    "", "blue0", "red1", "north", "nobody", "hexes", "squares", "pike", "leader",
                    "alone", "wood", "road", "ford",
                ];
                *text = if other.is_string() {
                    other
                } else {
                    json!(words.choose(&mut rng))
                }
            }
            number => *number = json!(numbers.choose(&mut rng)),
        }
        let text = rechained(forged.as_array().unwrap());
        match std::panic::catch_unwind(|| handle(&desk, &text)) {
            Ok(is_open) => opened += usize::from(is_open),
            Err(_) => panics.push(format!(
                "seed {seed}: {path} = {:.60}",
                forged.pointer(path).unwrap().to_string()
            )),
        }
    }
    assert!(panics.is_empty(), "{}", panics.join("\n"));
    assert!(
        opened * 5 > seeds(400).count(),
        "too few opened to test anything: {opened}"
    );
}
