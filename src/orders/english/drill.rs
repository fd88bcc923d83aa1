//! Fits a clause to a verb of drill: to face, wheel, change formation, limber, lie down or rally.

use super::clause::Part;
use super::deed::{Deed, Effect};
use super::frame::Frame;
use super::parts::thing_to_face;
use super::reader::Precision;
use super::sense::Preposition::{Against, At, To, Toward};
use super::sense::{Action, Measure, Sense, Way};
use super::standing::ground;
use crate::geometry::Facing;
use crate::orders::syntax::Step;
use crate::scenario::{Formation, Kind};

fn drill(words: impl Into<String>) -> Deed {
    Deed::new(Effect::Drill, words)
}

/// For "face", "turn" and "wheel".
pub fn turn(frame: &mut Frame, action: Action) -> Vec<Deed> {
    frame.clause.take_word(Sense::InPlace);
    frame.clause.take_word(Sense::Bearing);
    let degrees = frame.clause.take(|part| match part {
        Part::Amount(amount) if matches!(amount.measure, None | Some(Measure::Degrees)) => {
            Some(amount.number())
        }
        _ => None,
    });
    let thing = frame.clause.take(|part| match part {
        Part::Thing(None | Some(To | Toward | At | Against), thing) => Some(thing.clone()),
        _ => None,
    });
    let compass = frame.compass();
    let way = frame.way();
    let has_facing = frame.clause.has_facing();
    let words = match (degrees, thing, compass, way) {
        (Some(degrees), .., Some(way @ (Way::Left | Way::Right)))
            if !frame.has_sequel_facing && !has_facing =>
        {
            format!("wheel {} {}", way.name(), degrees.value)
        }
        (None, _, Some(degrees), _) => format!("face {}", Facing::from(degrees).compass()),
        (None, Some(thing), ..) => match thing_to_face(frame.reader, &thing.value, &thing.span) {
            Some(words) => format!("face {words}"),
            None => {
                return frame.give_up(
                    "this does not say which way to face",
                    "Give a point of the compass.",
                );
            }
        },
        (Some(degrees), .., None) if action == Action::Face || degrees.value != "180" => {
            if action == Action::Turn {
                let ways =
                    ["left", "right"].map(|way| drill(format!("wheel {way} {}", degrees.value)));
                return vec![frame.choose("which way?", "Add \"left\" or \"right\".", ways.into())];
            }
            format!("face {}", degrees.value)
        }
        // "Wheel left to face the battery."
        _ if frame.has_sequel_facing || has_facing => return Vec::new(),
        (Some(_), ..) | (.., Some(Way::Back)) => "about turn".to_owned(),
        (.., Some(Way::Forward)) => format!("face {}", frame.reader.roster.forward.compass()),
        (.., Some(way)) => return vec![drill(format!("wheel {}", way.name())).vague_if(true)],
        _ if frame.has_sequel => return frame.note(),
        _ => {
            return frame.give_up(
                "this does not say which way to face",
                "Give a point of the compass, or left or right.",
            );
        }
    };
    vec![drill(words)]
}

pub fn turn_about(frame: &mut Frame) -> Vec<Deed> {
    if frame.clause.has_thing()
        || frame
            .clause
            .has(|part| matches!(part, Part::Word(Sense::Compass(_))))
    {
        return turn(frame, Action::Face);
    }
    if frame.has_sequel_facing || frame.clause.has_facing() {
        return Vec::new();
    }
    vec![drill("about turn")]
}

/// A move to wherever the drill is to be done, if the clause names a place and they are not there.
fn move_first(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::InPlace);
    let roster = frame.reader.roster;
    let Some(spot) = ground(frame) else {
        return Vec::new();
    };
    let is_there = match frame.last_goal() {
        Some(goal) => {
            goal.words == spot.words
                || goal.precision != Precision::Whole
                    && spot.is_area(roster)
                    && goal.meets(&spot, roster)
        }
        None => frame.is_at(&spot) && !frame.has_moved() && !roster.is_deploying,
    };
    if is_there {
        return Vec::new();
    }
    let pace = frame.pace().map_or("move", |pace| pace.name());
    vec![Deed::new(Effect::Move, format!("{pace} to {}", spot.words)).going_to(Some(spot))]
}

