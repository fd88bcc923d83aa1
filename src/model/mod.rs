//! Units and events, as plain data. The log stores them in this form.

mod cannot_fire;
mod event;
mod piece;
pub use cannot_fire::CannotFire;
pub use event::*;
pub use piece::{Destination, LastSeen, Mood, OrderProgress, Piece, StandingOrders, Status, Stragglers};

mod turn_track;
pub use turn_track::{TurnStatus, TurnTrack};

mod action;
mod activity;
mod event_kinds;
mod event_parties;
pub use action::{Action, ActionKind, Factor, Marker, Patch, RollToHit, Victim};
pub use activity::Activity;
pub use event_parties::Parties;
