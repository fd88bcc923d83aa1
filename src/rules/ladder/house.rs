//! The house values, which `games/rules/ladder.toml` explains, and `Ladders`, which carries them to
//! each step of the turn.

use serde::Deserialize;

use super::rungs::Ladder;
use crate::engine::house::{self, Number, Percent};
use crate::engine::terrain::Going;
use crate::engine::victory::Victory;
use crate::geometry::Grid;
use crate::scenario::HouseValues;

/// The ladder rules under one scenario's house values.
pub struct Ladders {
    pub house: House,
    pub going: Going,
    pub victory: Victory,
    pub grid: Grid,
}

impl Ladders {
    pub fn new(values: &HouseValues, grid: Grid) -> Result<Self, String> {
        Ok(Self {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: house::read(values)?,
            grid,
        })
    }
}

/// What a modifier is worth.
pub type Rungs = Number<0, 10>;
/// A turn's move.
type Hexes = Number<1, 12>;
/// A weapon's range, in hexes.
type RangeInHexes = Number<1, 50>;

#[derive(Deserialize)]
pub struct House {
    pub shooting: Ladder,
    pub most_supports: Rungs,
    pub exposed_target: Rungs,
    pub prone_target: Rungs,
    pub cover: Rungs,
    pub works: Rungs,
    pub melee: Ladder,
    pub flank: Rungs,
    pub rear: Rungs,
    pub horse_on_open_foot: Rungs,
    pub uphill_or_cover: Rungs,
    pub rallying: Ladder,
    pub rally_friend: Rungs,
    pub rally_cover: Rungs,
    pub rally_shaken: Rungs,
    pub rally_enemy: Rungs,
    pub rally_enemy_within: Number<0, 50>,
    pub rising_cost: Number<0, 12>,
    pub infantry_move: Hexes,
    pub shooting_move: Hexes,
    pub cavalry_move: Hexes,
    pub limbered_move: Hexes,
    pub road_bonus: Number<0, 12>,
    pub formation_change_percent: Percent,
    pub dreyse_range: RangeInHexes,
    pub chassepot_range: RangeInHexes,
    pub mitrailleuse_range: RangeInHexes,
    pub french_range: RangeInHexes,
    pub krupp_range: RangeInHexes,
}
