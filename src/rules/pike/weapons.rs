//! The range bands of muskets, pistols and guns (P3, P4, P6).

use super::actions::{CANISTER, ROUNDSHOT};
use super::house::House;
use crate::geometry::Length;
use crate::scenario::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WeaponBand {
    NearMusket,
    FarMusket,
    Pistol,
    Canister,
    Roundshot,
}

impl WeaponBand {
    /// The bands of that kind of unit, from the nearest outward.
    pub fn all_for(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Infantry => &[Self::NearMusket, Self::FarMusket],
            Kind::Cavalry => &[Self::Pistol],
            Kind::Artillery => &[Self::Canister, Self::Roundshot],
            Kind::Leader => &[],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NearMusket => "near",
            Self::FarMusket => "far",
            Self::Pistol => "pistol",
            Self::Canister => CANISTER,
            Self::Roundshot => ROUNDSHOT,
        }
    }

    pub fn reach(self, house: &House) -> Length {
        match self {
            Self::NearMusket => house.musket_near.0,
            Self::FarMusket => house.musket_far.0,
            Self::Pistol => house.pistol_range.0,
            Self::Canister => house.cone_length.0,
            Self::Roundshot => house.stick_length.0,
        }
    }
}

pub fn band_at(house: &House, kind: Kind, range: Length) -> Option<WeaponBand> {
    let mut bands = WeaponBand::all_for(kind).iter().copied();
    bands.find(|band| range <= band.reach(house))
}
