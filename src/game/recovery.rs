//! Going on with a game whose log is older than what its players have seen.
//!
//! They may have seen the dice of the round that such a log shows as open, so that round is never played.

use jiff::Timestamp;

use super::clock::explained;
use super::issue::Occasion;
use super::{Game, Record};
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Entry, Opening, Private};
use crate::store::HighWater;

/// Round numbers jump by this much, past any whose keys players may still hold.
const LOST_ROUNDS: u32 = 100;

impl Record {
    /// The high-water mark, unless another game of the same name left it.
    fn own_mark(&self) -> Option<HighWater> {
        self.high_water.filter(|mark| mark.first == self.commits[0].hash)
    }

    /// How far the log had got, if it has since lost lines.
    pub(super) fn gone_back_from(&self) -> Option<HighWater> {
        let mark = self.own_mark()?;
        let is_reached = self.commits.get(mark.lines.wrapping_sub(1)).is_some_and(|commit| commit.hash == mark.head);
        // A power cut can tear even the last line that a disk claimed to have stored.
        let is_harmless = self.lacks_only_a_torn_line() && !mark.has_reports;
        if is_reached || is_harmless { None } else { Some(mark) }
    }

    pub(super) fn lacks_only_a_torn_line(&self) -> bool {
        self.chain.is_torn() && self.high_water.is_some_and(|mark| mark.lines == self.commits.len() + 1)
    }

    /// Whether the log is, or may be, older than what the players have seen.
    pub fn is_from_backup(&self) -> bool {
        self.gone_back_from().is_some() || self.may_have_shown_its_dice()
    }

    /// Whether the log itself says that it was restored, or that a player holds the key of a later round.
    fn may_have_shown_its_dice(&self) -> bool {
        let mail = &self.state.mail;
        mail.is_restored || mail.round_seen > self.state.last_round
    }

    pub fn check_not_gone_back(&self) -> Result<()> {
        let Some(mark) = self.gone_back_from() else { return Ok(()) };
        let name = &self.dir.name;
        Err(Error::new(
            format!(
                "the log of {name} has gone back: it had reached line {}, and that line is no longer there. The game is stopped",
                mark.lines
            ),
            format!(
                "Put the newer log back if you have it. If not, `galloper umpire recover {name}` calls for this turn's orders \
                 again with new dice, since the players may have seen the old ones."
            ),
        ).on_page("The umpire can restore a newer backup on the desk, or choose “Go on from this backup” on the game's page."))
    }

    /// How far the log has got.
    pub(super) fn reach(&self) -> HighWater {
        let (first, head) = (self.commits[0].hash, self.state.receipt);
        let has_reports = self.state.edition() + 1 == self.commits.len();
        HighWater { first, lines: self.commits.len(), head, last_round: self.highest_round(), has_reports }
    }

    pub(super) fn raise_high_water(&mut self) {
        let mark = self.reach();
        self.dir.set_high_water(&mark);
        self.high_water = Some(mark);
    }

    /// The highest round that is known ever to have been opened.
    pub(super) fn highest_round(&self) -> u32 {
        let marked = self.own_mark().map_or(0, |mark| mark.last_round);
        marked.max(self.state.last_round).max(self.state.mail.round_seen)
    }

    /// Refuses to play a round whose dice may have been seen.
    pub(super) fn check_dice_are_unseen(&self) -> Result<()> {
        if self.may_have_shown_its_dice() && !self.state.open_round()?.is_locked {
            return Err(Error::new(
                "this game has come from a backup, so the players may have seen the dice of its open round",
                format!("`galloper umpire resume {}` goes on with new dice.", self.dir.name),
            )
            .on_page("Press “Resume”, which goes on with new dice."));
        }
        Ok(())
    }
}

impl Game {
    /// Calls for the open turn's orders afresh, because some may have been lost.
    pub fn recover(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        if self.state().round.is_none() && self.record().gone_back_from().is_some() {
            self.note("The game was restored from a backup.", reason, now)?;
            return self.march_on(now).map(drop);
        }
        self.state().open_round()?;
        let text = format!(
            "The game was restored from a backup. Turn {} is open again, with new dice: please send your orders afresh.",
            self.state().battle().track.turn_in_hand()
        );
        self.reopen(None, explained(&text, reason)?, now)
    }

    /// Gives the open round new dice, and keeps its orders and keys.
    pub(super) fn redraw_dice(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        let round = self.state().open_round()?.opening.round;
        let text = "The game was restored from a backup, and goes on with new dice. Your orders stand as this report shows them.";
        self.reopen(Some(round), explained(text, reason)?, now)
    }

    fn reopen(&mut self, continues: Option<u32>, text: String, now: Timestamp) -> Result<()> {
        let opening =
            self.opening(&self.state().battle(), self.record().highest_round().saturating_add(LOST_ROUNDS))?;
        let mut entries = vec![
            Entry::Admin(AdminEvent::Resumed),
            Entry::Opened(Opening { continues, ..opening }),
            Entry::Announced(text),
        ];
        if !self.state().mail.is_restored {
            entries.insert(0, Entry::Admin(AdminEvent::Restored));
        }
        self.issue(entries, Occasion::Reopening, Private::default(), now)
    }

    /// Records that the log has come from a backup. A game by mail then waits for the umpire, and any other goes on
    /// with new dice.
    pub(super) fn note_restored(&mut self, now: Timestamp) -> Result<()> {
        let round_seen = Some(self.record().highest_round()).filter(|&highest| highest > self.state().last_round);
        self.record_admin(vec![AdminEvent::Restored], now)?;
        let Some(round) = &self.state().round else { return Ok(()) };
        if self.state().clock.schedule.is_some() {
            self.pause("it has been restored from a backup, and the umpire will say when it goes on.", round_seen, now)
        } else if round_seen.is_some() {
            self.recover(None, now)
        } else if !round.is_locked {
            self.redraw_dice(None, now)
        } else {
            Ok(())
        }
    }
}
