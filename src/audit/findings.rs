//! What an audit finds, short of a fault.

use serde::Serialize;

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::store::chain::RELEASE;

#[derive(Debug, Default, Serialize)]
pub struct Findings {
    pub game: String,
    pub commits: usize,
    /// The hash of the last.
    pub receipt: Digest,
    pub over: bool,
    pub seeded: bool,
    pub unit_orders: usize,
    /// The rolls that agree with their round's secret.
    pub rolls: usize,
    /// The rounds whose dice and results both agree.
    pub verified_rounds: usize,
    /// Rounds whose results follow from their dice, but whose secret is still kept.
    pub sealed_rounds: Vec<u32>,
    /// Whatever this release cannot check, each with what can.
    pub not_rederived: Vec<Intervention>,
    pub interventions: Vec<Intervention>,
}

#[derive(Debug, Serialize)]
pub struct Intervention {
    pub line: usize,
    pub turn: u32,
    pub kind: &'static str,
    pub text: String,
}

/// What came of testing something that the log says.
pub enum Tested {
    Holds,
    False(String),
    /// It is not what this release gives, but another wrote it.
    Unchecked(String),
}

/// Says which release can check a line that `release` wrote.
pub fn who_can_check(release: &str) -> String {
    if release == RELEASE {
        format!(
            "The line says that Galloper {release} wrote it, but this is {release}, which never would. \
             Only a later release could check it: if none can, it is forged."
        )
    } else {
        format!("Galloper {release} wrote it, and can check it.")
    }
}

pub fn forgery(cause: String) -> Error {
    Error::new(
        cause,
        "The log cannot be trusted from that line on. Compare it with the players' receipts, or with a backup.",
    )
}

pub fn demand(holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(forgery(cause())) }
}
