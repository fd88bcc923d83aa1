//! Fits a clause to a verb of staying somewhere: to hold, wait, occupy, defend or take cover.

use super::clause::Part;
use super::deed::{Deed, Effect};
use super::frame::{Frame, Prepositions};
use super::moves::leave_out_origin;
use super::reader::{Precision, Spot};
use super::relative::Side;
use super::sense::Preposition::{Against, Along, At, Beside, By, For, From, Of, To};
use super::sense::{Action, Link, Preposition, Sense, Way};
use crate::scenario::Kind;

pub const GROUND: Prepositions = &[
    None,
    Some(At),
    Some(Of),
    Some(To),
    Some(Along),
    Some(Beside),
    Some(By),
];

/// The place that the clause names, however it is given.
pub fn ground(frame: &mut Frame) -> Option<Spot> {
    frame.relative_place().or_else(|| frame.place(GROUND))
}

/// Whether an earlier clause has sent the troops there.
fn is_sent_to(frame: &Frame, spot: &Spot) -> bool {
    let last = frame.earlier.iter().rev().find(|deed| deed.is_move());
    last.and_then(|deed| deed.to.as_ref()).is_some_and(|to| {
        to.words == spot.words || to.feature.is_some() && to.feature == spot.feature
    })
}

/// "Hold", "wait at the stream", "stay in the wood".
pub fn hold(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let is_in_place = frame.clause.take_word(Sense::InPlace);
    frame.clause.take_word(Sense::Onward);
    frame.clause.take_word(Sense::Way(Way::Back));
    frame.clause.take_word(Sense::KeepsFacing);
    let wants_cover = frame.clause.take_word(Sense::InCover);
    let mut deeds = Vec::new();
    if let Some(spot) = ground(frame) {
        // "Hold the wall against the Zouaves."
        frame.enemy(&[Some(Against), Some(For), None]);
        let is_object = action == Action::Hold && spot.precision == Precision::Whole;
        if is_sent_to(frame, &spot) {
            // They stay there when they arrive.
        } else if frame.has_moved() && frame.is_at(&spot) && spot.is_area(frame.reader.roster) {
            deeds.push(Deed::new(
                Effect::Limit,
                format!("do not leave {}", spot.words),
            ));
        } else if frame.has_moved() && (frame.clause.is_ongoing || frame.clause.link == Link::But) {
            frame.doubt(
                "a unit cannot keep to that as it moves",
                "Give the places that it is to go by, with \"via\".",
            );
        } else if frame.is_at(&spot) && !frame.has_moved() {
            deeds.push(Deed::hold());
        } else {
            let verb = if is_object || spot.precision == Precision::Whole && spot.feature.is_some()
            {
                "occupy"
            } else {
                "move to"
            };
            deeds.push(
                Deed::new(
                    Effect::Move,
                    format!("{verb} {}{}", spot.words, frame.manner()),
                )
                .going_to(Some(spot)),
            );
        }
    } else if wants_cover
        && !is_in_place
        && !frame.has_moved()
        && frame.earlier.is_empty()
        && action != Action::Hold
        && action != Action::Stay
        && action != Action::Keep
    {
        deeds.push(Deed::new(Effect::Move, "take cover"));
    } else if let Some(formation) = frame.formation() {
        let effect = if frame.has_moved() && frame.clause.is_ongoing
            || action != Action::Hold && frame.has_moved()
        {
            Effect::Preparation
        } else {
            Effect::Drill
        };
        if !frame.has_moved() && (action == Action::Hold || is_in_place || !frame.has_sequel) {
            deeds.push(Deed::hold());
        }
        deeds.push(Deed::new(effect, format!("form {}", formation.name())));
    } else {
        // "Stand and receive the cavalry", "wait for them".
        frame.sure_enemy(&[None, Some(For), Some(Against), Some(Of)]);
        if action == Action::Keep
            && !is_in_place
            && !wants_cover
            && frame.clause.parts.is_empty()
            && frame.is_alone()
            && frame.clause.subject.is_none()
        {
            return frame.give_up(
                "this does not say what to keep",
                "Write, say: keep 20 from enemy infantry.",
            );
        }
        deeds.push(Deed::hold());
    }
    if deeds.is_empty() && !frame.clause.times.is_empty() {
        deeds.push(Deed::hold());
    }
    deeds
}

