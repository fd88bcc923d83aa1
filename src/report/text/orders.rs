//! Puts parsed orders back into words, so that a player can see how they were understood.

use super::names::Narrator;
use crate::geometry::Length;
use crate::orders::{
    Condition, Direction, Extent, Fire, Goal, IfOrder, Losses, Move, Order, Orders, Pace, Place,
    Sign, Step, Target, Test,
};
use crate::scenario::Formation;
use crate::text::count;
use crate::view::View;

/// One unit's orders as they were understood, in whole sentences.
pub fn order_words(view: &View, orders: &Orders) -> String {
    with_counters(&Narrator::new(view), &orders.plain.steps, orders)
}

/// "move to G5; hold fire. And if ...: retire." `steps` stand for those of the plain order, some
/// of which may be done already.
pub fn with_counters(narrator: &Narrator, steps: &[Step], orders: &Orders) -> String {
    let mut words = describe_order(narrator, steps, orders.plain.fire) + ".";
    for counter in &orders.counters {
        words += &format!(" And {}.", describe_counter(narrator, counter));
    }
    words
}

/// "form line, then move to G5; hold fire".
pub fn describe_order(narrator: &Narrator, steps: &[Step], fire: Option<Fire>) -> String {
    let mut parts = Vec::new();
    // Waypoints are steps of their own, but are told with the step that they lead to.
    let mut waypoints = Vec::new();
    for step in steps {
        if let Step::Go(Move {
            goal: Goal::Via(place),
            ..
        }) = step
        {
            waypoints.push(describe_place(narrator, place));
            continue;
        }
        let mut part = describe_step(narrator, step);
        if !waypoints.is_empty() {
            part += &format!(" via {}", waypoints.join(" and "));
            waypoints.clear();
        }
        parts.push(part);
    }
    let moves = if parts.is_empty() {
        "hold".to_owned()
    } else {
        parts.join(", then ")
    };
    match fire {
        None => moves,
        Some(fire) => format!("{moves}; {}", describe_fire(fire)),
    }
}

/// "if any enemy is charging it: retire".
pub fn describe_counter(narrator: &Narrator, counter: &IfOrder) -> String {
    let Order { steps, fire } = &counter.then;
    let condition = describe_condition(narrator, &counter.when);
    format!("if {condition}: {}", describe_order(narrator, steps, *fire))
}

pub fn describe_fire(fire: Fire) -> String {
    match fire {
        Fire::AtWill => "fire at will".to_owned(),
        Fire::With(ammunition, None) => format!("fire {ammunition} at will"),
        Fire::With(ammunition, Some(target)) => format!("fire {ammunition} at {}", nearest(target)),
        Fire::Hold => "hold fire".to_owned(),
        Fire::At(target) => format!("fire at {}", nearest(target)),
    }
}

pub fn describe_step(narrator: &Narrator, step: &Step) -> String {
    match step {
        Step::Go(order) => describe_move(narrator, order),
        Step::Charge(target) => format!("charge {}", nearest(*target)),
        Step::Face(Direction::Toward(place)) => format!("face {}", describe_place(narrator, place)),
        Step::Face(direction) => format!("face {}", describe_direction(narrator, direction)),
        Step::Turn(180) => "turn about".to_owned(),
        Step::Turn(degrees) => {
            let way = if *degrees < 0 { "left" } else { "right" };
            format!("turn {}° {way}", degrees.abs())
        }
        Step::Form(Formation::Limbered) => "limber".to_owned(),
        Step::Form(Formation::Unlimbered) => "unlimber".to_owned(),
        Step::Form(formation) => format!("form {}", formation.name()),
        Step::Deploy => "deploy".to_owned(),
        Step::LieDown => "lie down".to_owned(),
        Step::Rise => "rise".to_owned(),
        Step::Rally => "rally".to_owned(),
    }
}

/// The verb that orders a move at that pace.
pub fn move_verb(pace: Option<Pace>) -> &'static str {
    pace.map_or("move", |pace| pace.name())
}

fn describe_move(narrator: &Narrator, order: &Move) -> String {
    let goal = match &order.goal {
        Goal::To(place) | Goal::Via(place) => {
            let manner = if order.keeps_facing {
                " without turning"
            } else {
                ""
            };
            format!("to {}{manner}", describe_place(narrator, place))
        }
        Goal::Occupy(place) => format!("to {} and face the enemy", describe_place(narrator, place)),
        Goal::Across(place) => format!("across {}", describe_place(narrator, place)),
        Goal::Follow(unit) => format!("behind {unit}, following it"),
        Goal::By(direction, extent) => {
            let way = describe_direction(narrator, direction);
            match extent {
                Extent::Length(length) => format!("{} {way}", narrator.length(*length)),
                Extent::OneMove => format!("{way} for one turn"),
                Extent::Onward => format!("{way} until told otherwise"),
            }
        }
    };
    let route = if order.by_road { " by road" } else { "" };
    format!("{} {goal}{route}", move_verb(order.pace))
}

