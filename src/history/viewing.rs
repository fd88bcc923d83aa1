//! The one door from the state to a player: takes the view from a seat.

use super::state::State;
use crate::id::Id;
use crate::post::moment;
use crate::rules::Unit;
use crate::view::{Call, Event, Known, Proof, View};

impl State {
    /// What that commander knows. `None` is the umpire, who knows everything.
    pub fn view(&self, commander: Option<Id>) -> View {
        let (battle, scenario) = (&self.battle, self.scenario());
        let commands = |unit: &Unit| commander.is_none_or(|commander| unit.commander == commander);
        let known = |unit: &Unit| Known {
            piece: unit.piece.clone(),
            command: commands(unit).then(|| unit.command.clone()),
            so_far: unit.now,
        };
        let is_told = |event: &&Event| {
            !event.betrays_orders() || event.unit().and_then(|id| battle.unit(id)).is_some_and(commands)
        };
        View {
            game: self.start.game.clone(),
            terms: scenario.terms.clone(),
            field: scenario.field.clone(),
            seat: scenario.commanders.iter().find(|seat| Some(seat.id) == commander).cloned(),
            turn: battle.turn,
            midway: battle.midway,
            units: scenario.units.iter().filter_map(|profile| battle.unit(profile.id)).map(known).collect(),
            contacts: battle.contacts.clone(),
            holders: battle.holders.clone(),
            score: battle.score,
            outcome: battle.outcome.clone(),
            events: self
                .latest
                .iter()
                .flat_map(|(_, resolution)| &resolution.events)
                .filter(is_told)
                .cloned()
                .collect(),
            notices: [&self.notices[..], &self.announced].concat(),
            call: self.round.as_ref().map(|round| Call {
                round: round.opening.round,
                commitment: round.opening.commitment,
                deadline: self.deadline().map(|deadline| moment(deadline, self.zone_of(commander))),
                is_by_mail: self.post.pace.is_some(),
                is_owed: commander.is_some_and(|commander| round.opening.owing.contains(&commander)),
            }),
            proofs: (self.latest.iter())
                .map(|(commitment, resolution)| Proof {
                    round: resolution.round,
                    commitment: *commitment,
                    secret: resolution.secret,
                })
                .collect(),
            is_seeded: self.start.seeded,
            receipt: self.receipt,
        }
    }
}
