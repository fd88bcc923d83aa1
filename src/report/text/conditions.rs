//! Puts conditions and times back into words.

use super::names::Narrator;
use super::places::{describe_place, describe_target, within};
use crate::orders::{Allegiance, Condition, Ending, Losses, Place, Sign, Target, Test, only_turn};
use crate::text::count;

pub fn describe_condition(narrator: &Narrator, condition: &Condition) -> String {
    let mut alternatives = Vec::new();
    for tests in condition {
        let tests: Vec<String> = tests
            .iter()
            .map(|test| describe_test(narrator, test))
            .collect();
        alternatives.push(tests.join(" and "));
    }
    alternatives.join(", or ")
}

/// As it follows what it ends: "until the ford is taken", "for 2 turns".
pub fn describe_ending(narrator: &Narrator, ending: &Ending) -> String {
    match ending {
        Ending::Turns(turns) => format!("for {}", count(turns, "turn")),
        Ending::When(condition) => describe_until(narrator, condition),
    }
}

pub fn describe_until(narrator: &Narrator, condition: &Condition) -> String {
    match only_turn(condition) {
        Some(turn) => format!("until turn {turn}"),
        None => format!("until {}", describe_condition(narrator, condition)),
    }
}

fn describe_test(narrator: &Narrator, test: &Test) -> String {
    let objective = |number: usize| describe_place(narrator, &Place::Objective(number));
    match test {
        Test::Seen(target, signs)
            if signs[..] == [Sign::Arrived] && is_enemy(narrator, *target) =>
        {
            format!("{} is in sight", describe_target(*target, "any"))
        }
        Test::Seen(target, signs) => format!(
            "{} {}",
            describe_target(*target, "any"),
            describe_signs(narrator, signs, "")
        ),
        Test::NotSeen(Target::Unit(unit), signs) => {
            format!("{unit} {}", describe_signs(narrator, signs, " not"))
        }
        Test::NotSeen(target, signs) => format!(
            "{} {}",
            describe_target(*target, "no"),
            describe_signs(narrator, signs, "")
        ),
        Test::UnderFire => "it was fired on last turn".to_owned(),
        Test::Lost(Losses::Figures(figures)) => format!("its losses are {figures} or more"),
        Test::Lost(Losses::Bases(bases)) => format!("it has lost {} or more", count(bases, "base")),
        Test::Lost(Losses::Percent(percent)) => format!("its losses are {percent}% or more"),
        Test::Group(group, signs) => {
            format!("{} {}", group.name, describe_signs(narrator, signs, ""))
        }
        Test::Ours(None, signs) => {
            format!("any of our troops {}", describe_signs(narrator, signs, ""))
        }
        Test::Ours(Some(kind), signs) => {
            format!("any of our {kind} {}", describe_signs(narrator, signs, ""))
        }
        Test::Turn(turn) => format!("it is turn {turn} or later"),
        Test::Taken(number) => format!("{} is ours", objective(*number)),
        Test::Fallen(number) => format!("{} is theirs", objective(*number)),
        Test::Not(test) => format!("it is not so that {}", describe_test(narrator, test)),
    }
}

fn is_enemy(narrator: &Narrator, target: Target) -> bool {
    let view = narrator.view;
    match target {
        Target::Enemy(_) => true,
        Target::Unit(id) => view
            .pieces()
            .any(|piece| piece.id() == id && view.allegiance_of(piece) == Allegiance::Enemy),
    }
}

/// As they follow the troops' name. `denial` goes after the first verb.
fn describe_signs(narrator: &Narrator, signs: &[Sign], denial: &str) -> String {
    let mut words = String::new();
    let mut last_verb = None;
    for sign in signs {
        let (verb, rest) = describe_sign(narrator, sign);
        words += &match last_verb {
            None => format!("{verb}{denial} {rest}"),
            Some(last) if last == verb => format!(" and {rest}"),
            Some(_) => format!(" and {verb} {rest}"),
        };
        last_verb = Some(verb);
    }
    words
}

/// "Is" or "has", and what follows it.
fn describe_sign(narrator: &Narrator, sign: &Sign) -> (&'static str, String) {
    let place = |place: &Place| describe_place(narrator, place);
    match sign {
        Sign::Within(reach) => ("is", format!("within {}", narrator.length(*reach))),
        Sign::InRange => ("is", "in range".to_owned()),
        Sign::Charging => ("is", "charging".to_owned()),
        Sign::ChargingUs => ("is", "charging it".to_owned()),
        Sign::OnFlank => ("is", "on its flank or rear".to_owned()),
        Sign::At(at, None) => ("is", format!("at {}", place(at))),
        Sign::At(at, Some(reach)) => ("is", within(narrator, *reach, at)),
        Sign::Arrived => ("has", "arrived".to_owned()),
        Sign::Across(line, _) => ("has", format!("crossed {}", place(&Place::Feature(*line)))),
        Sign::Away(from) => ("is", format!("clear of {}", place(from))),
        Sign::Beyond(way, of) => ("is", format!("{way} of {}", place(of))),
        Sign::Broken => ("has", "broken".to_owned()),
        Sign::Silenced => ("is", "silenced".to_owned()),
        Sign::Limbered => ("is", "limbered".to_owned()),
        Sign::Lost(Losses::Figures(figures)) => ("has", format!("lost {figures} or more")),
        Sign::Lost(Losses::Bases(bases)) => {
            ("has", format!("lost {} or more", count(bases, "base")))
        }
        Sign::Lost(Losses::Percent(percent)) => ("has", format!("lost {percent}% or more")),
    }
}
