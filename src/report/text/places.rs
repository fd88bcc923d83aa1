//! Puts the places, directions and troops of an order back into words.

use super::names::Narrator;
use crate::geometry::Length;
use crate::orders::{Direction, Place, Target};

pub fn describe_direction(narrator: &Narrator, direction: &Direction) -> String {
    match direction {
        Direction::Relative(0) => "forward".to_owned(),
        Direction::Relative(90) => "right".to_owned(),
        Direction::Relative(270) => "left".to_owned(),
        Direction::Relative(_) => "back".to_owned(),
        Direction::Compass(facing) => facing.to_string(),
        Direction::Toward(place) => format!("toward {}", describe_place(narrator, place)),
    }
}

pub fn describe_place(narrator: &Narrator, place: &Place) -> String {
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
        Place::Group(group) => group.name.clone(),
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

pub fn within(narrator: &Narrator, reach: Length, place: &Place) -> String {
    format!(
        "within {} of {}",
        narrator.length(reach),
        describe_place(narrator, place)
    )
}

/// A unit's id, or "the nearest enemy cavalry".
pub fn nearest(target: Target) -> String {
    describe_target(target, "the nearest")
}

/// `determiner` goes before "enemy", if the target is no unit in particular.
pub fn describe_target(target: Target, determiner: &str) -> String {
    match target {
        Target::Unit(unit) => unit.to_string(),
        Target::Enemy(None) => format!("{determiner} enemy"),
        Target::Enemy(Some(kind)) => format!("{determiner} enemy {kind}"),
    }
}
