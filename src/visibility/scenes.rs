//! Goes through a game a step at a time for a replay, and takes views of each step.

use std::collections::{BTreeSet, HashMap};

use super::event_filter::EventRun;
use super::shared_screen;
use super::table_view::table_view;
use super::viewer::Viewer;
use crate::engine::{Battle, Unit};
use crate::geometry::Pose;
use crate::history::{State, TableState, TimelineEntry};
use crate::id::UnitId;
use crate::model::{Event, Piece};
use crate::view::View;

/// One step of a turn, or a moment between turns.
pub struct Scene<'a> {
    /// As it stands after this step.
    pub table: &'a TableState,
    /// The entry of the timeline that it is part of.
    pub entry: &'a TimelineEntry,
    /// The turn that it belongs to.
    pub turn: u32,
    pub events: &'a [Event],
    /// Whether it is the last scene of its entry.
    pub is_last: bool,
    /// The units that their enemy saw before this step.
    in_sight_before: BTreeSet<UnitId>,
    poses_before: HashMap<UnitId, Pose>,
    /// The units that will be found to be out of sight at the next look.
    about_to_vanish: BTreeSet<UnitId>,
    /// Under fog, the units that were in a melee at some time in this step.
    fighters: Vec<Piece>,
}

impl Scene<'_> {
    /// The table after this step, with only this step's events.
    pub fn view(&self, viewer: Viewer) -> View {
        let mut view = if viewer == Viewer::Room && self.table.is_fogged() {
            shared_screen::view(self.table, &self.fighters, self.events)
        } else {
            self.view_of_step(viewer)
        };
        view.track = view.track.labelled(self.turn);
        view
    }

    fn view_of_step(&self, viewer: Viewer) -> View {
        let run = EventRun {
            events: self.events,
            in_sight: &self.in_sight_before,
        };
        let mut view = table_view(self.table, viewer, &[run]);
        if view.is_fogged {
            self.hide_vanishing_enemies(&mut view);
        }
        self.keep_only_moves_of_step(&mut view);
        view
    }

    /// F3: where an enemy went since the last look was not seen, if the next look will miss it.
    fn hide_vanishing_enemies(&self, view: &mut View) {
        let side = view.side();
        let vanishing_enemy = |id: UnitId| -> Option<&Unit> {
            let unit = self.table.battle().unit(id)?;
            let is_enemy = Some(unit.side()) != side;
            (is_enemy && self.about_to_vanish.contains(&id)).then_some(unit)
        };
        let is_unseen_move =
            |event: &Event| event.is_movement() && event.unit().and_then(vanishing_enemy).is_some();
        view.events.retain(|event| !is_unseen_move(event));
        for visible in &mut view.units {
            let piece = &mut visible.piece;
            if let Some(enemy) = vanishing_enemy(piece.id())
                && let Some(last_seen) = &enemy.last_seen
            {
                piece.pose = last_seen.piece.pose;
                piece.formation = last_seen.piece.formation;
                piece.prone = last_seen.piece.prone;
                piece.stragglers = last_seen.piece.stragglers.clone();
            }
        }
    }

    /// Shows a unit as having moved only if the view has a move of it, and then from where it stood
    /// before this step.
    fn keep_only_moves_of_step(&self, view: &mut View) {
        for unit in &mut view.units {
            let id = unit.piece.id();
            let is_its_move =
                |event: &Event| matches!(event, Event::Moved(movement) if movement.unit == id);
            if let Some(&start) = self.poses_before.get(&id)
                && view.events.iter().any(is_its_move)
            {
                unit.so_far.start = start;
            } else {
                unit.so_far.start = unit.piece.pose;
                unit.so_far.distance = 0;
            }
        }
    }
}

impl State {
    /// Calls `watch` with each scene of the game, from the timeline's entry numbered `first`, until
    /// it returns an error. A round has a scene for each step.
    pub fn scenes<E>(
        &self,
        first: usize,
        mut watch: impl FnMut(&Scene) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut table = self.table_until(first);
        for entry in &self.timeline[first..] {
            if let TimelineEntry::Played(played) = entry {
                watch_round(&mut table, entry, &played.resolution.events, &mut watch)?;
            } else {
                table.advance(entry);
                watch(&scene_between_turns(&table, entry))?;
            }
        }
        Ok(())
    }
}

fn scene_between_turns<'a>(table: &'a TableState, entry: &'a TimelineEntry) -> Scene<'a> {
    Scene {
        table,
        entry,
        turn: table.battle().track.turn_shown(),
        events: &[],
        is_last: true,
        in_sight_before: table.battle().in_sight(),
        poses_before: HashMap::new(),
        about_to_vanish: BTreeSet::new(),
        fighters: Vec::new(),
    }
}

/// Applies a round's events to the table. Each `Event::Phase` starts a new step.
fn watch_round<E>(
    table: &mut TableState,
    entry: &TimelineEntry,
    round_events: &[Event],
    watch: &mut impl FnMut(&Scene) -> Result<(), E>,
) -> Result<(), E> {
    let turn = table.battle().track.turn_of_record();
    let mut later_events = round_events;
    for events in round_events.chunk_by(|_, next| !matches!(next, Event::Phase(_))) {
        later_events = &later_events[events.len()..];
        let battle = &mut table.current_mut().battle;
        let in_sight_before = battle.in_sight();
        let poses_before = battle
            .units
            .iter()
            .map(|unit| (unit.id(), unit.piece.pose))
            .collect();
        let fighters = apply_step(battle, events);
        watch(&Scene {
            table,
            entry,
            turn,
            events,
            is_last: later_events.is_empty(),
            in_sight_before,
            poses_before,
            about_to_vanish: vanishing_at_next_look(later_events),
            fighters,
        })?;
    }
    Ok(())
}

/// Applies a step's events. Returns the units that were in a melee during it, as they stood then.
/// Only the shared screen needs those, so there are none without fog.
fn apply_step(battle: &mut Battle, events: &[Event]) -> Vec<Piece> {
    let mut fighters = if battle.has_fog {
        shared_screen::fighters(battle)
    } else {
        Vec::new()
    };
    for event in events {
        battle.apply(event);
        if battle.has_fog
            && let Event::Contact(contact) = event
        {
            for id in [contact.attacker, contact.defender] {
                if let Some(unit) = battle.unit(id) {
                    fighters.push(unit.piece.clone());
                }
            }
        }
    }
    fighters
}

fn vanishing_at_next_look(later_events: &[Event]) -> BTreeSet<UnitId> {
    let mut vanishing = BTreeSet::new();
    for event in later_events
        .iter()
        .take_while(|event| **event != Event::Looked)
    {
        if let Event::Vanished { unit, .. } = event {
            vanishing.insert(*unit);
        }
    }
    vanishing
}
