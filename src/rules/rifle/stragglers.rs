//! Men out of the ranks: at the end of the turn they run, rally and rejoin (R13, R14).

use std::collections::BTreeSet;

use super::casualties;
use super::flight::FlightGround;
use super::house::Rifle;
use super::movement::hurrying_speed;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::geometry::{Block, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Cause, Event, Mood, Status, Stragglers};

/// Groups of stragglers, each by its unit and its own number.
type GroupSet = BTreeSet<(UnitId, u32)>;

/// R13: men who have gone to ground rejoin at once when their unit goes back past them.
pub fn gather_men_passed(rules: &Rifle, play: &mut Play) {
    let mut events = Vec::new();
    for unit in &play.battle.units {
        if !unit.stands() || unit.now.distance <= 0 {
            continue;
        }
        let way = Segment::new(unit.now.start.at, unit.piece.pose.at);
        for group in &unit.piece.stragglers {
            let has_gone_back = unit.now.start.facing.angle_to(way.bearing()) > 90;
            if has_gone_back && is_passed(rules, unit, way, group) {
                events.push(rejoin(unit, group, "R13"));
            }
        }
    }
    play.emit_all(events);
}

/// Whether the group has gone to ground close to the `way` that its unit takes.
fn is_passed(rules: &Rifle, unit: &Unit, way: Segment, group: &Stragglers) -> bool {
    if !group.mood.is_down() || way.from == way.to {
        return false;
    }
    let start = Pose {
        at: way.from,
        facing: way.bearing(),
    };
    let (aside, along) = start.relative(group.at);
    let reach = rules
        .house
        .rejoin_within
        .0
        .max(unit.piece.block().width / 2);
    (0..=way.length()).contains(&along) && aside.abs() <= reach
}

/// Whether men at that point are near enough to a unit's `block` to rejoin it.
pub fn is_at_hand(rules: &Rifle, block: &Block, at: Point) -> bool {
    rules.grid.gap_to(block, at) <= rules.grid.length_or_one_cell(rules.house.rejoin_within.0)
}

pub fn rejoin(unit: &Unit, group: &Stragglers, rule: &'static str) -> Event {
    Event::Rejoined {
        unit: unit.id(),
        group: group.number,
        figures: group.figures,
        rule: Some(rule.into()),
    }
}

/// Moves every group. Returns where the units then stand, or `None` if there were no stragglers.
pub fn move_all(rules: &Rifle, play: &mut Play) -> Option<SpatialIndex> {
    let units = play
        .battle
        .numbers_where(|unit| unit.piece.is_on_table() && !unit.piece.stragglers.is_empty());
    if units.is_empty() {
        return None;
    }
    let just_detached = groups_detached(&play.events);
    let mut index = SpatialIndex::of(&play.battle);
    let sight = rules.lines_of_sight(&play.battle, &index);
    let mut events = Vec::new();
    for &number in &units {
        let moves = GroupMoves {
            around: FlightGround {
                rules,
                sight: &sight,
                number,
            },
            just_detached: &just_detached,
        };
        moves.add_events(&mut events);
    }
    play.emit_all(events);
    for number in units {
        casualties::settle_if_scattered(play, number, Status::Fled);
        index.refresh(&play.battle, number);
    }
    Some(index)
}

fn groups_detached(events: &[Event]) -> GroupSet {
    let mut groups = GroupSet::new();
    for event in events {
        if let Event::Detached { unit, group, .. } = event {
            groups.insert((*unit, group.number));
        }
    }
    groups
}

/// Works out what becomes of each of one unit's groups this turn.
struct GroupMoves<'a> {
    around: FlightGround<'a>,
    just_detached: &'a GroupSet,
}

