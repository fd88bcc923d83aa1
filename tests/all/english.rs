//! Orders in free English, on lines that were written from a briefing alone.

use std::collections::BTreeMap;

use galloper::game::{numbered, scenario_source};
use galloper::orders::Sheet;
use galloper::report::order_words;
use galloper::rules::read_orders;
use galloper::view::View;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::chat::LINES;
use crate::generate::rng;
use crate::language::{BROOK, reading};
use crate::table::{Table, id};

/// Each line is `typed => the same in tidy words`, or `typed ? the first offer, in tidy words`.
const EXAMPLES: &str = include_str!("../fixtures/english.txt");
const VOCABULARY: &str = include_str!("../../src/orders/english/vocabulary.txt");

fn read(view: &View, text: &str) -> Sheet {
    read_orders(view, &view.roster(), numbered(text)).unwrap()
}

fn is_whole(sheet: &Sheet) -> bool {
    sheet.faults.is_empty() && !sheet.orders.is_empty()
}

/// Tests each order in `LINES` that is read whole. `test` describes what is wrong with it, if anything.
fn for_each_order_read(test: impl Fn(&View, &str, &Sheet) -> Vec<String>) {
    let mut views = BTreeMap::new();
    let mut wrong = Vec::new();
    let mut tested = 0;
    for row in LINES.lines() {
        let fields: Vec<&str> = row.split('\t').collect();
        let [scenario, commander, "order", line] = fields[..] else {
            continue;
        };
        let view = views.entry((scenario, commander)).or_insert_with(|| {
            let table = Table::new(&scenario_source(scenario).unwrap());
            table.0.view(Some(id(commander)))
        });
        let sheet = read(view, line);
        if is_whole(&sheet) {
            wrong.extend(test(view, line, &sheet));
            tested += 1;
        }
    }
    assert!(tested > 300, "only {tested} orders were read");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn free_words_are_read_or_offered_as_their_tidy_form() {
    let table = Table::new(BROOK);
    let mut wrong = Vec::new();
    for line in EXAMPLES.lines().filter(|line| !line.starts_with('#')) {
        let (found, tidy) = match line.split_once(" => ") {
            Some((typed, tidy)) => (reading(&table, typed).ok(), tidy),
            None => {
                let (typed, tidy) = line.split_once(" ? ").unwrap();
                let sheet = table.read("prussia", typed);
                let offer = sheet.faults.first().and_then(|fault| fault.offers.first());
                let offer = offer.filter(|_| sheet.orders.is_empty());
                (
                    offer.map(|offer| reading(&table, &offer.words).unwrap()),
                    tidy,
                )
            }
        };
        if found != Some(reading(&table, tidy).unwrap()) {
            wrong.push(format!("{line}\n    {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_order_as_it_is_printed_reads_back_as_itself() {
    for_each_order_read(|view, _, sheet| {
        let mut wrong = Vec::new();
        // A place in a body, and a handover to a relief, are only described. Nobody can order them.
        let alone = sheet
            .orders
            .iter()
            .filter(|(_, orders)| orders.plain.body.is_none());
        for (unit, orders) in alone {
            let printed = order_words(view, orders);
            if printed.starts_with("hand over") {
                continue;
            }
            let typed = format!(
                "{unit}: {}",
                printed.replace(". And if", &format!(".\n{unit} if"))
            );
            let again = read(view, &typed);
            let reprinted = again
                .orders
                .get(unit)
                .map(|orders| order_words(view, orders));
            if reprinted.as_ref() != Some(&printed) {
                wrong.push(format!("{typed}\n    {reprinted:?}"));
            }
        }
        wrong
    });
}

/// The line with one of its numbers made larger, for each of them.
fn with_other_numbers(words: &[&str]) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, word) in words.iter().enumerate() {
        if let Ok(number) = word.parse::<u32>() {
            let mut changed = words.to_vec();
            let larger = (number + 1).to_string();
            changed[position] = &larger;
            lines.push(changed.join(" "));
        }
    }
    lines
}

#[test]
fn a_denial_a_condition_or_another_number_never_leaves_the_reading_unchanged() {
    for_each_order_read(|view, line, sheet| {
        let words: Vec<&str> = line.split(' ').collect();
        let mut changed = with_other_numbers(&words);
        let unfinished = line.trim_end_matches(['.', '!', '?']);
        changed.push(format!("{unfinished} if any enemy is within 7"));
        for gap in 1..words.len() {
            changed.push(format!(
                "{} not {}",
                words[..gap].join(" "),
                words[gap..].join(" ")
            ));
        }
        changed.retain(|line| read(view, line) == *sheet);
        changed
    });
}

#[test]
fn jumbles_of_the_vocabulary_are_read_without_a_panic_and_every_offer_can_be_read() {
    let table = Table::new(BROOK);
    let view = table.0.view(Some(id("prussia")));
    let senses: Vec<Vec<&str>> = VOCABULARY
        .lines()
        .filter_map(|line| line.split_once(" = "))
        .map(|(_, phrases)| phrases.split(", ").collect())
        .collect();
    let others = [
        "hus", "fus1", "the guns", "line1", "K4", "the ford", "3", "2,5", ",", ".", ":", "é🐎",
        "(", "'s", "to",
    ];
    let mut offers = 0;
    for seed in seeds(150) {
        let mut rng = rng(seed);
        for length in (1..=10).cycle().take(40) {
            let mut words = vec![*others[..3].choose(&mut rng).unwrap()];
            for _ in 0..length {
                let phrases = if rng.random_ratio(1, 3) {
                    &others[..]
                } else {
                    senses.choose(&mut rng).unwrap()
                };
                words.push(phrases.choose(&mut rng).unwrap());
            }
            let line = words.join(" ");
            for offer in read(&view, &line)
                .faults
                .iter()
                .flat_map(|fault| &fault.offers)
            {
                assert!(is_whole(&read(&view, &offer.words)), "{line:?}: {offer:?}");
                offers += 1;
            }
        }
    }
    assert!(offers > 0);
}
