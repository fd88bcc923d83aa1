//! Muskets, pistols and the melee (P1, P6, P7).

use std::collections::BTreeMap;

use super::actions::{BLOW_HITS_ON, BLOWS, DICE, HEAVY, UNHARMED};
use super::{FILES, Pike};
use crate::engine::battle::Battle;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::shelter::{self, Protection};
use crate::engine::terrain::{ARC, Sight};
use crate::engine::{Rules, targeting, volley};
use crate::geometry::{Pose, Segment};
use crate::id::SideId;
use crate::model::{Action, ActionKind, CannotFire, Cause, Event, Factor, Shelter, Shot, Victim};
use crate::orders::Fire;
use crate::scenario::Kind;
use crate::view::FireForecast;

impl Pike {
    pub(super) fn small_arms(&self, sight: &Sight, number: usize) -> FireForecast {
        let unit = &sight.battle.units[number];
        let (fire, is_foot) = (unit.command.fire(), unit.kind() == Kind::Infantry);
        match sight.battle.opponents_of(unit).first() {
            _ if !unit.stands() || !(is_foot || unit.kind() == Kind::Cavalry) => FireForecast::Silent,
            // P7
            Some(&target) => {
                let extra = if unit.piece.spec.has_trait(HEAVY) { self.house.heavy_dice.0 } else { 0 };
                let dice = unit.piece.bases().min(FILES) + extra;
                let action = Action {
                    target: Some(sight.battle.units[target].id()),
                    factors: vec![Factor::new(DICE, dice as i32)],
                    ..Action::new(BLOWS, ActionKind::Melee, unit.id(), "P7")
                };
                FireForecast::Acts { action, balked: None }
            }
            None if fire == Some(Fire::Hold) => FireForecast::Silent,
            None => {
                let reach = if is_foot { self.house.musket_far } else { self.house.pistol_range }.0;
                let chosen = targeting::choose(sight, (number, unit), fire, reach, true, |target| {
                    self.shots(sight, number, target)
                });
                chosen.map_or_else(FireForecast::Balked, |(target, shots, balked)| FireForecast::Fires {
                    target: sight.battle.units[target].id(),
                    shots,
                    balked,
                })
            }
        }
    }

    // P6
    fn shots(&self, sight: &Sight, number: usize, target: usize) -> Result<Vec<Shot>, CannotFire> {
        let (unit, enemy, block) =
            (&sight.battle.units[number], &sight.battle.units[target], &sight.index.blocks[target]);
        if enemy.kind() == Kind::Artillery {
            return Err(CannotFire::special(UNHARMED, Some(enemy.id())));
        }
        if enemy.is_pinned() {
            return Err(CannotFire::InMelee(enemy.id()));
        }
        // The middle base of the foot's front rank is its pikes, unless it is the last.
        let pikes = usize::from(unit.kind() == Kind::Infantry && unit.piece.bases() > 1);
        let (mut shots, mut balk) = (Vec::new(), CannotFire::OutOfArc(enemy.id()));
        let fronts: Vec<Pose> = unit.piece.fronts().take(FILES as usize).skip(pikes).collect();
        let protections = if self.house.terrain {
            shelter::against(sight.battle, &self.going, &fronts, enemy, block)
        } else {
            vec![Protection::Open; fronts.len()]
        };
        for (front, protection) in fronts.into_iter().zip(protections) {
            let Some(line) = block.nearest_in_arc(front, ARC).map(|point| Segment::new(front.at, point)) else {
                continue;
            };
            let is_covered = protection == Protection::Covered;
            match (self.band(&unit.piece, line.length()), is_covered) {
                (None, _) => balk = CannotFire::OutOfRange(enemy.id(), line.length()),
                _ if !sight.is_clear(line, [number, target]) => balk = CannotFire::OutOfSight(enemy.id()),
                (Some(band), true) if band.as_str() != "near" => balk = CannotFire::TooSheltered(enemy.id()),
                (Some(band), _) => {
                    let band = if is_covered { "far".into() } else { band };
                    let (needs, shelter) =
                        (if band.as_str() == "near" { 5 } else { 6 }, is_covered.then_some(Shelter::Cover));
                    volley::gather(
                        &mut shots,
                        Shot {
                            bases: 1,
                            dice: 1,
                            range: line.length(),
                            band,
                            needs,
                            shelter,
                            confirm: None,
                            moved: false,
                            exposure: protection.exposure(),
                        },
                    );
                }
            }
        }
        if shots.is_empty() { Err(balk) } else { Ok(shots) }
    }

    /// For a forecast: those whom `side` would shoot at are under fire, though nobody is hit.
    pub(super) fn foresee_combat(&self, play: &mut Play, side: SideId) -> Vec<(usize, FireForecast)> {
        let prospects = self.prospects_of(&play.battle, side);
        for (_, prospect) in &prospects {
            if let FireForecast::Fires { target, .. } = prospect {
                play.battle.foresee_fire_on(*target);
            }
        }
        prospects
    }

    fn prospects_of(&self, battle: &Battle, side: SideId) -> Vec<(usize, FireForecast)> {
        let index = SpatialIndex::of(battle);
        let sight = self.sight(battle, &index);
        let troops = battle.those(|unit| unit.side() == side && unit.kind() != Kind::Artillery);
        troops.into_iter().map(|unit| (unit, self.small_arms(&sight, unit))).collect()
    }

    /// P2: only the active side rolls.
    pub(super) fn combat(&self, play: &mut Play, side: SideId) {
        play.emit(Event::phase_of(side, "melee and fire"));
        let prospects = self.prospects_of(&play.battle, side);
        let mut suffered: BTreeMap<Option<usize>, (u32, Cause)> = BTreeMap::new();
        for (number, prospect) in prospects {
            play.emit_all(targeting::excuse(&play.battle.units[number], &prospect));
            let unit = play.battle.units[number].id();
            let (target, hits, cause) = match prospect {
                FireForecast::Fires { target, shots, .. } => {
                    (target, volley::roll(play, unit, target, shots, "P6"), Cause::Fire)
                }
                FireForecast::Acts { action: blows @ Action { target: Some(target), .. }, .. } => {
                    let roll = play.roll("melee", unit, "blows", blows.factor(DICE) as u32, 6);
                    let hits = roll.successes(BLOW_HITS_ON);
                    let victims = vec![Victim { unit: target, hits, rolls: Vec::new() }];
                    play.emit(Action { factors: Vec::new(), rolls: vec![roll], victims, ..blows }.into());
                    (target, hits, Cause::Melee)
                }
                _ => continue,
            };
            suffered.entry(play.battle.find(target)).or_insert((0, cause)).0 += hits;
        }
        for (target, (hits, cause)) in suffered {
            if let Some(target) = target {
                play.wound(target, hits, cause, "P1");
            }
        }
    }
}
