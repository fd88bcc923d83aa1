//! Who fires at whom, and with what chance: judged base by base (R7 to R11).

use super::Rifle;
use super::weapons::{BAND, firing_bases};
use crate::geometry::{Length, Pose, Segment};
use crate::orders::{Fire, Pace, Target};
use crate::rules::battle::Unit;
use crate::rules::table::{ARC, Sight};
use crate::scenario::{Formation, Kind};
use crate::view::{Balk, Prospect, Shelter, Shot};

impl Rifle {
    /// `unit` is unit number `me`, perhaps in a place where it only might stand.
    pub(super) fn choose_target(&self, sight: &Sight, me: usize, unit: &Unit) -> Prospect {
        let (battle, layout) = (sight.battle, sight.layout);
        // R12: a unit that has been checked fires back, whatever its orders.
        let fire = unit.now.checked_by.map(|enemy| Fire::At(Target::Unit(enemy))).or(unit.command.fire());
        let Some(reach) = self.reach(unit).filter(|_| fire != Some(Fire::Hold) && unit.stands()) else {
            return Prospect::Silent;
        };
        let fronts: Vec<Pose> = match firing_bases(unit) {
            Ok(bases) => unit.fronts().take(bases).collect(),
            Err(balk) => return Prospect::Balked(balk),
        };
        let at = |target: usize| {
            self.shots(sight, (me, unit), &fronts, target).map(|shots| (battle.units[target].id, shots))
        };
        let (mut balked, mut favoured) = (None, None);
        match fire {
            Some(Fire::At(Target::Enemy(kind))) => favoured = kind,
            Some(Fire::At(named)) => match layout.target(battle, me, named, |_| true).map(at) {
                Some(Ok((target, shots))) => return Prospect::Fires { target, shots, balked },
                Some(Err(balk)) => balked = Some(balk),
                None => {}
            },
            _ => {}
        }
        let block = unit.block();
        let is_ahead = |&enemy: &usize| {
            let (right, ahead) = unit.pose.relative(layout.blocks[enemy].pose.at);
            let slack = block.width + block.depth + layout.blocks[enemy].width + layout.blocks[enemy].depth;
            // The arc is less than 3 wide for every 5 ahead.
            unit.opponents.contains(&battle.units[enemy].id) || (right.abs() - slack) * 5 <= (ahead + slack) * 3
        };
        let mut enemies: Vec<_> = (layout.enemies_near(me, block.bounds.grown(reach)).into_iter().filter(is_ahead))
            .map(|enemy| {
                let other = &battle.units[enemy];
                let is_second_best = favoured.is_some_and(|kind| other.kind != kind);
                (is_second_best, !unit.opponents.contains(&other.id), block.gap(&layout.blocks[enemy]), enemy)
            })
            .collect();
        enemies.sort_unstable();
        let mut nearest_balk = None;
        for (.., enemy) in enemies {
            match at(enemy) {
                Ok((target, shots)) => return Prospect::Fires { target, shots, balked },
                Err(balk) => nearest_balk = nearest_balk.or(Some(balk)),
            }
        }
        Prospect::Balked(balked.or(nearest_balk).unwrap_or(Balk::NoTarget))
    }

    fn shots(
        &self,
        sight: &Sight,
        (me, unit): (usize, &Unit),
        fronts: &[Pose],
        target: usize,
    ) -> Result<Vec<Shot>, Balk> {
        let (enemy, block) = (&sight.battle.units[target], &sight.layout.blocks[target]);
        let is_opponent = unit.opponents.contains(&enemy.id);
        if enemy.is_pinned() && !is_opponent {
            return Err(Balk::InMelee(enemy.id));
        }
        // R7: the last fire at a charger is at close range, with the arc judged from where the charge began.
        let is_last_fire = is_opponent && enemy.now.pace == Some(Pace::Charge);
        let seen_as = if is_last_fire { block.placed(enemy.now.start) } else { *block };
        let bands = self.bands(unit);
        let band_at = |range: Length| bands.iter().find(|band| range <= band.reach);
        let mut shots: Vec<Shot> = Vec::new();
        let mut balk = Balk::OutOfArc(enemy.id);
        for &front in fronts {
            let Some(point) = seen_as.nearest_in_arc(front, ARC) else { continue };
            let line = Segment::new(front.at, if is_last_fire { block.nearest(front.at) } else { point });
            let range = if is_last_fire { line.length().min(BAND) } else { line.length() };
            if band_at(range).is_none() {
                balk = if let Balk::OutOfArc(_) = balk { Balk::OutOfRange(enemy.id, range) } else { balk };
                continue;
            }
            if !is_last_fire && !sight.is_clear(line, [me, target]) {
                balk = Balk::OutOfSight(enemy.id);
                continue;
            }
            // R10: only the larger applies.
            let is_down = enemy.prone
                || (enemy.is_scattered() && enemy.largest_group().is_some_and(|group| group.mood.is_down()));
            let (shelter, added) = match enemy.formation {
                _ if self.going.is_covered(&sight.battle.field, line, block) => (Some(Shelter::Cover), 2 * BAND),
                _ if is_down => (Some(Shelter::Prone), BAND),
                Formation::Skirmish => (Some(Shelter::Skirmishing), BAND),
                _ => (None, 0),
            };
            let Some(band) = band_at(range + added) else {
                balk = Balk::TooSheltered(enemy.id);
                continue;
            };
            // R11
            let is_difficult = matches!(enemy.now.pace, Some(Pace::Gallop | Pace::Charge))
                && matches!((enemy.kind, enemy.formation), (Kind::Cavalry, Formation::Line | Formation::Foragers))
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
            };
            match shots
                .iter_mut()
                .find(|like| (like.band, like.shelter, like.confirm) == (shot.band, shelter, shot.confirm))
            {
                Some(like) => {
                    *like = Shot {
                        bases: like.bases + 1,
                        dice: like.dice + shot.dice,
                        range: like.range.min(range),
                        ..shot
                    }
                }
                None => shots.push(shot),
            }
        }
        shots.sort_by_key(|shot| (shot.needs, shot.range));
        if shots.is_empty() { Err(balk) } else { Ok(shots) }
    }
}
