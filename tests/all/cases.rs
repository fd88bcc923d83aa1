//! Runs the plain-text rule cases in `tests/cases`. `tests/cases/README.md` describes their form.
//!
//! A case has lines that set the table out, and then a script of orders, dice and expected facts.

mod facts;
mod setup;

use std::collections::VecDeque;

use galloper::dice::Dice;
use galloper::model::Event;
use serde_json::json;

use crate::table::Table;

/// Names the cases to run, by some words of their titles, and prints their events.
const FILTER_VARIABLE: &str = "GALLOPER_CASE";

/// Dice that a case has given for the rolls whose label starts with `label`.
struct GivenDice {
    label: String,
    faces: VecDeque<u8>,
}

impl GivenDice {
    fn is_for(&self, label: &str) -> bool {
        let Some(rest) = label.strip_prefix(&self.label) else {
            return false;
        };
        rest.is_empty() || rest.starts_with(['/', '-'])
    }
}

#[derive(Default)]
struct LoadedDice {
    given: Vec<GivenDice>,
}

impl Dice for LoadedDice {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let mut given = self.given.iter_mut().find(|given| given.is_for(label));
        let mut next_given = || given.as_mut()?.faces.pop_front();
        let default = default_face(label, sides);
        (0..count)
            .map(|_| next_given().unwrap_or(default))
            .collect()
    }
}

/// Dice that a case has not given miss, pass their test, or show 3 in a melee.
fn default_face(label: &str, sides: u8) -> u8 {
    let rolls_low = label.starts_with("fire")
        || label.ends_with("blows")
        || label.ends_with("nerve")
        || label.contains("/near-")
        || label.contains("/far-")
        || (label.starts_with("shooting") && label.ends_with("own"));
    if rolls_low {
        1
    } else if label.ends_with("fight") {
        3
    } else {
        sides
    }
}

/// A case, part of the way through its script. An `Err` says how the case failed.
struct RunningCase<'a> {
    table: Table,
    dice: LoadedDice,
    /// To be given at the next `play`.
    orders: Vec<&'a str>,
    /// Of the latest round.
    events: Vec<Event>,
}

impl<'a> RunningCase<'a> {
    fn step(&mut self, line: &'a str) -> Result<(), String> {
        // A bare `play` plays one round.
        let (keyword, rest) = line.split_once(' ').unwrap_or((line, "1"));
        match keyword {
            "order" => self.orders.push(rest),
            "refuse" => self.expect_refusal(rest)?,
            "dice" => self.load_dice(rest),
            "play" => self.play(rest.parse().unwrap())?,
            _ => self.expect(rest)?,
        }
        Ok(())
    }

    /// The side of the unit that an order starts with.
    fn side_of(&self, order: &str) -> String {
        let unit = order.split([':', ' ', ',']).next().unwrap();
        self.table.unit(unit).side().to_string()
    }

    fn expect_refusal(&self, text: &str) -> Result<(), String> {
        let (order, cause) = text.split_once(" -> ").unwrap();
        let faults = self.table.read(&self.side_of(order), order).faults;
        if !faults.iter().any(|fault| fault.cause.contains(cause)) {
            return Err(format!("refuse {text}: but the faults were {faults:?}"));
        }
        Ok(())
    }

    fn load_dice(&mut self, text: &str) {
        let (label, faces) = text.split_once(": ").unwrap();
        self.dice.given.push(GivenDice {
            label: label.to_owned(),
            faces: faces.split(' ').map(|face| face.parse().unwrap()).collect(),
        });
    }

    fn play(&mut self, rounds: u32) -> Result<(), String> {
        for side in ["north", "south"] {
            let orders = self.orders.iter().copied();
            let own: Vec<&str> = orders.filter(|order| self.side_of(order) == side).collect();
            let sheet = self.table.order(side, &own.join("\n"));
            if let Some(fault) = sheet.faults.first() {
                return Err(fault.in_file("order").to_string());
            }
        }
        self.orders.clear();
        for _ in 0..rounds {
            self.events = self.table.play(&mut self.dice);
            if std::env::var(FILTER_VARIABLE).is_ok() {
                println!("{}", json!(self.events));
            }
        }
        if let Some(unused) = self.dice.given.iter().find(|given| !given.faces.is_empty()) {
            return Err(format!("the dice for {} were not all rolled", unused.label));
        }
        self.dice.given.clear();
        Ok(())
    }

    fn expect(&self, text: &str) -> Result<(), String> {
        let (subject, expected) = text.split_once(": ").unwrap();
        for fact in expected.split(", ") {
            let found = facts::observe(&self.table, &self.events, subject, fact);
            if found != fact {
                return Err(format!(
                    "{subject}: expected \"{fact}\" but found \"{found}\""
                ));
            }
        }
        Ok(())
    }
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn run(rules: &str, lines: &[&str]) -> Result<(), String> {
    let keywords = ["order ", "dice ", "play", "refuse ", "expect "];
    let script_start = lines
        .iter()
        .position(|line| starts_with_any(line, &keywords));
    let (setup_lines, script) = lines.split_at(script_start.ok_or("it plays nothing")?);
    if !script
        .iter()
        .any(|line| starts_with_any(line, &["expect ", "refuse "]))
    {
        return Err("it expects nothing".to_owned());
    }
    let mut case = RunningCase {
        table: Table::new(&setup::scenario(rules, setup_lines)),
        dice: LoadedDice::default(),
        orders: Vec::new(),
        events: Vec::new(),
    };
    for line in script {
        case.step(line)?;
    }
    Ok(())
}

fn run_all(rules: &str) {
    let folder = format!("{}/tests/cases/{rules}", env!("CARGO_MANIFEST_DIR"));
    let mut failures = Vec::new();
    let mut count = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let text = format!("\n{}", std::fs::read_to_string(&path).unwrap());
        assert!(text.contains("\ncase "), "{} has no cases", path.display());
        for case in text.split("\ncase ").skip(1) {
            let lines: Vec<&str> = case
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .collect();
            let (title, body) = lines.split_first().unwrap();
            if std::env::var(FILTER_VARIABLE).is_ok_and(|words| !title.contains(&words)) {
                continue;
            }
            if let Err(failure) = run(rules, body) {
                failures.push(format!("{title}: {failure}"));
            }
            count += 1;
        }
    }
    assert!(count > 0);
    assert!(
        failures.is_empty(),
        "{} of {count} cases failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn every_folder_of_cases_has_a_test_below() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    for folder in folders
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
    {
        let call = format!("run_all({:?})", folder.file_name());
        assert!(
            include_str!("cases.rs").contains(&call),
            "add a test that calls {call}"
        );
    }
}

#[test]
fn rifle_cases_come_out_as_the_rulebook_says() {
    run_all("rifle");
}

#[test]
fn ladder_cases_come_out_as_the_rulebook_says() {
    run_all("ladder");
}

#[test]
fn pike_cases_come_out_as_the_rulebook_says() {
    run_all("pike");
}
