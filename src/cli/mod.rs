//! The command line. Each command has a file, which reads its arguments, calls the layers below and
//! prints the result. `dispatch` lists them all.
//!
//! The doc comments on clap's types are the text of `--help`.

mod audit;
mod backup;
mod campaign;
mod demo;
mod dispatch;
mod export;
mod log;
mod lookup;
mod mail_summary;
mod new;
mod notices;
mod orders;
mod output;
mod receive;
mod replay;
mod report;
mod resolve;
mod restore;
mod rulings;
mod scenario;
mod serve;
mod setup;
mod show;
mod simulate;
mod status;
mod suggest;
mod tick;
mod umpire;
mod why;

pub use dispatch::main;
