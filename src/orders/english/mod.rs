//! Reads orders as people write them, and puts them into the tidy words that `grammar` reads.
//!
//! 1. `words` divides a line into words, each with all that it could mean: a `sense` from
//!    `vocabulary.txt`, troops (`troop_names`, `letters`) or a place (`place_names`).
//! 2. `passages` divides those into sentences, and has `intent` tell an order from talk.
//! 3. `gathering` finds each `clause` its subject, verb, parts and times, wherever they stand.
//! 4. `choosing` settles what the verb means, and `verbs` fits the parts to it, through a `frame`.
//!    Each fitting gives a `deed`.
//! 5. `tidying` joins the deeds into sentences.
//!
//! A word or a part that finds no use is a doubt, and an order with a doubt is offered, not stored.

mod addressing;
mod amounts;
mod asides;
mod choosing;
mod clause;
mod conditions;
mod deed;
mod denials;
pub mod directory;
mod drill;
mod fighting;
mod find_part;
mod find_subject;
mod find_verb;
mod frame;
mod gatherer;
mod gathering;
mod helping;
mod intent;
mod letters;
mod lexicon;
mod line;
mod mention;
mod moves;
mod parts;
mod party;
mod passages;
mod place_names;
mod reader;
mod relative;
mod sense;
mod signs;
mod spots;
mod standing;
mod subject;
mod things;
mod tidying;
mod times;
mod troop_names;
mod verbs;
mod word;
mod words;

pub use intent::{is_talk, names_own_troops};
pub use passages::{Passage, Verdict, passages};
pub use reader::{DOES_NOT_FIT, RuleCheck};
