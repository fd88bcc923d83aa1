//! Works out the advice in one commander's report, from their view alone.

use super::battle::Battle;
use super::contract::Rules;
use super::spatial_index::SpatialIndex;
use super::{examples, fog, threats};
use crate::geometry::Length;
use crate::model::Piece;
use crate::scenario::Side;
use crate::view::{Advice, ArmyLosses, UnitAdvice, View, VisibleUnit};

pub fn advise(rules: &dyn Rules, view: &View) -> Advice {
    let battle = Battle::imagined(view);
    let index = SpatialIndex::of(&battle);
    let advise_on = |unit| unit_advice(rules, view, &battle, &index, unit);
    let units: Vec<UnitAdvice> = view.units.iter().map(advise_on).collect();
    let mut guide = rules.guide();
    guide.extend(fog::guide(&view.settings, &view.field.grid));
    Advice {
        examples: examples::for_position(view, &units, &battle, rules),
        strains: view
            .settings
            .sides
            .each_ref()
            .map(|side| known_losses(rules, view, side)),
        threats: threats::threats(view, &battle, &index, rules),
        units,
        guide,
    }
}

fn unit_advice(
    rules: &dyn Rules,
    view: &View,
    battle: &Battle,
    index: &SpatialIndex,
    unit: &VisibleUnit,
) -> UnitAdvice {
    let piece = &unit.piece;
    let nearest = nearest_enemy(view, battle, index, piece)
        .map(|(gap, enemy)| (battle.units[enemy].id(), gap, rules.band(piece, gap)));
    let moves_second = if view.track.is_midway() {
        unit.so_far.moves_second
    } else {
        rules.moves_second(battle, piece)
    };
    // A reinforcement comes on where the scenario says, so it is not deployed.
    let has_fixed_place = view.track.is_deploying() && !piece.is_on_table();
    let takes_orders = battle
        .unit(piece.id())
        .is_some_and(|unit| battle.takes_orders(unit));
    UnitAdvice {
        nearest,
        moves_second,
        takes_orders: takes_orders && !has_fixed_place,
    }
}

/// For a unit of the reader's side: the gap to its nearest enemy, and that enemy's number.
fn nearest_enemy(
    view: &View,
    battle: &Battle,
    index: &SpatialIndex,
    piece: &Piece,
) -> Option<(Length, usize)> {
    let is_ours = view.side().is_none_or(|side| side == piece.side());
    if !is_ours || !piece.is_on_table() {
        return None;
    }
    let number = battle.find(piece.id())?;
    index.nearest_enemy_to(number, &index.blocks[number], |_| true)
}

/// How near a side is to breaking, as far as this view tells.
fn known_losses(rules: &dyn Rules, view: &View, side: &Side) -> Option<ArmyLosses> {
    if view.is_fogged && view.seat.is_none() {
        return None;
    }
    let out_of_sight = view.last_seen.iter().map(|last_seen| &last_seen.piece);
    let pieces = view
        .pieces()
        .chain(out_of_sight)
        .filter(|piece| piece.side() == side.id);
    let mut losses = rules.victory().army_losses(pieces);
    losses.is_known = !view.is_fogged || view.side() == Some(side.id);
    Some(losses)
}
