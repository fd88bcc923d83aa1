//! Gathers what one letter is written from: the game as it then stood, and its reader's view of it.

use jiff::Timestamp;

use crate::dice::Digest;
use crate::email::format_time;
use crate::engine::RulingAct;
use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::{Commit, Entry, Letter, Mail, OutboxItem, State};
use crate::view::View;

pub struct LetterSource<'a> {
    /// The game as it stands now.
    pub record: &'a Record,
    pub item: &'a OutboxItem,
    /// The game as the letter shows it.
    pub state: State,
    /// What the letter's reader may know of that.
    pub view: View,
}

impl<'a> LetterSource<'a> {
    /// `number` is the letter's place in the outbox, and `deadline` the one that it is to give.
    pub fn new(record: &'a Record, number: u32, deadline: Option<Timestamp>) -> Result<Self> {
        let item = &record.state.mail.outbox[number as usize];
        let state = record.state_at(commit_shown(record, item)?)?;
        let mut view = state.view(Some(item.to));
        if state.table.is_over()
            && let Some(receipt) = final_receipt(&record.commits[..state.commits])
        {
            view.receipt = receipt;
        }
        if item.letter == Letter::Briefing {
            // It is only background for someone who joins late, so it calls for no orders.
            view.call = None;
        }
        if let Some(call) = &mut view.call {
            let zone = state.zone_of(Some(item.to));
            call.deadline = deadline.map(|deadline| format_time(deadline, zone));
        }
        Ok(Self {
            record,
            item,
            state,
            view,
        })
    }

    /// The commit that owes the letter.
    pub fn commit(&self) -> &'a Commit {
        &self.record.commits[self.item.commit]
    }

    /// The player's mail that the letter answers or passes on.
    pub fn player_mail(&self) -> Result<&'a Mail> {
        let private = self.commit().private.as_ref();
        private
            .and_then(|private| private.mail.as_ref())
            .ok_or_else(|| {
                Error::new(
                    "this log has lost the mail that a letter answers",
                    "It must have been put back from an export, which leaves mail out.",
                )
            })
    }

    /// The round whose reply key the letter carries.
    pub fn key_round(&self) -> u32 {
        if self.item.letter == Letter::Briefing {
            self.item.round
        } else {
            self.state.last_round
        }
    }
}

/// The commit whose state a letter shows. That is mostly the one that owes it, but a message or a
/// notice that has still to go must not show a turn that has been rolled back since.
fn commit_shown(record: &Record, item: &OutboxItem) -> Result<usize> {
    Ok(match item.letter {
        Letter::Briefing => record.state_at(item.commit)?.briefing(),
        Letter::Message { .. } | Letter::Notice(_) if !item.was_sent => {
            last_rollback_after(&record.commits, item.commit).unwrap_or(item.commit)
        }
        _ => item.commit,
    })
}

fn last_rollback_after(commits: &[Commit], commit: usize) -> Option<usize> {
    let is_rollback = |entry: &Entry| matches!(entry, Entry::RolledBack { .. });
    (commit + 1..commits.len()).rfind(|&later| commits[later].entries.iter().any(is_rollback))
}

/// The receipt of the commit that ended the game. Every export has it, though mail may go on after
/// the players have theirs.
fn final_receipt(commits: &[Commit]) -> Option<Digest> {
    let last = commits
        .iter()
        .rfind(|commit| commit.entries.iter().any(can_end_battle))?;
    Some(last.hash)
}

fn can_end_battle(entry: &Entry) -> bool {
    match entry {
        Entry::Resolved(_) | Entry::Closed { .. } => true,
        Entry::Ruled(ruling) => matches!(ruling.act, RulingAct::End { .. }),
        _ => false,
    }
}
