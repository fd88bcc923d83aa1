//! Guns (P3 to P5).

use super::Pike;
use super::template::{COLOURS, under};
use crate::engine::battle::{Play, Unit};
use crate::engine::movement::MovementRules;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::{Rules, targeting};
use crate::geometry::{Pose, Segment};
use crate::id::UnitId;
use crate::model::{Cannonade, CannotFire, Cause, Colour, Event, Gunnery, Load, Patch, Status};
use crate::orders::{Ammunition, Fire, Step, Target};
use crate::scenario::Kind;
use crate::view::FireForecast;

/// P4: in the near section, and in the far.
const CANISTER_HITS_ON: [u8; 2] = [4, 5];
/// Canister's odds are counted out of this many outcomes.
const CANISTER_OUTCOMES: u64 = 6_000;

pub struct Laying {
    aim: Segment,
    pub odds: Gunnery,
}

fn is_struck(template: &[Patch], patches: &[usize], colour: Colour) -> bool {
    patches.iter().any(|&patch| template[patch].strikes || template[patch].colour == Some(colour))
}

impl Pike {
    /// What a gun fires at, and why not at the target that it was given; or else its prospect.
    fn lay(&self, sight: &Sight, number: usize) -> Result<(Laying, Option<CannotFire>), FireForecast> {
        let unit = &sight.battle.units[number];
        let fire = unit.command.fire();
        if fire == Some(Fire::Hold) || !unit.stands() {
            return Err(FireForecast::Silent);
        }
        if unit.now.distance > 0 || unit.command.steps().iter().any(|step| matches!(step, Step::Go(_))) {
            return Err(FireForecast::Balked(CannotFire::GunsMoved));
        }
        let chosen = targeting::choose(sight, (number, unit), fire, self.house.stick_length.0, false, |target| {
            self.lay_on(sight, number, target, fire)
        });
        chosen.map(|(_, laying, balked)| (laying, balked)).map_err(FireForecast::Balked)
    }

    fn lay_on(&self, sight: &Sight, number: usize, target: usize, fire: Option<Fire>) -> Result<Laying, CannotFire> {
        let (unit, enemy, block) =
            (&sight.battle.units[number], &sight.battle.units[target], &sight.index.blocks[target]);
        let (aim, range) = (
            Segment::new(unit.piece.pose.at, block.centre()),
            block.nearest(unit.piece.pose.at).distance(unit.piece.pose.at),
        );
        let is_canister = if let Some(Fire::With(shot, _)) = fire {
            shot == Ammunition::Canister
        } else {
            range < self.house.cone_length.0
        };
        if enemy.kind() == Kind::Artillery {
            return Err(CannotFire::Unharmed(enemy.id()));
        }
        if range >= if is_canister { self.house.cone_length.0 } else { self.house.stick_length.0 } {
            return Err(CannotFire::OutOfRange(enemy.id(), range));
        }
        if !sight
            .is_ground_clear(Segment::new(aim.from, block.nearest(aim.from)), [unit.piece.pose.at, enemy.piece.pose.at])
        {
            return Err(CannotFire::OutOfSight(enemy.id()));
        }
        let may_risk = fire.and_then(Fire::target) == Some(Target::Unit(enemy.id()));
        if enemy.is_pinned() && !may_risk {
            return Err(CannotFire::InMelee(enemy.id()));
        }
        let is_friend = |other: usize| sight.index.are_friends(number, other);
        let mut odds = Gunnery {
            target: enemy.id(),
            is_canister,
            outcomes: if is_canister { CANISTER_OUTCOMES } else { 18 },
            hits: 0,
            mishaps: 0,
        };
        if is_canister {
            let mut unhurt = CANISTER_OUTCOMES;
            for (other, figures) in under(sight, &self.cone(aim)) {
                for sixths in figures.iter().map(|patches| u64::from(7 - CANISTER_HITS_ON[patches[0]])) {
                    if is_friend(other) {
                        unhurt = unhurt * (6 - sixths) / 6
                    } else {
                        odds.hits += CANISTER_OUTCOMES * sixths / 6
                    }
                }
            }
            odds.mishaps = CANISTER_OUTCOMES - unhurt;
        }
        // A 5 and a 6 both leave the stick where it is.
        for (die, ways) in [(5, 2), (1, 1), (4, 1), (2, 1), (3, 1)].into_iter().filter(|_| !is_canister) {
            let stick = self.stick(aim, self.swing(die));
            let covered = under(sight, &stick);
            for colour in COLOURS {
                let hits = |friendly: bool| {
                    covered
                        .iter()
                        .filter(|(other, _)| is_friend(**other) == friendly)
                        .flat_map(|(_, figures)| figures)
                        .filter(|patches| is_struck(&stick, patches, colour))
                        .count() as u64
                };
                (odds.hits, odds.mishaps) = (odds.hits + ways * hits(false), odds.mishaps + ways * hits(true).min(1));
            }
            if odds.mishaps > 0 && !may_risk {
                break;
            }
        }
        if odds.mishaps > 0 && !may_risk {
            Err(CannotFire::FriendsAtRisk(enemy.id()))
        } else {
            Ok(Laying { aim, odds })
        }
    }

    pub(super) fn gun_prospect(&self, sight: &Sight, number: usize) -> FireForecast {
        match self.lay(sight, number) {
            Ok((laying, balked)) => FireForecast::Cannonades { odds: laying.odds, balked },
            Err(prospect) => prospect,
        }
    }

