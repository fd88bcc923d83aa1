//! Guns (P3 to P5).

use super::Pike;
use super::actions::{ASIDE, CANISTER, ENEMY_HITS, FRIENDS_AT_RISK, MISHAPS, OUTCOMES, ROUNDSHOT, UNHARMED};
use super::template::{COLOURS, Colour, Section, under};
use crate::engine::battle::Unit;
use crate::engine::movement::MovementRules;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::{Rules, targeting};
use crate::geometry::{Pose, Segment};
use crate::id::UnitId;
use crate::model::{Action, ActionKind, CannotFire, Cause, Event, Factor, RollToHit, Status, Victim};
use crate::orders::{Fire, Step, Target};
use crate::scenario::Kind;
use crate::view::FireForecast;

/// P4: in the near section, and in the far.
const CANISTER_HITS_ON: [u8; 2] = [4, 5];
/// Canister's odds are counted out of this many outcomes.
const CANISTER_OUTCOMES: u64 = 6_000;

/// What a gun's shot may come to, as shares of `outcomes`.
pub struct Gunnery {
    target: UnitId,
    is_canister: bool,
    outcomes: u64,
    /// The hits on the enemy, added up over all outcomes.
    hits: u64,
    /// The outcomes in which a friend is hit.
    mishaps: u64,
}

impl Gunnery {
    /// The shot, before its dice are rolled.
    fn action(&self, gun: UnitId) -> Action {
        let (name, rule) = if self.is_canister { (CANISTER, "P4") } else { (ROUNDSHOT, "P3") };
        Action { target: Some(self.target), ..Action::new(name, ActionKind::Fire, gun, rule) }
    }

    fn forecast(&self, gun: UnitId, balked: Option<CannotFire>) -> FireForecast {
        let factors = vec![
            Factor::new(OUTCOMES, self.outcomes as i32),
            Factor::new(ENEMY_HITS, self.hits as i32),
            Factor::new(MISHAPS, self.mishaps as i32),
        ];
        FireForecast::Acts { action: Action { factors, ..self.action(gun) }, balked }
    }
}

pub struct Laying {
    aim: Segment,
    pub odds: Gunnery,
}

fn is_struck(template: &[Section], patches: &[usize], colour: Colour) -> bool {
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
        let is_canister =
            if let Some(Fire::With(shot, _)) = fire { shot == CANISTER } else { range < self.house.cone_length.0 };
        if enemy.kind() == Kind::Artillery {
            return Err(CannotFire::special(UNHARMED, Some(enemy.id())));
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
            Err(CannotFire::special(FRIENDS_AT_RISK, Some(enemy.id())))
        } else {
            Ok(Laying { aim, odds })
        }
    }

    pub(super) fn gun_prospect(&self, sight: &Sight, number: usize) -> FireForecast {
        match self.lay(sight, number) {
            Ok((laying, balked)) => laying.odds.forecast(sight.battle.units[number].id(), balked),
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
        (laying.odds.forecast(play.battle.units[number].id(), balked), Some(laying))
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
            let mut shot = odds.action(unit);
            if odds.is_canister {
                self.canister(play, &index, &mut shot, aim);
            } else {
                self.roundshot(play, &index, &mut shot, aim);
            }
            let struck = shot.victims.iter().filter(|victim| victim.hits > 0);
            let struck: Vec<(usize, u32)> =
                struck.filter_map(|victim| Some((play.battle.find(victim.unit)?, victim.hits))).collect();
            play.emit(shot.into());
            for (other, hits) in struck {
                play.wound(other, hits, Cause::Fire, "P1");
                index.refresh(&play.battle, other);
            }
        }
    }

    /// P3: rolls for the stick, and fills `shot` in with what came of it.
    fn roundshot(&self, play: &mut Play, index: &SpatialIndex, shot: &mut Action, aim: Segment) {
        let swing = play.roll("cannon", shot.unit, "swing", 1, 6);
        let colour_die = play.roll("cannon", shot.unit, "colour", 1, 3);
        let aside = self.swing(swing.total());
        let colour = COLOURS[colour_die.total() as usize - 1];
        let mut stick = self.stick(aim, aside);
        for band in &mut stick {
            band.strikes |= band.colour == Some(colour);
        }
        for (other, figures) in under(&self.sight(&play.battle, index), &stick) {
            let hits = figures.iter().filter(|bands| is_struck(&stick, bands, colour)).count() as u32;
            if hits > 0 {
                shot.victims.push(Victim { unit: play.battle.units[other].id(), hits, rolls: Vec::new() });
            }
        }
        shot.factors = vec![Factor::new(ASIDE, aside as i32)];
        shot.rolls = vec![swing, colour_die];
        shot.patches = stick.iter().map(Section::patch).collect();
    }

    /// P4: rolls for each figure under the cone, and fills `shot` in with what came of it.
    fn canister(&self, play: &mut Play, index: &SpatialIndex, shot: &mut Action, aim: Segment) {
        let cone = self.cone(aim);
        for (other, figures) in under(&self.sight(&play.battle, index), &cone) {
            let mut victim = Victim { unit: play.battle.units[other].id(), hits: 0, rolls: Vec::new() };
            for (section, name) in ["near", "far"].into_iter().enumerate() {
                let dice = figures.iter().filter(|sections| sections[0] == section).count() as u32;
                if dice > 0 {
                    let needs = CANISTER_HITS_ON[section];
                    let roll = play.roll("cannon", shot.unit, &format!("{name}-{}", victim.unit), dice, 6);
                    victim.hits += roll.successes(needs);
                    victim.rolls.push(RollToHit { needs, roll });
                }
            }
            shot.victims.push(victim);
        }
        shot.patches = cone.iter().map(Section::patch).collect();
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
                Event::Removed { unit, status: Status::Destroyed, rule: Some("P5".into()) },
            ]);
        }
        // Two guns that have been dragged up to each other do not fight.
        play.part(|unit| unit.kind() == Kind::Artillery);
    }
}
