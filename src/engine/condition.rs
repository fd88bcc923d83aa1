//! Decides which of a unit's `if` orders is true, just before it moves (R3).

use super::battle::Battle;
use super::contract::{Half, Rules};
use super::movement::locate;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::aspect;
use super::unit::Unit;
use crate::geometry::{Block, INCH, Length, Point};
use crate::model::{Aspect, Event, Piece};
use crate::orders::{IfOrder, Losses, Place, Sign, Target, Test};
use crate::scenario::{Feature, Shape};

/// How near a unit must be to be "at" a point or a line.
const AT_DISTANCE: Length = 3 * INCH;
/// How near an enemy must be to count as on a flank, or as charging this unit, unless the order
/// gives a distance.
const THREAT_DISTANCE: Length = 16 * INCH;
/// A charge is at this unit if the unit is within so many degrees of the charger's facing.
const CHARGE_ARC: i64 = 30;

/// Has each of `units` take its first `if` order that is true, or else its plain order.
pub fn choose_orders(play: &mut Play, rules: &dyn Rules, units: &[usize], half: Half) {
    let battle = &play.battle;
    // Built only if some unit has an `if` order.
    let mut index = None;
    let mut events = Vec::new();
    for &unit in units {
        if battle.units[unit].command.orders.counters.is_empty() {
            continue;
        }
        let index = index.get_or_insert_with(|| SpatialIndex::of(battle));
        let evaluator = ConditionEvaluator {
            battle,
            index,
            rules,
            unit,
            half,
        };
        events.extend(evaluator.change_of_order());
    }
    play.emit_all(events);
}

/// Evaluates the conditions of one unit's orders.
struct ConditionEvaluator<'a> {
    battle: &'a Battle,
    index: &'a SpatialIndex,
    rules: &'a dyn Rules,
    unit: usize,
    half: Half,
}

