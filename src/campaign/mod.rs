//! What carries over from one battle of a campaign to the next, and how the campaign stands.

mod linked;
mod standings;

pub use linked::CampaignPosition;
pub use standings::{FoughtBattle, standings};
