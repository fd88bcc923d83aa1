//! Chooses whom a unit fires at: the enemy that it was told to if it can, and otherwise the nearest
//! that it can.

use super::terrain::Sight;
use super::unit::Unit;
use crate::geometry::{Block, Length};
use crate::model::{CannotFire, Event};
use crate::orders::{Fire, Limit, Target};
use crate::scenario::{Formation, Kind};
use crate::view::FireForecast;

/// An enemy that might be fired at. The best sorts first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedTarget {
    /// Whether the order asks for another kind of unit.
    is_wrong_kind: bool,
    is_out_of_contact: bool,
    gap: Length,
    number: usize,
}

/// Picks the target of unit `number`. `unit` is that unit, perhaps in a place where it only might
/// stand. `aim` tries one enemy.
///
/// Returns the enemy's number, what `aim` made of it, and why the unit is not firing at the one
/// that it was given.
pub fn choose<T>(
    sight: &Sight,
    (number, unit): (usize, &Unit),
    fire: Option<Fire>,
    reach: Length,
    field_of_fire: FieldOfFire,
    aim: impl Fn(usize) -> Result<T, CannotFire>,
) -> Result<(usize, T, Option<CannotFire>), CannotFire> {
    let Sight { battle, index, .. } = *sight;
    let mut why_not_named = None;
    let aim = |enemy: usize| {
        let aimed = aim(enemy)?;
        check_fire_limit(sight, unit, enemy)?;
        Ok(aimed)
    };
    let mut wanted_kind = None;
    match fire.and_then(Fire::target) {
        Some(Target::Enemy(kind)) => wanted_kind = kind,
        Some(named) => match index.target(battle, number, named, |_| true) {
            Some(target) => match aim(target) {
                Ok(aimed) => return Ok((target, aimed, None)),
                Err(why) => why_not_named = Some(why),
            },
            None => why_not_named = Some(CannotFire::TargetGone),
        },
        None => {}
    }

    let block = unit.piece.block();
    let mut targets: Vec<RankedTarget> = index
        .known_enemies_near(number, block.bounds.grown(reach))
        .into_iter()
        .filter(|&enemy| {
            field_of_fire == FieldOfFire::AllRound || may_be_in_arc(sight, unit, &block, enemy)
        })
        .map(|enemy| rank(sight, unit, &block, enemy, wanted_kind))
        .collect();
    targets.sort_unstable();

    let mut why_not_best = None;
    for target in targets {
        match aim(target.number) {
            Ok(aimed) => {
                let why_switched = match wanted_kind {
                    Some(kind) if target.is_wrong_kind => {
                        why_not_best.or(Some(CannotFire::NoneOfKind(kind)))
                    }
                    _ => why_not_named,
                };
                return Ok((target.number, aimed, why_switched));
            }
            Err(why) => why_not_best = why_not_best.or(Some(why)),
        }
    }
    Err(why_not_named
        .or(why_not_best)
        .unwrap_or(CannotFire::NoTarget))
}

/// Fails if the unit is to hold its fire until an enemy is nearer than this one.
fn check_fire_limit(sight: &Sight, unit: &Unit, enemy: usize) -> Result<(), CannotFire> {
    let grid = &sight.battle.field.grid;
    for limit in unit.command.limits() {
        if let Limit::FireWithin(reach) = *limit
            && !grid.is_within(reach, &unit.piece.block(), &sight.index.blocks[enemy])
        {
            return Err(CannotFire::HeldUntil(reach));
        }
    }
    Ok(())
}

/// A quick test that rules out only enemies who are surely outside the arc of fire.
fn may_be_in_arc(sight: &Sight, unit: &Unit, block: &Block, enemy: usize) -> bool {
    if unit.opponents.contains(&sight.battle.units[enemy].id()) {
        return true;
    }
    let theirs = &sight.index.blocks[enemy];
    let (right, ahead) = unit.piece.pose.relative(theirs.pose.at);
    let cell = sight.battle.field.grid.length_or_one_cell(0);
    let slack = block.width + block.depth + theirs.width + theirs.depth + cell;
    // The arc is less than 3 wide for every 5 ahead.
    (right.abs() - slack) * 5 <= (ahead + slack) * 3
}

fn rank(
    sight: &Sight,
    unit: &Unit,
    block: &Block,
    number: usize,
    wanted_kind: Option<Kind>,
) -> RankedTarget {
    let enemy = &sight.battle.units[number];
    RankedTarget {
        is_wrong_kind: wanted_kind.is_some_and(|kind| enemy.kind() != kind),
        is_out_of_contact: !unit.opponents.contains(&enemy.id()),
        gap: sight
            .battle
            .field
            .grid
            .gap(block, &sight.index.blocks[number]),
        number,
    }
}

/// The event that says why a unit does not fire as its commander would expect, if it does not.
pub fn excuse(unit: &Unit, forecast: &FireForecast) -> Option<Event> {
    let why = match forecast {
        FireForecast::Balked(why) => *why,
        FireForecast::Fires { balked, .. } | FireForecast::Acts { balked, .. } => (*balked)?,
        FireForecast::Silent => return None,
    };
    let is_meant_to_fire =
        unit.command.fire().is_some() || unit.piece.formation == Formation::Unlimbered;
    if is_obvious(why) && !is_meant_to_fire {
        return None;
    }
    let is_switched = !matches!(forecast, FireForecast::Balked(_));
    Some(Event::Balked {
        unit: unit.id(),
        why,
        is_switched,
    })
}

/// Whether a commander can see the reason without being told.
fn is_obvious(why: CannotFire) -> bool {
    matches!(
        why,
        CannotFire::NoTarget
            | CannotFire::HeldUntil(_)
            | CannotFire::OutOfRange(..)
            | CannotFire::MovedTooFar
            | CannotFire::Charging
            | CannotFire::Limbered
            | CannotFire::Rallying
    )
}

/// Where a unit may look for a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldOfFire {
    /// Within its arc.
    Ahead,
    AllRound,
}
