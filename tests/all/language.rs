//! The order language, as people type it.

use galloper::game::read_back;
use galloper::orders::Signal;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::generate::rng;
use crate::table::{Table, id};

pub const BROOK: &str = include_str!("../fixtures/brook.toml");
const TYPED: &str = include_str!("../fixtures/typed.txt");

/// The orders as they are read back, or else the first fault.
fn reading(table: &Table, text: &str) -> Result<String, String> {
    let sheet = table.read("prussia", text);
    if let Some(fault) = sheet.faults.first() {
        return Err(format!("{} {}", fault.cause, fault.remedy));
    }
    let mut units = read_back(&table.0.view(Some(id("prussia"))), &sheet)
        .unwrap()
        .units;
    units.sort_by_key(|unit| unit.id);
    let words = units.iter().map(|unit| {
        let counters = unit.lines.iter().filter_map(|line| {
            Some(format!(
                " / {}",
                line.strip_prefix("But ")?.trim_end_matches('.')
            ))
        });
        format!(
            "{}: {}{}",
            unit.id,
            unit.order,
            counters.collect::<String>()
        )
    });
    Ok(words.collect::<Vec<_>>().join(" | "))
}

#[test]
fn lines_are_read_exactly_or_refused_with_a_likely_fix() {
    let table = Table::new(BROOK);
    let wrong = TYPED
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| {
            let (typed, expected) = line
                .split_once(" => ")
                .map(|(typed, read)| (typed, Ok(read)))
                .or(line
                    .split_once(" ! ")
                    .map(|(typed, words)| (typed, Err(words))))
                .unwrap();
            match (reading(&table, typed), expected) {
                (Ok(read), Ok(expected)) if read == expected => None,
                (Err(fault), Err(words)) if fault.contains(words) => None,
                (found, _) => Some(format!("{line}\n    {found:?}")),
            }
        });
    let wrong: Vec<String> = wrong.collect();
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
    let sheet = Table::new(BROOK).read(
        "prussia",
        "Everyone else stay put\nfus1: advnace 3\nall cavalry: walk 2\ngren1, gren2, jag: lie down",
    );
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
    assert_eq!(
        (
            sheet.orders[&id("guns")].plain.steps.len(),
            sheet.orders[&id("hus")].plain.steps.len()
        ),
        (0, 1)
    );
}

#[test]
fn good_lines_are_kept_and_a_bad_one_gets_a_caret_under_its_word() {
    let sheet = Table::new(BROOK).read("prussia", "guns: unlimber\n\nJäger: march to Grimond Wood");
    assert_eq!(sheet.orders.keys().collect::<Vec<_>>(), [&id("guns")]);
    let fault = &sheet.faults[0];
    assert_eq!(
        (fault.line, fault.column, fault.caret().as_str()),
        (3, 17, "                ^^^^^^^")
    );
}

#[test]
fn ready_and_wait_count_only_alone_on_a_line() {
    let table = Table::new(BROOK);
    assert_eq!(table.read("prussia", "Ready.").signal, Some(Signal::Ready));
    assert_eq!(table.read("prussia", "WAIT").signal, Some(Signal::Wait));
    assert_eq!(table.read("prussia", "ready when you are").signal, None);
    assert_eq!(table.read("prussia", "hus: wait").signal, None);
}

#[test]
fn fuzzed_orders_never_panic_and_no_line_is_passed_over() {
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
    let lines: Vec<&str> = TYPED
        .lines()
        .skip(2)
        .map(|line| {
            line.split(" => ")
                .next()
                .unwrap()
                .split(" ! ")
                .next()
                .unwrap()
        })
        .collect();
    for seed in seeds(300) {
        let (mut table, mut rng) = (Table::new(BROOK), rng(seed));
        for _ in 0..30 {
            let mut line: Vec<&str> = lines.choose(&mut rng).unwrap().split(' ').collect();
            for _ in 0..rng.random_range(1..4) {
                let (at, word) = (
                    rng.random_range(0..line.len()),
                    words.choose(&mut rng).unwrap(),
                );
                match rng.random_range(0..3) {
                    0 => line[at] = word,
                    1 => line.insert(at, word),
                    _ => line.truncate(at + 1),
                }
            }
            let line = line.join(" ");
            let sheet = table.order("prussia", &line);
            assert_eq!(
                serde_json::from_str(&serde_json::to_string(&sheet).unwrap())
                    .ok()
                    .as_ref(),
                Some(&sheet),
                "{line:?}"
            );
            let has_words = line
                .split('#')
                .next()
                .unwrap()
                .contains(|c: char| c.is_ascii_alphabetic());
            assert!(!has_words || !sheet.is_blank(), "{line:?} was passed over");
            sheet
                .faults
                .iter()
                .for_each(|fault| assert!(fault.caret().contains('^')));
        }
        read_back(
            &table.0.view(Some(id("prussia"))),
            &table.read("prussia", "ready"),
        )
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
    let sheet = table.read("prussia", "jag: advance 6\nunless charged");
    assert!(sheet.orders.is_empty() && sheet.faults.iter().map(|fault| fault.line).eq([1, 2]));
}
