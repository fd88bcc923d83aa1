//! Renders reports, and files them in the game's folder.

use std::path::PathBuf;

use super::Record;
use crate::error::{Error, Result};
use crate::history::{State, TimelineEntry};
use crate::report::{Picture, Report, headline, map, stage};
use crate::rules;
use crate::store::write_private;
use crate::view::View;
use crate::visibility::Viewer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Html,
    Svg,
    Png,
}

impl Format {
    /// The one that a file's name suggests.
    pub fn of_file(path: &std::path::Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

pub fn render(view: &View, format: Format) -> Result<Vec<u8>> {
    let report = || Ok(Report::new(view, &rules::advise(view)?));
    Ok(match format {
        Format::Text => report()?.text()?.into(),
        Format::Html => page(&report()?, view, &map::svg(view)?)?.into(),
        Format::Svg => map::svg(view)?.into(),
        Format::Png => map::png(&map::svg(view)?)?,
    })
}

/// The report as one HTML file, with its map and close-up in it.
pub fn page(report: &Report, view: &View, svg: &str) -> Result<String> {
    report.html(Picture::Inline(svg), Picture::inline(map::close_up_svg(view)?.as_deref()), None)
}

/// The close-up of the fighting alone, as a picture.
pub fn render_close_up(view: &View, format: Format) -> Result<Vec<u8>> {
    let svg = map::close_up_svg(view)?.ok_or_else(|| {
        Error::new("there was no fighting to show in that turn", "Leave out --close-up for the whole table.")
    })?;
    match format {
        Format::Svg => Ok(svg.into()),
        Format::Png => map::png(&svg),
        Format::Text | Format::Html => {
            Err(Error::new("a close-up is a picture", "Add --out close-up.png, or --format svg."))
        }
    }
}

impl Record {
    /// The latest turn in a few words. Whoever runs a game may also play in it, so under fog it tells nothing.
    pub fn headline(&self) -> String {
        let view = self.state.table.view_from(Viewer::Room);
        match self.battle_just_ended() {
            Ok(Some(ended)) => {
                format!("{} Next: {}.", headline(&ended.table.view_from(Viewer::Room)), view.settings.title)
            }
            _ if view.is_fogged || view.track.turn_shown() == 0 && view.outcome.is_none() => {
                format!("{}.", stage(&view))
            }
            _ => headline(&view),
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

    fn battle_just_ended(&self) -> Result<Option<State>> {
        let earlier = self.state.table.earlier_battles();
        let is_fresh = earlier > 0 && matches!(self.state.timeline.last(), Some(TimelineEntry::Started(_)));
        is_fresh.then(|| self.state_after(Some(earlier), None)).transpose()
    }

    fn write_reports_of(&self, state: &State) -> Result<PathBuf> {
        let folder = self.dir.reports(
            state.table.campaign.as_ref().map(|_| state.table.earlier_battles() + 1),
            state.battle().track.turn_shown(),
        );
        let mut press = map::Rasteriser::default();
        for seat in state.scenario().commanders.iter().map(|commander| Some(commander.id)).chain([None]) {
            let view = state.view(seat);
            let (report, svg) = (Report::new(&view, &rules::advise(&view)?), map::svg(&view)?);
            let file = |extension: &str| folder.join(format!("{}.{extension}", seat.unwrap_or("umpire".into())));
            write_private(&file("txt"), report.text()?)?;
            write_private(&file("html"), page(&report, &view, &svg)?)?;
            write_private(&file("svg"), &svg)?;
            write_private(&file("png"), press.png(&svg)?)?;
        }
        Ok(folder)
    }
}
