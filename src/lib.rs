//! Galloper umpires miniature wargames by email or by file. `docs/architecture.md` is the map of this crate.

pub mod audit;
pub mod cli;
pub mod deputy;
pub mod dice;
pub mod error;
pub mod game;
pub mod geometry;
pub mod history;
pub mod id;
pub mod lexer;
pub mod office;
pub mod orders;
pub mod post;
pub mod quotes;
pub mod report;
pub mod rules;
pub mod scenario;
pub mod simulation;
pub mod store;
pub mod view;
pub mod web;
pub mod words;
