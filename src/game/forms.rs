//! Checks an order form from a player's web page against the log, before it is submitted.

use super::record::{Record, mail_in};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{Commit, Entry, Submission};
use crate::id::CommanderId;

/// The most submissions from one commander's page in a round, since each is kept for ever.
const MAX_SUBMISSIONS: usize = 100;

impl Record {
    /// The orders that came in the form with this id.
    pub fn submission_in(&self, form: Digest) -> Option<&Submission> {
        let has_form = |commit: &&Commit| mail_in(commit).is_some_and(|mail| mail.id == form);
        submissions_in(self.commits.iter().rfind(has_form)?).next()
    }

    /// Refuses a form that was written for any round but the open one, or that is one too many.
    pub fn check_form_is_accepted(&self, commander: CommanderId, round: u32) -> Result<()> {
        if !self.takes_orders_for(round) {
            let cause = "the round that these orders were written for has closed";
            let remedy = "Nothing was stored. Your text is still in the box: \
                          read the latest report before you send it again.";
            return Err(Error::new(cause, remedy));
        }
        let this_round = self
            .commits
            .iter()
            .rev()
            .take_while(|commit| !opens_a_round(commit));
        let sent = this_round
            .filter(|commit| is_from(commit, commander))
            .count();
        if sent >= MAX_SUBMISSIONS {
            let cause = format!(
                "you have sent orders {MAX_SUBMISSIONS} times in this round, which is the limit"
            );
            return Err(Error::new(
                cause,
                "Those stand. The umpire can enter any others for you.",
            ));
        }
        Ok(())
    }

    fn takes_orders_for(&self, round: u32) -> bool {
        let Some(open) = &self.state.round else {
            return false;
        };
        open.opening.round == round && !open.is_locked && self.state.mail.unapproved.is_none()
    }
}

fn submissions_in(commit: &Commit) -> impl Iterator<Item = &Submission> {
    commit.entries.iter().filter_map(|entry| match entry {
        Entry::Submitted(submission) => Some(submission.as_ref()),
        _ => None,
    })
}

fn opens_a_round(commit: &Commit) -> bool {
    commit
        .entries
        .iter()
        .any(|entry| matches!(entry, Entry::Opened(_)))
}

/// Whether the commit has orders or a message from that commander.
fn is_from(commit: &Commit, commander: CommanderId) -> bool {
    submissions_in(commit).any(|submission| submission.commander == commander)
        || mail_in(commit).is_some_and(|mail| mail.from == commander)
}
