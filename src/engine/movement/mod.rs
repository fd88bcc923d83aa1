//! Movement: each unit plans its move alone, and then all the plans are played out together.
//!
//! Start at `advance`. Calls run down this list, and never up:
//!
//! | Job | Files |
//! |---|---|
//! | Moving a body of units | `advance`, `jam`, `execute`, `events`, `rehearsal` |
//! | Playing plans out together | `playout`, `right_of_way`, `moment`, `neighbours` |
//! | Planning the steps of an order | `steps`, `limits`, `aside`, `charge`, `go` |
//! | Getting to a point | `travel`, `bypass`, `detour`, `queue`, `route`, `board`, `board_search` |
//! | Working out which point | `goal`, `destination`, `lining`, `place` |
//! | Single actions | `heading`, `manoeuvre`, `walk` |
//! | Questions about the table | `crossing`, `clearance`, `spots` |
//! | Shared types | `planner`, `plan`, `context`, `rules`, `measures` |
//!
//! `contact` and `square_up` deal with enemies who have met. `queries` answers questions about a
//! move without making it.

mod advance;
mod aside;
mod board;
mod board_search;
mod bypass;
mod charge;
mod clearance;
mod contact;
mod context;
mod crossing;
mod destination;
mod detour;
mod events;
mod execute;
mod go;
mod goal;
mod heading;
mod jam;
mod limits;
mod lining;
mod manoeuvre;
mod measures;
mod moment;
mod neighbours;
mod place;
mod plan;
mod planner;
mod playout;
mod queries;
mod queue;
mod rehearsal;
mod right_of_way;
mod route;
mod rules;
mod spots;
mod square_up;
mod steps;
mod travel;
mod walk;

pub use advance::advance;
pub use contact::note_contacts;
pub use crossing::crossing_by;
pub use destination::straight_over;
pub use limits::{Danger, breaks_ground_limit, dangers_of};
pub use place::locate;
pub use queries::{aim, bearing, expected_end, way};
pub use queue::lane_over;
pub use rules::{Costs, Gait, MovementRules};
pub use spots::{nearest_spot, spots_around};
pub use square_up::square_up;