/// "Keep 20 from enemy infantry", if that is what the clause says.
pub fn keep_away(frame: &mut Frame) -> Option<Vec<Deed>> {
    // "Advance, but halt 3 short of them."
    let roster = frame.reader.roster;
    let is_enemy = |words: &str| words.starts_with("enemy") || roster.enemy_called(words).is_some();
    let has_moved = frame.has_moved();
    let short_of = frame.clause.take(|part| match part {
        Part::Relative(relative)
            if has_moved && relative.side == Side::Within && is_enemy(&relative.of.words) =>
        {
            Some(format!(
                "keep {} from {}",
                relative.distance.as_ref()?.words,
                relative.of.words
            ))
        }
        _ => None,
    });
    if let Some(limit) = short_of {
        return Some(vec![Deed::new(Effect::Limit, limit.value)]);
    }
    let has_distance = frame
        .clause
        .has(|part| matches!(part, Part::Amount(amount) if amount.is_distance()));
    if !has_distance {
        // "Keep away from them."
        frame.enemy(&[Some(From)])?;
        return Some(vec![Deed::new(Effect::Limit, "keep out of range")]);
    }
    let enemy = frame.enemy(&[Some(From), Some(Of), Some(To)])?;
    let distance = frame.distance()?;
    frame.clause.take_word(Sense::AtLeast);
    frame.clause.take_word(Sense::Way(Way::Back));
    let words = format!("keep {} from {}", distance.words, enemy.words);
    Some(vec![Deed::new(Effect::Limit, words)])
}

/// What follows "out of", if the clause has it: "range", "range of enemy infantry".
pub fn range_to_avoid(frame: &mut Frame) -> Option<String> {
    frame.clause.take_word(Sense::OutOfRange).then_some(())?;
    let by_weapon = frame.clause.take_sense(|sense| match sense {
        Sense::Kind(kind) => Some(kind),
        _ => None,
    });
    let enemy = frame.enemy(&[Some(Of), Some(From)]);
    let named = enemy.and_then(|enemy| {
        let by_words = [Kind::Infantry, Kind::Cavalry, Kind::Artillery]
            .into_iter()
            .find(|kind| enemy.words.ends_with(&kind.to_string()));
        enemy.kind().or(by_words)
    });
    Some(match named.or(by_weapon.map(|kind| kind.value)) {
        Some(kind) => format!("range of enemy {kind}"),
        None => "range".to_owned(),
    })
}

pub fn occupy(frame: &mut Frame) -> Vec<Deed> {
    leave_out_origin(frame);
    frame.clause.take_word(Sense::InCover);
    let Some(spot) = ground(frame) else {
        if frame.clause.take_word(Sense::InPlace) || frame.has_moved() {
            return vec![Deed::hold()];
        }
        if frame.has_sequel && frame.clause.parts.is_empty() {
            // "Take and hold the ford."
            return Vec::new();
        }
        return frame.give_up("this does not say what place to take", "Name one.");
    };
    frame.enemy(&[Some(Against), Some(From)]);
    let via = frame.one_place(&[Some(Preposition::Via)]);
    let route = via
        .map(|via| format!(" via {}", via.words))
        .unwrap_or_default();
    let road = if frame.clause.take_word(Sense::ByRoad) {
        " by road"
    } else {
        ""
    };
    vec![
        Deed::new(
            Effect::Move,
            format!("occupy {}{route}{road}{}", spot.words, frame.manner()),
        )
        .going_to(Some(spot)),
    ]
}

pub fn defend(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::Onward);
    frame.clause.take_word(Sense::InCover);
    let is_in_place = frame.clause.take_word(Sense::InPlace);
    let spot = ground(frame).or_else(|| frame.last_goal().cloned());
    frame.enemy(&[Some(Against), Some(From), Some(To), None]);
    let Some(spot) = spot else {
        if !is_in_place && frame.is_alone() && frame.clause.parts.is_empty() {
            frame.doubt("this does not say what to defend", "Name a place.");
        }
        return vec![Deed::hold()];
    };
    let has_facing = frame.clause.has_facing();
    if has_facing && is_sent_to(frame, &spot) {
        return Vec::new();
    }
    // A defence chooses its own facing.
    let verb = if has_facing { "occupy" } else { "defend" };
    vec![
        Deed::new(
            if has_facing {
                Effect::Move
            } else {
                Effect::Duty
            },
            format!("{verb} {}{}", spot.words, frame.manner()),
        )
        .going_to(Some(spot)),
    ]
}

pub fn take_cover(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::InCover);
    let is_in_place = frame.clause.take_word(Sense::InPlace);
    frame.enemy(&[Some(From)]);
    if frame.clause.has_thing() {
        return hold(frame, Action::Stay);
    }
    if is_in_place && frame.has_moved() {
        return frame.note();
    }
    vec![Deed::new(
        Effect::Move,
        format!("take cover{}", frame.manner()),
    )]
}

/// No rules have field works that are made in battle.
pub fn dig_in(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::InPlace);
    let cause = "these rules have no digging in or building of defences";
    let remedy = "Troops can defend a place, take cover that is there already, or hold.";
    let has_place = frame.clause.has_thing() || frame.earlier.iter().any(|deed| deed.to.is_some());
    if has_place {
        frame.doubt(cause, remedy);
        return defend(frame);
    }
    let options = vec![Deed::new(Effect::Move, "take cover"), Deed::hold()];
    vec![frame.choose(cause, remedy, options)]
}
