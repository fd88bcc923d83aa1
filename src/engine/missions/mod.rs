//! Turns missions and timed orders into plain moves and fire, afresh each turn. `docs/command.md`
//! describes them for players.
//!
//! Everything here goes by what the unit's side can see and by its own commander's orders, so a
//! forecast makes the same choices as the turn. Start at `prepare`. Calls run down this list:
//!
//! | Job | Files |
//! |---|---|
//! | Before and after the moves | `prepare`, `review` |
//! | Moving an order on, and giving out posts | `timing`, `posts`, `exchange` |
//! | One turn of each mission | `decide`, `defend`, `attack`, `conform`, `withdraw`, `bombard`, `engage`, `guide` |
//! | Units that act together | `march`, `front`, `crossings`, `claims`, `water`, `banks`, `layout`, `cohort` |
//! | What a unit knows | `colonel`, `survey` |

mod attack;
mod banks;
mod bombard;
mod claims;
mod cohort;
mod colonel;
mod conform;
mod crossings;
mod decide;
mod defend;
mod engage;
mod exchange;
mod front;
mod guide;
mod layout;
mod march;
mod posts;
mod prepare;
mod review;
mod survey;
mod timing;
mod water;
mod withdraw;

pub use prepare::prepare_moves;
pub use review::review;
