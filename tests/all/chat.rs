//! Telling chat from attempts at orders, on lines that were written from a briefing alone.

use std::collections::BTreeMap;

use galloper::orders::{Likeness, Roster};
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::generate::rng;
use crate::table::{Table, id};

/// Model-written and model-labelled: scenario, commander, `chat` or `order`, and the line.
const LINES: &str = include_str!("../fixtures/chat.tsv");

#[derive(Default)]
struct Score {
    right: usize,
    wrong: Vec<String>,
}

impl Score {
    fn percent(&self) -> f64 {
        100.0 * self.right as f64 / (self.right + self.wrong.len()) as f64
    }
}

/// `GALLOPER_BATCH=FILE` scores a fresh batch instead.
#[test]
fn chat_is_passed_over_and_attempts_at_orders_are_not() {
    let batch = std::env::var("GALLOPER_BATCH").map(|path| std::fs::read_to_string(path).unwrap());
    let mut rosters: BTreeMap<(&str, &str), Roster> = BTreeMap::new();
    let (mut chat, mut orders, mut stored) = (Score::default(), Score::default(), Vec::new());
    for row in batch.as_deref().unwrap_or(LINES).lines() {
        let [scenario, commander, kind, line] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let roster = rosters.entry((scenario, commander)).or_insert_with(|| {
            Table::new(&galloper::game::scenario_source(scenario).unwrap())
                .0
                .view(Some(id(commander)))
                .roster()
        });
        // A heading counts for something only with the lines that it governs.
        let likeness = if roster.is_heading(line) {
            Likeness::Chat
        } else {
            roster.likeness(line)
        };
        let score = if kind == "chat" {
            &mut chat
        } else {
            &mut orders
        };
        if (kind == "chat") == (likeness == Likeness::Chat) {
            score.right += 1;
        } else {
            score.wrong.push(format!("{kind}, {commander}: {line}"));
        }
        if kind == "chat" && likeness == Likeness::Order {
            stored.push(line);
        }
    }
    println!("{}", [&chat.wrong[..], &orders.wrong].concat().join("\n"));
    println!(
        "chat passed over: {:.1}%; orders noticed: {:.1}%; chat stored: {}",
        chat.percent(),
        orders.percent(),
        stored.len()
    );
    assert!(
        chat.percent() >= 97.0 && orders.percent() >= 95.0 && stored.is_empty(),
        "{stored:?}"
    );
}

#[test]
fn jumbled_words_are_judged_without_a_panic() {
    let roster = Table::new(&galloper::game::scenario_source("ford").unwrap())
        .0
        .view(Some(id("prussia")))
        .roster();
    let words: Vec<&str> = LINES
        .lines()
        .filter_map(|row| row.rsplit('\t').next())
        .flat_map(|line| line.split(' '))
        .collect();
    let mut attempts = 0;
    for seed in seeds(200) {
        let mut rng = rng(seed);
        for length in (1..=10).cycle().take(100) {
            let line = words
                .sample(&mut rng, length)
                .copied()
                .collect::<Vec<_>>()
                .join(" ");
            attempts += usize::from(roster.likeness(&line) == Likeness::Attempt);
        }
    }
    assert!(attempts > 0);
}
