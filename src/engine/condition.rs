//! Judges `if` orders (R3).

use super::battle::Battle;
use super::movement::locate;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::aspect;
use super::{Half, Rules};
use crate::geometry::{Block, INCH, Length};
use crate::model::{Aspect, Event};
use crate::orders::{Losses, Place, Sign, Target, Test};
use crate::scenario::Shape;

/// How near a unit must be to be "at" a point or a line.
const AT: Length = 3 * INCH;
/// How near an enemy must be to count as on a flank, or as charging this unit, unless the order gives a distance.
const THREAT: Length = 16 * INCH;

/// Has each of `units` take its first `if` order that is true, or else its plain order.
pub fn choose_orders(play: &mut Play, rules: &dyn Rules, units: &[usize], half: Half) {
    let battle = &play.battle;
    let deciding = units.iter().filter(|&&unit| !battle.units[unit].command.orders.counters.is_empty());
    let mut index = None;
    let mut events = Vec::new();
    for &unit in deciding {
        let judge = Judge { battle, index: index.get_or_insert_with(|| SpatialIndex::of(battle)), rules, unit, half };
        let command = &battle.units[unit].command;
        let mut conditions = command.orders.counters.iter().map(|counter| &counter.when);
        let counter = conditions.position(|any| any.iter().any(|all| all.iter().all(|test| judge.holds(test))));
        // One that is still true carries on where it left off, and starts again once it is finished.
        let is_finished = counter.is_some() && command.steps().is_empty();
        if counter != command.counter.map(|(number, _)| number) || is_finished {
            let counter = counter.map(|number| (number, command.orders.counters[number].clone()));
            events.push(Event::Countered { unit: battle.units[unit].id(), counter });
        }
    }
    play.emit_all(events);
}

struct Judge<'a> {
    battle: &'a Battle,
    index: &'a SpatialIndex,
    rules: &'a dyn Rules,
    unit: usize,
    half: Half,
}

impl Judge<'_> {
    fn holds(&self, test: &Test) -> bool {
        let unit = &self.battle.units[self.unit];
        match test {
            Test::Seen(who, signs) => self.is_seen(*who, signs),
            Test::NotSeen(who, signs) => !self.is_seen(*who, signs),
            Test::UnderFire => unit.last.fired_on || unit.now.fired_on,
            Test::Lost(Losses::Figures(figures)) => unit.piece.lost >= *figures,
            Test::Lost(Losses::Bases(bases)) => {
                unit.piece.spec.base.needed_for(unit.piece.spec.figures) - unit.piece.bases() >= *bases
            }
            Test::Lost(Losses::Percent(percent)) => {
                u64::from(unit.piece.lost) * 100 >= u64::from(unit.piece.spec.figures) * u64::from(*percent)
            }
        }
    }

    fn is_seen(&self, who: Target, signs: &[Sign]) -> bool {
        let reach = signs.iter().find_map(|sign| if let Sign::Within(reach) = sign { Some(*reach) } else { None });
        let shows_all = |other: usize| signs.iter().all(|sign| self.shows(other, sign, reach.unwrap_or(THREAT)));
        match who {
            Target::Unit(_) => self.index.target(self.battle, self.unit, who, |_| true).is_some_and(shows_all),
            Target::Enemy(kind) => {
                let near = reach
                    .map_or(self.battle.field.grid.bounds(), |reach| self.index.blocks[self.unit].bounds.grown(reach));
                let fits = |&other: &usize| {
                    self.battle.units[other].stands() && kind.is_none_or(|kind| self.battle.units[other].kind() == kind)
                };
                self.index.known_enemies_near(self.unit, near).into_iter().filter(fits).any(shows_all)
            }
        }
    }

    fn shows(&self, other: usize, sign: &Sign, reach: Length) -> bool {
        let (unit, seen) = (&self.battle.units[self.unit], &self.battle.units[other]);
        let (ours, theirs) = (&self.index.blocks[self.unit], &self.index.blocks[other]);
        let grid = &self.battle.field.grid;
        let has_moved = self.half == Half::Second && !seen.now.moves_second;
        let is_charging = if has_moved { seen.now.is_seen_charging } else { seen.last.is_seen_charging };
        match sign {
            Sign::Within(reach) => grid.is_within(*reach, ours, theirs),
            Sign::InRange => self.rules.band(&unit.piece, grid.gap(ours, theirs)).is_some(),
            Sign::Charging => is_charging,
            Sign::ChargingUs => {
                is_charging && grid.is_within(reach, ours, theirs) && ours.nearest_in_arc(seen.piece.pose, 30).is_some()
            }
            Sign::OnFlank => {
                grid.is_within(reach, ours, theirs) && aspect(grid, &seen.piece, seen.piece.pose, ours) != Aspect::Front
            }
            Sign::At(place, reach) => self.is_at(theirs, place, *reach),
        }
    }

    fn is_at(&self, block: &Block, place: &Place, reach: Option<Length>) -> bool {
        let field = &self.battle.field;
        let points = || block.corners.into_iter().chain([block.pose.at, block.centre()]);
        match place {
            Place::Cell(cell) if reach.is_none() => points().any(|point| field.grid.cell(point) == *cell),
            Place::Feature(number) => field.terrain.get(*number).is_some_and(|feature| {
                let reach = reach.unwrap_or(if matches!(feature.shape, Shape::Outline(_)) { 0 } else { AT });
                points().map(|point| feature.nearest(point)).any(|near| field.grid.gap_to(block, near) <= reach)
            }),
            Place::Troops(who) => {
                (self.index.target(self.battle, self.unit, *who, |unit| unit.stands())).is_some_and(|other| {
                    field.grid.is_within(reach.unwrap_or(field.grid.or_cell(AT)), block, &self.index.blocks[other])
                })
            }
            _ => locate(self.battle, self.index, self.unit, block.pose.at, place)
                .is_some_and(|point| field.grid.gap_to(block, point) <= reach.unwrap_or(AT)),
        }
    }
}
