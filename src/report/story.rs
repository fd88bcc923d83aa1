//! Some events in words, with none of the rest of a report.

use std::collections::BTreeMap;

use askama::Template;

use super::narrative::Section;
use super::narrator::Narrator;
use super::{map, wrapped};
use crate::error::{Error, Result};
use crate::model::Event;
use crate::orders::Orders;
use crate::view::{Sentence, View};

#[derive(Template)]
#[template(path = "story.txt")]
struct Text<'a> {
    sections: &'a [Section],
}

#[derive(Template)]
#[template(source = r#"{% import "parts.html" as parts %}{% include "story.html" %}"#, ext = "html")]
struct Html<'a> {
    sections: &'a [Section],
}

pub fn story_text(view: &View) -> Result<String> {
    Text { sections: &Narrator::new(view).narrative() }.render().map_err(Error::internal)
}

pub fn story_html(view: &View) -> Result<String> {
    Html { sections: &Narrator::new(view).narrative() }.render().map_err(Error::internal)
}

/// The same for each step that has any words, by how many steps had begun by then.
pub fn story_by_step(view: &View) -> Result<BTreeMap<usize, String>> {
    let mut stories = BTreeMap::new();
    for sections in Narrator::new(view).narrative().chunk_by(|one, other| one.step == other.step) {
        stories.insert(sections[0].step, Html { sections }.render().map_err(Error::internal)?);
    }
    Ok(stories)
}

/// The name of the step that a scene's events belong to.
pub fn step_name(view: &View) -> String {
    let narrator = Narrator::new(view);
    let phase = view.events.iter().find_map(|event| if let Event::Phase(phase) = event { Some(*phase) } else { None });
    phase.map_or(narrator.prelude().to_owned(), |phase| narrator.heading(phase))
}

/// Each event that has any words, as one line with its dice and clauses.
pub fn sentences(view: &View) -> Vec<(&Event, String)> {
    let narrator = Narrator::new(view);
    let sentence = |event: &Event| {
        let told = narrator.tell(event)?;
        let words = match (told.sentence, event.subject()) {
            (Sentence::Did(text), subject) => format!("{} {text}.", subject?),
            (Sentence::Aside(text), Some(subject)) => format!("{subject}: {text}"),
            (Sentence::Aside(text), None) => text,
        };
        let rules = told.rules.iter().map(|rule| format!("[{rule}]"));
        Some([words].into_iter().chain(told.workings).chain(rules).collect::<Vec<_>>().join(" "))
    };
    view.events.iter().filter_map(|event| Some((event, sentence(event)?))).collect()
}

/// One unit's orders as they were understood.
pub fn order_words(view: &View, orders: &Orders) -> String {
    let narrator = Narrator::new(view);
    let counters = orders.counters.iter().map(|counter| format!(" And {}.", narrator.counter(counter)));
    format!("{}.{}", narrator.order(&orders.plain.steps, orders.plain.fire), counters.collect::<String>())
}
