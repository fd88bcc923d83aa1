//! What an audit finds, and the words that its checks share. A fault is not a finding: the audit
//! stops at the first, with an error from `forgery`.

use serde::Serialize;

use crate::dice::Digest;
use crate::error::Error;
use crate::store::chain::RELEASE;

/// The most characters of JSON that a message quotes.
const MAX_JSON_CHARS: usize = 600;

/// The result of an audit that found no fault. `galloper audit --json` prints it as it is.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    pub game: String,
    pub commits: usize,
    /// The hash of the last commit.
    pub receipt: Digest,
    pub over: bool,
    /// Whether the dice come from a seed that someone chose.
    pub seeded: bool,
    pub unit_orders: usize,
    /// The rolls that agree with their round's secret.
    pub rolls: usize,
    /// The rounds whose dice and results both agree.
    pub verified_rounds: usize,
    /// Rounds whose results follow from their dice, but whose secret is still kept.
    pub sealed_rounds: Vec<u32>,
    /// Whatever this release cannot check, each with what can.
    pub not_rederived: Vec<Finding>,
    /// What the umpire or the host did that is allowed, but that players should know of.
    pub interventions: Vec<Finding>,
}

/// Something to be said about one line of the log.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub line: usize,
    pub turn: u32,
    pub kind: FindingKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Announcement,
    Forced,
    Orders,
    ReadBack,
    Receipt,
    Reopened,
    Restored,
    Revision,
    Rollback,
    Ruling,
    Seat,
    Withdrawal,
}

/// What came of testing something that the log says.
pub enum ClaimResult {
    Holds,
    False(String),
    /// It is not what this release gives, but another release wrote it.
    Unchecked(String),
}

/// Says which release can check a line that `release` wrote.
pub fn who_can_check(release: &str) -> String {
    if release == RELEASE {
        format!(
            "The line says that Galloper {release} wrote it, but this is {release}, which never \
             would. Only a later release could check it: if none can, it is forged."
        )
    } else {
        format!("Galloper {release} wrote it, and can check it.")
    }
}

/// The error for a line that Galloper could not have written.
pub fn forgery(cause: impl Into<String>) -> Error {
    Error::new(
        cause,
        "The log cannot be trusted from that line on. Compare it with the players' receipts, or \
         with a backup.",
    )
}

/// The start of a value's JSON, to quote in a message.
pub fn short_json(value: Option<&impl Serialize>) -> String {
    match value.map(serde_json::to_string) {
        Some(Ok(json)) => format!("{json:.MAX_JSON_CHARS$}"),
        _ => "nothing".to_owned(),
    }
}
