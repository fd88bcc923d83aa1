//! The umpire's pages for one game. `page` lays out the main one, and the other files take its
//! forms and make the pages that it links to.

pub mod clock;
pub mod links;
pub mod notes;
pub mod page;
pub mod printouts;
pub mod rulings;
pub mod seats;
pub mod sheets;
pub mod turns;
mod wording;
