//! Men out of the ranks: they run, rally and rejoin (R13, R14).

use std::collections::BTreeSet;

use super::Rifle;
use crate::engine::Rules;
use crate::engine::battle::Unit;
use crate::engine::movement::{MovementRules, nearest_spot};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::geometry::{INCH, Obstacles, Point, Pose, Segment};
use crate::model::{Cause, Event, Mood, Status, Stragglers};

impl Rifle {
    /// R13: men who have gone to ground rejoin at once when their unit goes back past them.
    pub(super) fn gather_men_passed(&self, play: &mut Play) {
        let mut events = Vec::new();
        for unit in play.battle.units.iter().filter(|unit| unit.stands() && unit.now.distance > 0) {
            let way = Segment::new(unit.now.start.at, unit.piece.pose.at);
            let passed = unit.piece.stragglers.iter().filter(|group| self.is_passed(unit, way, group));
            if unit.now.start.facing.angle_to(way.bearing()) > 90 {
                events.extend(passed.map(|group| rejoin(unit, group, "R13")));
            }
        }
        play.emit_all(events);
    }

    fn is_passed(&self, unit: &Unit, way: Segment, group: &Stragglers) -> bool {
        let (aside, along) = Pose { at: way.from, facing: way.bearing() }.relative(group.at);
        let reach = self.house.rejoin_within.0.max(unit.piece.block().width / 2);
        group.mood.is_down() && way.from != way.to && (0..=way.length()).contains(&along) && aside.abs() <= reach
    }

    pub(super) fn move_stragglers(&self, play: &mut Play) {
        let units = play.battle.those(|unit| unit.piece.is_on_table() && !unit.piece.stragglers.is_empty());
        if units.is_empty() {
            return;
        }
        let detached = play.events.iter().filter_map(|event| match event {
            Event::Detached { unit, group, .. } => Some((*unit, group.number)),
            _ => None,
        });
        let fresh: BTreeSet<_> = detached.collect();
        let mut index = SpatialIndex::of(&play.battle);
        let sight = self.sight(&play.battle, &index);
        let fates = units.iter().flat_map(|&number| {
            self.fates(&sight, number, |group| fresh.contains(&(sight.battle.units[number].id(), group.number)))
        });
        let events: Vec<Event> = fates.collect();
        play.emit_all(events);
        for &number in &units {
            Self::settle(play, number, Status::Fled);
            index.refresh(&play.battle, number);
        }
        let beaten = play.events.iter().filter_map(|event| match event {
            Event::Detached { unit, rule, .. } if rule.as_str() == "R16" => Some(*unit),
            _ => None,
        });
        let beaten: BTreeSet<_> = beaten.collect();
        let scattered = play.battle.those(|unit| unit.piece.is_scattered() && !beaten.contains(&unit.id()));
        for number in play.in_turn(scattered) {
            if let Some(pose) = self.place_to_reform(play, &index, number) {
                let unit = &play.battle.units[number];
                let rejoined = self.rallying_group(unit).map(|group| rejoin(unit, group, "R14"));
                play.emit_all([Event::Reformed { unit: unit.id(), pose }].into_iter().chain(rejoined));
                index.refresh(&play.battle, number);
            }
        }
    }

