//! How far each weapon shoots, and where its long range begins (L5, L8).

use super::house::House;
use super::troops::{CHASSEPOT, DREYSE, FRENCH_GUN, MITRAILLEUSE};
use crate::model::Piece;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShotRange {
    Short,
    Long,
}

impl ShotRange {
    pub fn name(self) -> &'static str {
        match self {
            Self::Short => "short",
            Self::Long => "long",
        }
    }
}

/// In hexes. `None` for a unit with no weapon.
pub fn reach(house: &House, piece: &Piece) -> Option<i64> {
    let hexes = match piece.spec.weapon?.as_str() {
        DREYSE => house.dreyse_range,
        CHASSEPOT => house.chassepot_range,
        MITRAILLEUSE => house.mitrailleuse_range,
        FRENCH_GUN => house.french_range,
        _ => house.krupp_range,
    };
    Some(hexes.0.into())
}

/// Beyond half its reach is long range, for every weapon but the Dreyse. `None` is out of range.
pub fn band(house: &House, piece: &Piece, hexes: i64) -> Option<ShotRange> {
    let reach = reach(house, piece)?;
    if hexes > reach {
        None
    } else if hexes * 2 > reach && piece.spec.weapon != Some(DREYSE.into()) {
        Some(ShotRange::Long)
    } else {
        Some(ShotRange::Short)
    }
}
