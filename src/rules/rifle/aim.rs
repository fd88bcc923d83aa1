//! Who fires at whom, and with what chance: judged base by base (R7 to R11).

use super::Rifle;
use super::actions::{CHECKED, checked};
use super::weapons::{BAND, firing_bases};
use crate::engine::battle::Unit;
use crate::engine::terrain::shelter::{self, Protection};
use crate::engine::terrain::{ARC, Sight};
use crate::engine::{targeting, volley};
use crate::geometry::{Block, Length, Pose, Segment};
use crate::model::{CannotFire, Shelter, Shot};
use crate::orders::{Fire, Pace, Target};
use crate::scenario::{Formation, Kind};
use crate::view::{FireForecast, Stance};

/// R10: what shelters a target, and what that adds to the range. Only the larger applies.
pub(super) fn shelter(stance: Stance) -> (Option<Shelter>, Length) {
    match stance.formation {
        _ if stance.is_covered => (Some(Shelter::Cover), 2 * BAND),
        _ if stance.prone => (Some(Shelter::Prone), BAND),
        Formation::Skirmish => (Some(Shelter::Skirmishing), BAND),
        _ => (None, 0),
    }
}

impl Rifle {
    /// `unit` is unit number `me`, perhaps in a place where it only might stand.
    pub(super) fn choose_target(&self, sight: &Sight, me: usize, unit: &Unit) -> FireForecast {
        // R12: a unit that has been checked fires back, whatever its orders.
        let check = checked(unit);
        let is_checked = check.is_some();
        let fire = match check {
            Some(check) => check.provoked_by.map(|enemy| Fire::At(Target::Unit(enemy))),
            None => unit.command.fire(),
        };
        let Some(reach) = self.reach(&unit.piece).filter(|_| fire != Some(Fire::Hold) && unit.stands()) else {
            return FireForecast::Silent;
        };
        let fronts: Vec<Pose> = match firing_bases(unit) {
            // R20: on a board every base fires from the centre of the cell.
            Ok(bases) if self.grid.is_board() => vec![unit.piece.pose; bases],
            Ok(bases) => unit.piece.fronts().take(bases).collect(),
            Err(balk) => return FireForecast::Balked(balk),
        };
        let chosen = targeting::choose(sight, (me, unit), fire, reach, true, |target| {
            self.shots(sight, (me, unit), &fronts, target)
        });
        match chosen {
            Ok((target, shots, balked)) => {
                let target = sight.battle.units[target].id();
                let is_against_orders = unit
                    .command
                    .fire()
                    .is_some_and(|fire| fire != Fire::AtWill && fire.target() != Some(Target::Unit(target)));
                let balked =
                    if is_checked { is_against_orders.then_some(CannotFire::special(CHECKED, None)) } else { balked };
                FireForecast::Fires { target, shots, balked }
            }
            // It cannot see who checked it, so it has no enemy to give a reason about.
            Err(_) if check.is_some_and(|check| check.provoked_by.is_none()) => {
                FireForecast::Balked(CannotFire::NoTarget)
            }
            Err(CannotFire::TargetGone) if is_checked => FireForecast::Balked(CannotFire::NoTarget),
            Err(balk) => FireForecast::Balked(balk),
        }
    }

    fn shots(
        &self,
        sight: &Sight,
        (me, unit): (usize, &Unit),
        fronts: &[Pose],
        target: usize,
    ) -> Result<Vec<Shot>, CannotFire> {
        let (enemy, block) = (&sight.battle.units[target], &sight.index.blocks[target]);
        let is_opponent = unit.opponents.contains(&enemy.id());
        if enemy.piece.is_abandoned() {
            return Err(CannotFire::Abandoned(enemy.id()));
        }
        if enemy.is_pinned() && !is_opponent {
            return Err(CannotFire::InMelee(enemy.id()));
        }
        // R7: the last fire at a charger is at close range, with the arc judged from where the charge began.
        let is_last_fire = is_opponent && enemy.now.pace == Some(Pace::Charge);
        let seen_as = if is_last_fire { block.placed(enemy.now.start) } else { *block };
        // R20: a cell is in arc if its middle is.
        let seen_as = if self.grid.is_board() { Block::middle_of_cell(seen_as.pose.at) } else { seen_as };
        let bands = self.bands(&unit.piece);
        let band_at = |range: Length| bands.iter().find(|band| range <= band.reach);
        let mut shots: Vec<Shot> = Vec::new();
        let mut balk = CannotFire::OutOfArc(enemy.id());
        let protections = shelter::against(sight.battle, &self.going, fronts, enemy, block);
        for (&front, protection) in fronts.iter().zip(protections) {
            let Some(point) = seen_as.nearest_in_arc(front, ARC) else { continue };
            let line = Segment::new(front.at, if is_last_fire { block.nearest(front.at) } else { point });
            let (line, range) = match self.grid.is_board() {
                true => (Segment::new(front.at, enemy.piece.pose.at), self.grid.gap_to(block, front.at)),
                false => (line, line.length()),
            };
            let range = if is_last_fire { range.min(BAND) } else { range };
            if band_at(range).is_none() {
                balk =
                    if let CannotFire::OutOfArc(_) = balk { CannotFire::OutOfRange(enemy.id(), range) } else { balk };
                continue;
            }
            // A second rank sees what the first sees.
            if !is_last_fire
                && !sight.is_clear(
                    Segment::new(unit.piece.pose.offset(unit.piece.pose.relative(front.at).0, 0), line.to),
                    [me, target],
                )
            {
                balk = CannotFire::OutOfSight(enemy.id());
                continue;
            }

            let is_down = enemy.piece.prone
                || (enemy.piece.is_scattered()
                    && enemy.piece.largest_group().is_some_and(|group| group.mood.is_down()));
            let is_covered = protection == Protection::Covered;
            let (shelter, added) = shelter(Stance { formation: enemy.piece.formation, prone: is_down, is_covered });
            let shelter = shelter.map(|shelter| match shelter {
                Shelter::Prone if enemy.piece.is_scattered() => Shelter::GoneToGround,
                _ => shelter,
            });
            let Some(band) = band_at(range + added) else {
                balk = CannotFire::TooSheltered(enemy.id());
                continue;
            };
            // R11
            let is_difficult = matches!(enemy.now.pace, Some(Pace::Gallop | Pace::Charge))
                && matches!(
                    (enemy.kind(), enemy.piece.formation),
                    (Kind::Cavalry, Formation::Line | Formation::Foragers)
                )
                && range > 2 * BAND;
            let moved = unit.now.stirred;
            let shot = Shot {
                bases: 1,
                dice: if moved { 1 } else { band.dice },
                range,
                band: band.name.into(),
                needs: band.needs,
                shelter,
                confirm: is_difficult.then(|| self.house.confirm_on.needs()),
                moved,
                exposure: protection.exposure(),
            };
            volley::gather(&mut shots, shot);
        }
        if shots.is_empty() { Err(balk) } else { Ok(shots) }
    }
}
