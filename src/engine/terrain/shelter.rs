//! Cover from fire, judged base by base (R10).

use super::board;
use super::going::Going;
use crate::engine::Battle;
use crate::engine::Unit;
use crate::geometry::{Block, Point, Pose};
use crate::model::Exposure;
use crate::scenario::{Cover, Field};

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
        match self {
            Self::Exposed(exposure) => Some(exposure),
            Self::Open | Self::Covered => None,
        }
    }
}

impl Going {
    /// R10: whether men at `at` have cover from fire that comes from `firer`.
    pub fn is_covered(&self, field: &Field, at: Point, firer: Point) -> bool {
        if field.grid.is_board() {
            return board::is_cover(field, at);
        }
        let spot = Block::new(
            Pose {
                at,
                ..Pose::default()
            },
            0,
            0,
        );
        let cover = Cover::at(field, self.lining_within.0, &spot);
        cover.shelter(&spot, firer).is_some()
    }
}

/// The protection that `target`, standing as `block`, has from each of `firers`, which all face
/// one way.
pub fn against(
    battle: &Battle,
    going: &Going,
    firers: &[Pose],
    target: &Unit,
    block: &Block,
) -> Vec<Protection> {
    if firers.is_empty() {
        Vec::new()
    } else if battle.field.grid.is_board() {
        vec![protection_on_board(&battle.field, target); firers.len()]
    } else {
        protections_on_table(battle, going, firers, target, block)
    }
}

/// R20: cover in a cell is cover from every side.
fn protection_on_board(field: &Field, target: &Unit) -> Protection {
    if board::is_cover(field, target.piece.pose.at) {
        Protection::Covered
    } else {
        Protection::Open
    }
}

/// The firers spread their fire evenly along the target, from left to right.
fn protections_on_table(
    battle: &Battle,
    going: &Going,
    firers: &[Pose],
    target: &Unit,
    block: &Block,
) -> Vec<Protection> {
    let mut protections = vec![Protection::Open; firers.len()];
    let is_attacking = target.is_pinned()
        && battle
            .contacts
            .iter()
            .any(|contact| contact.attacker == target.id());
    let cover = Cover::at(&battle.field, going.lining_within.0, block)
        .for_troops(target.kind(), is_attacking);
    if cover.is_none() {
        return protections;
    }

    let viewpoint = firers[0];
    let mut bases: Vec<Block> = if target.stands() {
        target.piece.manned_bases().collect()
    } else {
        vec![*block]
    };
    bases.sort_by_key(|base| viewpoint.relative(base.centre()));
    let mut from_the_left: Vec<usize> = (0..firers.len()).collect();
    from_the_left.sort_by_key(|&firer| viewpoint.relative(firers[firer].at));

    for (place, firer) in from_the_left.into_iter().enumerate() {
        // The base in the middle of this firer's share of the target.
        let aimed_at = &bases[(2 * place + 1) * bases.len() / (2 * firers.len())];
        protections[firer] = protection_of(aimed_at, &bases, &cover, firers[firer].at);
    }
    protections
}

/// What `cover` does for `base`, which is one of `bases`, against a shot from `firer`.
fn protection_of(base: &Block, bases: &[Block], cover: &Cover, firer: Point) -> Protection {
    let is_sheltered = |base: &Block| cover.shelter(base, firer).is_some();
    if is_sheltered(base) {
        Protection::Covered
    } else if let Some(wall) = cover.wall()
        && !bases.iter().any(is_sheltered)
    {
        Protection::Exposed(Exposure::WrongSideOf(wall))
    } else {
        Protection::Exposed(Exposure::Outside)
    }
}
