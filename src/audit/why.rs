//! Explains what happened to one unit, with the orders, dice and clauses behind it. This is the
//! text of `galloper why`.

use crate::error::{Error, Result};
use crate::game::numbered;
use crate::history::{PlayedRound, Ruling, State, Submission, TableState, TimelineEntry};
use crate::id::UnitId;
use crate::model::{Event, StandingOrders, Status, TurnTrack};
use crate::orders::Fire;
use crate::report::{order_words, story_text, wrapped};
use crate::rules;
use crate::visibility::Viewer;

/// The story of the unit of that name: in one turn, or else in all that stand.
pub fn why(state: &State, name: &str, turn: Option<u32>) -> Result<String> {
    let unit = state.unit_named(name)?;
    if let Some(turn) = turn {
        check_is_played(state, turn)?;
    }
    let mut story = UnitStory {
        unit,
        only_turn: turn,
        table: state.table_until(0),
        latest_orders: None,
        sections: Vec::new(),
    };
    for entry in &state.timeline {
        story.follow(entry)?;
    }
    if story.sections.is_empty() {
        return Ok(format!("{unit} took no part.\n"));
    }
    Ok(format!("{}\n", story.sections.join("\n\n").trim_end()))
}

fn check_is_played(state: &State, turn: u32) -> Result<()> {
    let turns = state.editions.keys().map(|stage| stage.track.turn_shown());
    let last = turns.max().unwrap_or(0);
    if (1..=last).contains(&turn) {
        return Ok(());
    }
    let remedy = if last == 0 {
        "No turn has been yet.".to_owned()
    } else {
        format!("Give a turn from 1 to {last}.")
    };
    Err(Error::new(
        format!("turn {turn} has not been played"),
        remedy,
    ))
}

/// Goes through the timeline, and writes a section on each entry that concerns the unit.
struct UnitStory {
    unit: UnitId,
    only_turn: Option<u32>,
    table: TableState,
    /// A paragraph that quotes the last orders written for the unit.
    latest_orders: Option<String>,
    sections: Vec<String>,
}

