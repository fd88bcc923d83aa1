//! Facing a charge, riding down, and the melee (R14 to R16).

use std::collections::{BTreeMap, BTreeSet};

use super::Rifle;
use super::actions::{CHARGE_TEST, FIGURES};
use crate::engine::battle::{Battle, Unit};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::id::UnitId;
use crate::model::{Action, ActionKind, Aspect, Cause, Contact, Event, Factor, Fighter, Mood, Piece, Status};
use crate::scenario::{Formation, Kind};

impl Rifle {
    pub(super) fn melee(&self, play: &mut Play) {
        play.emit(Event::phase("melee"));
        Self::face_charges(play);
        self.overrun_open_order(play);
        Self::take_guns(play);
        Self::ride_down(play);
        play.part(|unit| !unit.stands());
        for fight in fights(&play.battle) {
            self.fight(play, &fight);
        }
    }

    // R15
    fn face_charges(play: &mut Play) {
        let battle = &play.battle;
        let is_fresh_charge = |contact: &&Contact| contact.is_charge && contact.turn == battle.track.turn_in_hand();
        let fresh = battle.contacts.iter().filter(is_fresh_charge);
        let charges: BTreeSet<(usize, usize)> =
            fresh.filter_map(|charge| battle.find(charge.attacker).zip(battle.find(charge.defender))).collect();
        let tests = charges.iter().filter(|&&(by, unit)| !charges.contains(&(unit, by))).filter_map(|&(by, number)| {
            let (unit, figures, by) =
                (battle.units[number].id(), battle.units[by].piece.present, battle.units[by].id());
            let defender = &battle.units[number];
            let is_thin = defender.kind() == Kind::Infantry
                && matches!(defender.piece.formation, Formation::Line | Formation::Skirmish);
            (is_thin && figures > 0 && defender.stands()).then_some((number, unit, by, figures))
        });
        for (number, unit, by, figures) in tests.collect::<Vec<_>>() {
            let roll = play.roll("melee", unit, &format!("charge-{by}"), 1, 6);
            let times = match roll.total() {
                1 | 2 => 3,
                3 | 4 => 2,
                5 => 1,
                _ => 0,
            };
            play.emit(Event::from(Action {
                provoked_by: Some(by),
                factors: vec![Factor::new(FIGURES, figures as i32)],
                rolls: vec![roll],
                passed: Some(times == 0),
                ..Action::new(CHARGE_TEST, ActionKind::Morale, unit, "R15")
            }));
            Self::detach(play, number, times * figures, Mood::Fleeing, "R15");
        }
    }

    /// R16: skirmishers and foragers who are hit by formed troops are beaten without a fight.
    fn overrun_open_order(&self, play: &mut Play) {
        let battle = &play.battle;
        let beaten: BTreeMap<usize, UnitId> = (battle.contacts.iter().rev())
            .filter_map(|contact| Some((battle.unit(contact.attacker)?, battle.find(contact.defender)?)))
            .filter(|(attacker, _)| {
                attacker.stands() && !attacker.piece.formation.is_open() && attacker.kind() != Kind::Artillery
            })
            .filter(|&(_, defender)| {
                battle.units[defender].stands() && battle.units[defender].piece.formation.is_open()
            })
            .map(|(attacker, defender)| (defender, attacker.id()))
            .collect();
        for (number, by) in beaten {
            let (unit, present) = (play.battle.units[number].id(), play.battle.units[number].piece.present);
            play.emit(Event::Overrun { unit, by, rule: "R16".into() });
            Self::carry(play, by);
            Self::beat(play, number, (present / self.house.overrun_loses_one_in.0).max(1));
        }
    }

    /// R17: foot or horse who reach guns that nobody is serving take them.
    fn take_guns(play: &mut Play) {
        let batteries = play.battle.those(|unit| unit.piece.is_unmanned());
        if batteries.is_empty() {
            return;
        }
        let index = SpatialIndex::of(&play.battle);
        for number in batteries {
            let battle = &play.battle;
            let near = index.enemies_touching(battle, number, &index.blocks[number]);
            let mut troops = near.into_iter().map(|enemy| &battle.units[enemy]);
            if let Some(by) = troops.find(|enemy| enemy.kind() != Kind::Artillery).map(|enemy| enemy.id()) {
                play.emit(Event::Overrun { unit: battle.units[number].id(), by, rule: "R17".into() });
                Self::carry(play, by);
                Self::beat(play, number, 0);
            }
        }
    }

    /// R14: cavalry with no other fight on their hands destroy a unit within reach whose every man is in flight.
    fn ride_down(play: &mut Play) {
        // Those who have just been overrun get their first flight, as the losers of a melee do.
        let is_just_beaten = |unit: &Unit| {
            play.events.iter().any(|event| matches!(event, Event::Overrun { unit: beaten, .. } if *beaten == unit.id()))
        };
        let prey =
            play.battle.those(|unit| unit.piece.is_in_panic() && !unit.piece.is_unmanned() && !is_just_beaten(unit));
        if prey.is_empty() {
            return;
        }
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let caught = prey.into_iter().filter_map(|number| {
            let (unit, block) = (&battle.units[number], &index.blocks[number]);
            let near = index.enemies_touching(battle, number, block).into_iter().map(|enemy| &battle.units[enemy]);
            let is_free =
                |rider: &Unit| rider.opponents.iter().filter_map(|id| battle.unit(*id)).all(|other| !other.stands());
            let mut riders = battle.opponents_of(unit).into_iter().map(|enemy| &battle.units[enemy]).chain(near);
            riders
                .find(|rider| rider.kind() == Kind::Cavalry && rider.stands() && is_free(rider))
                .map(|rider| (number, rider.id()))
        });
        for (number, by) in caught.collect::<Vec<_>>() {
            play.emit(Event::Overrun { unit: play.battle.units[number].id(), by, rule: "R14".into() });
            Self::strike(play, number, u32::MAX, Cause::Melee);
        }
    }

