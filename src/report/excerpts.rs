//! Single parts of a report, such as the story or the score, for the replay, the projector and
//! the audit.

use std::collections::BTreeMap;

use askama::Template;

use super::map;
use super::render::{rendered, wrapped};
use super::text::names::Narrator;
use super::text::score::{SideScore, scores};
use super::text::standings::standings;
use super::text::story::{StorySection, story};
use super::text::summary::{SummaryLength, summary};
use crate::error::{Error, Result};
use crate::scenario::PerSide;
use crate::view::View;

#[derive(Template)]
#[template(path = "story.txt")]
struct StoryText<'a> {
    sections: &'a [StorySection],
}

#[derive(Template)]
#[template(
    source = r#"{% import "parts.html" as parts %}{% include "story.html" %}"#,
    ext = "html"
)]
struct StoryHtml<'a> {
    sections: &'a [StorySection],
}

#[derive(Template)]
#[template(path = "despatch.html")]
struct DespatchHtml {
    summary: String,
    standings: Vec<String>,
}

#[derive(Template)]
#[template(path = "score.html")]
struct ScoreHtml {
    scores: PerSide<SideScore>,
}

/// The story of the view's events, in plain text.
pub fn story_text(view: &View) -> Result<String> {
    let sections = story(&Narrator::new(view));
    let template = StoryText {
        sections: &sections,
    };
    template.render().map_err(Error::internal)
}

/// The story of the view's events, in HTML.
pub fn story_html(view: &View) -> Result<String> {
    sections_html(&story(&Narrator::new(view)))
}

/// The story in HTML for each step that has any words, by how many steps had begun by then.
pub fn story_by_step(view: &View) -> Result<BTreeMap<usize, String>> {
    let all_sections = story(&Narrator::new(view));
    let mut stories = BTreeMap::new();
    for sections in all_sections.chunk_by(|one, other| one.step == other.step) {
        stories.insert(sections[0].step, sections_html(sections)?);
    }
    Ok(stories)
}

fn sections_html(sections: &[StorySection]) -> Result<String> {
    StoryHtml { sections }.render().map_err(Error::internal)
}

/// Each side's points, in HTML.
pub fn score_line(view: &View) -> Result<String> {
    rendered(&ScoreHtml {
        scores: scores(view),
    })
}

/// The summary that heads the report of this view, in HTML. Once the battle is over, the
/// campaign's standings follow it.
pub fn despatch(view: &View) -> Result<String> {
    let standings = if view.outcome.is_some() {
        standings(view)
    } else {
        Vec::new()
    };
    let summary = summary(&Narrator::new(view), SummaryLength::Full);
    rendered(&DespatchHtml { summary, standings })
}
