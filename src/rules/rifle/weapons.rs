//! Each weapon's range bands, and how many of a unit's bases may fire (R8, R9, R17).

use arrayvec::ArrayVec;

use super::house::House;
use super::troops::{MARKSMEN, MITRAILLEUSE, SMOOTHBORE};
use crate::engine::Unit;
use crate::geometry::{INCH, Length};
use crate::model::{CannotFire, Piece};
use crate::orders::Pace;
use crate::scenario::{Formation, Kind};

// R9: where a rifle's bands end. Each 12" is 200 yards.
pub const CLOSE_RANGE: Length = 12 * INCH;
pub const MEDIUM_RANGE: Length = 24 * INCH;
const LONG_RANGE: Length = 36 * INCH;
const MARKSMEN_RANGE: Length = 48 * INCH;

/// R8: the farthest that infantry may move and still fire.
pub const FIRING_MOVE: Length = 3 * INCH;

#[derive(Debug, Clone, Copy)]
pub struct RangeBand {
    pub name: &'static str,
    pub reach: Length,
    /// For a base that has not moved.
    pub dice: u32,
    pub needs: u8,
}

/// One weapon's bands, from the nearest outward. Troops who do not fire have none.
#[derive(Default)]
pub struct RangeBands(ArrayVec<RangeBand, 3>);

impl RangeBands {
    pub fn iter(&self) -> impl Iterator<Item = &RangeBand> {
        self.0.iter()
    }

    pub fn at(&self, range: Length) -> Option<RangeBand> {
        self.iter().find(|band| range <= band.reach).copied()
    }

    pub fn reach(&self) -> Option<Length> {
        self.iter().map(|band| band.reach).max()
    }
}

pub fn bands(house: &House, piece: &Piece) -> RangeBands {
    match piece.kind() {
        Kind::Infantry => rifle_bands(piece),
        Kind::Artillery => gun_bands(house, piece),
        Kind::Cavalry | Kind::Leader => RangeBands::default(),
    }
}

pub fn rifle_range(piece: &Piece) -> Length {
    if piece.spec.has_trait(MARKSMEN) {
        MARKSMEN_RANGE
    } else {
        LONG_RANGE
    }
}

// R9
fn rifle_bands(piece: &Piece) -> RangeBands {
    RangeBands(ArrayVec::from([
        RangeBand {
            name: "close",
            reach: CLOSE_RANGE,
            dice: 2,
            needs: 3,
        },
        RangeBand {
            name: "medium",
            reach: MEDIUM_RANGE,
            dice: 2,
            needs: 5,
        },
        RangeBand {
            name: "long",
            reach: rifle_range(piece),
            dice: 2,
            needs: 6,
        },
    ]))
}

// R17
fn gun_bands(house: &House, piece: &Piece) -> RangeBands {
    let weapon = piece.spec.weapon.as_ref().map(|weapon| weapon.as_str());
    let reach = match weapon {
        Some(MITRAILLEUSE) => house.mitrailleuse_range.0,
        Some(SMOOTHBORE) => house.smoothbore_range.0,
        _ => house.rifled_range.0,
    };
    let is_mitrailleuse = weapon == Some(MITRAILLEUSE);
    let dice = if is_mitrailleuse {
        house.mitrailleuse_dice.0
    } else {
        house.gun_dice.0
    };

    let mut bands = ArrayVec::new();
    if !is_mitrailleuse {
        bands.push(RangeBand {
            name: "canister",
            reach: house.canister_range.0,
            dice: house.canister_dice.0,
            needs: house.canister_hits_on.needs(),
        });
    }
    bands.push(RangeBand {
        name: "effective",
        reach: reach / 2,
        dice,
        needs: house.near_hits_on.needs(),
    });
    bands.push(RangeBand {
        name: "long",
        reach,
        dice,
        needs: house.far_hits_on.needs(),
    });
    RangeBands(bands)
}

/// R8: how many of the unit's bases can fire this turn.
pub fn firing_bases(unit: &Unit) -> Result<usize, CannotFire> {
    let formation = unit.piece.formation;
    if unit.now.pace == Some(Pace::Charge) {
        return Err(CannotFire::Charging);
    }
    if formation == Formation::Limbered {
        return Err(CannotFire::Limbered);
    }
    if formation == Formation::Unlimbered && unit.now.has_moved_at_all {
        return Err(CannotFire::GunsMoved);
    }
    if unit.now.distance > FIRING_MOVE {
        return Err(CannotFire::MovedTooFar);
    }
    let bases = manned_bases(&unit.piece);
    if bases == 0 {
        return Err(CannotFire::TooFewMen);
    }
    if formation == Formation::Column {
        return Ok(1);
    }
    Ok(bases as usize)
}

/// R8: each full base fires, and so does a remainder of more than half a base.
pub fn manned_bases(piece: &Piece) -> u32 {
    let per_base = piece.spec.base.figures;
    let full_bases = piece.present / per_base;
    let remainder = piece.present % per_base;
    if remainder * 2 > per_base {
        full_bases + 1
    } else {
        full_bases
    }
}
