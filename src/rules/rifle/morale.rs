//! Casualties, and the tests that follow fire (R12, R13).

use std::collections::BTreeMap;

use super::Rifle;
use super::actions::{CHECKED, FIGURES, HITS_TEST, LONG_RANGE_TEST, STEADY_ON};
use crate::engine::play::Play;
use crate::geometry::{Length, Pose};
use crate::id::UnitId;
use crate::model::{Action, ActionKind, Cause, Event, Factor, Marker, Mood, Status, Stragglers};
use crate::scenario::Kind;

impl Rifle {
    pub(super) fn test_morale(&self, play: &mut Play, harassed: &BTreeMap<usize, (Length, UnitId)>) {
        play.emit(Event::phase("morale"));
        for number in play.battle.those(|unit| unit.stands()) {
            let piece = &play.battle.units[number];
            let (unit, kind, casualties) = (piece.id(), piece.kind(), piece.now.shot_down);
            if let Some(&(_, from)) = harassed.get(&number) {
                let roll = play.roll("morale", unit, "advance", 1, 6);
                let passed = roll.total() >= STEADY_ON.into();
                play.emit(Event::from(Action {
                    provoked_by: Some(from),
                    rolls: vec![roll],
                    passed: Some(passed),
                    ..Action::new(LONG_RANGE_TEST, ActionKind::Morale, unit, "R12")
                }));
                if !passed {
                    let marker = Marker { provoked_by: Some(from), ..Marker::new(CHECKED) };
                    play.emit(Event::Marked { unit, marker });
                }
            }
            if casualties > 0 {
                let roll = play.roll("morale", unit, "hits", 1, 6);
                let die = roll.total();
                let passed = die >= STEADY_ON.into();
                play.emit(Event::from(Action {
                    factors: vec![Factor::new(FIGURES, casualties as i32)],
                    rolls: vec![roll],
                    passed: Some(passed),
                    ..Action::new(HITS_TEST, ActionKind::Morale, unit, "R13")
                }));
                if !passed {
                    let mood = if die == 3 && kind != Kind::Cavalry { Mood::GoneToGround } else { Mood::Fleeing };
                    Self::detach(play, number, 2 * casualties, mood, "R13");
                }
            }
        }
        play.part(|unit| !unit.stands());
    }

    /// Takes figures from the ranks or, if nobody is in them, from the groups, largest first (R14).
    pub(super) fn strike(play: &mut Play, number: usize, mut figures: u32, cause: Cause) {
        let piece = &play.battle.units[number];
        let unit = piece.id();
        if piece.piece.present > 0 && figures > 0 {
            play.emit(Event::Lost { unit, figures: figures.min(piece.piece.present), group: None, cause });
            figures = 0;
        }
        while let Some(&group) = play.battle.units[number].piece.largest_group().filter(|_| figures > 0) {
            play.emit(Event::Lost { unit, figures: figures.min(group.figures), group: Some(group.number), cause });
            figures = figures.saturating_sub(group.figures);
        }
        Self::settle(play, number, Status::Destroyed);
    }

    /// Sends up to `figures` men out of the ranks.
    pub(super) fn detach(play: &mut Play, number: usize, figures: u32, mood: Mood, rule: &'static str) {
        let piece = &play.battle.units[number];
        let serial = piece.piece.stragglers.iter().map(|group| group.number).max().unwrap_or(0) + 1;
        let group =
            Stragglers { number: serial, figures: figures.min(piece.piece.present), at: piece.piece.pose.at, mood };
        if group.figures > 0 {
            play.emit(Event::Detached { unit: piece.id(), group, rule: rule.into() });
        }
    }

    /// Removes a unit that has nobody left. One with nobody in its ranks stands at its largest group (R14).
    pub(super) fn settle(play: &mut Play, number: usize, end: Status) {
        let piece = &play.battle.units[number];
        match piece.piece.largest_group() {
            _ if !piece.piece.is_scattered() => {}
            None => play.emit(Event::Removed { unit: piece.id(), status: end, rule: Some("R14".into()) }),
            // While an enemy is still upon it, it has yet to get away. Guns in action are left behind (R17).
            Some(group) if group.at != piece.piece.pose.at && !piece.is_pinned() && !piece.piece.is_unmanned() => {
                play.emit(Event::Placed { unit: piece.id(), pose: Pose { at: group.at, ..piece.piece.pose } });
            }
            Some(_) => {}
        }
    }
}