impl ConditionEvaluator<'_> {
    /// `None` if the unit carries on with the order that it is following.
    fn change_of_order(&self) -> Option<Event> {
        let unit = &self.battle.units[self.unit];
        let counters = &unit.command.orders.counters;
        let chosen = counters
            .iter()
            .position(|counter| self.is_triggered(counter));
        let current = unit.command.counter.map(|(number, _)| number);
        // One that is still true carries on where it left off, and starts again when finished.
        let starts_again = chosen.is_some() && unit.command.steps().is_empty();
        if chosen == current && !starts_again {
            return None;
        }
        let counter = chosen.map(|number| (number, counters[number].clone()));
        Some(Event::Countered {
            unit: unit.id(),
            counter,
        })
    }

    /// A condition is alternatives joined by "or", and each of those is tests joined by "and".
    fn is_triggered(&self, counter: &IfOrder) -> bool {
        counter
            .when
            .iter()
            .any(|tests| tests.iter().all(|test| self.holds(test)))
    }

    fn holds(&self, test: &Test) -> bool {
        let unit = &self.battle.units[self.unit];
        match test {
            Test::Seen(who, signs) => self.is_seen(*who, signs),
            Test::NotSeen(who, signs) => !self.is_seen(*who, signs),
            Test::UnderFire => unit.last.fired_on || unit.now.fired_on,
            Test::Lost(losses) => has_lost(&unit.piece, losses),
        }
    }

    /// Whether some unit that `who` means is in sight, and shows all of `signs`.
    fn is_seen(&self, who: Target, signs: &[Sign]) -> bool {
        let stated_reach = signs.iter().find_map(|sign| match sign {
            Sign::Within(reach) => Some(*reach),
            _ => None,
        });
        let reach = stated_reach.unwrap_or(THREAT_DISTANCE);
        let shows_all = |other: usize| signs.iter().all(|sign| self.shows(other, sign, reach));
        let Target::Enemy(kind) = who else {
            let named = self.index.target(self.battle, self.unit, who, |_| true);
            return named.is_some_and(shows_all);
        };
        let area = match stated_reach {
            Some(reach) => self.index.blocks[self.unit].bounds.grown(reach),
            None => self.battle.field.grid.bounds(),
        };
        let enemies = self.index.known_enemies_near(self.unit, area);
        enemies.into_iter().any(|number| {
            let enemy = &self.battle.units[number];
            enemy.stands() && kind.is_none_or(|kind| enemy.kind() == kind) && shows_all(number)
        })
    }

    fn shows(&self, number: usize, sign: &Sign, reach: Length) -> bool {
        let grid = &self.battle.field.grid;
        let other = &self.battle.units[number];
        let ours = &self.index.blocks[self.unit];
        let theirs = &self.index.blocks[number];
        match sign {
            Sign::Within(reach) => grid.is_within(*reach, ours, theirs),
            Sign::InRange => {
                let piece = &self.battle.units[self.unit].piece;
                self.rules.band(piece, grid.gap(ours, theirs)).is_some()
            }
            Sign::Charging => self.is_seen_charging(other),
            Sign::ChargingUs => {
                self.is_seen_charging(other)
                    && grid.is_within(reach, ours, theirs)
                    && ours.nearest_in_arc(other.piece.pose, CHARGE_ARC).is_some()
            }
            Sign::OnFlank => {
                grid.is_within(reach, ours, theirs)
                    && aspect(grid, &other.piece, other.piece.pose, ours) != Aspect::Front
            }
            Sign::At(place, reach) => self.is_at(theirs, place, *reach),
        }
    }

    /// Whether its latest move was seen to be a charge.
    fn is_seen_charging(&self, other: &Unit) -> bool {
        let has_moved_this_turn = self.half == Half::Second && !other.now.moves_second;
        if has_moved_this_turn {
            other.now.is_seen_charging
        } else {
            other.last.is_seen_charging
        }
    }

    fn is_at(&self, block: &Block, place: &Place, reach: Option<Length>) -> bool {
        let field = &self.battle.field;
        let grid = &field.grid;
        match place {
            Place::Cell(cell) if reach.is_none() => {
                sample_points(block).any(|point| grid.cell(point) == *cell)
            }
            Place::Feature(number) => {
                let feature = field.terrain.get(*number);
                feature.is_some_and(|feature| self.is_at_feature(block, feature, reach))
            }
            Place::Troops(who) => {
                let reach = reach.unwrap_or(grid.length_or_one_cell(AT_DISTANCE));
                let troops = self
                    .index
                    .target(self.battle, self.unit, *who, Unit::stands);
                troops.is_some_and(|other| grid.is_within(reach, block, &self.index.blocks[other]))
            }
            _ => {
                let reach = reach.unwrap_or(AT_DISTANCE);
                let point = locate(self.battle, self.index, self.unit, block.pose.at, place);
                point.is_some_and(|point| grid.gap_to(block, point) <= reach)
            }
        }
    }

    /// Unless the order gives a distance, a unit must be in an area, but only near a line.
    fn is_at_feature(&self, block: &Block, feature: &Feature, reach: Option<Length>) -> bool {
        let is_area = matches!(feature.shape, Shape::Outline(_));
        let reach = reach.unwrap_or(if is_area { 0 } else { AT_DISTANCE });
        let grid = &self.battle.field.grid;
        sample_points(block).any(|point| grid.gap_to(block, feature.nearest(point)) <= reach)
    }
}

/// The points of a unit that are tried against a place.
fn sample_points(block: &Block) -> impl Iterator<Item = Point> {
    block
        .corners
        .into_iter()
        .chain([block.pose.at, block.centre()])
}

fn has_lost(piece: &Piece, losses: &Losses) -> bool {
    let spec = &piece.spec;
    match *losses {
        Losses::Figures(figures) => piece.lost >= figures,
        Losses::Bases(bases) => spec.base.needed_for(spec.figures) - piece.bases() >= bases,
        Losses::Percent(percent) => {
            u64::from(piece.lost) * 100 >= u64::from(spec.figures) * u64::from(percent)
        }
    }
}
