//! Puts the state of a battle into the words of a case's `expect` lines, to be compared with them.

use galloper::engine::{Battle, Unit};
use galloper::geometry::{INCH, Inches, Length, Point};
use galloper::model::{Action, Event, Fighter, Mood, Volley};
use serde_json::{Value, json};

use crate::table::Table;

/// How far from a place a unit can be and still be `near` it.
const NEAR: Length = 35;

/// What is really so of `subject`, in the words that a case would use for `fact`.
pub fn observe(table: &Table, events: &[Event], subject: &str, fact: &str) -> String {
    let battle = table.0.battle();
    let (key, expected) = fact.split_once(' ').unwrap_or((fact, ""));
    if subject == "battle" {
        return battle_fact(battle, key);
    }
    let observed = ObservedUnit {
        battle,
        unit: table.unit(subject),
        events,
    };
    if let Some(word) = observed.one_word_fact(key) {
        return word.to_owned();
    }
    if matches!(key, "fires" | "silent") {
        return observed.fire(key);
    }
    format!("{key} {}", observed.value(key, expected))
}

fn battle_fact(battle: &Battle, key: &str) -> String {
    match key {
        "score" => {
            let [north, south] = battle.score.map(|score| score.total());
            format!("score {north} {south}")
        }
        "awaits" => {
            let owing: Vec<String> = battle.owing().iter().map(ToString::to_string).collect();
            format!("awaits {}", owing.join(" "))
        }
        _ => match &battle.outcome {
            None => "goes on".to_owned(),
            Some(outcome) => outcome
                .winner
                .map_or("drawn".to_owned(), |side| format!("won by {side}")),
        },
    }
}

struct ObservedUnit<'a> {
    battle: &'a Battle,
    unit: &'a Unit,
    /// All those of the latest round.
    events: &'a [Event],
}

impl ObservedUnit<'_> {
    fn one_word_fact(&self, key: &str) -> Option<&'static str> {
        match key {
            "pinned" | "free" if self.unit.is_pinned() => Some("pinned"),
            "pinned" | "free" => Some("free"),
            "prone" | "upright" if self.unit.piece.prone => Some("prone"),
            "prone" | "upright" => Some("upright"),
            "first" | "second" if self.unit.now.moves_second => Some("second"),
            "first" | "second" => Some("first"),
            _ => None,
        }
    }

    /// What follows `key` in the true fact. `expected` is what follows it in the case.
    fn value(&self, key: &str, expected: &str) -> String {
        let unit = self.unit;
        let piece = &unit.piece;
        match key {
            "at" if expected.contains(',') => piece.pose.at.to_string(),
            "at" => self.battle.field.grid.cell(piece.pose.at).to_string(),
            "near" if piece.pose.at.distance(parse_point(expected)) <= NEAR => expected.to_owned(),
            "near" => piece.pose.at.to_string(),
            "moved" => Inches(unit.now.distance).to_string(),
            "pace" => unit.now.pace.map_or("none", |pace| pace.name()).to_owned(),
            "facing" => piece.pose.facing.degrees().to_string(),
            "in" => piece.formation.name().to_owned(),
            "lost" => piece.lost.to_string(),
            "bases" => piece.bases().to_string(),
            "present" => piece.present.to_string(),
            "ground" => self.stragglers(Mood::is_down).to_string(),
            "fleeing" => self.stragglers(|mood| mood == Mood::Fleeing).to_string(),
            "rallied" => self.stragglers(|mood| mood == Mood::Rallied).to_string(),
            "group" => piece
                .stragglers
                .first()
                .map_or("none".to_owned(), |group| group.at.to_string()),
            "is" => piece.status_name().to_owned(),
            "tests" => self
                .actions()
                .filter(|action| action.passed.is_some())
                .count()
                .to_string(),
            "excuse" | "hindered" | "exposes" => self.reason(key, expected),
            "steps" => unit.command.plain_steps().len().to_string(),
            "total" => self
                .melee_total()
                .map_or("none".to_owned(), |total| total.to_string()),
            "climbs" => self
                .action(&["shooting", "melee", "rallying"])
                .map_or("nothing".to_owned(), climb_of),
            "blows" => self
                .action(&["blows"])
                .map_or(0, |blows| blows.rolls[0].dice.len())
                .to_string(),
            "morale" => self
                .action(&["nerve"])
                .map_or("untested".to_owned(), |test| {
                    sum_of_factors(test).to_string()
                }),
            "loads" => self
                .action(&["roundshot", "canister"])
                .map_or("nothing".to_owned(), load_of),
            "expects" => self.expected_hits().to_string(),
            _ => panic!("a case cannot expect \"{key} {expected}\""),
        }
    }

    fn own_events(&self) -> impl Iterator<Item = &Event> {
        self.events
            .iter()
            .filter(|event| event.unit() == Some(self.unit.id()))
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.own_events().filter_map(|event| match event {
            Event::Acted(action) => Some(action.as_ref()),
            _ => None,
        })
    }

    fn action(&self, names: &[&str]) -> Option<&Action> {
        self.actions()
            .find(|action| names.contains(&action.name.as_str()))
    }

    fn stragglers(&self, is_counted: fn(Mood) -> bool) -> u32 {
        let groups = self.unit.piece.stragglers.iter();
        groups
            .filter(|group| is_counted(group.mood))
            .map(|group| group.figures)
            .sum()
    }

    /// `expected` if it is among the reasons of that kind, or else all of them.
    fn reason(&self, kind: &str, expected: &str) -> String {
        let found: Vec<String> = self
            .own_events()
            .flat_map(|event| reasons(kind, event))
            .collect();
        if found.iter().any(|reason| reason == expected) {
            expected.to_owned()
        } else {
            found.join("+")
        }
    }

    /// The total of its side in its first melee.
    fn melee_total(&self) -> Option<u32> {
        for event in self.events {
            let Event::Fought { sides, .. } = event else {
                continue;
            };
            for side in sides {
                if side.iter().any(|fighter| fighter.unit == self.unit.id()) {
                    return Some(side.iter().map(Fighter::total).sum());
                }
            }
        }
        None
    }

    /// The average hits from its volleys, to two decimal places.
    fn expected_hits(&self) -> f64 {
        let chance = |needs: u8| f64::from(7 - needs) / 6.0;
        let mut hits = 0.0;
        for event in self.own_events() {
            let Event::Fired { volleys, .. } = event else {
                continue;
            };
            for Volley { shot, .. } in volleys {
                hits +=
                    f64::from(shot.dice) * chance(shot.needs) * shot.confirm.map_or(1.0, chance);
            }
        }
        (hits * 100.0).round() / 100.0
    }

    /// "silent", or its first fire: "fires 6d4+2d5 at b".
    fn fire(&self, key: &str) -> String {
        for event in self.own_events() {
            if let Event::Fired {
                target, volleys, ..
            } = event
            {
                let dice = |volley: &Volley| format!("{}d{}", volley.shot.dice, volley.shot.needs);
                let dice: Vec<String> = volleys.iter().map(dice).collect();
                return format!("{key} {} at {target}", dice.join("+"));
            }
        }
        "silent".to_owned()
    }
}

