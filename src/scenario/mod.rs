//! A battle as its author set it out: the ground, the sides and their troops. `build` reads one
//! from a TOML file. The rest is plain data, which the log stores as it is.

mod base;
mod build;
mod built_in;
mod campaign;
mod campaign_file;
mod cell_terrain;
mod cover;
mod definition;
mod field;
mod file;
mod formation;
mod limits;
mod room;
mod rulebook;
mod seniority;
mod settings;
mod side;
mod side_index;
mod soundness;
mod terrain;
mod troops;
mod unit_type;

pub use base::{Base, LossUnit};
pub use build::{read, read_campaign, recruit};
pub use built_in::{BUILT_IN_CAMPAIGNS, BuiltIn, STARTER};
pub use campaign::{Campaign, CampaignBattle, Veteran};
pub use cell_terrain::CellTerrain;
pub use cover::Cover;
pub use definition::Scenario;
pub use field::{Field, Objective};
pub use formation::Formation;
pub use limits::{MAX_GROUP_UNITS, MAX_MEGABYTES, MAX_TURNS, MAX_UNITS};
pub use room::{Footprint, may_mingle, share_ground};
pub use rulebook::Rulebook;
pub use seniority::{Seniority, Station};
pub use settings::{CounterMoves, HouseValues, Settings};
pub use side::{Commander, Edge, Side};
pub use side_index::{PerSide, SideIndex};
pub use terrain::{Feature, Shape, Terrain};
pub use troops::{GroupName, Kind, UnitSpec};
pub use unit_type::UnitType;
