//! Units and events, as plain data. The log stores them in this form.

mod cannon;
mod cannot_fire;
mod event;
mod ladder;
mod piece;
pub use cannon::{Cannonade, Colour, Gunnery, Load, Patch};
pub use cannot_fire::CannotFire;
pub use event::*;
pub use ladder::{Attempt, Climb, Deed, Effect, Factor, Ladder, Rung};
pub use piece::{Destination, LastSeen, Mood, OrderProgress, Piece, StandingOrders, Status, Stragglers};

mod turn_track;
pub use turn_track::{TurnStatus, TurnTrack};
