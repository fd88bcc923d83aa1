//! The turn step by step: each unit's events gathered under the step's heading.

use super::narrator::Narrator;
use super::news::Firers;
use super::wording::{agreeing, sounds_plural};
use crate::id::{RuleNumber, UnitId};
use crate::model::{Cause, Event, Phase};
use crate::view::{ResultRow, Sentence, Told};

pub struct Section {
    pub heading: String,
    /// How many steps of the view's events had begun by then.
    pub step: usize,
    pub items: Vec<Item>,
}

impl Section {
    fn new(heading: impl Into<String>, step: usize) -> Self {
        Self { heading: heading.into(), step, items: Vec::new() }
    }
}

/// What one unit did in one step, or one fight.
#[derive(Default)]
pub struct Item {
    unit: Option<UnitId>,
    /// Whether it tells of a shot or blows, after which "it" could be either party.
    is_attack: bool,
    /// 0 or 1: whose it is.
    pub rank: Option<usize>,
    /// The name that starts the first sentence.
    pub subject: String,
    pub text: String,
    /// The dice, and what was needed.
    pub workings: Vec<String>,
    pub rules: Vec<RuleNumber>,
    /// The results that the dice could have given, from the lowest up.
    pub scale: Vec<ResultRow>,
}

impl Item {
    /// The scale lying on its side, with the result that was reached in brackets.
    pub fn rows(&self) -> String {
        let row = |row: &ResultRow| if row.is_reached { format!("[{}]", row.scores) } else { row.scores.clone() };
        format!("| {} |", self.scale.iter().map(row).collect::<Vec<_>>().join(" | "))
    }

    pub fn clauses(&self) -> String {
        if self.rules.is_empty() {
            String::new()
        } else {
            format!(" [{}]", self.rules.iter().map(RuleNumber::as_str).collect::<Vec<_>>().join(", "))
        }
    }
}

impl Narrator<'_> {
    /// The name of what comes before a round's first step.
    pub fn prelude(&self) -> &'static str {
        if self.view.track.turn_shown() == 0 { "Deployment" } else { "Arrivals" }
    }

    pub fn narrative(&self) -> Vec<Section> {
        let mut sections = vec![Section::new(self.prelude(), 0)];
        // `if` orders are all chosen before anyone moves, but each is told with its own unit's move.
        let mut choices = std::collections::BTreeMap::new();
        let mut sightings = [Section::new("Sightings", 0)];
        let mut firers = Firers::default();
        for event in &self.view.events {
            firers.note(event);
            match event {
                // One ruling follows another under the same heading.
                Event::Phase(Phase::Rulings)
                    if sections.last().is_some_and(|last| last.heading == self.heading(Phase::Rulings)) => {}
                Event::Phase(phase) => {
                    self.flush(&mut sections, &mut choices);
                    let step = sightings[0].step + 1;
                    sections.push(std::mem::replace(&mut sightings[0], Section::new("Sightings", step)));
                    sections.push(Section::new(self.heading(*phase), step));
                }
                Event::Sighted { .. } | Event::Vanished { .. } => self.add(&mut sightings, event, self.tell(event)),
                Event::Countered { unit, .. } => drop(choices.insert(*unit, event)),
                Event::Lost { unit, figures, cause: cause @ Cause::Fire, .. } => {
                    let told = self.lost(*unit, *figures, *cause, &firers.take(*unit)).map(Told::did);
                    self.add(&mut sections, event, told);
                }
                _ => {
                    let chosen = event.unit().and_then(|unit| choices.remove(&unit));
                    for event in chosen.into_iter().chain([event]) {
                        self.add(&mut sections, event, self.tell(event));
                    }
                }
            }
        }
        self.flush(&mut sections, &mut choices);
        sections.extend(sightings);
        sections.retain(|section| !section.items.is_empty());
        for item in sections.iter_mut().flat_map(|section| &mut section.items) {
            item.subject = item.unit.map(|unit| self.mention(unit)).unwrap_or_default();
        }
        sections
    }

    fn flush(&self, sections: &mut [Section], choices: &mut std::collections::BTreeMap<UnitId, &Event>) {
        for event in std::mem::take(choices).into_values() {
            self.add(sections, event, self.tell(event));
        }
    }

    fn add(&self, sections: &mut [Section], event: &Event, told: Option<Told>) {
        let (Some(section), Some(told)) = (sections.last_mut(), told) else { return };
        let unit = event.subject();
        // A contact is told with the move that made it, a shot with the reason for its target, and anything else with
        // what the unit has just done. What it suffers is never told with what it dealt.
        let lookback = match event {
            Event::Contact(_)
            | Event::SquaredUp { .. }
            | Event::Hindered { .. }
            | Event::Moved(_)
            | Event::Retired { .. }
            | Event::Lay { .. }
            | Event::Marked { .. } => 100,
            Event::Acted(action) if !action.rolls.is_empty() => 100,
            Event::Lost { cause: Cause::Fire | Cause::Melee, .. } => 0,
            _ => 1,
        };
        let mut recent = section.items.iter().enumerate().rev().take(lookback);
        let latest = recent.find(|(_, item)| unit.is_some() && item.unit == unit);
        let story =
            latest.filter(|(_, item)| !item.is_attack && (item.workings.is_empty() || told.workings.is_empty()));
        let story = story.map(|(place, _)| place);
        let (is_same_story, place) = (story.is_some(), story.unwrap_or(section.items.len()));
        if !is_same_story {
            let rank = unit.and_then(|unit| self.piece(unit)).map(|piece| self.view.settings.rank(piece.side()));
            section.items.push(Item { unit, rank, ..Item::default() });
        }
        let item = &mut section.items[place];
        item.is_attack = event.shot().is_some();
        if !told.scale.is_empty() {
            item.scale = told.scale;
        }
        item.text += &match (told.sentence, is_same_story) {
            (Sentence::Did(text), false) => format!(" {}.", agreeing(unit.is_some_and(sounds_plural), &text)),
            (Sentence::Did(text), true) => format!(" It {text}."),
            (Sentence::Aside(text), false) if unit.is_some() => format!(": {text}"),
            (Sentence::Aside(text), false) => text,
            (Sentence::Aside(text), true) => format!(" {text}"),
        };
        item.workings.extend(told.workings);
        for rule in told.rules {
            if !item.rules.contains(&rule) {
                item.rules.push(rule);
            }
        }
    }
}
