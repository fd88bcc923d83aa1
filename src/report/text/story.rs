//! The story of a turn: each unit's events gathered into a paragraph, under the heading of the
//! step that they belong to.

use std::collections::BTreeMap;
use std::mem;

use super::events::tell;
use super::grammar::agreeing;
use super::losses::{Firers, describe_loss};
use super::names::Narrator;
use super::stage::{opening_heading, phase_heading};
use crate::id::{RuleNumber, UnitId};
use crate::model::{Cause, Event, Phase};
use crate::scenario::SideIndex;
use crate::view::{ResultRow, Sentence, Told};

const SIGHTINGS_HEADING: &str = "Sightings";

/// The most items that an event looks back over, to find the one that it continues.
const FARTHEST_LOOKBACK: usize = 100;

/// The sections in order, leaving out any with nothing to tell.
pub fn story(narrator: &Narrator) -> Vec<StorySection> {
    let mut builder = StoryBuilder::new(narrator);
    for event in &narrator.view.events {
        builder.add(event);
    }
    builder.finish()
}

pub struct StorySection {
    pub heading: String,
    /// How many steps of the view's events had begun by then.
    pub step: usize,
    pub items: Vec<StoryItem>,
}

/// A paragraph on what one unit did in one step, or on one fight.
#[derive(Default)]
pub struct StoryItem {
    unit: Option<UnitId>,
    /// Whether it tells of a shot or blows, after which "it" could be either party.
    is_attack: bool,
    /// The side of the unit.
    pub side: Option<SideIndex>,
    /// The name that starts the first sentence.
    pub subject: String,
    pub text: String,
    /// The dice, and what was needed.
    pub workings: Vec<String>,
    pub rules: Vec<RuleNumber>,
    /// The results that the dice could have given, from the lowest up.
    pub scale: Vec<ResultRow>,
}

struct StoryBuilder<'a> {
    narrator: &'a Narrator<'a>,
    finished: Vec<StorySection>,
    current: StorySection,
    /// The sightings of the current step, which follow it in a section of their own.
    sightings: StorySection,
    /// The choices that are yet to be told. `if` orders and missions are all judged before anyone
    /// moves, but each is told with its own unit's move.
    choices: BTreeMap<UnitId, Vec<&'a Event>>,
    firers: Firers,
}

impl<'a> StoryBuilder<'a> {
    fn new(narrator: &'a Narrator<'a>) -> Self {
        Self {
            narrator,
            finished: Vec::new(),
            current: StorySection::new(opening_heading(narrator.view), 0),
            sightings: StorySection::new(SIGHTINGS_HEADING, 0),
            choices: BTreeMap::new(),
            firers: Firers::default(),
        }
    }

    fn add(&mut self, event: &'a Event) {
        let narrator = self.narrator;
        self.firers.record(event);
        match event {
            Event::Phase(phase) => self.begin_step(*phase),
            Event::Sighted { .. } | Event::Vanished { .. } => {
                self.sightings.add_event(narrator, event)
            }
            Event::Countered { unit, .. }
            | Event::Decided { unit, .. }
            | Event::Staged { unit, .. } => {
                self.choices.entry(*unit).or_default().push(event);
            }
            Event::Lost {
                unit,
                figures,
                cause: Cause::Fire,
                ..
            } => {
                let firers = self.firers.take(*unit);
                if let Some(loss) = describe_loss(narrator, *unit, *figures, Cause::Fire, &firers) {
                    self.current.add_told(narrator, event, Told::did(loss));
                }
            }
            _ => {
                if let Some(unit) = event.unit()
                    && let Some(choices) = self.choices.remove(&unit)
                {
                    for choice in choices {
                        self.current.add_event(narrator, choice);
                    }
                }
                self.current.add_event(narrator, event);
            }
        }
    }

    fn begin_step(&mut self, phase: Phase) {
        let heading = phase_heading(self.narrator.view, phase);
        // One ruling follows another under the same heading.
        if phase == Phase::Rulings && self.current.heading == heading {
            return;
        }
        self.tell_remaining_choices();
        let step = self.current.step + 1;
        let ended = mem::replace(&mut self.current, StorySection::new(heading, step));
        let sightings = mem::replace(
            &mut self.sightings,
            StorySection::new(SIGHTINGS_HEADING, step),
        );
        self.finished.extend([ended, sightings]);
    }

    fn tell_remaining_choices(&mut self) {
        for event in mem::take(&mut self.choices).into_values().flatten() {
            self.current.add_event(self.narrator, event);
        }
    }

