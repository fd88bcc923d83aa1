//! What a player's web page may show of a game: its reports, less any sign of changes that the
//! player was not told of.

use super::record::Record;
use crate::error::Result;
use crate::history::{Entry, ReportStage, State};
use crate::id::CommanderId;
use crate::view::View;

/// A report that can be asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chapter {
    /// Its number in a campaign, from 1.
    pub battle: usize,
    pub turn: u32,
}

impl Chapter {
    fn of(stage: &ReportStage) -> Self {
        Self {
            battle: stage.battle + 1,
            turn: stage.track.turn_shown(),
        }
    }
}

impl Record {
    /// Every report so far, the oldest first.
    pub fn chapters(&self) -> Vec<Chapter> {
        let mut chapters: Vec<Chapter> = self.state.editions.keys().map(Chapter::of).collect();
        chapters.dedup();
        chapters
    }

    /// That commander's view of a state of this game, with the receipt of the last commit that they
    /// know of. A page that is watched would otherwise tell when the enemy writes, or when the
    /// umpire touches a hidden unit.
    pub fn page_view(&self, state: &State, commander: CommanderId) -> View {
        let is_known = |entry: &Entry| match entry {
            Entry::Ruled(ruling) => ruling.told.contains(&commander),
            Entry::Submitted(submission) => submission.commander == commander,
            Entry::Admin(_) => false,
            _ => true,
        };
        let commits = &self.commits[..state.commits];
        let last_known = commits
            .iter()
            .rfind(|commit| commit.entries.iter().any(is_known));
        let receipt = last_known.map(|commit| commit.hash).unwrap_or_default();
        View {
            receipt,
            ..state.view(Some(commander))
        }
    }

    /// The state that a report shows, without any later correction that this commander was not
    /// told of.
    pub fn chapter_for(&self, commander: CommanderId, chapter: Chapter) -> Result<State> {
        let changes_their_report = |entry: &Entry| match entry {
            Entry::Ruled(ruling) => ruling.told.contains(&commander),
            entry => entry.makes_edition(),
        };
        let latest = self.commit_of_report(Some(chapter.battle), Some(chapter.turn))?;
        let commits = &self.commits[..=latest];
        let last_told = commits
            .iter()
            .rposition(|commit| commit.entries.iter().any(changes_their_report));
        self.state_at(last_told.unwrap_or(0))
    }
}
