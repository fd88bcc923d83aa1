//! The only way from the state of a game to a `View`. Whatever a player is shown is filtered here.
//!
//! `table_view` takes a `Viewer`'s view of the table, through `unit_filter` and `event_filter`.
//! `state_view` adds the notices and the call for orders, and `scenes` takes views for a replay.

mod audience;
mod base_view;
mod event_filter;
mod fog_filter;
mod scenes;
mod shared_screen;
mod sleep_view;
mod state_view;
mod table_view;
mod unit_filter;
mod viewer;

pub use scenes::Scene;
pub use viewer::Viewer;
