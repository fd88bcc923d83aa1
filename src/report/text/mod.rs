//! Turns a view into English sentences, which the rest of `report` lays out.
//!
//! Calls run one way. `names` and `grammar` are at the bottom. `places`, `conditions`,
//! `orders`, `choices`, `hindrances`, `shots`,
//! `losses`, `melee`, `stage` and `units` make phrases from them, and `events` tells a single
//! event. `story`, `news`, `summary` and `outlook` tell a whole turn. A rule set's own words come
//! from `View::wording`.

pub mod choices;
pub mod conditions;
pub mod events;
mod grammar;
pub mod hindrances;
mod losses;
mod melee;
pub mod names;
mod news;
pub mod orders;
pub mod outlook;
pub mod places;
pub mod score;
pub mod shots;
pub mod stage;
pub mod standings;
pub mod story;
pub mod summary;
pub mod units;
