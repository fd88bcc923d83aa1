//! Telling chat from attempts at orders, on lines that were written from a briefing alone.

use std::collections::BTreeMap;

use galloper::game::scenario_source;
use galloper::orders::{Likeness, Roster};
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::generate::rng;
use crate::table::{Table, id};

/// Model-written and model-labelled: scenario, commander, `chat` or `order`, and the line.
pub const LINES: &str = include_str!("../fixtures/chat.tsv");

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

fn roster_of(scenario: &str, commander: &str) -> Roster {
    let table = Table::new(&scenario_source(scenario).unwrap());
    table.0.view(Some(id(commander))).roster()
}

/// `GALLOPER_BATCH=FILE` scores a fresh batch instead.
#[test]
fn chat_is_passed_over_and_attempts_at_orders_are_not() {
    let rows = match std::env::var("GALLOPER_BATCH") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => LINES.to_owned(),
    };
    let mut rosters = BTreeMap::new();
    let mut chat = Score::default();
    let mut orders = Score::default();
    let mut chat_stored = Vec::new();
    for row in rows.lines() {
        let fields: Vec<&str> = row.split('\t').collect();
        let [scenario, commander, kind, line] = fields[..] else {
            panic!("{row}")
        };
        let roster = rosters
            .entry((scenario, commander))
            .or_insert_with(|| roster_of(scenario, commander));
        // A heading counts for something only with the lines that it governs.
        let likeness = if roster.is_heading(line) {
            Likeness::Chat
        } else {
            roster.likeness(line)
        };
        let is_chat = kind == "chat";
        let is_taken_for_chat = likeness == Likeness::Chat;
        let score = if is_chat { &mut chat } else { &mut orders };
        if is_chat == is_taken_for_chat {
            score.right += 1;
        } else {
            score.wrong.push(format!("{kind}, {commander}: {line}"));
        }
        if is_chat && likeness == Likeness::Order {
            chat_stored.push(line);
        }
    }
    for mistake in chat.wrong.iter().chain(&orders.wrong) {
        println!("{mistake}");
    }
    println!(
        "chat passed over: {:.1}%; orders noticed: {:.1}%; chat stored: {}",
        chat.percent(),
        orders.percent(),
        chat_stored.len()
    );
    assert!(chat.percent() >= 97.0);
    assert!(orders.percent() >= 95.0);
    assert!(chat_stored.is_empty(), "{chat_stored:?}");
}

#[test]
fn jumbled_words_are_judged_without_a_panic() {
    let roster = roster_of("ford", "prussia");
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
            if roster.likeness(&line) == Likeness::Attempt {
                attempts += 1;
            }
        }
    }
    assert!(attempts > 0);
}