    // R16
    fn fight(&self, play: &mut Play, units: &[usize]) {
        let settings = play.battle.settings.clone();
        let parties = settings
            .sides
            .each_ref()
            .map(|side| units.iter().copied().filter(|&n| play.battle.units[n].side() == side.id).collect::<Vec<_>>());
        let sides =
            parties.each_ref().map(|party| party.iter().map(|&number| self.fighter(play, number)).collect::<Vec<_>>());
        let totals = sides.each_ref().map(|side| side.iter().map(Fighter::total).sum::<u32>());
        let winner = (totals[0] != totals[1]).then(|| usize::from(totals[1] > totals[0]));
        play.emit(Event::Fought { sides, winner: winner.map(|rank| settings.sides[rank].id) });
        let Some(winner) = winner else { return };
        let losses = share_out(
            &play.battle,
            &parties[1 - winner],
            (totals[0].abs_diff(totals[1]) / self.house.margin_per_loss.0).max(1),
        );
        let price = share_out(&play.battle, &parties[winner], losses.iter().sum::<u32>() / 2);
        for (&number, figures) in parties[winner].iter().zip(price) {
            Self::carry(play, play.battle.units[number].id());
            Self::strike(play, number, figures, Cause::Melee);
        }
        for (&number, figures) in parties[1 - winner].iter().zip(losses) {
            Self::beat(play, number, figures);
        }
    }

    /// R16: the points of one figure.
    pub(super) fn worth(&self, kind: Kind) -> u32 {
        match kind {
            Kind::Infantry => 1,
            Kind::Cavalry => 2,
            _ => self.house.gunner_points.0,
        }
    }

    fn fighter(&self, play: &mut Play, number: usize) -> Fighter {
        let (battle, unit) = (&play.battle, &play.battle.units[number]);
        let each = self.worth(unit.kind());
        let attacks = battle.contacts.iter().filter(|contact| contact.attacker == unit.id()).filter_map(|contact| {
            let defender = battle.unit(contact.defender)?;
            Some((bonus(contact.aspect, &defender.piece), contact.aspect))
        });
        let (bonus, aspect) = attacks.max().unwrap_or((0, Aspect::Front));
        let (unit, points) = (unit.id(), each * unit.piece.present);
        Fighter { unit, points, aspect, bonus, roll: play.roll("melee", unit, "fight", 3, 6) }
    }

    /// R13: a unit that beats the enemy it charged has carried its objective.
    fn carry(play: &mut Play, unit: UnitId) {
        if play.battle.contacts.iter().any(|contact| contact.attacker == unit && contact.is_charge) {
            play.emit(Event::Carried { unit });
        }
    }

    fn beat(play: &mut Play, number: usize, losses: u32) {
        let unit = &play.battle.units[number];
        let (id, present, stragglers) = (unit.id(), unit.piece.present, unit.piece.stragglers.clone());
        if unit.kind() == Kind::Artillery {
            let crews = stragglers
                .iter()
                .map(|group| (group.figures, Some(group.number)))
                .chain([(present, None)])
                .filter(|(figures, _)| *figures > 0);
            play.emit_all(crews.map(|(figures, group)| Event::Lost { unit: id, figures, group, cause: Cause::Melee }));
            play.emit(Event::Removed { unit: id, status: Status::Captured, rule: Some("R16".into()) });
            return;
        }
        Self::strike(play, number, losses, Cause::Melee);
        Self::detach(play, number, present, Mood::Fleeing, "R16");
        if play.battle.units[number].is_pinned() {
            play.emit(Event::Parted { unit: id });
        }
    }
}

/// R16: the points for an attack on that side of `defender`.
pub(super) fn bonus(aspect: Aspect, defender: &Piece) -> u32 {
    2 * aspect as u32 * defender.spec.base.needed_for(defender.present)
}

/// The units of each fight: those who are joined by a chain of contacts.
fn fights(battle: &Battle) -> Vec<Vec<usize>> {
    let mut waiting: BTreeSet<usize> = battle.those(Unit::is_pinned).into_iter().collect();
    let mut fights = Vec::new();
    while let Some(first) = waiting.pop_first() {
        let (mut fight, mut next) = (vec![first], 0);
        while let Some(&unit) = fight.get(next) {
            fight.extend(
                battle.units[unit]
                    .opponents
                    .iter()
                    .filter_map(|id| battle.find(*id))
                    .filter(|other| waiting.remove(other)),
            );
            next += 1;
        }
        fight.sort_unstable();
        fights.push(fight);
    }
    fights
}

/// Shares losses out a figure at a time, each to whichever unit then has most men.
fn share_out(battle: &Battle, units: &[usize], losses: u32) -> Vec<u32> {
    let mut shares = vec![0; units.len()];
    for _ in 0..losses {
        let left = |place: usize| battle.units[units[place]].piece.present - shares[place];
        let Some(strongest) = (0..units.len()).rev().max_by_key(|&place| left(place)).filter(|&place| left(place) > 0)
        else {
            break;
        };
        shares[strongest] += 1;
    }
    shares
}