fn parse_point(text: &str) -> Point {
    let length = |inches: &str| (inches.parse::<f64>().unwrap() * INCH as f64) as Length;
    let (x, y) = text.split_once(',').unwrap();
    Point::new(length(x), length(y))
}

/// The reasons of that kind that an event gives, each by the name that it has in the log.
fn reasons(kind: &str, event: &Event) -> Vec<String> {
    let values = match (kind, event) {
        ("excuse", Event::Balked { why, .. }) => vec![json!(why)],
        ("hindered", Event::Hindered { by, .. }) => vec![json!(by)],
        ("exposes", Event::Fired { volleys, .. }) => volleys
            .iter()
            .map(|volley| json!(volley.shot.exposure))
            .collect(),
        _ => Vec::new(),
    };
    values.iter().filter_map(variant_name).collect()
}

fn variant_name(value: &Value) -> Option<String> {
    match value {
        Value::String(name) => Some(name.clone()),
        Value::Object(fields) => fields.keys().next().cloned(),
        _ => None,
    }
}

/// The rungs of a ladder before and after the dice: "shooting from 2 to 3".
fn climb_of(action: &Action) -> String {
    let from = sum_of_factors(action);
    let to = from + action.rolls[0].total() as i32 - action.rolls[1].total() as i32;
    format!("{} from {from} to {to}", action.name)
}

fn sum_of_factors(action: &Action) -> i32 {
    action.factors.iter().map(|factor| factor.value).sum()
}

/// "roundshot", or the dice of canister: "3d4 on a+2d5 on b".
fn load_of(shot: &Action) -> String {
    if shot.name == "roundshot" {
        return shot.name.to_string();
    }
    let mut rolls = Vec::new();
    for victim in &shot.victims {
        for to_hit in &victim.rolls {
            rolls.push(format!(
                "{}d{} on {}",
                to_hit.roll.dice.len(),
                to_hit.needs,
                victim.unit
            ));
        }
    }
    rolls.join("+")
}
