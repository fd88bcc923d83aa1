//! What one tick did, for the command or page that started it to report.

use crate::error::Error;

#[derive(Debug, Default)]
pub struct TickSummary {
    /// How many mails were acted on.
    pub read: usize,
    /// How many were held for the umpire.
    pub held: usize,
    pub sent: usize,
    /// The name of each game that had a round resolved, with its headline.
    pub resolved: Vec<(String, String)>,
    /// What went wrong. None of it lost anything, and the next tick tries again.
    pub troubles: Vec<Error>,
    /// Those of the troubles that kept some mail from being stored.
    pub unstored: Vec<Error>,
}
