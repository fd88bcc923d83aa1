//! `galloper tick`: fetches, answers and sends mail once, and resolves the rounds that are due.

use jiff::Timestamp;

use super::mail_summary::{self, SummaryOptions};
use crate::error::Result;
use crate::store::Home;
use crate::tick::Office;

pub fn run(home: &Home, options: &SummaryOptions) -> Result<()> {
    let tally = Office::open(home, &Timestamp::now)?.tick()?;
    mail_summary::print(tally, options)
}
