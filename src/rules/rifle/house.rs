//! The house values, which `games/rules/rifle.toml` explains, and `Rifle`, which carries them to
//! each step of the turn.

use serde::Deserialize;

use crate::engine::Battle;
use crate::engine::house::{self, DieScore, Margin, Measure, Number, Percent, Range, Size, Stride};
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::SightDepths;
use crate::engine::terrain::{Going, Sight};
use crate::engine::victory::Victory;
use crate::geometry::Grid;
use crate::scenario::HouseValues;

/// The rifle rules under one scenario's house values.
pub struct Rifle {
    pub house: House,
    pub going: Going,
    pub victory: Victory,
    pub grid: Grid,
}

impl Rifle {
    pub fn new(values: &HouseValues, grid: Grid) -> Result<Self, String> {
        Ok(Self {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: Victory {
                counts_figures: true,
                ..house::read(values)?
            },
            grid,
        })
    }

    /// R7, R18: who can see whom, as the units stand.
    pub fn lines_of_sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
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

#[derive(Deserialize)]
pub struct House {
    pub base_width: Size,
    pub foot_depth: Size,
    pub mounted_depth: Size,
    pub open_order_gap: Measure<0, 600>,
    pub troopers_per_base: Number<1, 10>,
    pub gunners_per_gun: Number<1, 10>,
    pub formation_change_percent: Percent,
    pub rising_cost: Measure<0, 300>,
    pub wood_sight: Margin,
    pub confirm_on: DieScore,
    pub rejoin_within: Margin,
    pub margin_per_loss: Number<1, 100>,
    pub overrun_loses_one_in: Number<1, 100>,
    pub gunner_points: Number<0, 10>,
    pub rifled_range: Range,
    pub smoothbore_range: Range,
    pub mitrailleuse_range: Range,
    pub gun_dice: Number<1, 20>,
    pub mitrailleuse_dice: Number<1, 20>,
    pub near_hits_on: DieScore,
    pub far_hits_on: DieScore,
    pub canister_range: Range,
    pub canister_dice: Number<1, 20>,
    pub canister_hits_on: DieScore,
    pub limbered_move: Stride,
    pub move_per_cell: Measure<100, 600>,
    pub gun_pivot: Number<0, 180>,
}
