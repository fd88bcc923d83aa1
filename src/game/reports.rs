//! The latest turn's reports: a headline for lists of games, and the files in the game's folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::record::Record;
use super::render::{page, report_of};
use crate::error::Result;
use crate::history::{State, TimelineEntry};
use crate::id::CommanderId;
use crate::report::{headline, map, stage};
use crate::store::write_private;
use crate::view::View;
use crate::visibility::Viewer;

/// So many reports are in memory at once.
const READERS_AT_A_TIME: usize = 4;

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
        let commanders = state.scenario().commanders.iter();
        let mut readers: Vec<Option<CommanderId>> =
            commanders.map(|commander| Some(commander.id)).collect();
        readers.push(None);
        for readers in readers.chunks(READERS_AT_A_TIME) {
            write_reports_for(state, readers, &folder, &mut rasteriser)?;
        }
        Ok(folder)
    }
}

/// Writes each reader's report in every format, in files named after them. `None` is the umpire.
fn write_reports_for(
    state: &State,
    readers: &[Option<CommanderId>],
    folder: &Path,
    rasteriser: &mut map::Rasteriser,
) -> Result<()> {
    let views: Vec<View> = readers
        .par_iter()
        .map(|&reader| state.view(reader))
        .collect();
    let svgs: Vec<String> = views.par_iter().map(map::svg).collect::<Result<_>>()?;
    // Drawing takes longest, so the words are put together meanwhile.
    let (pngs, words): (Result<Vec<_>>, Result<Vec<_>>) = rayon::join(
        || {
            svgs.iter()
                .map(|svg| Ok(rasteriser.png(svg)?.to_vec()))
                .collect()
        },
        || {
            views
                .iter()
                .zip(&svgs)
                .map(|(view, svg)| text_and_page(view, svg))
                .collect()
        },
    );
    let (pngs, words) = (pngs?, words?);
    for (number, reader) in readers.iter().enumerate() {
        let name = reader.map_or("umpire".to_owned(), |commander| commander.to_string());
        let file = |extension: &str| folder.join(format!("{name}.{extension}"));
        let (text, page) = &words[number];
        write_private(&file("txt"), text)?;
        write_private(&file("html"), page)?;
        write_private(&file("svg"), &svgs[number])?;
        write_private(&file("png"), &pngs[number])?;
    }
    Ok(())
}

fn text_and_page(view: &View, svg: &str) -> Result<(String, String)> {
    let report = report_of(view)?;
    Ok((report.text()?, page(&report, view, svg)?))
}
