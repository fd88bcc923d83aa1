//! Who fires at whom, and with what chance, judged base by base (R7 to R11). No dice are rolled
//! here, so forecasts use it as well as the fire step.

use super::actions::{CHECKED, checked};
use super::house::Rifle;
use super::weapons::{self, CLOSE_RANGE, MEDIUM_RANGE, RangeBands};
use crate::engine::Unit;
use crate::engine::terrain::shelter::{self, Protection};
use crate::engine::terrain::{ARC, Sight};
use crate::engine::{targeting, volley};
use crate::geometry::{Block, INCH, Length, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{CannotFire, Marker, Piece, Shelter, Shot};
use crate::orders::{Fire, Pace, Target};
use crate::scenario::{Formation, Kind};
use crate::view::{FireForecast, Stance};

/// `unit` is the unit of that `number`, perhaps in a place where it only might stand.
pub fn choose_target(rules: &Rifle, sight: &Sight, number: usize, unit: &Unit) -> FireForecast {
    // R12: a unit that has been checked fires back, whatever its orders.
    let check = checked(unit);
    let fire = match check {
        Some(check) => check.provoked_by.map(|enemy| Fire::At(Target::Unit(enemy))),
        None => unit.command.fire(),
    };
    if fire == Some(Fire::Hold) || !unit.stands() {
        return FireForecast::Silent;
    }
    let bands = weapons::bands(&rules.house, &unit.piece);
    let Some(reach) = bands.reach() else {
        return FireForecast::Silent;
    };
    let fronts = match firing_fronts(rules, unit) {
        Ok(fronts) => fronts,
        Err(reason) => return FireForecast::Balked(reason),
    };
    let firer = Firer {
        rules,
        sight,
        number,
        unit,
        bands,
        fronts,
    };
    let chosen = targeting::choose(
        sight,
        (number, unit),
        fire,
        reach,
        targeting::FieldOfFire::Ahead,
        |target| firer.shots_at(target),
    );
    match chosen {
        Ok((target, shots, mut diverted)) => {
            let target = sight.battle.units[target].id();
            if check.is_some() {
                diverted = diverted_by_check(unit, target);
            }
            FireForecast::Fires {
                target,
                shots,
                balked: diverted,
            }
        }
        Err(reason) => match check {
            Some(check) => FireForecast::Balked(why_check_is_unanswered(check, reason)),
            None => FireForecast::Balked(reason),
        },
    }
}

/// R7: where each firing base measures from.
fn firing_fronts(rules: &Rifle, unit: &Unit) -> Result<Vec<Pose>, CannotFire> {
    let bases = weapons::firing_bases(unit)?;
    if rules.grid.is_board() {
        // R20: every base fires from the centre of the cell.
        return Ok(vec![unit.piece.pose; bases]);
    }
    Ok(unit.piece.fronts().take(bases).collect())
}

/// The reason that a checked unit gives, if firing at `target` goes against its orders.
fn diverted_by_check(unit: &Unit, target: UnitId) -> Option<CannotFire> {
    let ordered = unit.command.fire()?;
    if ordered == Fire::AtWill || ordered.target() == Some(Target::Unit(target)) {
        return None;
    }
    Some(CannotFire::special(CHECKED, None))
}

/// A unit that cannot see who checked it has no enemy to give a reason about.
fn why_check_is_unanswered(check: Marker, reason: CannotFire) -> CannotFire {
    if check.provoked_by.is_none() || reason == CannotFire::TargetGone {
        return CannotFire::NoTarget;
    }
    reason
}

/// A unit that is able to fire, and is looking for a target.
struct Firer<'a> {
    rules: &'a Rifle,
    sight: &'a Sight<'a>,
    number: usize,
    unit: &'a Unit,
    bands: RangeBands,
    fronts: Vec<Pose>,
}

/// An enemy that it might fire at.
struct Candidate<'a> {
    number: usize,
    unit: &'a Unit,
    block: &'a Block,
    /// What must lie within a base's arc.
    block_for_arc: Block,
    /// R7: whether it has just charged the firer, who then has a last fire at close range.
    is_charging_home: bool,
}

