//! The one door from the state of a game to a `View`. Whatever faces a player has come through it.

mod audience;
mod fog_filter;
mod shared_screen;
mod take_view;

pub use take_view::{Scene, Viewer};
