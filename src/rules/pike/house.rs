//! The house values, which `games/rules/pike.toml` explains, and `Pike`, which carries them to each
//! step of the turn.

use serde::Deserialize;

use crate::engine::Battle;
use crate::engine::house::{self, Margin, Measure, Number, Size, Stride};
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::SightDepths;
use crate::engine::terrain::{Going, Sight};
use crate::engine::victory::Victory;
use crate::geometry::Grid;
use crate::scenario::HouseValues;

/// The pike rules under one scenario's house values.
pub struct Pike {
    pub house: House,
    pub going: Going,
    pub victory: Victory,
    pub grid: Grid,
}

impl Pike {
    pub fn new(values: &HouseValues, grid: Grid) -> Result<Self, String> {
        Ok(Self {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: house::read(values)?,
            grid,
        })
    }

    /// Who can see whom, as the units stand.
    pub fn lines_of_sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        if !self.house.terrain {
            return Sight::new(battle, index, None);
        }
        Sight::new(
            battle,
            index,
            Some(SightDepths {
                wood: self.house.wood_sight.0,
                village: self.going.lining_within.0,
            }),
        )
    }
}

/// A weapon's range, or a length along a template.
type WeaponLength = Measure<50, 12_000>;

#[derive(Deserialize)]
pub struct House {
    pub base_width: Size,
    pub foot_depth: Size,
    pub mounted_depth: Size,
    pub stick_length: WeaponLength,
    pub stick_width: Measure<10, 600>,
    pub green_length: Margin,
    pub band_length: WeaponLength,
    pub near_mark: Margin,
    pub far_mark: Margin,
    pub cone_length: WeaponLength,
    pub cone_width: Measure<50, 2400>,
    pub cone_near: WeaponLength,
    pub musket_near: WeaponLength,
    pub musket_far: WeaponLength,
    pub pistol_range: WeaponLength,
    pub leader_within: Margin,
    pub melee_weariness: Number<0, 6>,
    pub foot_move: Stride,
    pub horse_move: Stride,
    pub gun_move: Stride,
    pub heavy_dice: Number<0, 6>,
    pub experience: Number<0, 6>,
    pub terrain: bool,
    pub wood_sight: Margin,
}
