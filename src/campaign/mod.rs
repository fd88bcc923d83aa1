//! What carries over from one battle to the next.

mod linked;

pub use linked::CampaignPosition;
