//! Notices when a log is older than what its players have seen, by comparing it with the game's
//! high-water mark. `umpire/recovery.rs` goes on with such a game.

use super::record::Record;
use crate::error::{Error, Result};
use crate::store::HighWater;

impl Record {
    /// The high-water mark, unless another game of the same name left it.
    fn own_mark(&self) -> Option<HighWater> {
        self.high_water
            .filter(|mark| mark.first == self.commits[0].hash)
    }

    /// Whether the log still has the line at which `mark` was made.
    fn reaches(&self, mark: &HighWater) -> bool {
        let marked = mark
            .lines
            .checked_sub(1)
            .and_then(|last| self.commits.get(last));
        marked.is_some_and(|commit| commit.hash == mark.head)
    }

    /// How far the log had got, if it has since lost lines.
    fn gone_back_from(&self) -> Option<HighWater> {
        let mark = self.own_mark()?;
        // A power cut can tear even the last line that a disk claimed to have stored.
        let is_harmless = self.lacks_only_a_torn_line() && !mark.has_reports;
        if self.reaches(&mark) || is_harmless {
            None
        } else {
            Some(mark)
        }
    }

    /// Whether the log has lost lines that it once had.
    pub(crate) fn has_gone_back(&self) -> bool {
        self.gone_back_from().is_some()
    }

    pub(super) fn lacks_only_a_torn_line(&self) -> bool {
        self.chain.is_torn()
            && self
                .high_water
                .is_some_and(|mark| mark.lines == self.commits.len() + 1)
    }

    /// Whether the log is, or may be, older than what the players have seen.
    pub fn is_from_backup(&self) -> bool {
        self.has_gone_back() || self.may_have_shown_its_dice()
    }

    /// Whether a player holds the key of a round that is later than any in the log.
    pub(super) fn is_behind_a_player(&self) -> bool {
        self.state.mail.round_seen > self.state.last_round
    }

    fn may_have_shown_its_dice(&self) -> bool {
        self.state.mail.is_restored || self.is_behind_a_player()
    }

    pub fn check_not_gone_back(&self) -> Result<()> {
        let Some(mark) = self.gone_back_from() else {
            return Ok(());
        };
        let name = &self.dir.name;
        let cause = format!(
            "the log of {name} has gone back: it had reached line {}, \
             and that line is no longer there. The game is stopped",
            mark.lines
        );
        let remedy = format!(
            "Put the newer log back if you have it. If not, `galloper umpire recover {name}` \
             calls for this turn's orders again with new dice, \
             since the players may have seen the old ones."
        );
        Err(Error::new(cause, remedy).on_page(
            "The umpire can restore a newer backup on the desk, \
             or choose “Go on from this backup” on the game's page.",
        ))
    }

    /// Refuses to play a round whose dice may have been seen.
    pub(super) fn check_dice_are_unseen(&self) -> Result<()> {
        if self.may_have_shown_its_dice() && !self.state.open_round()?.is_locked {
            let cause = "this game has come from a backup, \
                         so the players may have seen the dice of its open round";
            let remedy = format!(
                "`galloper umpire resume {}` goes on with new dice.",
                self.dir.name
            );
            return Err(
                Error::new(cause, remedy).on_page("Press “Resume”, which goes on with new dice.")
            );
        }
        Ok(())
    }

    /// A mark of how far this log has got.
    pub(crate) fn current_mark(&self) -> HighWater {
        HighWater {
            first: self.commits[0].hash,
            lines: self.commits.len(),
            head: self.state.receipt,
            last_round: self.highest_round(),
            has_reports: self.state.edition() + 1 == self.commits.len(),
        }
    }

    pub(super) fn raise_high_water(&mut self) {
        let mark = self.current_mark();
        self.dir.set_high_water(&mark);
        self.high_water = Some(mark);
    }

    /// The highest round that is known ever to have been opened.
    pub(super) fn highest_round(&self) -> u32 {
        let logged = self.state.last_round.max(self.state.mail.round_seen);
        match self.own_mark() {
            Some(mark) => logged.max(mark.last_round),
            None => logged,
        }
    }
}