fn describe_direction(narrator: &Narrator, direction: &Direction) -> String {
    match direction {
        Direction::Relative(0) => "forward".to_owned(),
        Direction::Relative(90) => "right".to_owned(),
        Direction::Relative(270) => "left".to_owned(),
        Direction::Relative(_) => "back".to_owned(),
        Direction::Compass(facing) => facing.to_string(),
        Direction::Toward(place) => format!("toward {}", describe_place(narrator, place)),
    }
}

fn describe_place(narrator: &Narrator, place: &Place) -> String {
    let field = &narrator.view.field;
    match place {
        Place::Point(point) => point.to_string(),
        Place::Cell(cell) => cell.to_string(),
        Place::Feature(number) => {
            let feature = field.terrain.get(*number);
            feature.map(|feature| feature.title()).unwrap_or_default()
        }
        Place::Objective(number) => {
            let objective = field.objectives.get(*number);
            objective
                .map(|objective| objective.name.clone())
                .unwrap_or_default()
        }
        Place::Troops(target) => nearest(*target),
        Place::Near(reach, place) => within(narrator, *reach, place),
        Place::Beside(direction, Some(Place::EDGE), place) => {
            let edge = describe_direction(narrator, direction);
            format!("the {edge} edge of {}", describe_place(narrator, place))
        }
        Place::Beside(direction, distance, place) => {
            let how_far = match distance {
                Some(distance) => narrator.length(*distance),
                None => "just".to_owned(),
            };
            let which_way = match **direction {
                Direction::Relative(0) => "in front of".to_owned(),
                Direction::Relative(180) => "behind".to_owned(),
                _ => format!("{} of", describe_direction(narrator, direction)),
            };
            format!("{how_far} {which_way} {}", describe_place(narrator, place))
        }
    }
}

fn within(narrator: &Narrator, reach: Length, place: &Place) -> String {
    format!(
        "within {} of {}",
        narrator.length(reach),
        describe_place(narrator, place)
    )
}

fn describe_condition(narrator: &Narrator, condition: &Condition) -> String {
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

fn describe_test(narrator: &Narrator, test: &Test) -> String {
    match test {
        Test::Seen(target, signs) => {
            format!(
                "{} is {}",
                describe_target(*target, "any"),
                describe_signs(narrator, signs)
            )
        }
        Test::NotSeen(Target::Unit(unit), signs) => {
            format!("{unit} is not {}", describe_signs(narrator, signs))
        }
        Test::NotSeen(target, signs) => {
            format!(
                "{} is {}",
                describe_target(*target, "no"),
                describe_signs(narrator, signs)
            )
        }
        Test::UnderFire => "it was fired on last turn".to_owned(),
        Test::Lost(Losses::Figures(figures)) => format!("its losses are {figures} or more"),
        Test::Lost(Losses::Bases(bases)) => format!("it has lost {} or more", count(bases, "base")),
        Test::Lost(Losses::Percent(percent)) => format!("its losses are {percent}% or more"),
    }
}

fn describe_signs(narrator: &Narrator, signs: &[Sign]) -> String {
    let signs: Vec<String> = signs
        .iter()
        .map(|sign| describe_sign(narrator, sign))
        .collect();
    signs.join(" and ")
}

fn describe_sign(narrator: &Narrator, sign: &Sign) -> String {
    match sign {
        Sign::Within(reach) => format!("within {}", narrator.length(*reach)),
        Sign::InRange => "in range".to_owned(),
        Sign::Charging => "charging".to_owned(),
        Sign::ChargingUs => "charging it".to_owned(),
        Sign::OnFlank => "on its flank or rear".to_owned(),
        Sign::At(place, None) => format!("at {}", describe_place(narrator, place)),
        Sign::At(place, Some(reach)) => within(narrator, *reach, place),
    }
}

/// A unit's id, or "the nearest enemy cavalry".
fn nearest(target: Target) -> String {
    describe_target(target, "the nearest")
}

/// `determiner` goes before "enemy", if the target is no unit in particular.
fn describe_target(target: Target, determiner: &str) -> String {
    match target {
        Target::Unit(unit) => unit.to_string(),
        Target::Enemy(None) => format!("{determiner} enemy"),
        Target::Enemy(Some(kind)) => format!("{determiner} enemy {kind}"),
    }
}
