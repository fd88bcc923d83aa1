//! Reads one line of orders, by recursive descent. Each reader is a function that takes a `Cursor`.
//!
//! Calls run one way, down this list:
//!
//! 1. `line`: a whole line, or a signal.
//! 2. `sentence`: a subject, perhaps a condition, and clauses.
//! 3. `subject`, `clause` and `condition`.
//! 4. `movement`, `target` and `direction`.
//! 5. `place`, and under it `troops`.
//! 6. `unit_name`, `verb`, `coordinates` and `distance`.
//! 7. `cursor` and `vocabulary`.

pub mod clause;
pub mod condition;
pub mod coordinates;
pub mod cursor;
mod direction;
mod distance;
pub mod line;
mod movement;
mod place;
pub mod sentence;
pub mod subject;
mod target;
mod troops;
pub mod unit_name;
pub mod verb;
pub mod vocabulary;