impl Firer<'_> {
    fn shots_at(&self, target: usize) -> Result<Vec<Shot>, CannotFire> {
        let enemy = self.candidate(target)?;
        let protections = shelter::against(
            self.sight.battle,
            &self.rules.going,
            &self.fronts,
            enemy.unit,
            enemy.block,
        );
        let mut shots = Vec::new();
        let mut reason = CannotFire::OutOfArc(enemy.unit.id());
        for (&front, protection) in self.fronts.iter().zip(protections) {
            let Some(point) = enemy.block_for_arc.nearest_in_arc(front, ARC) else {
                continue;
            };
            match self.shot_from(front, point, &enemy, protection) {
                Ok(shot) => volley::gather(&mut shots, shot),
                // Range is the reason only if no base before this one had the enemy in its arc.
                Err(CannotFire::OutOfRange(..)) if !matches!(reason, CannotFire::OutOfArc(_)) => {}
                Err(why) => reason = why,
            }
        }
        if shots.is_empty() {
            Err(reason)
        } else {
            Ok(shots)
        }
    }

    fn candidate(&self, number: usize) -> Result<Candidate<'_>, CannotFire> {
        let enemy = &self.sight.battle.units[number];
        let block = &self.sight.index.blocks[number];
        let is_opponent = self.unit.opponents.contains(&enemy.id());
        if enemy.piece.is_abandoned() {
            return Err(CannotFire::Abandoned(enemy.id()));
        }
        if enemy.is_pinned() && !is_opponent {
            return Err(CannotFire::InMelee(enemy.id()));
        }
        let is_charging_home = is_opponent && enemy.now.pace == Some(Pace::Charge);
        // R7: the arc to a charger is judged from where the charge began.
        let mut block_for_arc = if is_charging_home {
            block.placed(enemy.now.start)
        } else {
            *block
        };
        if self.rules.grid.is_board() {
            // R20: a cell is in arc if its middle is.
            block_for_arc = Block::middle_of_cell(block_for_arc.pose.at);
        }
        Ok(Candidate {
            number,
            unit: enemy,
            block,
            block_for_arc,
            is_charging_home,
        })
    }

    /// The shot of the base at `front`. `point` is the nearest part of the enemy in its arc.
    fn shot_from(
        &self,
        front: Pose,
        point: Point,
        enemy: &Candidate,
        protection: Protection,
    ) -> Result<Shot, CannotFire> {
        let id = enemy.unit.id();
        let range = self.range(front, point, enemy);
        if self.bands.at(range).is_none() {
            return Err(CannotFire::OutOfRange(id, range));
        }
        if !enemy.is_charging_home && !self.can_see(front, point, enemy) {
            return Err(CannotFire::OutOfSight(id));
        }
        let shelter = shelter_of(&enemy.unit.piece, protection);
        let Some(band) = self.bands.at(range + range_added_by(shelter)) else {
            return Err(CannotFire::TooSheltered(id));
        };
        let confirm = if is_difficult_target(enemy.unit, range) {
            Some(self.rules.house.confirm_on.needs())
        } else {
            None
        };
        let moved = self.unit.now.has_moved_at_all;
        Ok(Shot {
            bases: 1,
            dice: if moved { 1 } else { band.dice },
            range,
            band: band.name.into(),
            needs: band.needs,
            shelter,
            confirm,
            moved,
            exposure: protection.exposure(),
        })
    }

    fn range(&self, front: Pose, point: Point, enemy: &Candidate) -> Length {
        let grid = &self.rules.grid;
        let range = if grid.is_board() {
            grid.gap_to(enemy.block, front.at)
        } else if enemy.is_charging_home {
            Segment::new(front.at, enemy.block.nearest(front.at)).length()
        } else {
            Segment::new(front.at, point).length()
        };
        if enemy.is_charging_home {
            range.min(CLOSE_RANGE)
        } else {
            range
        }
    }

    fn can_see(&self, front: Pose, point: Point, enemy: &Candidate) -> bool {
        // A second rank sees what the first sees.
        let pose = self.unit.piece.pose;
        let (right, _ahead) = pose.relative(front.at);
        let from = pose.offset(right, 0);
        let to = if self.rules.grid.is_board() {
            enemy.unit.piece.pose.at
        } else {
            point
        };
        self.sight
            .is_clear(Segment::new(from, to), [self.number, enemy.number])
    }
}

fn shelter_of(target: &Piece, protection: Protection) -> Option<Shelter> {
    let has_gone_to_ground = target.is_scattered()
        && target
            .largest_group()
            .is_some_and(|group| group.mood.is_down());
    let stance = Stance {
        formation: target.formation,
        prone: target.prone || has_gone_to_ground,
        is_covered: protection == Protection::Covered,
    };
    match best_shelter(stance) {
        Some(Shelter::Prone) if target.is_scattered() => Some(Shelter::GoneToGround),
        shelter => shelter,
    }
}

/// R10: only the best of a target's shelters counts.
pub fn best_shelter(stance: Stance) -> Option<Shelter> {
    if stance.is_covered {
        Some(Shelter::Cover)
    } else if stance.prone {
        Some(Shelter::Prone)
    } else if stance.formation == Formation::Skirmish {
        Some(Shelter::Skirmishing)
    } else {
        None
    }
}

// R10
pub fn range_added_by(shelter: Option<Shelter>) -> Length {
    match shelter {
        Some(Shelter::Cover) => 24 * INCH,
        Some(_) => 12 * INCH,
        None => 0,
    }
}

/// R11: hits on galloping cavalry at long range must be confirmed.
fn is_difficult_target(enemy: &Unit, range: Length) -> bool {
    matches!(enemy.now.pace, Some(Pace::Gallop | Pace::Charge))
        && enemy.kind() == Kind::Cavalry
        && matches!(enemy.piece.formation, Formation::Line | Formation::Foragers)
        && range > MEDIUM_RANGE
}
