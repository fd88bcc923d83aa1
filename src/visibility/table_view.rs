//! Takes one viewer's view of the table: the units, the events, the objectives and the score.

use super::base_view::base_view;
use super::event_filter::{EventRun, visible_events};
use super::shared_screen;
use super::unit_filter::UnitFilter;
use super::viewer::Viewer;
use crate::engine::{Battle, Unit};
use crate::history::{PlayedRound, TableState, Witnessed};
use crate::id::{CommanderId, SideId};
use crate::model::{Event, Score};
use crate::scenario::PerSide;
use crate::view::View;
use std::sync::Arc;

impl TableState {
    /// F6: the fog lifts when the battle ends.
    pub fn is_fogged(&self) -> bool {
        self.battle().has_fog && self.battle().outcome.is_none()
    }

    /// What that commander knows of the table, with no events.
    pub fn table_for(&self, commander: CommanderId) -> View {
        self.table_from(Viewer::Commander(commander))
    }

    /// The table as it stands, with no events.
    pub fn table_from(&self, viewer: Viewer) -> View {
        table_view(self, viewer, &[])
    }

    /// The table as it stands, with the events of the latest turn and the losses ruled since.
    pub fn view_from(&self, viewer: Viewer) -> View {
        let record = self.current();
        let mut runs: Vec<EventRun> = record.latest_rounds.iter().map(events_of_round).collect();
        for losses in &record.ruled_losses {
            runs.push(EventRun {
                events: &losses.record,
                in_sight: &losses.in_sight,
            });
        }
        table_view(self, viewer, &runs)
    }

    /// The table as it stands, with the events of only the latest round, where a turn has two.
    pub fn view_of_round(&self, viewer: Viewer) -> View {
        let latest = self.current().latest_rounds.last().map(events_of_round);
        table_view(self, viewer, latest.as_slice())
    }
}

fn events_of_round(round: &Witnessed<Arc<PlayedRound>>) -> EventRun<'_> {
    EventRun {
        events: &round.record.resolution.events,
        in_sight: &round.in_sight,
    }
}

/// The table, and what the viewer saw of `runs`. It has no notices and no call for orders.
pub fn table_view(table: &TableState, viewer: Viewer, runs: &[EventRun]) -> View {
    let battle = table.battle();
    let seat = viewer.seat(&table.scenario().commanders);
    let side = seat.map(|seat| seat.side);
    let is_fogged = table.is_fogged() && viewer != Viewer::Umpire;
    if is_fogged && side.is_none() {
        return view_without_side(table, runs);
    }
    let fogged_side = if is_fogged { side } else { None };

    let events = visible_events(battle, viewer, fogged_side, runs);
    let filter = UnitFilter::new(battle, viewer, fogged_side, &events);
    let mut units = Vec::with_capacity(battle.units.len());
    let mut last_seen = Vec::new();
    for unit in units_as_listed(table) {
        if filter.is_visible(unit) {
            units.push(filter.describe(unit));
        } else if let Some(sighting) = &unit.last_seen {
            last_seen.push(sighting.clone());
        }
    }

    let holders = match fogged_side {
        Some(side) => battle.beliefs[battle.settings.index_of(side)].clone(),
        None => battle.holders.clone(),
    };
    let score = if is_fogged {
        believed_score(battle, &holders)
    } else {
        battle.score
    };
    let campaign = if viewer == Viewer::Room {
        shared_screen::standings(table)
    } else {
        table.standings(side)
    };
    View {
        seat: seat.cloned(),
        own_groups: viewer
            .commander()
            .and_then(|commander| battle.groups.get(&commander))
            .cloned()
            .unwrap_or_default(),
        campaign,
        units,
        is_fogged,
        last_seen,
        holders,
        score,
        outcome: battle.outcome.clone(),
        events,
        ..base_view(table)
    }
}

/// Under fog, a viewer with no side gets the shared screen. Of the events, it is told only that the
/// armies have deployed.
fn view_without_side(table: &TableState, runs: &[EventRun]) -> View {
    if runs.iter().any(|run| run.events.contains(&Event::Deployed)) {
        shared_screen::view(table, &[], &[Event::Deployed])
    } else {
        shared_screen::view(table, &[], &[])
    }
}

/// The units in the scenario's order, and then those that the umpire added.
fn units_as_listed(table: &TableState) -> impl Iterator<Item = &Unit> {
    let battle = table.battle();
    let from_scenario = table.scenario().units.iter().map(|spec| spec.id);
    let ids = from_scenario.chain(battle.added.iter().copied());
    ids.filter_map(|id| battle.unit(id))
}

/// F5: only objectives count, since points for losses would tell of what was not seen.
fn believed_score(battle: &Battle, holders: &[Option<SideId>]) -> PerSide<Score> {
    battle.settings.sides.each_ref().map(|side| Score {
        objectives: battle.field.points_held(holders, side.id),
        losses: 0,
    })
}