    /// Turns a gun to its target, if it has one. Returns that, or else what keeps the gun from firing.
    fn train(&self, play: &mut Play, index: &mut SpatialIndex, number: usize) -> (FireForecast, Option<Laying>) {
        let (laying, balked) = match self.lay(&self.sight(&play.battle, index), number) {
            Ok(laid) => laid,
            Err(prospect) => return (prospect, None),
        };
        let (gun, facing) = (&play.battle.units[number], laying.aim.bearing());
        let turned = index.blocks[number].placed(Pose { facing, ..gun.piece.pose });
        let footing = self.footing(&play.battle.field, &gun.piece, turned.bounds).excusing(&index.blocks[number]);
        if turned.pose != gun.piece.pose && footing.bears(&turned) && index.has_room(&play.battle, number, &turned) {
            play.emit(Event::Turned { unit: gun.id(), facing, is_free: true });
            index.refresh(&play.battle, number);
        }
        (FireForecast::Cannonades { odds: laying.odds.clone(), balked }, Some(laying))
    }

    /// For a forecast: the guns are laid, and their targets are under fire, though nobody is hit.
    pub(super) fn foresee_cannonade(&self, play: &mut Play, guns: &[usize]) -> Vec<(usize, FireForecast)> {
        let mut index = SpatialIndex::of(&play.battle);
        let mut prospects = Vec::new();
        for &number in guns {
            let (prospect, _) = self.train(play, &mut index, number);
            if let Some(target) = prospect.target() {
                play.battle.foresee_fire_on(target);
            }
            prospects.push((number, prospect));
        }
        prospects
    }

    /// P2: casualties are immediate, so each gun finds the table as the one before left it.
    pub(super) fn cannonade(&self, play: &mut Play, guns: &[usize]) {
        let mut index = SpatialIndex::of(&play.battle);
        for &number in guns {
            let (prospect, laying) = self.train(play, &mut index, number);
            play.emit_all(targeting::excuse(&play.battle.units[number], &prospect));
            let Some(Laying { aim, odds }) = laying else { continue };
            let unit = play.battle.units[number].id();
            let (load, template, struck) = if odds.is_canister {
                self.canister(play, &index, unit, aim)
            } else {
                self.roundshot(play, &index, unit, aim)
            };
            let named = struck.iter().map(|&(other, hits)| (play.battle.units[other].id(), hits)).collect();
            let rule = if odds.is_canister { "P4" } else { "P3" }.into();
            play.emit(Event::Cannonade(Box::new(Cannonade {
                unit,
                target: odds.target,
                load,
                template,
                struck: named,
                rule,
            })));
            for (other, hits) in struck {
                play.wound(other, hits, Cause::Fire, "P1");
                index.refresh(&play.battle, other);
            }
        }
    }

    // P3
    fn roundshot(&self, play: &mut Play, index: &SpatialIndex, unit: UnitId, aim: Segment) -> Firing {
        let (swing, die) = (play.roll("cannon", unit, "swing", 1, 6), play.roll("cannon", unit, "colour", 1, 3));
        let (aside, colour) = (self.swing(swing.total()), COLOURS[die.total() as usize - 1]);
        let mut stick = self.stick(aim, aside);
        stick.iter_mut().for_each(|patch| patch.strikes |= patch.colour == Some(colour));
        let hits = |figures: Vec<Vec<usize>>| {
            figures.iter().filter(|patches| is_struck(&stick, patches, colour)).count() as u32
        };
        let struck =
            under(&self.sight(&play.battle, index), &stick).into_iter().map(|(other, figures)| (other, hits(figures)));
        let struck = struck.filter(|(_, hits)| *hits > 0).collect();
        (Load::Roundshot { swing, aside, die, colour }, stick, struck)
    }

    // P4
    fn canister(&self, play: &mut Play, index: &SpatialIndex, unit: UnitId, aim: Segment) -> Firing {
        let (cone, mut rolls, mut struck) = (self.cone(aim), Vec::new(), Vec::new());
        for (other, figures) in under(&self.sight(&play.battle, index), &cone) {
            let (victim, mut hits) = (play.battle.units[other].id(), 0);
            for (section, name) in ["near", "far"].into_iter().enumerate() {
                let dice = figures.iter().filter(|patches| patches[0] == section).count() as u32;
                if dice > 0 {
                    let roll = play.roll("cannon", unit, &format!("{name}-{victim}"), dice, 6);
                    hits += roll.successes(CANISTER_HITS_ON[section]);
                    rolls.push((victim, CANISTER_HITS_ON[section], roll));
                }
            }
            struck.extend((hits > 0).then_some((other, hits)));
        }
        (Load::Canister(rolls), cone, struck)
    }

    // P5
    pub(super) fn overrun_guns(play: &mut Play) {
        let battle = &play.battle;
        let guns = battle.units.iter().filter(|unit| unit.kind() == Kind::Artillery);
        let attacker = |gun: &Unit| {
            let mut opponents = battle.opponents_of(gun).into_iter().map(|other| &battle.units[other]);
            opponents.find(|other| other.kind() != Kind::Artillery).map(|other| other.id())
        };
        let overrun: Vec<_> = guns.filter_map(|gun| Some((gun.id(), attacker(gun)?))).collect();
        for (unit, by) in overrun {
            play.emit_all([
                Event::Overrun { unit, by, rule: "P5".into() },
                Event::Removed { unit, status: Status::Destroyed, rule: "P5".into() },
            ]);
        }
        // Two guns that have been dragged up to each other do not fight.
        play.part(|unit| unit.kind() == Kind::Artillery);
    }
}

/// What was fired, the template as it fell, and each unit's hits.
type Firing = (Load, Vec<Patch>, Vec<(usize, u32)>);
