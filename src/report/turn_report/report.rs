//! Gathers the parts of a report, which `report.txt` and `report.html` lay out.

use askama::Template;

use super::briefing::{Briefing, is_briefing, situation};
use super::gauge::ArmyGauge;
use super::how_to_answer::{AnswerRoute, how_to_answer};
use super::proofs::{ProofLine, proof_lines};
use super::unit_lists::{UnitList, unit_lists};
use crate::error::Result;
use crate::report::mail::Envelope;
use crate::report::picture::Picture;
use crate::report::render::{rendered, wrapped};
use crate::report::text::names::{Narrator, reader_name};
use crate::report::text::outlook::outlook;
use crate::report::text::score::{SideScore, scores};
use crate::report::text::stage::{orders_due, stage};
use crate::report::text::standings::standings;
use crate::report::text::story::{StorySection, story};
use crate::report::text::summary::{SummaryLength, summary};
use crate::report::{map, text_map};
use crate::scenario::PerSide;
use crate::view::{Advice, View};

const SEEDED_NOTICE: &str =
    "This game's dice come from a chosen seed: anyone who knows it can foresee them.";
const ABRIDGED_NOTICE: &str = "The whole report is too long to show here, and is attached.";

pub struct Report {
    pub title: String,
    /// "Turn 3 of 18".
    pub stage: String,
    pub reader: String,
    /// The opening paragraphs.
    pub summary: Vec<String>,
    /// The summary in a line or two.
    pub lead: String,
    pub scores: PerSide<SideScore>,
    pub gauges: PerSide<Option<ArmyGauge>>,
    pub notices: Vec<String>,
    pub standings: Vec<String>,
    /// Which orders are due, and when.
    pub due: Option<String>,
    /// The map in characters.
    pub chart: String,
    pub briefing: Option<Briefing>,
    pub story: Vec<StorySection>,
    pub unit_lists: Vec<UnitList>,
    pub how_to_answer: Option<String>,
    /// Orders that would be accepted.
    pub examples: Vec<String>,
    pub proofs: Vec<ProofLine>,
}

#[derive(Template)]
#[template(path = "report.txt")]
struct ReportText<'a> {
    report: &'a Report,
}

#[derive(Template)]
#[template(path = "report.html")]
struct ReportHtml<'a> {
    report: &'a Report,
    picture: Picture<'a>,
    close_up: Picture<'a>,
    envelope: Option<&'a Envelope>,
}

#[derive(Template)]
#[template(path = "position.txt")]
struct PositionText<'a> {
    report: &'a Report,
}

/// The table as it stands, without the story of the turn.
pub fn position(view: &View, advice: &Advice) -> Result<String> {
    rendered(&PositionText {
        report: &Report::new(view, advice),
    })
}

impl Report {
    /// For a mail or a file.
    pub fn new(view: &View, advice: &Advice) -> Self {
        let is_by_mail = view.call.as_ref().is_some_and(|call| call.is_by_mail);
        let route = if is_by_mail {
            AnswerRoute::Reply
        } else {
            AnswerRoute::ToUmpire
        };
        Self::answered_by(route, view, advice)
    }

    /// For a page that has a box to write orders in.
    pub fn on_screen(view: &View, advice: &Advice) -> Self {
        Self::answered_by(AnswerRoute::Page, view, advice)
    }

    fn answered_by(route: AnswerRoute, view: &View, advice: &Advice) -> Self {
        // A narrator gives a unit's full name only once, so the parts that share this one are
        // written in the order that they are read. The lead is read alone, and has its own.
        let narrator = Narrator::new(view);
        let opening = opening_paragraphs(&narrator, advice);
        let story = story_since_last_report(&narrator);
        let lead = summary(&Narrator::new(view), SummaryLength::Brief);
        let briefing = if is_briefing(view) {
            Some(Briefing::new(&narrator, advice))
        } else {
            None
        };
        Self {
            title: view.settings.title.clone(),
            stage: stage(view),
            reader: reader_name(view).to_owned(),
            summary: opening,
            lead,
            scores: scores(view),
            gauges: advice.strains.map(|losses| losses.map(ArmyGauge::new)),
            notices: notices(view),
            standings: standings(view),
            due: orders_due(view),
            chart: text_map::chart(view),
            briefing,
            story,
            unit_lists: unit_lists(&narrator, &advice.units),
            how_to_answer: how_to_answer(view, advice, route),
            examples: advice.examples.clone(),
            proofs: proof_lines(view),
        }
    }

    pub fn text(&self) -> Result<String> {
        rendered(&ReportText { report: self })
    }

    pub fn html(
        &self,
        picture: Picture,
        close_up: Picture,
        envelope: Option<&Envelope>,
    ) -> Result<String> {
        rendered(&ReportHtml {
            report: self,
            picture,
            close_up,
            envelope,
        })
    }

    /// Leaves out the long parts, for a mail that has the whole attached.
    pub fn abridged(&mut self) -> &Self {
        self.story.clear();
        self.unit_lists.clear();
        self.notices.push(ABRIDGED_NOTICE.to_owned());
        self
    }
}

fn opening_paragraphs(narrator: &Narrator, advice: &Advice) -> Vec<String> {
    let view = narrator.view;
    if is_briefing(view) && view.outcome.is_none() {
        return situation(view);
    }
    let mut paragraphs = Vec::new();
    for turn in &view.turns_slept {
        paragraphs.push(format!(
            "Turn {}: {}",
            turn.track.turn_shown(),
            summary(&Narrator::new(turn), SummaryLength::Brief)
        ));
    }
    let latest = summary(narrator, SummaryLength::Full);
    paragraphs.push(if view.turns_slept.is_empty() {
        latest
    } else {
        format!("Turn {}: {latest}", view.track.turn_shown())
    });
    paragraphs.extend(outlook(narrator, advice));
    paragraphs
}

/// The story of the latest turn, after those of any that the reader slept through.
fn story_since_last_report(narrator: &Narrator) -> Vec<StorySection> {
    let view = narrator.view;
    if view.turns_slept.is_empty() {
        return story(narrator);
    }
    let mut sections = Vec::new();
    for turn in view.turns_slept.iter().chain([view]) {
        for section in story(&narrator.of_other_view(turn)) {
            let heading = format!("Turn {}: {}", turn.track.turn_shown(), section.heading);
            sections.push(StorySection { heading, ..section });
        }
    }
    sections
}

fn notices(view: &View) -> Vec<String> {
    let mut notices = view.notices.clone();
    if view.is_seeded {
        notices.push(SEEDED_NOTICE.to_owned());
    }
    notices
}
