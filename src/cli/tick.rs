//! `galloper tick`: fetches, answers and sends mail once, and resolves the rounds that are due.

use jiff::Timestamp;

use super::mail_summary::{self, SummaryOptions};
use crate::error::Result;
use crate::store::Home;
use crate::tick::TickRunner;

pub fn run(home: &Home, options: &SummaryOptions) -> Result<()> {
    let tally = TickRunner::open(home, &Timestamp::now)?.tick()?;
    mail_summary::print(tally, options)
}
