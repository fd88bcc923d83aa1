//! Checks scenario and campaign files, and builds what they describe. The first mistake stops the
//! work, and is reported with its line.
//!
//! Throughout, `written` is a value as the file has it, with its place.

mod campaign;
mod campaign_roles;
mod campaign_routes;
mod features;
mod ground;
mod groups;
mod parse;
mod places;
mod scenario;
mod sides;
mod syntax;
mod unit_spec;
mod units;
mod values;
mod zones;

pub use campaign::read_campaign;
pub use scenario::read;
pub use units::recruit;
