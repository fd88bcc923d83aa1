//! What only the first report of a battle has: the situation, the objectives and a guide to the
//! rules.

use crate::model::Event;
use crate::report::text::names::Narrator;
use crate::text::{capitalised, count};
use crate::view::{Advice, ResultRow, View};

pub struct Briefing {
    /// A sentence on each.
    pub objectives: Vec<String>,
    /// The game on one page: a heading and a paragraph each.
    pub guide: Vec<(&'static str, String)>,
    /// Each of the rule set's tables of results, with its title.
    pub tables: Vec<(String, Vec<ResultRow>)>,
}

impl Briefing {
    pub(super) fn new(narrator: &Narrator, advice: &Advice) -> Self {
        let view = narrator.view;
        let mut guide = vec![("Orders", orders_guide(view))];
        guide.extend_from_slice(&advice.guide);
        Self {
            objectives: objectives(narrator),
            guide,
            tables: view.wording.tables(&view.settings),
        }
    }
}

/// The report that follows a deployment is before the first turn too, but needs no second briefing.
pub fn is_briefing(view: &View) -> bool {
    view.track.turn_shown() == 0 && !view.events.contains(&Event::Deployed)
}

/// What the scenario's author wrote for this reader, with each paragraph on one line.
pub fn situation(view: &View) -> Vec<String> {
    let mut texts: Vec<&str> = Vec::new();
    if let Some(campaign) = &view.campaign
        && campaign.fought.is_empty()
    {
        texts.push(&campaign.situation);
    }
    texts.push(view.settings.situation.as_str());
    if let Some(seat) = &view.seat {
        texts.push(&seat.briefing);
    }
    let mut paragraphs = Vec::new();
    for paragraph in texts.iter().flat_map(|text| text.split("\n\n")) {
        let words: Vec<&str> = paragraph.split_whitespace().collect();
        if !words.is_empty() {
            paragraphs.push(words.join(" "));
        }
    }
    paragraphs
}

fn objectives(narrator: &Narrator) -> Vec<String> {
    let view = narrator.view;
    let mut sentences = Vec::new();
    for (objective, holder) in view.field.objectives.iter().zip(&view.holders) {
        let name = capitalised(&objective.name);
        let cell = view.field.grid.cell(objective.at);
        let points = count(objective.points, "point");
        let holder = match holder {
            Some(side) => narrator.side_name(*side),
            None if view.is_fogged => "nobody that you can see".to_owned(),
            None => "nobody".to_owned(),
        };
        sentences.push(format!("{name} ({cell}): {points}, held by {holder}."));
    }
    sentences
}

fn orders_guide(view: &View) -> String {
    let grid = &view.field.grid;
    format!(
        "Write one order to a line: a group or a unit, then what it is to do. A place is a name on \
         the map, a {} such as {}, or a unit. Several units that are sent to one place go as a body: add \
         \"in line\", \"in two lines\" or \"in column\". A mission lasts for many turns: attack, defend, support, \
         screen, bombard or scout. You can also advance, move to, retire, face, charge, fire at and \
         hold. Chain orders with \"then\", and time them with \"until\", \"when\" or \"on turn 4\". \
         A unit with none holds and fires at will. An order with \"if\" is a counter-move, tried \
         before the unit's plain order. Write \"ready\" alone if your standing orders will do, or \
         \"wake me on contact\" to sleep through the quiet turns.",
        grid.noun(),
        grid.middle()
    )
}
