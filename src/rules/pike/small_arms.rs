//! P6: whom muskets and pistols fire at, and with what chance, judged base by base. `combat.rs`
//! rolls the dice.

use super::actions::UNHARMED;
use super::house::Pike;
use super::troops::FRONT_BASES;
use super::weapons::{self, WeaponBand};
use crate::engine::terrain::shelter::{self, Protection};
use crate::engine::terrain::{ARC, Sight};
use crate::engine::{targeting, volley};
use crate::geometry::{Pose, Segment};
use crate::model::{CannotFire, Piece, Shelter, Shot};
use crate::orders::Fire;
use crate::scenario::Kind;
use crate::view::FireForecast;

/// For foot or horse who are not in a melee.
pub fn choose_target(rules: &Pike, sight: &Sight, number: usize) -> FireForecast {
    let unit = &sight.battle.units[number];
    let fire = unit.command.fire();
    if fire == Some(Fire::Hold) {
        return FireForecast::Silent;
    }
    let reach = match unit.kind() {
        Kind::Infantry => rules.house.musket_far.0,
        _ => rules.house.pistol_range.0,
    };
    let chosen = targeting::choose(
        sight,
        (number, unit),
        fire,
        reach,
        targeting::FieldOfFire::Ahead,
        |target| shots_at(rules, sight, number, target),
    );
    match chosen {
        Ok((target, shots, diverted)) => FireForecast::Fires {
            target: sight.battle.units[target].id(),
            shots,
            balked: diverted,
        },
        Err(reason) => FireForecast::Balked(reason),
    }
}

fn shots_at(
    rules: &Pike,
    sight: &Sight,
    number: usize,
    target: usize,
) -> Result<Vec<Shot>, CannotFire> {
    let enemy = &sight.battle.units[target];
    let block = &sight.index.blocks[target];
    if enemy.kind() == Kind::Artillery {
        return Err(CannotFire::special(UNHARMED, Some(enemy.id())));
    }
    if enemy.is_pinned() {
        return Err(CannotFire::InMelee(enemy.id()));
    }
    let fronts = firing_fronts(&sight.battle.units[number].piece);
    let protections = if rules.house.terrain {
        shelter::against(sight.battle, &rules.going, &fronts, enemy, block)
    } else {
        vec![Protection::Open; fronts.len()]
    };
    let mut shots = Vec::new();
    let mut reason = CannotFire::OutOfArc(enemy.id());
    for (front, protection) in fronts.into_iter().zip(protections) {
        let Some(point) = block.nearest_in_arc(front, ARC) else {
            continue;
        };
        let line = Segment::new(front.at, point);
        match shot_along(rules, sight, number, target, line, protection) {
            Ok(shot) => volley::gather(&mut shots, shot),
            Err(why) => reason = why,
        }
    }
    if shots.is_empty() {
        Err(reason)
    } else {
        Ok(shots)
    }
}

/// Where each firing base measures from.
fn firing_fronts(piece: &Piece) -> Vec<Pose> {
    let front_rank = piece.fronts().take(FRONT_BASES as usize);
    // The middle base of the foot's front rank is its pikes, unless it is the last.
    if piece.kind() == Kind::Infantry && piece.bases() > 1 {
        return front_rank.skip(1).collect();
    }
    front_rank.collect()
}

/// One base's shot.
fn shot_along(
    rules: &Pike,
    sight: &Sight,
    number: usize,
    target: usize,
    line: Segment,
    protection: Protection,
) -> Result<Shot, CannotFire> {
    let enemy = sight.battle.units[target].id();
    let kind = sight.battle.units[number].kind();
    let range = line.length();
    let Some(mut band) = weapons::band_at(&rules.house, kind, range) else {
        return Err(CannotFire::OutOfRange(enemy, range));
    };
    if !sight.is_clear(line, [number, target]) {
        return Err(CannotFire::OutOfSight(enemy));
    }
    // Cover makes near range count as far, and stops all other fire.
    let mut shelter = None;
    if protection == Protection::Covered {
        if band != WeaponBand::NearMusket {
            return Err(CannotFire::TooSheltered(enemy));
        }
        band = WeaponBand::FarMusket;
        shelter = Some(Shelter::Cover);
    }
    Ok(Shot {
        bases: 1,
        dice: 1,
        range,
        band: band.name().into(),
        needs: if band == WeaponBand::NearMusket { 5 } else { 6 },
        shelter,
        confirm: None,
        moved: false,
        exposure: protection.exposure(),
    })
}
