//! Whom a unit fires at: the enemy it was told to if it can, and otherwise the nearest that it can.

use super::battle::Unit;
use super::terrain::Sight;
use crate::geometry::Length;
use crate::model::{CannotFire, Event};
use crate::orders::{Fire, Target};
use crate::scenario::Formation;
use crate::view::FireForecast;

/// `unit` is unit number `me`, perhaps in a place where it only might stand. `aim` tries one enemy. Returns the enemy,
/// what `aim` made of it, and why the unit is not firing at the one that it was given.
pub fn choose<T>(
    sight: &Sight,
    (me, unit): (usize, &Unit),
    fire: Option<Fire>,
    reach: Length,
    has_arc: bool,
    aim: impl Fn(usize) -> Result<T, CannotFire>,
) -> Result<(usize, T, Option<CannotFire>), CannotFire> {
    let (battle, index) = (sight.battle, sight.index);
    let (mut balked, mut favoured) = (None, None);
    match fire.and_then(Fire::target) {
        Some(Target::Enemy(kind)) => favoured = kind,
        Some(named) => match index.target(battle, me, named, |_| true).map(|target| (target, aim(target))) {
            Some((target, Ok(aimed))) => return Ok((target, aimed, None)),
            Some((_, Err(balk))) => balked = Some(balk),
            None => balked = Some(CannotFire::TargetGone),
        },
        None => {}
    }
    let block = unit.piece.block();
    let is_ahead = |&enemy: &usize| {
        let (right, ahead) = unit.piece.pose.relative(index.blocks[enemy].pose.at);
        let slack = block.width
            + block.depth
            + index.blocks[enemy].width
            + index.blocks[enemy].depth
            + battle.field.grid.or_cell(0);
        // The arc is less than 3 wide for every 5 ahead.
        !has_arc
            || unit.opponents.contains(&battle.units[enemy].id())
            || (right.abs() - slack) * 5 <= (ahead + slack) * 3
    };
    let ranking = |enemy: usize| {
        let other = &battle.units[enemy];
        let is_second_best = favoured.is_some_and(|kind| other.kind() != kind);
        (
            is_second_best,
            !unit.opponents.contains(&other.id()),
            battle.field.grid.gap(&block, &index.blocks[enemy]),
            enemy,
        )
    };
    let mut enemies: Vec<_> =
        index.known_enemies_near(me, block.bounds.grown(reach)).into_iter().filter(is_ahead).map(ranking).collect();
    enemies.sort_unstable();
    let mut nearest_balk = None;
    for (.., enemy) in enemies {
        match aim(enemy) {
            Ok(aimed) => {
                let passed_over = favoured.filter(|&kind| battle.units[enemy].kind() != kind);
                return Ok((
                    enemy,
                    aimed,
                    balked.or(passed_over.map(|kind| nearest_balk.unwrap_or(CannotFire::NoneOfKind(kind)))),
                ));
            }
            Err(balk) => nearest_balk = nearest_balk.or(Some(balk)),
        }
    }
    Err(balked.or(nearest_balk).unwrap_or(CannotFire::NoTarget))
}

/// The event that says why a unit does not fire as its commander would expect, if it does not.
pub fn excuse(unit: &Unit, prospect: &FireForecast) -> Option<Event> {
    let (why, is_switched) = match prospect {
        FireForecast::Balked(why) => (*why, false),
        FireForecast::Fires { balked, .. } | FireForecast::Acts { balked, .. } => ((*balked)?, true),
        FireForecast::Silent => return None,
    };
    let is_meant_to_fire = unit.command.fire().is_some() || unit.piece.formation == Formation::Unlimbered;
    let is_plain_to_see = matches!(
        why,
        CannotFire::NoTarget
            | CannotFire::OutOfRange(..)
            | CannotFire::MovedTooFar
            | CannotFire::Charging
            | CannotFire::Limbered
            | CannotFire::Rallying
    );
    (is_meant_to_fire || !is_plain_to_see).then_some(Event::Balked { unit: unit.id(), why, is_switched })
}