impl GroupMoves<'_> {
    fn add_events(&self, events: &mut Vec<Event>) {
        let unit = self.around.unit();
        let rout = self.rout();
        let is_trodden_on = self.is_trodden_on();
        for group in &unit.piece.stragglers {
            if group.mood == Mood::Fleeing {
                events.push(self.run_or_rally(group));
            } else if let Some(rout) = rout
                && is_passed(self.around.rules, unit, rout, group)
            {
                events.push(self.run(group, rout.to));
            } else if is_trodden_on && group.at == unit.piece.pose.at {
                events.push(self.run(group, self.around.run_from(group.at)));
            } else if group.mood == Mood::Rallied {
                events.extend(self.hurry_back(group));
            } else {
                events.extend(self.get_up(group));
            }
        }
    }

    fn block(&self) -> &Block {
        &self.around.sight.index.blocks[self.around.number]
    }

    /// With nobody in the ranks, it is the unit itself that runs with its largest group.
    fn rout(&self) -> Option<Segment> {
        let unit = self.around.unit();
        if unit.stands() {
            return None;
        }
        self.flight(unit.piece.largest_group()?)
    }

    /// Whether the unit has nobody in its ranks, and an enemy upon it.
    fn is_trodden_on(&self) -> bool {
        if self.around.unit().stands() {
            return false;
        }
        let sight = self.around.sight;
        let enemies = sight
            .index
            .enemies_touching(sight.battle, self.around.number, self.block());
        !enemies.is_empty()
    }

    /// R14: men in panic run on the turn that they break, and then until they are safe.
    fn flight(&self, group: &Stragglers) -> Option<Segment> {
        if group.mood != Mood::Fleeing {
            return None;
        }
        let has_just_broken = self
            .just_detached
            .contains(&(self.around.unit().id(), group.number));
        if !has_just_broken && self.around.is_safe(group.at) {
            return None;
        }
        Some(Segment::new(group.at, self.around.run_from(group.at)))
    }

    fn run_or_rally(&self, group: &Stragglers) -> Event {
        match self.flight(group) {
            Some(way) => self.run(group, way.to),
            None => self.regroup(group, group.at, Mood::Rallied),
        }
    }

    /// Men who run off the table are lost, unless they are safe at its edge.
    fn run(&self, group: &Stragglers, to: Point) -> Event {
        let on_table = self.around.sight.battle.field.grid.bounds().clamp(to);
        if on_table == to || self.around.is_safe(on_table) {
            return self.regroup(group, on_table, Mood::Fleeing);
        }
        Event::Lost {
            unit: self.around.unit().id(),
            figures: group.figures,
            group: Some(group.number),
            cause: Cause::Flight,
        }
    }

    /// R14: men who have rallied hurry back to their unit.
    fn hurry_back(&self, group: &Stragglers) -> Option<Event> {
        let unit = self.around.unit();
        let speed = hurrying_speed(self.around.rules, unit.kind());
        let to = self
            .around
            .head_for(group.at, self.block().nearest(group.at), speed);
        if self.can_rejoin_from(to) {
            Some(rejoin(unit, group, "R14"))
        } else if to != group.at {
            Some(self.regroup(group, to, Mood::Rallied))
        } else {
            None
        }
    }

    /// R13: men who have gone to ground rejoin a unit that is at hand and has not been hit, or on
    /// the turn after it carries its objective.
    fn get_up(&self, group: &Stragglers) -> Option<Event> {
        let unit = self.around.unit();
        if group.mood == Mood::Heartened && unit.stands() {
            return Some(rejoin(unit, group, "R13"));
        }
        if self.can_rejoin_from(group.at) && unit.now.lost_to_fire == 0 {
            return Some(rejoin(unit, group, "R13"));
        }
        if group.mood == Mood::GoneToGround && unit.has_reached_goal {
            return Some(self.regroup(group, group.at, Mood::Heartened));
        }
        None
    }

    fn can_rejoin_from(&self, at: Point) -> bool {
        self.around.unit().stands() && is_at_hand(self.around.rules, self.block(), at)
    }

    fn regroup(&self, group: &Stragglers, to: Point, mood: Mood) -> Event {
        let at = self.around.rules.grid.snap(to);
        Event::Regrouped {
            unit: self.around.unit().id(),
            group: Stragglers { at, mood, ..*group },
            from: group.at,
        }
    }
}
