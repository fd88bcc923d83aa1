//! The body of a letter that carries a turn's report or a briefing, with its maps.

use super::body::{HTML_TYPE, LetterBody, MAX_HTML_BYTES, attached_picture};
use super::source::LetterSource;
use crate::email::Outgoing;
use crate::error::Result;
use crate::game::page;
use crate::history::Entry;
use crate::report::{Envelope, Picture, Report, map};
use crate::rules;

/// The attachment that holds a report that is too long for the mail itself.
pub const WHOLE_REPORT_FILE: &str = "report.html";

pub fn report_body(source: &LetterSource, envelope: &Envelope) -> Result<LetterBody> {
    let view = &source.view;
    let mut report = Report::new(view, &rules::advise(view)?);
    let map_svg = map::svg(view)?;
    let close_up_svg = map::close_up_svg(view)?;
    let map = Picture::Attached(Outgoing::MAP);
    let close_up = attached_picture(close_up_svg.as_deref(), Outgoing::CLOSE_UP);

    let mut mail = Outgoing::default();
    let mut html = report.html(map, close_up, Some(envelope))?;
    mail.text = envelope.around(&report.text()?);
    if html.len() > MAX_HTML_BYTES {
        let whole_report = page(&report, view, &map_svg)?.into_bytes();
        mail.attachments
            .push((WHOLE_REPORT_FILE.to_owned(), HTML_TYPE, whole_report));
        html = report.abridged().html(map, close_up, Some(envelope))?;
    }
    mail.html = Some(html);

    Ok(LetterBody {
        kind: "report",
        topic: topic(source, &report),
        mail,
        map_svg: Some(map_svg),
        close_up_svg,
    })
}

fn topic(source: &LetterSource, report: &Report) -> String {
    // The subject has a colon already, after the game's title.
    let mut topic = report
        .stage
        .to_lowercase()
        .replace("briefing: ", "briefing, ");
    let is_correction = |entry: &Entry| matches!(entry, Entry::Ruled(_) | Entry::RolledBack { .. });
    if source.commit().entries.iter().any(is_correction) && source.view.outcome.is_none() {
        topic += ", corrected";
    }
    topic
}
