//! The order language, as people type it.

use galloper::game::read_back;
use galloper::orders::Signal;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::generate::rng;
use crate::table::{Table, id};

pub const BROOK: &str = include_str!("../fixtures/brook.toml");
/// Each line is `typed => how it is read`, or `typed ! words of its refusal`.
const TYPED: &str = include_str!("../fixtures/typed.txt");

/// The orders as they are read back, or else the first fault.
pub fn reading(table: &Table, text: &str) -> Result<String, String> {
    let sheet = table.read("prussia", text);
    if let Some(fault) = sheet.faults.first() {
        return Err(format!("{} {}", fault.cause, fault.remedy));
    }
    let view = table.0.view(Some(id("prussia")));
    let mut units = read_back(&view, &sheet).unwrap().units;
    units.sort_by_key(|unit| unit.id);
    let mut readings = Vec::new();
    for unit in units {
        let mut words = format!("{}: {}", unit.id, unit.order);
        for counter in unit
            .lines
            .iter()
            .filter_map(|line| line.strip_prefix("But "))
        {
            words += &format!(" / {}", counter.trim_end_matches('.'));
        }
        readings.push(words);
    }
    Ok(readings.join(" | "))
}

/// What was typed in a line of `TYPED`, and its reading or else some words of its refusal.
fn parse_example(line: &str) -> (&str, Result<&str, &str>) {
    if let Some((typed, read)) = line.split_once(" => ") {
        return (typed, Ok(read));
    }
    let (typed, words) = line.split_once(" ! ").unwrap();
    (typed, Err(words))
}

