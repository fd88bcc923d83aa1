//! Galloper umpires miniature wargames by email or by file. `docs/architecture.md` is the map of this crate.

pub mod audit;
pub mod campaign;
pub mod cli;
pub mod deputy;
pub mod dice;
pub mod email;
pub mod engine;
pub mod error;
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
pub mod text;
pub mod tick;
pub mod view;
pub mod web;

pub mod visibility;

pub mod export;
