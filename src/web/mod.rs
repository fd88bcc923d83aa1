//! `galloper serve`: web pages over the same code that the commands call. `docs/club.md` describes
//! them.
//!
//! `routes` lists every address. `player`, `projector`, `desk` and `umpire` make the pages and take
//! their forms.

mod access;
mod action;
mod cache;
mod cached_game;
mod desk;
mod desk_notes;
mod dispatch;
mod extract;
mod fields;
mod flash;
mod game_summary;
mod headers;
mod keys;
mod last_form;
mod listener;
mod mutex;
mod network;
mod player;
mod projector;
mod responses;
mod routes;
mod server;
mod site;
mod tick_errors;
mod tick_loop;
mod umpire;

pub use server::WebServer;
