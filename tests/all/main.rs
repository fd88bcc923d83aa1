//! Every integration test, in one binary so that it links once.

mod audit;
mod battles;
mod browser;
mod cases;
mod clients;
mod clock;
mod club;
mod commands;
mod docs;
mod fog;
mod generate;
mod history;
mod host;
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
mod umpire;
