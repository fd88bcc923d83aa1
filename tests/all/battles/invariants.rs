//! What must be so after every round, under every rule set: the events replay, no figure goes
//! missing, and every unit stands where it may.

use galloper::engine::{Battle, Unit};
use galloper::model::Event;
use galloper::orders::Step;
use galloper::scenario::{Formation, Kind, Terrain};

/// How deeply units that only touch may overlap, through rounding.
const TOUCHING: f64 = 5.0;

/// Checks one round against what must be so under every rule set.
pub fn check_invariants(before: &Battle, events: &[Event], after: &Battle, seed: u64) {
    let round = CheckedRound {
        before,
        events,
        after,
        seed,
    };
    round.check_replay();
    for (index, unit) in after.units.iter().enumerate() {
        round.check_figures(unit);
        round.check_position(unit, &after.units[..index]);
    }
    round.check_abandoned_guns();
}

struct CheckedRound<'a> {
    before: &'a Battle,
    events: &'a [Event],
    after: &'a Battle,
    seed: u64,
}

impl CheckedRound<'_> {
    fn unit_before(&self, unit: &Unit) -> &Unit {
        self.before.unit(unit.id()).unwrap()
    }

    /// The events that are chiefly about any of these units, for the message of a failure.
    fn events_of(&self, units: &[&Unit]) -> Vec<&Event> {
        let is_theirs = |event: &&Event| units.iter().any(|unit| event.unit() == Some(unit.id()));
        self.events.iter().filter(is_theirs).collect()
    }

    fn check_replay(&self) {
        let json = serde_json::to_string(self.events).unwrap();
        let stored: Vec<Event> = serde_json::from_str(&json).unwrap();
        let mut replayed = self.before.clone();
        for event in &stored {
            replayed.apply(event).unwrap();
        }
        assert!(
            replayed == *self.after,
            "seed {}: replay differs from the live state",
            self.seed
        );
    }

    fn check_figures(&self, unit: &Unit) {
        let seed = self.seed;
        let piece = &unit.piece;
        let stragglers: u32 = piece.stragglers.iter().map(|group| group.figures).sum();
        assert_eq!(
            piece.present + stragglers + piece.lost,
            piece.spec.figures,
            "seed {seed}: {} has not kept its figures",
            unit.id()
        );
        assert!(
            piece.survivors() > 0 || piece.status.is_gone(),
            "seed {seed}: {} plays on with nobody",
            unit.id()
        );
        if unit.kind() == Kind::Leader {
            assert!(
                piece.lost == 0 && !unit.is_pinned(),
                "seed {seed}: a leader was attacked"
            );
        }
    }

    /// Checks where a unit stands, and that it is clear of `others`.
    fn check_position(&self, unit: &Unit, others: &[Unit]) {
        if unit.kind() == Kind::Leader {
            return;
        }
        let seed = self.seed;
        let grid = self.after.field.grid;
        let at = unit.piece.pose.at;
        if grid.is_board() && unit.stands() {
            assert_eq!(
                grid.snap(at),
                at,
                "seed {seed}: {} is between cells",
                unit.id()
            );
            assert!(
                others
                    .iter()
                    .all(|other| !other.stands() || other.piece.pose.at != at),
                "seed {seed}: {} shares a cell after {:?}",
                unit.id(),
                self.events
            );
            return;
        }
        assert!(
            grid.bounds().contains(at),
            "seed {seed}: {} is off the table",
            unit.id()
        );
        if !unit.stands() {
            return;
        }
        if let Some(fault) = footing_fault(self.after, unit) {
            let started_so = footing_fault(self.before, self.unit_before(unit)).is_some();
            assert!(
                started_so,
                "seed {seed}: {} {fault} after {:?}",
                unit.id(),
                self.events_of(&[unit])
            );
        }
        for other in others
            .iter()
            .filter(|other| other.stands() && other.kind() != Kind::Leader)
        {
            assert!(
                overlap(unit, other) <= TOUCHING || self.may_overlap(unit, other),
                "seed {seed}: {} overlaps {} after {:?}",
                unit.id(),
                other.id(),
                self.events_of(&[unit, other])
            );
        }
    }

    /// R3: formed troops may be part of the way through open order, but only if they could not get
    /// clear.
    fn may_overlap(&self, one: &Unit, other: &Unit) -> bool {
        let is_only_one_open = one.piece.formation.is_open() != other.piece.formation.is_open();
        if one.side() != other.side() || !is_only_one_open {
            return false;
        }
        let was_under_way = |unit: &Unit| {
            self.unit_before(unit)
                .command
                .steps_in_force()
                .iter()
                .any(Step::is_move)
                || !unit.command.orders.counters.is_empty()
        };
        let were_mingled = overlap(self.unit_before(one), self.unit_before(other)) > 0.0;
        was_under_way(one) || was_under_way(other) || were_mingled
    }

    fn check_abandoned_guns(&self) {
        let is_abandoned =
            |unit: &&Unit| unit.piece.formation == Formation::Unlimbered && !unit.stands();
        for before in self.before.units.iter().filter(is_abandoned) {
            let after = self.after.unit(before.id()).unwrap();
            assert!(
                after.stands() || after.piece.pose == before.piece.pose,
                "seed {}: the gunners of {} carried their guns off",
                self.seed,
                before.id()
            );
        }
    }
}

