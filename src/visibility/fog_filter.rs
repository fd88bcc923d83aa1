//! Which events an onlooker is told of under fog.

use std::collections::{BTreeSet, HashMap};

use crate::id::{SideId, UnitId};
use crate::model::{Event, Load, Trial};

/// Adds to `told` what can be seen of `events` by `side`. `seen` are the units that
/// their enemy sees as the events begin, and `is_ours` tells those that the onlooker knows without seeing.
pub fn sift(
    events: &[Event],
    mut seen: BTreeSet<UnitId>,
    side: SideId,
    is_ours: &dyn Fn(UnitId) -> bool,
    told: &mut Vec<Event>,
) {
    let mut sifted: Vec<Option<Event>> = Vec::new();
    // F3: a move is seen only if the unit is in sight both before and after it.
    let mut moves: HashMap<UnitId, Vec<usize>> = HashMap::new();
    for event in events {
        match event {
            Event::Contact(contact) => seen.extend([contact.attacker, contact.defender]),
            Event::Sighted { unit, .. } => drop(seen.insert(*unit)),
            Event::Looked => moves.clear(),
            _ => {}
        }
        let knows = |unit: UnitId| is_ours(unit) || seen.contains(&unit);
        let event = match event {
            Event::Began { turn, .. } => Event::Began { turn: *turn, second: Vec::new() },
            Event::Learned { side: learner, objective, holder } if side == *learner => {
                Event::Held { objective: *objective, side: *holder }
            }
            Event::Learned { .. } | Event::Held { .. } | Event::Looked => continue,
            Event::Ended { .. } | Event::Scored(_) => continue,
            // That there was a tie would tell where someone stands.
            Event::Tossed { .. } => continue,
            // Nobody knows when they are being watched.
            Event::Sighted { unit, .. } | Event::Vanished { unit, .. } if is_ours(*unit) => continue,
            Event::Vanished { unit, .. } => {
                moves.remove(unit).into_iter().flatten().for_each(|place| sifted[place] = None);
                seen.remove(unit);
                event.clone()
            }
            Event::FiredOn { unit, .. } if !is_ours(*unit) => continue,
            _ if event.unit().is_some_and(|unit| !knows(unit)) => continue,
            Event::Tested { unit, trial: Trial::LongRange { from }, roll, passed } if !knows(*from) => {
                let trial = Trial::LongRange { from: UnitId::from("") };
                Event::Tested { unit: *unit, trial, roll: roll.clone(), passed: *passed }
            }
            Event::Cannonade(shot) if knows(shot.target) => {
                let mut shot = shot.clone();
                shot.struck.retain(|(unit, _)| knows(*unit));
                if let Load::Canister(rolls) = &mut shot.load {
                    rolls.retain(|(unit, ..)| knows(*unit));
                }
                Event::Cannonade(shot)
            }
            _ if !event.others().into_iter().all(knows) => continue,
            _ => event.clone(),
        };
        if let Some(unit) = event.unit().filter(|_| event.is_movement()) {
            moves.entry(unit).or_default().push(sifted.len());
        }
        sifted.push(Some(event));
    }
    told.extend(sifted.into_iter().flatten());
}