/// For "form" and "deploy".
pub fn form(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let mut deeds = move_first(frame);
    frame.clause.take_word(Sense::Haste);
    // "From column into line".
    let mut formation = frame.formation();
    while let Some(later) = frame.formation() {
        formation = Some(later);
    }
    let shape = frame.drawn_up();
    let words = match formation {
        Some(formation) => format!(
            "form {}{}",
            formation.name(),
            shape.strip_prefix(" in line").unwrap_or(&shape)
        ),
        None if !shape.is_empty() => format!("form{shape}"),
        None if action == Action::Deploy => "deploy".to_owned(),
        None if !deeds.is_empty() || frame.clause.has_facing() => {
            return deeds;
        }
        None if frame
            .reader
            .typed(&frame.clause.verb_span)
            .to_lowercase()
            .starts_with("re") =>
        {
            return rally(frame);
        }
        None if frame.has_moved() => return frame.note(),
        None => {
            let choices =
                ["line", "double line", "column", "skirmish"].map(|name| format!("form {name}"));
            frame.choose(
                "this does not say what formation",
                "Choose from: line, double line, column, skirmish, foragers.",
                choices.into(),
            )
        }
    };
    deeds.push(drill(words));
    deeds
}

/// For drill that only some rules have. As a part of a longer order it is only a note where they
/// lack it, since the guns are then dragged as they stand.
pub fn limber(frame: &mut Frame, formation: Formation) -> Vec<Deed> {
    let is_unlimbering = formation == Formation::Unlimbered;
    let mut deeds = move_first(frame);
    frame.clause.take_word(Sense::Haste);
    let is_lacking =
        frame.is_kind(Kind::Artillery) && frame.refusal_of(Step::Form(formation)).is_some();
    if is_lacking && !frame.is_alone() {
        frame.note();
    } else if is_unlimbering {
        deeds.push(drill("unlimber"));
    } else {
        deeds.insert(0, drill("limber"));
    }
    deeds
}

pub fn lie_down(frame: &mut Frame) -> Vec<Deed> {
    let mut deeds = move_first(frame);
    frame.clause.take_word(Sense::InCover);
    frame.clause.take_word(Sense::Haste);
    deeds.push(match frame.refusal_of(Step::LieDown) {
        None => drill("lie down"),
        Some(refusal) => frame.choose(
            refusal.cause,
            refusal.remedy,
            vec![Deed::hold(), Deed::new(Effect::Move, "take cover")],
        ),
    });
    deeds
}

/// Where the rules have no order to rally, troops do it by themselves as they stand.
pub fn rally(frame: &mut Frame) -> Vec<Deed> {
    let mut deeds = move_first(frame);
    // "To shed a DP".
    frame.clause.take(|part| {
        matches!(part, Part::Amount(amount) if amount.measure == Some(Measure::Figures))
            .then_some(())
    });
    match frame.refusal_of(Step::Rally) {
        None if frame
            .earlier
            .last()
            .is_some_and(|deed| deed.words == "rally") => {}
        None => deeds.push(drill("rally")),
        Some(_) if !frame.earlier.is_empty() || !deeds.is_empty() => {
            frame.reader.notes.push(frame.clause.verb_span.clone());
            frame.way();
        }
        Some(refusal) => {
            frame.doubt(refusal.cause, refusal.remedy);
            deeds.push(Deed::hold());
        }
    }
    deeds
}

pub fn form_square(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::InPlace);
    frame.enemy(&[Some(Against), None]);
    let mut options = vec![Deed::hold(), drill("face the nearest enemy cavalry")];
    if frame
        .refusal_of(Step::Form(Formation::DoubleLine))
        .is_none()
    {
        options.insert(0, drill("form double line"));
    }
    let remedy = "Foot meet a charge best by standing still, and facing it.";
    vec![frame.choose("these rules have no square or hedgehog", remedy, options)]
}
