//! Puts a log in words, with a row for each entry and event. This is what `galloper log` shows.

use std::slice;

use jiff::Timestamp;
use serde::Serialize;

use super::event_kind::kind_of;
use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::{AdminEvent, Entry, Resolution, Ruling, State, Submission};
use crate::id::UnitId;
use crate::report::{headline, order_words, sentences};
use crate::text::count;
use crate::view::View;
use crate::visibility::Viewer;

/// The kind of the rows about seats, mail and the clock. They are listed only on request.
const ADMIN_KIND: &str = "post";

/// Every kind of row.
pub const KINDS: [&str; 16] = [
    "start",
    "round",
    "orders",
    "move",
    "sighting",
    "fire",
    "melee",
    "morale",
    "loss",
    "objective",
    "result",
    "ruling",
    "rollback",
    "note",
    "secrets",
    ADMIN_KIND,
];

/// Which rows to list.
#[derive(Default)]
pub struct Filter {
    pub turn: Option<u32>,
    pub unit: Option<String>,
    /// With none, every kind but `post`.
    pub kinds: Vec<String>,
}

impl Filter {
    fn wants_kind(&self, kind: &str) -> bool {
        if self.kinds.is_empty() {
            kind != ADMIN_KIND
        } else {
            self.kinds.iter().any(|wanted| wanted == kind)
        }
    }
}

#[derive(Serialize)]
pub struct LogRow {
    pub line: usize,
    pub time: Timestamp,
    pub turn: u32,
    pub kind: &'static str,
    pub units: Vec<UnitId>,
    pub text: String,
    /// Whether it has been rolled back.
    pub void: bool,
    /// The index in the timeline of its entry, if a rollback can take that back.
    #[serde(skip)]
    timeline_index: Option<usize>,
}

/// What a row says, without its place in the log.
struct RowContent {
    kind: &'static str,
    units: Vec<UnitId>,
    text: String,
}

impl RowContent {
    /// For a row that is about no unit in particular.
    fn general(kind: &'static str, text: String) -> Self {
        Self {
            kind,
            units: Vec::new(),
            text,
        }
    }
}

pub fn listing(record: &Record, filter: &Filter) -> Result<Vec<LogRow>> {
    let unit = match &filter.unit {
        Some(name) => Some(record.state.unit_named(name)?),
        None => None,
    };
    let is_wanted = |content: &RowContent| {
        filter.wants_kind(content.kind) && unit.is_none_or(|unit| content.units.contains(&unit))
    };
    let mut rows = Vec::new();
    let mut state = State::before(&record.commits)?;
    for (line, commit) in (1..).zip(&record.commits) {
        state.apply_watched(commit, |state, entry| {
            if let Entry::RolledBack { round, .. } = entry {
                mark_void(&mut rows, state, *round);
            }
            let turn = turn_of(state, entry);
            if filter.turn.is_some_and(|wanted| wanted != turn) {
                return Ok(());
            }
            for content in describe(state, entry, commit.time)?
                .into_iter()
                .filter(is_wanted)
            {
                rows.push(LogRow {
                    line,
                    time: commit.time,
                    turn,
                    kind: content.kind,
                    units: content.units,
                    text: content.text,
                    void: false,
                    timeline_index: timeline_index_of(state, entry),
                });
            }
            Ok(())
        })?;
    }
    Ok(rows)
}

/// The turn that an entry is listed under. The start and the deployment are turn 0.
fn turn_of(state: &State, entry: &Entry) -> u32 {
    let track = state.battle().track;
    if matches!(entry, Entry::Started(_)) || track.is_deploying() {
        0
    } else {
        track.turn_in_hand()
    }
}

fn timeline_index_of(state: &State, entry: &Entry) -> Option<usize> {
    match entry {
        Entry::Submitted(_) | Entry::Resolved(_) | Entry::Closed { .. } | Entry::Ruled(_) => {
            Some(state.timeline.len())
        }
        _ => None,
    }
}

