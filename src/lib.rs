//! Galloper umpires miniature wargames by email or by file. `docs/architecture.md` is the map of
//! this crate.
//!
//! The program itself uses only `cli` and `store`. The other public modules are for the tests and
//! benchmarks.

pub mod audit;
mod campaign;
pub mod cli;
mod deputy;
pub mod dice;
pub mod email;
pub mod engine;
pub mod error;
pub mod export;
pub mod game;
pub mod geometry;
pub mod history;
pub mod id;
pub mod model;
pub mod orders;
pub mod report;
pub mod rules;
pub mod scenario;
pub mod simulation;
pub mod store;
mod text;
pub mod tick;
pub mod view;
pub mod visibility;
mod web;
