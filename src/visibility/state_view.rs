//! Takes a viewer's whole view of a game: the table, and with it the notices, the call for orders
//! and the proofs of the dice.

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
        let latest_rounds = self.table.current().latest_rounds.iter();
        View {
            notices,
            call: self
                .round
                .as_ref()
                .map(|round| call_for_orders(self, round, viewer.commander())),
            proofs: latest_rounds
                .map(|round| proof_of(self, &round.record))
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

/// `commander` is `None` for a viewer who gives no orders.
fn call_for_orders(state: &State, round: &Round, commander: Option<CommanderId>) -> CallForOrders {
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
        deadline: state
            .deadline()
            .map(|deadline| format_time(deadline, state.zone_of(commander))),
        is_by_mail: state.clock.schedule.is_some(),
        is_owed: is_asked && !round.is_locked,
        is_locked: round.is_locked,
        ends: state.countdown().map(|time| time.as_second()),
        roll: round.human_commanders().map(roll_entry).collect(),
        is_in: own_status.is_some_and(|status| status.is_in()),
        was_ready: own_status.is_some_and(|status| status.was_ready),
        signal: own_status.and_then(|status| status.signal),
    }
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
