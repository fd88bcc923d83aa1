//! Every integration test, in one binary so that it links once.

mod battles;
mod cases;
mod clients;
mod clock;
mod club;
mod commands;
mod docs;
mod generate;
mod language;
mod layers;
mod log;
mod mail;
mod mishaps;
mod odds;
mod replies;
mod reports;
mod scenarios;
mod servers;
mod table;
