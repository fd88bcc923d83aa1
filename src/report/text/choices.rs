//! Says what a unit made of its mission and why, for reports and read-backs alike.

use super::conditions::describe_condition;
use super::names::Narrator;
use crate::model::{Cue, Event, Reason};
use crate::orders::Ending;
use crate::text::count;

/// A sentence in no tense. `None` if the unit's move says it all.
pub fn describe_reason(reason: Reason) -> Option<String> {
    Some(match reason {
        Reason::Marching | Reason::Standing => return None,
        Reason::KeepingPace => "Keeping pace with the others.".to_owned(),
        Reason::InPlace => "In its place.".to_owned(),
        Reason::Facing(enemy) => format!("Holding its ground against {enemy}."),
        Reason::WaitingFor(friend) => format!("Waiting for {friend}."),
        Reason::WorkingRound => "Working round to the side that it is to attack from.".to_owned(),
        Reason::Deploying(enemy) => {
            format!("Deploying, before it comes under the close fire of {enemy}.")
        }
        Reason::Closing(enemy) => format!("Closing on {enemy}."),
        Reason::Firefight(enemy) => format!("Standing to fire at {enemy}, since that pays."),
        Reason::Charging { enemy, odds } => format!("Charging {enemy}, at odds of {odds}%."),
        Reason::OddsTooPoor { enemy, odds } => {
            format!("Not charging {enemy}: the odds are {odds}%, and it wants 60%.")
        }
        Reason::CannotCharge(enemy) => {
            format!("Not charging {enemy}: its limits or the ground forbid it.")
        }
        Reason::Searching => "Making for where it last saw its enemy.".to_owned(),
        Reason::Conforming(friend) => format!("Keeping its place by {friend}."),
        Reason::GivingGround(enemy) => format!("Giving ground to {enemy}, who is too near."),
        Reason::Watching(enemy) => format!("Watching {enemy}, from beyond its reach."),
        Reason::Bombarding(enemy) => format!("Laying its fire on {enemy}."),
        Reason::NobodyThere => "Holding its fire: no enemy is to be seen there.".to_owned(),
        Reason::OutOfRange => {
            "What it is to fire on is out of its range, and it does not move unless told to."
                .to_owned()
        }
        Reason::NoView => "Holding its fire: it has no clear shot at anyone there.".to_owned(),
        Reason::NoCover => "There is no cover within its reach.".to_owned(),
        Reason::TroopsGone => "The troops that its mission is about are not to be seen.".to_owned(),
    })
}

pub fn describe_cue(narrator: &Narrator, cue: &Cue) -> String {
    match cue {
        Cue::Ending(Ending::Turns(turns)) => {
            format!("Its order goes on, after {}.", count(turns, "turn"))
        }
        Cue::Ending(Ending::When(condition)) => format!(
            "Its order goes on, since {}.",
            describe_condition(narrator, condition)
        ),
        Cue::OpenFire(condition) => format!(
            "Free to fire, since {}.",
            describe_condition(narrator, condition)
        ),
        Cue::Accomplished => "Its mission is done.".to_owned(),
        Cue::TroopsGone => {
            "The troops that its mission was about are gone, so that step is dropped.".to_owned()
        }
    }
}

/// Whatever an event tells of a mission or a timed order.
pub fn describe_staff_work(narrator: &Narrator, event: &Event) -> Option<String> {
    match event {
        Event::Decided { choice, .. } => describe_reason(choice.reason),
        Event::Staged { cue, .. } => Some(describe_cue(narrator, cue.as_ref()?)),
        _ => None,
    }
}