/// R18: bases stay on the table, and out of a river but for its crossings.
fn footing_fault(battle: &Battle, unit: &Unit) -> Option<String> {
    if !unit.stands() {
        return None;
    }
    let field = &battle.field;
    let block = unit.piece.block();
    let table = field.grid.bounds().grown(2);
    if !block.corners.iter().all(|&corner| table.contains(corner)) {
        return Some(format!("hangs off the table at {:?}", block.corners));
    }
    // Under `pike` a unit cannot form column, and is three bases wide on a bridge.
    let crossing_reach = match battle.settings.rules.as_str() {
        "pike" if battle.settings.house["terrain"] == false => return None,
        "pike" => 310,
        _ => 160,
    };
    let rivers = field
        .lines(|kind| kind == Terrain::River)
        .flat_map(|(_, river)| river.legs());
    let mut water = rivers.flat_map(|leg| leg.samples(20));
    let is_deep = |at| {
        field
            .crossings()
            .all(|crossing| crossing.distance(at) > crossing_reach)
    };
    let at = water.find(|&at| block.contains(at) && is_deep(at))?;
    Some(format!("stands in the river at {at}"))
}

#[derive(Clone, Copy)]
struct Vector {
    x: f64,
    y: f64,
}

impl Vector {
    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }
}

/// The directions to a unit's right and to its front.
fn axes(unit: &Unit) -> [Vector; 2] {
    let (sin, cos) = (unit.piece.pose.facing.degrees() as f64)
        .to_radians()
        .sin_cos();
    [Vector { x: cos, y: sin }, Vector { x: sin, y: -cos }]
}

/// The stretch of an axis that a unit covers.
struct Projection {
    centre: f64,
    radius: f64,
}

fn project(unit: &Unit, axis: Vector) -> Projection {
    let [right, ahead] = axes(unit).map(|own| own.dot(axis));
    let block = unit.piece.block();
    let at = unit.piece.pose.at;
    let front = Vector {
        x: at.x as f64,
        y: at.y as f64,
    };
    Projection {
        centre: front.dot(axis) - ahead * block.depth as f64 / 2.0,
        radius: (right.abs() * block.width as f64 + ahead.abs() * block.depth as f64) / 2.0,
    }
}

/// How deeply two units' ground overlaps, worked out in floats and without the library's geometry.
fn overlap(one: &Unit, other: &Unit) -> f64 {
    let depth_along = |axis| {
        let one = project(one, axis);
        let other = project(other, axis);
        one.radius + other.radius - (one.centre - other.centre).abs()
    };
    axes(one)
        .into_iter()
        .chain(axes(other))
        .map(depth_along)
        .fold(f64::MAX, f64::min)
}
