//! Takes a viewer's whole view of a game: the table, and with it the notices, the call for orders
//! and the proofs of the dice.

use std::collections::BTreeMap;

use super::sleep_view::{sleep_notice, turns_slept};
use super::viewer::Viewer;
use crate::email::format_time;
use crate::history::{PlayedRound, Round, State};
use crate::id::CommanderId;
use crate::view::{CallForOrders, Proof, View};

impl State {
    /// What that commander knows. `None` is the umpire, who knows everything.
    pub fn view(&self, commander: Option<CommanderId>) -> View {
        self.view_as(commander.map_or(Viewer::Umpire, Viewer::Commander))
    }

    pub fn view_as(&self, viewer: Viewer) -> View {
        let mut notices = notices_for(self, viewer);
        notices.extend(deputy_notices(self));
        let commander = viewer.commander();
        View {
            notices,
            turns_slept: commander
                .map(|commander| turns_slept(self, commander))
                .unwrap_or_default(),
            call: self
                .round
                .as_ref()
                .map(|round| call_for_orders(self, round, viewer)),
            proofs: rounds_to_prove(self, commander)
                .into_iter()
                .map(|round| proof_of(self, round))
                .collect(),
            receipt: self.receipt,
            ..self.table.view_from(viewer)
        }
    }
}

fn notices_for(state: &State, viewer: Viewer) -> Vec<String> {
    // That the enemy too was told of a ruling would show that they see the unit.
    if viewer == Viewer::Room && state.table.is_fogged() {
        return state.public_notices();
    }
    if let Some(commander) = viewer.commander() {
        return sleep_notice(state, commander)
            .into_iter()
            .chain(state.notices_for(commander))
            .collect();
    }
    let seats = state.scenario().commanders.iter();
    let readers: Vec<CommanderId> = seats
        .filter(|seat| viewer.includes(seat))
        .map(|seat| seat.id)
        .collect();
    state.notices_read_by(&readers)
}

/// While a round is open, says for whom the deputy is standing in.
fn deputy_notices(state: &State) -> Vec<String> {
    if state.round.is_none() {
        return Vec::new();
    }
    let mut notices = Vec::new();
    for (&commander, player) in &state.seats.players {
        if player.is_absent || player.has_resigned {
            let name = state.table.name_of(commander);
            notices.push(format!(
                "The computer deputy gives the orders of {name}, until they write again."
            ));
        }
    }
    notices
}

/// Under fog nobody is told which enemies are in, since a sleeper who wakes has seen something.
fn may_know_if_in(state: &State, viewer: Viewer, other: CommanderId) -> bool {
    if !state.table.is_fogged() || viewer == Viewer::Umpire {
        return true;
    }
    let scenario = state.scenario();
    viewer
        .seat(&scenario.commanders)
        .is_some_and(|seat| scenario.are_allies(seat.id, other))
}

fn call_for_orders(state: &State, round: &Round, viewer: Viewer) -> CallForOrders {
    let commander = viewer.commander();
    let is_asked = commander.is_some_and(|id| round.opening.owing.contains(&id));
    let own_status = commander.map(|id| round.status_of(id));
    let own_status = own_status.as_ref();
    let roll_entry = |id| {
        (
            state.table.name_of(id).to_owned(),
            round.status_of(id).is_in(),
        )
    };
    CallForOrders {
        round: round.opening.round,
        commitment: round.opening.commitment,
        deadline: commander
            .map_or(state.deadline(), |commander| state.deadline_of(commander))
            .map(|deadline| format_time(deadline, state.zone_of(commander))),
        is_by_mail: state.clock.schedule.is_some(),
        is_owed: is_asked && !round.is_locked,
        is_locked: round.is_locked,
        ends: state.countdown().map(|time| time.as_second()),
        roll: round
            .human_commanders()
            .filter(|&id| may_know_if_in(state, viewer, id))
            .map(roll_entry)
            .collect(),
        is_asleep: commander.is_some_and(|id| state.sleepers.is_asleep(id)),
        offers: own_status
            .map(|status| status.offers.clone())
            .unwrap_or_default(),
        is_in: own_status.is_some_and(|status| status.is_in()),
        was_ready: own_status.is_some_and(|status| status.was_ready),
        signal: own_status.and_then(|status| status.signal),
    }
}

/// The rounds of the latest turn, and before them any others that the commander slept through.
fn rounds_to_prove(state: &State, commander: Option<CommanderId>) -> Vec<&PlayedRound> {
    let sleep = commander.and_then(|commander| state.sleepers.sleep_of(commander));
    let slept = sleep
        .into_iter()
        .flat_map(|sleep| &sleep.rounds)
        .map(|(_, table)| table);
    let mut rounds = BTreeMap::new();
    for table in slept.chain([&state.table]) {
        for round in &table.current().latest_rounds {
            rounds.insert(round.record.resolution.round, &*round.record);
        }
    }
    rounds.into_values().collect()
}

fn proof_of(state: &State, played: &PlayedRound) -> Proof {
    let round = played.resolution.round;
    // An ending that revealed the secrets may have been rolled back since.
    let is_over = state.battle().outcome.is_some();
    let revealed = if is_over {
        state.revealed.get(&round).copied()
    } else {
        None
    };
    Proof {
        round,
        commitment: played.round.opening.commitment,
        secret: played.resolution.secret.or(revealed),
    }
}