impl UnitStory {
    fn follow(&mut self, entry: &TimelineEntry) -> Result<()> {
        let track_before = self.table.battle().track;
        let turn = track_before.turn_of_record();
        let is_wanted = self.only_turn.is_none_or(|wanted| wanted == turn);
        let orders_before = self.standing_orders();
        if let TimelineEntry::Ordered(submission) = entry
            && submission.orders.contains_key(&self.unit)
        {
            self.latest_orders = quote_orders(&self.table, submission, self.unit, turn)?;
        }
        self.table.advance(entry);
        match entry {
            TimelineEntry::Started(_) => self.add_battle_title(),
            TimelineEntry::Ruled(ruling) if is_wanted => self.add_ruling(ruling, turn),
            TimelineEntry::Played(played) if is_wanted => {
                if let Some(orders) = orders_before {
                    self.add_round(played, track_before, &orders)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `None` if the unit is not in this battle, or is gone from it.
    fn standing_orders(&self) -> Option<StandingOrders> {
        let unit = self.table.battle().unit(self.unit)?;
        if unit.piece.status.is_gone() {
            return None;
        }
        Some(unit.command.clone())
    }

    fn add_battle_title(&mut self) {
        let battle = self.table.battle();
        if self.table.campaign.is_some() && battle.unit(self.unit).is_some() {
            self.latest_orders = None;
            self.sections.push(battle.settings.title.to_uppercase());
        }
    }

    fn add_ruling(&mut self, ruling: &Ruling, turn: u32) {
        if !ruling.act.units().contains(&self.unit) {
            return;
        }
        let battle = self.table.battle();
        let when = if battle.track.is_midway() {
            "During"
        } else {
            "Before"
        };
        let words = wrapped("", ruling.words(battle));
        self.sections
            .push(format!("== {when} turn {turn} ==\n{words}"));
    }

    fn add_round(
        &mut self,
        played: &PlayedRound,
        track_before: TurnTrack,
        orders: &StandingOrders,
    ) -> Result<()> {
        let heading = round_heading(track_before, self.table.battle().track);
        let mut section = format!("== {heading} ==\n");
        if let Some(quotation) = &self.latest_orders {
            section += quotation;
            section.push('\n');
        }
        section += &describe_round(&self.table, played, self.unit, orders)?;
        self.sections.push(section);
        Ok(())
    }
}

fn round_heading(before: TurnTrack, after: TurnTrack) -> String {
    let turn = before.turn_of_record();
    if turn == 0 {
        "Deployment".to_owned()
    } else if before.is_midway() {
        format!("Turn {turn}, second half")
    } else if after.is_midway() {
        format!("Turn {turn}, first half")
    } else {
        format!("Turn {turn}")
    }
}

/// Says who wrote what for the unit. `None` if no line, read alone, gives it orders.
fn quote_orders(
    table: &TableState,
    submission: &Submission,
    unit: UnitId,
    turn: u32,
) -> Result<Option<String>> {
    let lines = lines_for_unit(table, submission, unit)?.join(" / ");
    if lines.is_empty() {
        return Ok(None);
    }
    let writer = if submission.by_deputy {
        "the deputy"
    } else {
        table.name_of(submission.commander)
    };
    Ok(Some(wrapped(
        "",
        format!("For turn {turn}, {writer} wrote: {lines}"),
    )))
}

/// The lines of a submission that give orders to this unit.
fn lines_for_unit<'a>(
    table: &TableState,
    submission: &'a Submission,
    unit: UnitId,
) -> Result<Vec<&'a str>> {
    let view = table.table_for(submission.commander);
    let lines = numbered(&submission.text);
    let sheets = rules::read_each(&view, &view.roster(), lines.iter().map(|&line| [line]))?;
    let mut for_it_alone = Vec::new();
    let mut for_several = Vec::new();
    for (&(_, text), sheet) in lines.iter().zip(sheets) {
        if !sheet.orders.contains_key(&unit) {
            continue;
        }
        if sheet.orders.len() == 1 {
            for_it_alone.push(text);
        } else {
            for_several.push(text);
        }
    }
    // Read alone, "everyone else" would take in every unit.
    if for_it_alone.is_empty() {
        Ok(for_several)
    } else {
        Ok(for_it_alone)
    }
}

/// The order that the unit had in a round, and what came of it. `table` is as the round left it.
fn describe_round(
    table: &TableState,
    played: &PlayedRound,
    unit: UnitId,
    orders: &StandingOrders,
) -> Result<String> {
    let mut view = table.view_from(Viewer::Umpire);
    let events = played.resolution.events.iter();
    view.events = events
        .filter(|event| is_in_story_of(event, unit))
        .cloned()
        .collect();

    let mut remaining = (*orders.orders).clone();
    remaining.plain.steps = orders.plain_steps().to_vec();
    let order = wrapped("", format!("Its order: {}", order_words(&view, &remaining)));
    let story = story_text(&view)?;
    if story.trim().is_empty() {
        let explanation = wrapped("", why_nothing_happened(table, unit, orders));
        return Ok(format!("{order}\n\n{explanation}"));
    }
    Ok(order + story.trim_end())
}

fn is_in_story_of(event: &Event, unit: UnitId) -> bool {
    match event {
        Event::Phase(_) => true,
        // What others failed to do to the unit is their story.
        Event::Balked { unit: firer, .. } => *firer == unit,
        _ => event.concerns(unit),
    }
}

fn why_nothing_happened(table: &TableState, unit: UnitId, orders: &StandingOrders) -> String {
    let track = table.battle().track;
    if let Some(unit) = table.battle().unit(unit) {
        if unit.piece.status == Status::Waiting {
            return format!("It is not due until turn {}.", unit.piece.spec.arrives);
        }
        if track.is_midway() && unit.now.moves_second {
            return "It moves second, so its move is to come.".to_owned();
        }
        if !orders.plain_steps().is_empty() && unit.now.distance > 0 {
            return "It had made its move, and nothing more befell it.".to_owned();
        }
        if track.is_midway() || track.turn == 0 {
            return "It stayed where it was.".to_owned();
        }
    }
    if orders.fire() == Some(Fire::Hold) {
        "It held its ground and its fire, and nothing befell it.".to_owned()
    } else {
        "It had no move to make and no enemy within its reach, and nothing befell it.".to_owned()
    }
}
