//! The latest turn's reports: a headline for lists of games, and the files in the game's folder.

use std::path::{Path, PathBuf};

use super::record::Record;
use super::render::{page, report_of};
use crate::error::Result;
use crate::history::{State, TimelineEntry};
use crate::report::{headline, map, stage};
use crate::store::write_private;
use crate::view::View;
use crate::visibility::Viewer;

impl Record {
    /// The latest turn in a few words. Whoever runs a game may also play in it, so under fog it
    /// tells nothing.
    pub fn headline(&self) -> String {
        let view = self.state.table.view_from(Viewer::Room);
        if let Ok(Some(ended)) = self.battle_just_ended() {
            let result = headline(&ended.table.view_from(Viewer::Room));
            return format!("{result} Next: {}.", view.settings.title);
        }
        let is_unplayed = view.track.turn_shown() == 0 && view.outcome.is_none();
        if view.is_fogged || is_unplayed {
            format!("{}.", stage(&view))
        } else {
            headline(&view)
        }
    }

    /// Writes the latest report for every commander and the umpire, and returns their folder.
    /// When a campaign's battle has just begun, it writes the last reports of the one before too.
    pub fn write_reports(&self) -> Result<PathBuf> {
        if let Some(ended) = self.battle_just_ended()? {
            self.write_reports_of(&ended)?;
        }
        self.write_reports_of(&self.state)
    }

    /// How a campaign's previous battle ended, if nothing has happened yet in the current one.
    fn battle_just_ended(&self) -> Result<Option<State>> {
        let earlier = self.state.table.earlier_battles();
        let has_just_begun = matches!(self.state.timeline.last(), Some(TimelineEntry::Started(_)));
        if earlier == 0 || !has_just_begun {
            return Ok(None);
        }
        self.state_after(Some(earlier), None).map(Some)
    }

    fn write_reports_of(&self, state: &State) -> Result<PathBuf> {
        let is_campaign = state.table.campaign.is_some();
        let battle = is_campaign.then(|| state.table.earlier_battles() + 1);
        let folder = self.dir.reports(battle, state.battle().track.turn_shown());
        let mut rasteriser = map::Rasteriser::default();
        for commander in &state.scenario().commanders {
            let view = state.view(Some(commander.id));
            write_report(&view, &folder, commander.id.as_str(), &mut rasteriser)?;
        }
        write_report(&state.view(None), &folder, "umpire", &mut rasteriser)?;
        Ok(folder)
    }
}

/// Writes one reader's report in every format, in files named after them.
fn write_report(
    view: &View,
    folder: &Path,
    reader: &str,
    rasteriser: &mut map::Rasteriser,
) -> Result<()> {
    let report = report_of(view)?;
    let svg = map::svg(view)?;
    let file = |extension: &str| folder.join(format!("{reader}.{extension}"));
    write_private(&file("txt"), report.text()?)?;
    write_private(&file("html"), page(&report, view, &svg)?)?;
    write_private(&file("svg"), &svg)?;
    write_private(&file("png"), rasteriser.png(&svg)?)
}