    fn finish(mut self) -> Vec<StorySection> {
        self.tell_remaining_choices();
        let mut sections = self.finished;
        sections.extend([self.current, self.sightings]);
        sections.retain(|section| !section.items.is_empty());
        // Names come last, so that a unit's full name is where the reader first meets it.
        for item in sections.iter_mut().flat_map(|section| &mut section.items) {
            if let Some(unit) = item.unit {
                item.subject = self.narrator.mention(unit);
            }
        }
        sections
    }
}

impl StorySection {
    fn new(heading: impl Into<String>, step: usize) -> Self {
        Self {
            heading: heading.into(),
            step,
            items: Vec::new(),
        }
    }

    fn add_event(&mut self, narrator: &Narrator, event: &Event) {
        if let Some(told) = tell(narrator, event) {
            self.add_told(narrator, event, told);
        }
    }

    fn add_told(&mut self, narrator: &Narrator, event: &Event, told: Told) {
        if let Some(item) = self.item_to_continue(event, &told) {
            item.text += &later_sentence(&told.sentence);
            item.add_details(event, told);
        } else {
            let mut item = StoryItem::new(narrator, event.subject(), &told.sentence);
            item.add_details(event, told);
            self.items.push(item);
        }
    }

    /// The unit's latest item, if the event can be told as part of it.
    fn item_to_continue(&mut self, event: &Event, told: &Told) -> Option<&mut StoryItem> {
        let unit = event.subject()?;
        let mut recent = self.items.iter_mut().rev().take(lookback(event));
        let latest = recent.find(|item| item.unit == Some(unit))?;
        let both_have_dice = !latest.workings.is_empty() && !told.workings.is_empty();
        if latest.is_attack || both_have_dice {
            None
        } else {
            Some(latest)
        }
    }
}

/// Among how many of the latest items an event may find the one that it continues.
fn lookback(event: &Event) -> usize {
    match event {
        // A contact is told with the move that made it, however many other units have moved since.
        Event::Contact(_)
        | Event::SquaredUp { .. }
        | Event::Hindered { .. }
        | Event::Moved(_)
        | Event::Retired { .. }
        | Event::Lay { .. }
        | Event::Marked { .. } => FARTHEST_LOOKBACK,
        // A shot is told with the reason for its target.
        Event::Acted(action) if !action.rolls.is_empty() => FARTHEST_LOOKBACK,
        // What a unit suffers is never told with what it dealt.
        Event::Lost {
            cause: Cause::Fire | Cause::Melee,
            ..
        } => 0,
        // Anything else is told with what the unit has just done.
        _ => 1,
    }
}

/// An item's first sentence, as it follows the name of the unit if there is one.
fn first_sentence(unit: Option<UnitId>, sentence: &Sentence) -> String {
    match sentence {
        Sentence::Did(text) => format!(" {}.", agreeing(unit.as_slice(), text)),
        Sentence::Aside(text) if unit.is_some() => format!(": {text}"),
        Sentence::Aside(text) => text.clone(),
    }
}

fn later_sentence(sentence: &Sentence) -> String {
    match sentence {
        Sentence::Did(text) => format!(" It {text}."),
        Sentence::Aside(text) => format!(" {text}"),
    }
}

impl StoryItem {
    fn new(narrator: &Narrator, unit: Option<UnitId>, sentence: &Sentence) -> Self {
        let piece = unit.and_then(|unit| narrator.piece(unit));
        Self {
            unit,
            side: piece.map(|piece| narrator.view.settings.index_of(piece.side())),
            text: first_sentence(unit, sentence),
            ..Self::default()
        }
    }

    /// Takes in all of an event but its sentence.
    fn add_details(&mut self, event: &Event, told: Told) {
        self.is_attack = event.shot().is_some();
        if !told.scale.is_empty() {
            self.scale = told.scale;
        }
        self.workings.extend(told.workings);
        for rule in told.rules {
            if !self.rules.contains(&rule) {
                self.rules.push(rule);
            }
        }
    }

    /// The scale on one line, with the result that was reached in brackets.
    pub fn scale_line(&self) -> String {
        let mut cells = Vec::new();
        for row in &self.scale {
            if row.is_reached {
                cells.push(format!("[{}]", row.scores));
            } else {
                cells.push(row.scores.clone());
            }
        }
        format!("| {} |", cells.join(" | "))
    }

    /// ` [R3, R9]`, to follow the text.
    pub fn clauses(&self) -> String {
        if self.rules.is_empty() {
            return String::new();
        }
        let numbers: Vec<&str> = self.rules.iter().map(RuleNumber::as_str).collect();
        format!(" [{}]", numbers.join(", "))
    }
}
