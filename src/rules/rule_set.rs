//! What a rule set tells the registry about itself. Each folder's `mod.rs` fills one in.

use crate::engine::Rules;
use crate::geometry::{Grid, GridKind};
use crate::orders::Ammunition;
use crate::scenario::{BuiltIn, HouseValues, Kind, Rulebook, UnitType};
use crate::view::Wording;

pub struct RuleSet {
    pub name: &'static str,
    /// Rule sets are listed in this order. The first is for a scenario that names none.
    pub place_in_list: u32,
    /// Rises whenever the same orders and dice could give another result.
    pub revision: u32,
    /// The kinds of table that it can be played on.
    pub grids: &'static [GridKind],
    /// The usual house values, as TOML.
    pub house: &'static str,
    /// The scenarios that come with it.
    pub scenarios: &'static [BuiltIn],
    /// The keys that a scenario may set to `true` for some of its units.
    pub traits: &'static [&'static str],
    /// What it adds to the order language.
    pub ammunition: &'static [Ammunition],
    pub wording: &'static dyn Wording,
    pub load: Loader,
}

inventory::collect!(RuleSet);

/// Sets the rules up for one scenario, or says which house value is wrong.
type Loader = fn(&HouseValues, Grid) -> Result<Box<dyn Rules>, String>;

impl Rulebook for RuleSet {
    fn name(&self) -> &'static str {
        self.name
    }

    fn grids(&self) -> &'static [GridKind] {
        self.grids
    }

    fn traits(&self) -> &'static [&'static str] {
        self.traits
    }

    fn house_values(&self) -> HouseValues {
        toml::from_str(self.house).expect("the built-in house values are TOML")
    }

    fn unit_types(&self, house: &HouseValues, grid: Grid) -> Result<Vec<(Kind, UnitType)>, String> {
        let rules = (self.load)(house, grid)?;
        Ok(rules.unit_types())
    }
}
