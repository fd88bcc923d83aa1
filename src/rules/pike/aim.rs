//! What a gun fires at, and with which load (P3 to P5). No dice are rolled here, so forecasts use
//! it as well as the cannon step.

use super::actions::{
    CANISTER, ENEMY_HITS, FRIENDS_AT_RISK, MISHAPS, OUTCOMES, ROUNDSHOT, UNHARMED,
};
use super::house::House;
use super::roundshot::RiskToFriends;
use super::template::ShotOdds;
use super::{canister, roundshot};
use crate::engine::targeting;
use crate::engine::terrain::Sight;
use crate::geometry::{Length, Segment};
use crate::id::UnitId;
use crate::model::{Action, ActionKind, CannotFire, Factor};
use crate::orders::{Fire, Step, Target};
use crate::scenario::Kind;
use crate::view::FireForecast;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GunLoad {
    Roundshot,
    Canister,
}

/// A shot that a gun could make.
pub struct GunShot {
    target: UnitId,
    pub load: GunLoad,
    /// From the gun to the middle of its target.
    pub aim: Segment,
    odds: ShotOdds,
}

impl GunShot {
    /// The shot as the log has it, before its dice are rolled.
    pub fn action(&self, gun: UnitId) -> Action {
        let action = match self.load {
            GunLoad::Roundshot => Action::new(ROUNDSHOT, ActionKind::Fire, gun, "P3"),
            GunLoad::Canister => Action::new(CANISTER, ActionKind::Fire, gun, "P4"),
        };
        Action {
            target: Some(self.target),
            ..action
        }
    }
}

/// What a gun will do this turn.
pub enum GunPlan {
    Silent,
    Prevented(CannotFire),
    Fires {
        shot: GunShot,
        /// Why it is not firing at the target that it was given.
        diverted: Option<CannotFire>,
    },
}

impl GunPlan {
    pub fn forecast(&self, gun: UnitId) -> FireForecast {
        match self {
            Self::Silent => FireForecast::Silent,
            Self::Prevented(reason) => FireForecast::Balked(*reason),
            Self::Fires { shot, diverted } => {
                let mut action = shot.action(gun);
                action.factors = vec![
                    Factor::new(OUTCOMES, shot.odds.outcomes as i32),
                    Factor::new(ENEMY_HITS, shot.odds.enemy_hits as i32),
                    Factor::new(MISHAPS, shot.odds.mishaps as i32),
                ];
                FireForecast::Acts {
                    action,
                    balked: *diverted,
                }
            }
        }
    }
}

pub fn lay_gun(house: &House, sight: &Sight, number: usize) -> GunPlan {
    let gun = &sight.battle.units[number];
    let fire = gun.command.fire();
    if fire == Some(Fire::Hold) || !gun.stands() {
        return GunPlan::Silent;
    }
    // P5: a gun moves instead of firing.
    let is_to_move = gun
        .command
        .steps()
        .iter()
        .any(|step| matches!(step, Step::Go(_)));
    if gun.now.distance > 0 || is_to_move {
        return GunPlan::Prevented(CannotFire::GunsMoved);
    }
    let chosen = targeting::choose(
        sight,
        (number, gun),
        fire,
        house.stick_length.0,
        targeting::FieldOfFire::AllRound,
        |target| shot_at(house, sight, number, target, fire),
    );
    match chosen {
        Ok((_, shot, diverted)) => GunPlan::Fires { shot, diverted },
        Err(reason) => GunPlan::Prevented(reason),
    }
}

fn shot_at(
    house: &House,
    sight: &Sight,
    gun: usize,
    target: usize,
    fire: Option<Fire>,
) -> Result<GunShot, CannotFire> {
    let enemy = &sight.battle.units[target];
    if enemy.kind() == Kind::Artillery {
        return Err(CannotFire::special(UNHARMED, Some(enemy.id())));
    }
    let muzzle = sight.battle.units[gun].piece.pose.at;
    let block = &sight.index.blocks[target];
    let nearest = block.nearest(muzzle);
    let range = nearest.distance(muzzle);
    let load = choose_load(house, fire, range);
    let reach = match load {
        GunLoad::Roundshot => house.stick_length.0,
        GunLoad::Canister => house.cone_length.0,
    };
    if range >= reach {
        return Err(CannotFire::OutOfRange(enemy.id(), range));
    }
    if !sight.is_ground_clear(Segment::new(muzzle, nearest), [muzzle, enemy.piece.pose.at]) {
        return Err(CannotFire::OutOfSight(enemy.id()));
    }
    // P5: guns risk their friends only for a target that their order names.
    let is_named = fire.and_then(Fire::target) == Some(Target::Unit(enemy.id()));
    let risk = if is_named {
        RiskToFriends::Accepted
    } else {
        RiskToFriends::Refused
    };
    if enemy.is_pinned() && risk == RiskToFriends::Refused {
        return Err(CannotFire::InMelee(enemy.id()));
    }
    let aim = Segment::new(muzzle, block.centre());
    let odds = match load {
        GunLoad::Roundshot => roundshot::odds(house, sight, gun, aim, risk),
        GunLoad::Canister => canister::odds(house, sight, gun, aim),
    };
    if odds.mishaps > 0 && risk == RiskToFriends::Refused {
        return Err(CannotFire::special(FRIENDS_AT_RISK, Some(enemy.id())));
    }
    Ok(GunShot {
        target: enemy.id(),
        load,
        aim,
        odds,
    })
}

/// The load that the order names, or else canister if it would reach.
fn choose_load(house: &House, fire: Option<Fire>, range: Length) -> GunLoad {
    let is_canister = match fire {
        Some(Fire::With(ammunition, _)) => ammunition == CANISTER,
        _ => range < house.cone_length.0,
    };
    if is_canister {
        GunLoad::Canister
    } else {
        GunLoad::Roundshot
    }
}
