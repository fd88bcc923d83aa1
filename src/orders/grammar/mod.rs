//! Reads one line of orders, by recursive descent. Each reader is a function that takes a `Cursor`.
//!
//! Calls run one way, down this list:
//!
//! 1. `line`: a whole line, or a signal.
//! 2. `sentence`: a subject, perhaps a condition, and clauses.
//! 3. `naming`, `subject`, `alarm`, `answer`, `stages` and `clause`.
//! 4. `mission`, `limit` and `movement`.
//! 5. `timing`, `condition` and `sign`.
//! 6. `target`, `direction` and `drawn_up`.
//! 7. `place`, and under it `troops`.
//! 8. `group_name`, `unit_name`, `verb`, `coordinates` and `distance`.
//! 9. `cursor`, `instruction` and `vocabulary`.

pub mod alarm;
pub mod answer;
pub mod clause;
pub mod condition;
pub mod coordinates;
pub mod cursor;
mod direction;
pub mod distance;
mod drawn_up;
pub mod group_name;
pub mod instruction;
mod limit;
pub mod line;
mod links;
mod mission;
mod movement;
pub mod naming;
mod place;
pub mod sentence;
mod sign;
mod stages;
pub mod subject;
mod target;
mod timing;
mod troops;
pub mod unit_name;
pub mod verb;
pub mod vocabulary;