    /// What becomes of each of one unit's groups this turn.
    fn fates(&self, sight: &Sight, number: usize, is_fresh: impl Fn(&Stragglers) -> bool) -> Vec<Event> {
        let (unit, block) = (&sight.battle.units[number], &sight.index.blocks[number]);
        let table = sight.battle.field.grid.bounds();
        let change = |group: &Stragglers, at, mood| Event::Regrouped {
            unit: unit.id(),
            group: Stragglers { at: self.grid.snap(at), mood, ..*group },
            from: group.at,
        };
        let run = |group: &Stragglers, to: Point| match table.clamp(to) {
            edge if edge == to || self.is_safe(sight, number, edge) => change(group, edge, Mood::Fleeing),
            _ => {
                Event::Lost { unit: unit.id(), figures: group.figures, group: Some(group.number), cause: Cause::Flight }
            }
        };
        let is_near =
            |at: Point| unit.stands() && self.grid.gap_to(block, at) <= self.grid.or_cell(self.house.rejoin_within.0);
        let flight = |group: &Stragglers| {
            let is_running = group.mood == Mood::Fleeing && (is_fresh(group) || !self.is_safe(sight, number, group.at));
            is_running.then(|| Segment::new(group.at, self.run_from(sight, number, group.at)))
        };
        // With nobody in the ranks, it is the unit itself that is running.
        let rout = unit.piece.largest_group().filter(|_| !unit.stands()).and_then(flight);
        let is_trodden_on = !unit.stands() && !sight.index.enemies_touching(sight.battle, number, block).is_empty();
        let fate = |group: &Stragglers| match (group.mood, rout) {
            (Mood::Fleeing, _) => {
                Some(flight(group).map_or(change(group, group.at, Mood::Rallied), |way| run(group, way.to)))
            }
            (_, Some(way)) if self.is_passed(unit, way, group) => Some(run(group, way.to)),
            _ if is_trodden_on && group.at == unit.piece.pose.at => {
                Some(run(group, self.run_from(sight, number, group.at)))
            }
            (Mood::Rallied, _) => {
                let speed = self.hurrying_speed(unit.kind());
                let to = self.head_for(sight, number, group.at, block.nearest(group.at), speed);
                if is_near(to) {
                    Some(rejoin(unit, group, "R14"))
                } else {
                    (to != group.at).then(|| change(group, to, Mood::Rallied))
                }
            }
            (Mood::Heartened, _) if unit.stands() => Some(rejoin(unit, group, "R13")),
            _ if is_near(group.at) && unit.now.shot_down == 0 => Some(rejoin(unit, group, "R13")),
            (Mood::GoneToGround, _) if unit.carried => Some(change(group, group.at, Mood::Heartened)),
            _ => None,
        };
        unit.piece.stragglers.iter().filter_map(fate).collect()
    }

    /// The men that a scattered unit would form again on: its largest group, or the steady gunners at their guns.
    fn rallying_group<'a>(&self, unit: &'a Unit) -> Option<&'a Stragglers> {
        if !unit.piece.is_unmanned() {
            return unit.piece.largest_group();
        }
        let reach = self.grid.or_cell(self.house.rejoin_within.0);
        let is_at_hand = |group: &&Stragglers| {
            group.mood != Mood::Fleeing && self.grid.gap_to(&unit.piece.block(), group.at) <= reach
        };
        unit.piece.stragglers.iter().rev().filter(is_at_hand).max_by_key(|group| group.figures)
    }

    /// A scattered unit forms again once those men are steady and there is room.
    fn place_to_reform(&self, play: &Play, index: &SpatialIndex, number: usize) -> Option<Pose> {
        let (battle, unit) = (&play.battle, &play.battle.units[number]);
        let group = self.rallying_group(unit).filter(|_| unit.piece.is_scattered())?;
        let from = if unit.piece.is_unmanned() { unit.piece.pose.at } else { group.at };
        let threat = index.threat(battle, number, from);
        let facing = match group.mood {
            Mood::Rallied if unit.piece.is_unmanned() => unit.piece.pose.facing,
            Mood::Rallied => unit.piece.pose.facing.or_along(threat - from),
            Mood::GoneToGround | Mood::Heartened if unit.now.shot_down == 0 => unit.piece.pose.facing,
            _ => return None,
        };
        let wanted = unit.piece.block_as(Pose { at: from, facing }, unit.piece.formation);
        let reach = self.grid.or_cell(4 * INCH);
        let footing =
            self.footing(&battle.field, &unit.piece, wanted.bounds.grown(wanted.width + wanted.depth + reach));
        let ground = self.going.ground(&battle.field, unit.kind(), from);
        let has_room = |at: Point| {
            let block = wanted.moved_to(self.grid.snap(at));
            self.grid.bounds().contains(at)
                && footing.bears(&block)
                && index.has_room(battle, number, &block)
                && ground.barring(Segment::new(from, at)).is_none()
        };
        let at = nearest_spot(footing.kept_on_table(&wanted, from), facing.reversed(), reach, has_room)?;
        Some(Pose { at: self.grid.snap(at), facing })
    }
}

fn rejoin(unit: &Unit, group: &Stragglers, rule: &'static str) -> Event {
    Event::Rejoined { unit: unit.id(), group: group.number, figures: group.figures, rule: Some(rule.into()) }
}