/// Marks the rows that a rollback to that round takes back.
fn mark_void(rows: &mut [LogRow], state: &State, round: u32) {
    let Some((first_void, _)) = state.rollback_target(Some(round)) else {
        return;
    };
    for row in rows {
        if row.timeline_index.is_some_and(|index| index >= first_void) {
            row.void = true;
        }
    }
}

/// The rows for an entry. `state` is as it was just before.
fn describe(state: &State, entry: &Entry, time: Timestamp) -> Result<Vec<RowContent>> {
    let (kind, text) = match entry {
        Entry::Submitted(submission) => return Ok(describe_submission(state, submission)),
        Entry::Ruled(ruling) => return Ok(describe_ruling(state, ruling)),
        Entry::Resolved(resolution) => {
            let view = view_after(state, entry, time)?;
            return Ok(describe_resolution(state, resolution, view));
        }
        Entry::Started(start) => {
            let settings = &start.scenario.settings;
            let text = format!("{}, under the {} rules.", settings.title, settings.rules);
            ("start", text)
        }
        Entry::Opened(opening) => {
            let round = opening.round;
            let text = format!(
                "Round {round} opens, its dice promised as {}.",
                opening.commitment
            );
            ("round", text)
        }
        Entry::Closed { .. } => ("result", headline(&view_after(state, entry, time)?)),
        Entry::RolledBack { round, reason } => {
            let text = format!("Round {round} and all after it are taken back. Reason: {reason}");
            ("rollback", text)
        }
        Entry::Revealed(secrets) => {
            let rounds = count(secrets.len(), "round");
            ("secrets", format!("The secrets of {rounds} are shown."))
        }
        Entry::Announced(text) => ("note", text.clone()),
        Entry::Admin(AdminEvent::Paused { reason, .. }) => {
            (ADMIN_KIND, format!("Paused: {reason}"))
        }
        Entry::Admin(event) => {
            let json = serde_json::to_string(event).map_err(Error::internal)?;
            (ADMIN_KIND, json)
        }
    };
    Ok(vec![RowContent::general(kind, text)])
}

/// The umpire's view once the entry has been applied.
fn view_after(state: &State, entry: &Entry, time: Timestamp) -> Result<View> {
    let after = state.after(slice::from_ref(entry), time)?;
    Ok(after.table.view_from(Viewer::Umpire))
}

fn describe_submission(state: &State, submission: &Submission) -> Vec<RowContent> {
    let view = state.table.table_for(submission.commander);
    let writer = if submission.by_deputy {
        "The deputy"
    } else {
        state.table.name_of(submission.commander)
    };
    let written = format!("{writer} wrote: {}", submission.text.replace('\n', " / "));
    let mut rows = vec![RowContent::general("orders", written)];
    for (&unit, orders) in &submission.orders {
        rows.push(RowContent {
            kind: "orders",
            units: vec![unit],
            text: format!("{writer} to {unit}: {}", order_words(&view, orders)),
        });
    }
    rows
}

/// `view` is the umpire's, after the round.
fn describe_resolution(state: &State, resolution: &Resolution, mut view: View) -> Vec<RowContent> {
    let mut result = headline(&view);
    if resolution.forced {
        result += " Forced by the umpire.";
    }
    let missing = state.table.names_of(&resolution.missing);
    if !missing.is_empty() {
        result += &format!(" Not in: {missing}.");
    }
    view.events.clone_from(&resolution.events);
    let mut rows = describe_events(&view);
    rows.push(RowContent::general("result", result));
    rows
}

fn describe_ruling(state: &State, ruling: &Ruling) -> Vec<RowContent> {
    let mut rows = vec![RowContent {
        kind: "ruling",
        units: ruling.act.units(),
        text: ruling.words(state.battle()),
    }];
    let losses = ruling.losses();
    if !losses.is_empty() {
        let mut view = state.table.view_from(Viewer::Umpire);
        view.events = losses;
        rows.extend(describe_events(&view));
    }
    rows
}

fn describe_events(view: &View) -> Vec<RowContent> {
    let mut rows = Vec::new();
    for (event, text) in sentences(view) {
        rows.push(RowContent {
            kind: kind_of(event),
            units: event.participants().collect(),
            text,
        });
    }
    rows
}
