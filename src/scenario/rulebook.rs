//! Lets a scenario be checked against a rule set, without this module knowing any.

use super::settings::HouseValues;
use super::troops::Kind;
use super::unit_type::UnitType;
use crate::geometry::{Grid, GridKind};

/// What reading a scenario needs to know of a rule set.
pub trait Rulebook {
    fn name(&self) -> &'static str;

    /// The kinds of grid that it can be played on. The first is the usual one.
    fn grids(&self) -> &'static [GridKind];

    /// The keys that it lets a scenario set to `true` for some units.
    fn traits(&self) -> &'static [&'static str];

    fn house_values(&self) -> HouseValues;

    /// The kinds of unit under these house values, or what is wrong with the values.
    fn unit_types(&self, house: &HouseValues, grid: Grid) -> Result<Vec<(Kind, UnitType)>, String>;
}
