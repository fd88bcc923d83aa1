//! The log in words, a row to each entry and event.

use jiff::Timestamp;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::{AdminEvent, Entry, State};
use crate::id::UnitId;
use crate::model::{ActionKind, Event};
use crate::report::{headline, order_words, sentences};
use crate::text::listed;
use crate::view::View;
use crate::visibility::Viewer;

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
    "post",
];

#[derive(Default)]
pub struct Filter {
    pub turn: Option<u32>,
    pub unit: Option<String>,
    /// With none, every kind but `post`.
    pub kinds: Vec<String>,
}

#[derive(Serialize)]
pub struct Row {
    pub line: usize,
    pub time: Timestamp,
    pub turn: u32,
    pub kind: &'static str,
    pub units: Vec<UnitId>,
    pub text: String,
    /// Whether it has been rolled back.
    pub void: bool,
    /// The place in the timeline that it belongs to.
    #[serde(skip)]
    beat: Option<usize>,
}

fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Sighted { .. } | Event::Vanished { .. } => "sighting",
        Event::FiredOn { .. } | Event::Balked { .. } => "fire",
        _ if event.shot().is_some() => "fire",
        Event::Acted(action) if action.kind == ActionKind::Melee => "melee",
        Event::Contact(_) | Event::SquaredUp { .. } | Event::Fought { .. } | Event::Overrun { .. } => "melee",
        Event::Lost { .. } | Event::Removed { .. } => "loss",
        Event::Acted(_) | Event::Marked { .. } | Event::Recovered { .. } => "morale",
        Event::Detached { .. } | Event::Regrouped { .. } | Event::Rejoined { .. } => "morale",
        Event::Reformed { .. } => "morale",
        Event::Held { .. } => "objective",
        _ => "move",
    }
}

type Told = (&'static str, Vec<UnitId>, String);

fn event_rows(view: &View) -> Vec<Told> {
    let units = |event: &Event| event.unit().into_iter().chain(event.others()).collect();
    sentences(view).into_iter().map(|(event, text)| (kind_of(event), units(event), text)).collect()
}

fn tell(state: &State, entry: &Entry, time: Timestamp) -> Result<Vec<Told>> {
    let one = |kind, text: String| vec![(kind, Vec::new(), text)];
    let ending = || Ok::<_, Error>(state.after(std::slice::from_ref(entry), time)?.table.view_from(Viewer::Umpire));
    Ok(match entry {
        Entry::Started(start) => one(
            "start",
            format!("{}, under the {} rules.", start.scenario.settings.title, start.scenario.settings.rules),
        ),
        Entry::Opened(opening) => {
            one("round", format!("Round {} opens, its dice promised as {}.", opening.round, opening.commitment))
        }
        Entry::Submitted(submission) => {
            let (view, by) = (
                state.table.table_for(submission.commander),
                if submission.by_deputy { "The deputy" } else { state.table.name_of(submission.commander) },
            );
            let orders = submission.orders.iter().map(|(unit, orders)| {
                ("orders", vec![*unit], format!("{by} to {unit}: {}", order_words(&view, orders)))
            });
            one("orders", format!("{by} wrote: {}", submission.text.replace('\n', " / ")))
                .into_iter()
                .chain(orders)
                .collect()
        }
        Entry::Resolved(resolution) => {
            let mut view = ending()?;
            let (headline, missing) =
                (headline(&view), listed(resolution.missing.iter().map(|&id| state.table.name_of(id)), "and"));
            view.events.clone_from(&resolution.events);
            let forced = if resolution.forced { " Forced by the umpire." } else { "" };
            let missing = if missing.is_empty() { missing } else { format!(" Not in: {missing}.") };
            [event_rows(&view), one("result", format!("{headline}{forced}{missing}"))].concat()
        }
        Entry::Closed { .. } => one("result", headline(&ending()?)),
        Entry::Ruled(ruling) => {
            let mut rows = vec![("ruling", ruling.act.units(), ruling.words(&state.battle()))];
            if ruling.events.iter().any(Event::changes_losses) {
                let mut view = state.table.view_from(Viewer::Umpire);
                view.events = ruling.events.iter().filter(|event| event.changes_losses()).cloned().collect();
                rows.extend(event_rows(&view));
            }
            rows
        }
        Entry::RolledBack { round, reason } => {
            one("rollback", format!("Round {round} and all after it are taken back. Reason: {reason}"))
        }
        Entry::Revealed(secrets) => {
            one("secrets", format!("The secrets of {} are shown.", crate::text::count(secrets.len(), "round")))
        }
        Entry::Announced(text) => one("note", text.clone()),
        Entry::Admin(AdminEvent::Paused { reason, .. }) => one("post", format!("Paused: {reason}")),
        Entry::Admin(admin) => one("post", serde_json::to_string(admin).map_err(Error::internal)?),
    })
}

pub fn listing(record: &Record, filter: &Filter) -> Result<Vec<Row>> {
    let unit = filter.unit.as_deref().map(|name| record.state.unit_named(name)).transpose()?;
    let (mut state, mut rows) = (State::before(&record.commits)?, Vec::<Row>::new());
    for (line, commit) in (1..).zip(&record.commits) {
        state.apply_watched(commit, |state, entry| {
            let turn = if matches!(entry, Entry::Started(_)) || state.battle().track.is_deploying() {
                0
            } else {
                state.battle().track.turn_in_hand()
            };
            if let Entry::RolledBack { round, .. } = entry {
                let first = state.settled(Some(*round)).map(|(place, _)| place);
                rows.iter_mut().for_each(|row| row.void |= row.beat >= first);
            }
            if filter.turn.is_none_or(|wanted| wanted == turn) {
                let is_beat =
                    matches!(entry, Entry::Submitted(_) | Entry::Resolved(_) | Entry::Closed { .. } | Entry::Ruled(_));
                let (time, beat) = (commit.time, is_beat.then_some(state.timeline.len()));
                let told = tell(state, entry, time)?.into_iter().filter(|(kind, units, _)| {
                    let is_of_kind = if filter.kinds.is_empty() {
                        *kind != "post"
                    } else {
                        filter.kinds.iter().any(|wanted| wanted == kind)
                    };
                    is_of_kind && unit.is_none_or(|unit| units.contains(&unit))
                });
                rows.extend(told.map(|(kind, units, text)| Row {
                    line,
                    time,
                    turn,
                    kind,
                    units,
                    text,
                    void: false,
                    beat,
                }));
            }
            Ok(())
        })?;
    }
    Ok(rows)
}
