//! Renders reports, and files them in the game's folder.

use std::path::PathBuf;

use super::Record;
use crate::error::Result;
use crate::history::Eye;
use crate::report::{Picture, Report, headline, map, stage};
use crate::rules;
use crate::store::write_file;
use crate::view::View;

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
        Format::Html => report()?.html(Picture::Inline(&map::svg(view)?), None)?.into(),
        Format::Svg => map::svg(view)?.into(),
        Format::Png => map::png(&map::svg(view)?)?,
    })
}

impl Record {
    /// The latest turn in a few words. Whoever runs a game may also play in it, so under fog it tells nothing.
    pub fn headline(&self) -> String {
        let view = self.state.view_from(Eye::Room);
        if view.is_veiled { format!("{}.", stage(&view)) } else { headline(&view) }
    }
    /// Writes the latest report for every commander and the umpire, and returns their folder.
    pub fn write_reports(&self) -> Result<PathBuf> {
        let battle = &self.state.battle;
        let folder = self.dir.reports(battle.turn + u32::from(battle.midway));
        // Seats that see the same table share one drawing, which is most of the work.
        let mut drawn: Option<(String, Vec<u8>)> = None;
        for seat in self.state.scenario().commanders.iter().map(|commander| Some(commander.id)).chain([None]) {
            let view = self.state.view(seat);
            let (report, svg) = (Report::new(&view, &rules::advise(&view)?), map::svg(&view)?);
            let png = match drawn.take() {
                Some((earlier, png)) if earlier == svg => png,
                _ => map::png(&svg)?,
            };
            let file = |extension: &str| folder.join(format!("{}.{extension}", seat.unwrap_or("umpire".into())));
            write_file(&file("txt"), report.text()?)?;
            write_file(&file("html"), report.html(Picture::Inline(&svg), None)?)?;
            write_file(&file("svg"), &svg)?;
            write_file(&file("png"), &png)?;
            drawn = Some((svg, png));
        }
        Ok(folder)
    }
}
