//! A player's page. All that it shows comes from their `View`.
//!
//! `reports`, `order_form` and `taps` answer its requests, and `page` lays it out.

mod feedback;
mod order_box;
pub mod order_form;
mod page;
pub mod reports;
mod standing_order;
mod submit;
pub mod taps;
