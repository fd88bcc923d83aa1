//! A game that is followed live, on screens: what may be shown, and its clock.

use jiff::Timestamp;

use super::messages::mail_in;
use super::{Game, Record};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Commit, Entry, ReportStage, RoomClock, State, Submission};
use crate::id::CommanderId;
use crate::view::View;

/// The most submissions from one commander's page in a round, since each is kept for ever.
const MAX_SUBMISSIONS: usize = 100;

/// A report that can be asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chapter {
    /// Its number in a campaign, from 1.
    pub battle: usize,
    pub turn: u32,
}

fn is_from(commit: &Commit, commander: CommanderId) -> bool {
    commit.entries.iter().any(|entry| matches!(entry, Entry::Submitted(sent) if sent.commander == commander))
}

impl Record {
    /// The game as it was before the turn that waits for the umpire's approval, if one does.
    pub fn approved(&self) -> Result<Option<Self>> {
        let earlier = |held: usize| {
            let (state, commits) = (self.state_at(held.saturating_sub(1))?, self.commits[..held].to_vec());
            Ok(Self {
                dir: self.dir.clone(),
                commits,
                state,
                chain: self.chain.clone(),
                stamp: String::new(),
                high_water: None,
            })
        };
        self.state.mail.unapproved.map(earlier).transpose()
    }

    /// In order.
    pub fn chapters(&self) -> Vec<Chapter> {
        let chapter = |stage: &ReportStage| Chapter { battle: stage.battle + 1, turn: stage.track.turn_shown() };
        let mut chapters: Vec<Chapter> = self.state.editions.keys().map(chapter).collect();
        chapters.dedup();
        chapters
    }

    /// That commander's view of a state of this game, with the receipt of the last commit that they know of. A page
    /// that is watched would otherwise tell when the enemy writes, or when the umpire touches a hidden unit.
    pub fn watched_by(&self, state: &State, commander: CommanderId) -> View {
        let is_known = |entry: &Entry| match entry {
            Entry::Ruled(ruling) => ruling.told.contains(&commander),
            Entry::Submitted(sent) => sent.commander == commander,
            Entry::Admin(_) => false,
            _ => true,
        };
        let last = self.commits[..state.commits].iter().rfind(|commit| commit.entries.iter().any(is_known));
        View { receipt: last.map(|commit| commit.hash).unwrap_or_default(), ..state.view(Some(commander)) }
    }

    /// The state that a report shows, without any later edition that this commander was not told of.
    pub fn chapter_for(&self, commander: CommanderId, chapter: Chapter) -> Result<State> {
        let is_told = |entry: &Entry| match entry {
            Entry::Ruled(ruling) => ruling.told.contains(&commander),
            entry => entry.makes_edition(),
        };
        let edition = self.edition(Some(chapter.battle), Some(chapter.turn))?;
        self.state_at(
            self.commits[..=edition].iter().rposition(|commit| commit.entries.iter().any(is_told)).unwrap_or(0),
        )
    }

    /// The orders that came in the form with this id.
    pub fn submission_in(&self, form: Digest) -> Option<&Submission> {
        let commit = self.commits.iter().rfind(|commit| mail_in(commit).is_some_and(|mail| mail.id == form))?;
        commit.entries.iter().find_map(|entry| if let Entry::Submitted(sent) = entry { Some(&**sent) } else { None })
    }

    /// Refuses a form that was written for any round but the open one, or that is one too many.
    pub fn admit(&self, commander: CommanderId, round: u32) -> Result<()> {
        let open = self.state.round.as_ref().filter(|open| open.opening.round == round && !open.is_locked);
        if open.is_none() || self.state.mail.unapproved.is_some() {
            let remedy =
                "Nothing was stored. Your text is still in the box: read the latest report before you send it again.";
            return Err(Error::new("the round that these orders were written for has closed", remedy));
        }
        let is_opening = |commit: &&Commit| commit.entries.iter().any(|entry| matches!(entry, Entry::Opened(_)));
        let has_message = |commit: &Commit| mail_in(commit).is_some_and(|mail| mail.from == commander);
        let recent = self.commits.iter().rev().take_while(|commit| !is_opening(commit));
        if recent.filter(|commit| is_from(commit, commander) || has_message(commit)).count() >= MAX_SUBMISSIONS {
            let cause = format!("you have sent orders {MAX_SUBMISSIONS} times in this round, which is the limit");
            return Err(Error::new(cause, "Those stand. The umpire can enter any others for you."));
        }
        Ok(())
    }
}

impl Game {
    pub fn sit(&mut self, sitting: RoomClock, now: Timestamp) -> Result<()> {
        if self.state().clock.schedule.is_some() {
            return Err(Error::new("this game is played by mail", "Its clock is its pace and deadline."));
        }
        self.record_admin(vec![AdminEvent::Timed(sitting)], now)
    }

    /// In a prompt sitting, runs the open round if all are ready, and any after it that need no person.
    pub fn play_on(&mut self, now: Timestamp) -> Result<()> {
        let is_due = |state: &State| {
            let is_prompt =
                state.clock.room.is_prompt && state.clock.schedule.is_none() && state.mail.unapproved.is_none();
            // A whole turn with no person in it waits for the umpire, or the computer would play to the end unwatched.
            let is_brief = state.battle().track.is_midway() || state.battle().track.is_deploying();
            let round = state.round.as_ref().filter(|round| is_prompt && !round.is_locked && round.is_ready());
            round.is_some_and(|round| is_brief || round.persons().next().is_some())
        };
        while is_due(&self.state()) {
            self.run_round(false, now)?;
            self.record().write_reports()?;
        }
        Ok(())
    }
}
