//! Units and events, as plain data. The log stores them in this form, so their serde names are its
//! schema.

mod action;
mod activity;
mod cannot_fire;
mod choice;
mod event;
mod event_kinds;
mod event_parties;
mod fire;
mod melee;
mod movement;
mod outcome;
mod piece;
mod standing_orders;
mod stragglers;
mod turn_track;
mod waking;

pub use action::{Action, ActionKind, Factor, Marker, Patch, RollToHit, Victim};
pub use activity::Activity;
pub use cannot_fire::CannotFire;
pub use choice::{Choice, Cue, Reason};
pub use event::{Cause, Event, Phase};
pub use event_parties::Parties;
pub use fire::{Exposure, Shelter, Shot, Volley};
pub use melee::{Aspect, Contact, Fighter};
pub use movement::{Hindrance, Movement};
pub use outcome::{Outcome, Score};
pub use piece::{LastSeen, Piece, Status};
pub use standing_orders::StandingOrders;
pub use stragglers::{Mood, Stragglers};
pub use turn_track::{TurnStatus, TurnTrack};

pub use waking::WakeReason;
