//! Renders one view as a report or a map, in a format that a user can ask for.

use std::path::Path;

use crate::error::{Error, Result};
use crate::report::{Picture, Report, map};
use crate::rules;
use crate::view::View;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Html,
    Svg,
    Png,
}

impl Format {
    /// The format that a file's extension suggests.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        let ignore_case = true;
        clap::ValueEnum::from_str(extension, ignore_case).ok()
    }
}

pub(super) fn report_of(view: &View) -> Result<Report> {
    Ok(Report::new(view, &rules::advise(view)?))
}

pub fn render(view: &View, format: Format) -> Result<Vec<u8>> {
    Ok(match format {
        Format::Text => report_of(view)?.text()?.into(),
        Format::Html => page(&report_of(view)?, view, &map::svg(view)?)?.into(),
        Format::Svg => map::svg(view)?.into(),
        Format::Png => map::png(&map::svg(view)?)?,
    })
}

/// The report as one HTML file, with its map and close-up in it.
pub fn page(report: &Report, view: &View, svg: &str) -> Result<String> {
    let close_up = map::close_up_svg(view)?;
    report.html(
        Picture::Inline(svg),
        Picture::inline(close_up.as_deref()),
        None,
    )
}

/// The close-up of the fighting alone, as a picture.
pub fn render_close_up(view: &View, format: Format) -> Result<Vec<u8>> {
    let Some(svg) = map::close_up_svg(view)? else {
        return Err(Error::new(
            "there was no fighting to show in that turn",
            "Leave out --close-up for the whole table.",
        ));
    };
    match format {
        Format::Svg => Ok(svg.into()),
        Format::Png => map::png(&svg),
        Format::Text | Format::Html => Err(Error::new(
            "a close-up is a picture",
            "Add --out close-up.png, or --format svg.",
        )),
    }
}
