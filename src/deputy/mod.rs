//! The computer's commander. It reads one `View`, and writes what a player might have typed.
//!
//! `commander` runs the steps. It sums the view up as a `situation`, and gives each unit an
//! `assignment` to one of the `objectives`. Each unit in turn then makes a `decision` (in `charge`,
//! `manoeuvre`, `guns` or `leader`), which `writing` puts into the order language.
//!
//! Options are compared by their *worth*: a whole number of thousandths of an ordinary unit, which
//! is the scale of `CombatEstimates::harm`. Odds are chances in a hundred.

mod assignment;
mod charge;
mod commander;
mod decision;
mod exchange;
mod formation;
mod guns;
mod leader;
mod manoeuvre;
mod objectives;
mod odds;
mod situation;
mod unit_context;
mod writing;

pub use commander::orders;
