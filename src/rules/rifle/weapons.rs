//! Range bands, and how many bases fire with how many dice (R8, R9, R17).

use arrayvec::ArrayVec;

use super::Rifle;
use crate::engine::battle::Unit;
use crate::geometry::{INCH, Length};
use crate::model::{CannotFire, Piece};
use crate::scenario::{Formation, Kind};

/// The trait of infantry who shoot farther.
pub const MARKSMEN: &str = "marksmen";
pub const GUNS: [&str; 3] = ["rifled", "smoothbore", "mitrailleuse"];
/// R9: 200 yards.
pub const BAND: Length = 12 * INCH;
/// R8: the farthest that infantry may move and still fire.
pub const FIRING_MOVE: Length = 3 * INCH;

#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub name: &'static str,
    pub reach: Length,
    /// For a base that has not moved.
    pub dice: u32,
    pub needs: u8,
}

impl Rifle {
    /// From the nearest outward.
    pub(super) fn bands(&self, piece: &Piece) -> ArrayVec<Band, 3> {
        let house = &self.house;
        let band = |name, reach, dice, needs| Band { name, reach, dice, needs };
        let shell = |reach: Length, dice| {
            [
                band("effective", reach / 2, dice, house.near_hits_on.needs()),
                band("long", reach, dice, house.far_hits_on.needs()),
            ]
        };
        let with_canister = |reach| {
            let [near, far] = shell(reach, house.gun_dice.0);
            [band("canister", house.canister_range.0, house.canister_dice.0, house.canister_hits_on.needs()), near, far]
                .into()
        };
        match (piece.kind(), piece.spec.weapon.as_ref().map(|weapon| weapon.as_str())) {
            (Kind::Infantry, _) => {
                let longest = BAND * if piece.spec.has_trait(MARKSMEN) { 4 } else { 3 };
                [band("close", BAND, 2, 3), band("medium", 2 * BAND, 2, 5), band("long", longest, 2, 6)].into()
            }
            (Kind::Artillery, Some("mitrailleuse")) => {
                shell(house.mitrailleuse_range.0, house.mitrailleuse_dice.0).into_iter().collect()
            }
            (Kind::Artillery, Some("smoothbore")) => with_canister(house.smoothbore_range.0),
            (Kind::Artillery, _) => with_canister(house.rifled_range.0),
            _ => ArrayVec::new(),
        }
    }

    pub(super) fn reach(&self, piece: &Piece) -> Option<Length> {
        self.bands(piece).iter().map(|band| band.reach).max()
    }
}

/// How many of the unit's bases can fire this turn.
pub fn firing_bases(unit: &Unit) -> Result<usize, CannotFire> {
    // R8: every three figures fire as a base, and so does a remainder of two.
    let per_base = unit.piece.spec.base.figures;
    let bases = unit.piece.present / per_base + u32::from(unit.piece.present % per_base * 2 > per_base);
    match unit.piece.formation {
        _ if unit.now.pace == Some(crate::orders::Pace::Charge) => Err(CannotFire::Charging),
        Formation::Limbered => Err(CannotFire::Limbered),
        Formation::Unlimbered if unit.now.stirred => Err(CannotFire::GunsMoved),
        _ if unit.now.distance > FIRING_MOVE => Err(CannotFire::MovedTooFar),
        _ if bases == 0 => Err(CannotFire::TooFewMen),
        Formation::Column => Ok(1),
        _ => Ok(bases as usize),
    }
}
