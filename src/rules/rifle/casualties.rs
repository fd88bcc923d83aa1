//! What losing does to a unit: men fall, leave the ranks, or are taken with their guns (R13, R14,
//! R16). The fire, melee and morale steps all end here.

use crate::engine::Play;
use crate::geometry::Pose;
use crate::id::UnitId;
use crate::model::{Cause, Event, Mood, Status, Stragglers};
use crate::scenario::Kind;

/// R14: takes figures from the ranks or, if nobody is in them, from the groups, largest first.
pub fn inflict(play: &mut Play, number: usize, figures: u32, cause: Cause) {
    let unit = play.battle.units[number].id();
    let present = play.battle.units[number].piece.present;
    if present == 0 {
        inflict_on_stragglers(play, number, figures, cause);
    } else if figures > 0 {
        play.emit(Event::Lost {
            unit,
            figures: figures.min(present),
            group: None,
            cause,
        });
    }
    settle_if_scattered(play, number, Status::Destroyed);
}

fn inflict_on_stragglers(play: &mut Play, number: usize, mut figures: u32, cause: Cause) {
    let unit = play.battle.units[number].id();
    while figures > 0
        && let Some(&group) = play.battle.units[number].piece.largest_group()
    {
        let lost = figures.min(group.figures);
        play.emit(Event::Lost {
            unit,
            figures: lost,
            group: Some(group.number),
            cause,
        });
        figures -= lost;
    }
}

/// Sends up to `figures` men out of the ranks, as a new group of stragglers.
pub fn detach(play: &mut Play, number: usize, figures: u32, mood: Mood, rule: &'static str) {
    let piece = &play.battle.units[number].piece;
    let figures = figures.min(piece.present);
    if figures == 0 {
        return;
    }
    let last_group = piece.stragglers.iter().map(|group| group.number).max();
    let group = Stragglers {
        number: last_group.map_or(1, |last| last + 1),
        figures,
        at: piece.pose.at,
        mood,
    };
    play.emit(Event::Detached {
        unit: piece.id(),
        group,
        rule: rule.into(),
    });
}

/// R14: a unit with nobody in its ranks stands at its largest group. With nobody left at all, it
/// is removed with that `status`.
pub fn settle_if_scattered(play: &mut Play, number: usize, status: Status) {
    let unit = &play.battle.units[number];
    if !unit.piece.is_scattered() {
        return;
    }
    let Some(group) = unit.piece.largest_group() else {
        play.emit(Event::Removed {
            unit: unit.id(),
            status,
            rule: Some("R14".into()),
        });
        return;
    };
    // While an enemy is still upon it, it has yet to get away. Guns in action are left (R17).
    if group.at != unit.piece.pose.at && !unit.is_pinned() && !unit.piece.is_unmanned() {
        play.emit(Event::Placed {
            unit: unit.id(),
            pose: Pose {
                at: group.at,
                ..unit.piece.pose
            },
        });
    }
}

/// R16: a beaten unit takes its losses and the rest run. A beaten battery is captured.
pub fn defeat(play: &mut Play, number: usize, losses: u32) {
    let unit = &play.battle.units[number];
    if unit.kind() == Kind::Artillery {
        capture(play, number);
        return;
    }
    let id = unit.id();
    let present = unit.piece.present;
    inflict(play, number, losses, Cause::Melee);
    detach(play, number, present, Mood::Fleeing, "R16");
    if play.battle.units[number].is_pinned() {
        play.emit(Event::Parted { unit: id });
    }
}

/// The gunners are all lost with their guns, wherever they are.
fn capture(play: &mut Play, number: usize) {
    let battery = &play.battle.units[number].piece;
    let unit = battery.id();
    let present = battery.present;
    let cause = Cause::Melee;
    for group in battery.stragglers.clone() {
        if group.figures > 0 {
            play.emit(Event::Lost {
                unit,
                figures: group.figures,
                group: Some(group.number),
                cause,
            });
        }
    }
    if present > 0 {
        play.emit(Event::Lost {
            unit,
            figures: present,
            group: None,
            cause,
        });
    }
    play.emit(Event::Removed {
        unit,
        status: Status::Captured,
        rule: Some("R16".into()),
    });
}

/// R13: a unit that beats the enemy it charged has carried its objective.
pub fn credit_winner(play: &mut Play, unit: UnitId) {
    if play
        .battle
        .contacts
        .iter()
        .any(|contact| contact.attacker == unit && contact.is_charge)
    {
        play.emit(Event::Carried { unit });
    }
}