#[test]
fn lines_are_read_exactly_or_refused_with_a_likely_fix() {
    let table = Table::new(BROOK);
    let examples: Vec<&str> = TYPED
        .lines()
        .filter(|line| !line.starts_with('#'))
        .collect();
    assert!(!examples.is_empty());
    let mut wrong = Vec::new();
    for line in examples {
        let (typed, expected) = parse_example(line);
        let found = reading(&table, typed);
        let is_right = match (&found, expected) {
            (Ok(read), Ok(expected)) => read == expected,
            (Err(fault), Err(words)) => fault.contains(words),
            _ => false,
        };
        if !is_right {
            wrong.push(format!("{line}\n    {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn several_plain_lines_for_one_unit_are_joined() {
    let read = reading(
        &Table::new(BROOK),
        "fus1: form line\nhus: walk 2\nfus1: advance 3\nfus1: fire at line1",
    );
    assert_eq!(
        read.unwrap(),
        "fus1: form line, then move 3\" forward; fire at line1 | hus: walk 2\" forward"
    );
}

#[test]
fn everyone_else_leaves_out_units_named_anywhere_even_on_a_bad_line() {
    let orders = "Everyone else stay put\n\
                  fus1: blunder 3\n\
                  all cavalry: walk 2\n\
                  gren1, gren2, jag: lie down";
    let sheet = Table::new(BROOK).read("prussia", orders);
    let holding: Vec<_> = sheet
        .orders
        .iter()
        .filter(|(_, orders)| orders.plain.steps.is_empty())
        .map(|(unit, _)| unit.as_str())
        .collect();
    assert_eq!(holding, ["fus2", "guns"]);
    assert!(!sheet.orders.contains_key(&id("fus1")));
}

#[test]
fn a_hold_takes_a_unit_out_of_an_order_to_all() {
    let sheet = Table::new(BROOK).read("prussia", "all: advance 3\nguns: hold");
    assert_eq!(sheet.orders[&id("guns")].plain.steps.len(), 0);
    assert_eq!(sheet.orders[&id("hus")].plain.steps.len(), 1);
}

#[test]
fn good_lines_are_kept_and_a_bad_one_gets_a_caret_under_its_word() {
    let sheet = Table::new(BROOK).read("prussia", "guns: unlimber\n\nJäger: march to Blunder Wood");
    assert_eq!(sheet.orders.keys().collect::<Vec<_>>(), [&id("guns")]);
    let fault = &sheet.faults[0];
    assert_eq!(fault.line, 3);
    assert_eq!(fault.column, 17);
    assert_eq!(fault.caret(), "                ^^^^^^^");
}

#[test]
fn ready_and_wait_count_only_alone_on_a_line() {
    let table = Table::new(BROOK);
    assert_eq!(table.read("prussia", "Ready.").signal, Some(Signal::Ready));
    assert_eq!(table.read("prussia", "WAIT").signal, Some(Signal::Wait));
    assert_eq!(table.read("prussia", "ready when you are").signal, None);
    assert_eq!(table.read("prussia", "hus: wait").signal, None);
}

/// The line with a few words replaced by others, added, or cut off its end.
fn mangled(rng: &mut StdRng, line: &str, vocabulary: &[&str]) -> String {
    let mut words: Vec<&str> = line.split(' ').collect();
    for _ in 0..rng.random_range(1..4) {
        let index = rng.random_range(0..words.len());
        let word = vocabulary.choose(rng).unwrap();
        match rng.random_range(0..3) {
            0 => words[index] = word,
            1 => words.insert(index, word),
            _ => words.truncate(index + 1),
        }
    }
    words.join(" ")
}

/// A line of `TYPED`, without what is expected of it.
fn typed_part(line: &str) -> &str {
    let before_reading = line.split(" => ").next().unwrap();
    before_reading.split(" ! ").next().unwrap()
}

#[test]
fn fuzzed_orders_never_panic_and_no_line_is_lost() {
    let words: Vec<&str> = TYPED
        .split_whitespace()
        .chain([
            "é",
            "𝔘",
            "\u{0}",
            "\"",
            "1e9",
            "9999",
            "99999,99999",
            "ZZ999",
            ".",
            "ß",
            "🐎",
            "\t",
        ])
        .collect();
    let lines: Vec<&str> = TYPED.lines().skip(2).map(typed_part).collect();
    for seed in seeds(300) {
        let mut table = Table::new(BROOK);
        let mut rng = rng(seed);
        for _ in 0..30 {
            let original = lines.choose(&mut rng).unwrap();
            let line = mangled(&mut rng, original, &words);
            let sheet = table.order("prussia", &line);
            let json = serde_json::to_string(&sheet).unwrap();
            assert_eq!(
                serde_json::from_str(&json).ok().as_ref(),
                Some(&sheet),
                "{line:?}"
            );
            let before_comment = line.split('#').next().unwrap();
            let has_words = before_comment.contains(|c: char| c.is_ascii_alphabetic());
            let is_accounted_for = !sheet.is_blank() || !sheet.passed_over.is_empty();
            assert!(!has_words || is_accounted_for, "{line:?} was lost");
            for fault in &sheet.faults {
                assert!(fault.caret().contains('^'));
            }
        }
        let view = table.0.view(Some(id("prussia")));
        read_back(&view, &table.read("prussia", "ready"))
            .unwrap()
            .text()
            .unwrap();
    }
}

#[test]
fn an_order_over_several_lines_is_read_whole_or_not_at_all() {
    let table = Table::new(BROOK);
    let conditional = "hus: hold / if any enemy is within 12\": charge the nearest enemy";
    assert_eq!(
        reading(&table, "If enemy within 12,\nhussars charge nearest").unwrap(),
        conditional
    );
    assert_eq!(
        reading(&table, "hus: charge nearest\nif enemy within 12").unwrap(),
        conditional
    );
    assert_eq!(
        reading(
            &table,
            "Hussars:\n- trot to K3\n- face west\nguns: unlimber"
        )
        .unwrap(),
        "guns: unlimber | hus: trot to K3, then face west"
    );
    assert_eq!(
        reading(&table, "hus: trot to K3\nthen face west").unwrap(),
        "hus: trot to K3, then face west"
    );
    let sheet = table.read("prussia", "jag: advance 6\nunless it rains");
    assert!(sheet.orders.is_empty());
    assert!(sheet.faults.iter().map(|fault| fault.line).eq([1, 2]));
}
