//! Cover from one unit's fire, judged base by base (R10).

use super::{Going, board};
use crate::engine::battle::{Battle, Unit};
use crate::geometry::{Block, Pose};
use crate::model::Exposure;
use crate::scenario::Cover;

/// What the ground does for the base that one firing base aims at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protection {
    Open,
    Covered,
    /// The target has cover at hand, but not from this shot.
    Exposed(Exposure),
}

impl Protection {
    pub fn exposure(self) -> Option<Exposure> {
        if let Self::Exposed(exposure) = self { Some(exposure) } else { None }
    }
}

/// One for each of `firers`, which all face one way. They spread their fire evenly along the target, left to right.
pub fn against(battle: &Battle, going: &Going, firers: &[Pose], target: &Unit, block: &Block) -> Vec<Protection> {
    let field = &battle.field;
    let Some(first) = firers.first() else { return Vec::new() };
    if field.grid.is_board() {
        let protection =
            if board::is_cover(field, target.piece.pose.at) { Protection::Covered } else { Protection::Open };
        return vec![protection; firers.len()];
    }
    let is_attacking = target.is_pinned() && battle.contacts.iter().any(|contact| contact.attacker == target.id());
    let cover = Cover::at(field, going.lining_within.0, block).for_troops(target.kind(), is_attacking);
    if cover.is_none() {
        return vec![Protection::Open; firers.len()];
    }
    let mut bases: Vec<Block> = if target.stands() { target.piece.manned_bases().collect() } else { vec![*block] };
    bases.sort_by_key(|base| first.relative(base.centre()));
    let mut from_the_left: Vec<usize> = (0..firers.len()).collect();
    from_the_left.sort_by_key(|&firer| first.relative(firers[firer].at));

    let mut protections = vec![Protection::Open; firers.len()];
    for (place, firer) in from_the_left.into_iter().enumerate() {
        let base = &bases[(2 * place + 1) * bases.len() / (2 * firers.len())];
        let is_sheltered = |base: &Block| cover.shelter(base, firers[firer].at).is_some();
        protections[firer] = match cover.wall() {
            _ if is_sheltered(base) => Protection::Covered,
            Some(wall) if !bases.iter().any(is_sheltered) => Protection::Exposed(Exposure::WrongSideOf(wall)),
            _ => Protection::Exposed(Exposure::Outside),
        };
    }
    protections
}
