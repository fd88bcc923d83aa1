//! Changes all that one side cannot know about a game, to test that its view stays the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use galloper::engine::Unit;
use galloper::geometry::{Point, Pose};
use galloper::history::{PlayedRound, Resolution, State, Witnessed};
use galloper::id::{SideId, UnitId};
use galloper::model::{Activity, Event, Status};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::generate::rng;

/// The enemies of `side` that it has not seen at any time in the latest turn.
pub fn unseen_all_turn(state: &State, side: SideId) -> Vec<UnitId> {
    let mut glimpsed = BTreeSet::new();
    for round in &state.table.current().latest_rounds {
        glimpsed.extend(round.in_sight.iter().copied());
        for event in &round.record.resolution.events {
            match event {
                Event::Sighted { unit, .. } => glimpsed.extend([*unit]),
                Event::Contact(contact) => glimpsed.extend([contact.attacker, contact.defender]),
                _ => {}
            }
        }
    }
    let is_unseen =
        |unit: &&Unit| unit.side() != side && !unit.is_seen && !glimpsed.contains(&unit.id());
    state
        .battle()
        .units
        .iter()
        .filter(is_unseen)
        .map(Unit::id)
        .collect()
}

/// The same game, but for everything about the enemy that `side` cannot see, and all that those
/// who stayed unseen did.
pub fn scrambled(state: &State, side: SideId, seed: u64) -> State {
    let unseen = unseen_all_turn(state, side);
    let mut state = state.clone();
    let mut rng = rng(seed);
    for Witnessed { record: played, .. } in &mut state.table.current_mut().latest_rounds {
        let is_kept = |event: &&Event| {
            !matches!(event, Event::Held { .. })
                && event.unit().is_none_or(|unit| !unseen.contains(&unit))
        };
        let events = played
            .resolution
            .events
            .iter()
            .filter(is_kept)
            .cloned()
            .collect();
        let resolution = Arc::new(Resolution {
            events,
            ..(*played.resolution).clone()
        });
        *played = Arc::new(PlayedRound {
            round: played.round.clone(),
            resolution,
        });
    }
    let battle = &mut state.table.current_mut().battle;
    for unit in &mut battle.units {
        if unit.side() == side {
            // A side does not know which of its units the enemy sees.
            unit.is_seen = rng.random();
            unit.last_seen = None;
        } else {
            scramble_enemy(unit, &mut rng);
        }
    }
    battle.holders.fill(None);
    let enemy = battle.settings.index_of(side).other();
    battle.beliefs[enemy].fill(Some(side));
    battle.score[rng.random_range(0..2_usize)].losses += 7;
    state
}

fn scramble_enemy(unit: &mut Unit, rng: &mut StdRng) {
    // Of what it did, only a charge that was watched is known.
    let watched = |activity: &Activity| Activity {
        is_seen_charging: activity.is_seen_charging,
        ..Activity::default()
    };
    unit.command = Default::default();
    unit.last = watched(&unit.last);
    unit.now = Activity {
        moves_second: rng.random(),
        ..watched(&unit.now)
    };
    if unit.is_seen {
        return;
    }
    let piece = &mut unit.piece;
    piece.pose = Pose {
        at: Point::new(rng.random_range(0..4000), rng.random_range(0..4000)),
        facing: 77.into(),
    };
    piece.present = 1;
    piece.lost = piece.spec.figures - 1;
    piece.stragglers = Vec::new();
    piece.status = [Status::Active, Status::Destroyed, Status::Waiting][rng.random_range(0..3)];
    Arc::make_mut(&mut piece.spec).name = "Somebody else".to_owned();
}
