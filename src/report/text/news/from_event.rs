//! The news that a single event makes. Losses to fire are added up over the turn, in `fire`.

use super::item::{Importance, News};
use crate::geometry::Segment;
use crate::id::{SideId, UnitId};
use crate::model::{Cause, Contact, Event, Fighter, Movement, Status};
use crate::report::text::events::describe_new_holder;
use crate::report::text::grammar::short_list;
use crate::report::text::losses::describe_removal;
use crate::report::text::melee::named_first;
use crate::report::text::names::Narrator;
use crate::scenario::{Formation, PerSide, Shape, Terrain};
use crate::view::{Headline, View};

pub fn news_of_event(narrator: &Narrator, event: &Event) -> Option<News> {
    let view = narrator.view;
    let news = match event {
        Event::Held {
            objective,
            side: Some(side),
        } => {
            let sentence = describe_new_holder(narrator, *objective, Some(*side))?;
            News::whole_sentence(Importance::Objective, sentence)
        }
        Event::Removed { unit, status, .. } => News::of_unit(
            Importance::UnitLost,
            *unit,
            how_it_left_play(view, *unit, *status),
        ),
        Event::Fought { sides, winner } => melee(narrator, sides, *winner)?,
        Event::Overrun { unit, by, .. } if narrator.piece(*unit)?.is_on_table() => {
            let place = where_it_fought(narrator, *by)?;
            News::of_unit(Importance::Melee, *by, format!("overran {unit} {place}"))
        }
        Event::Contact(contact) if view.contacts.contains(contact) => {
            lasting_contact(narrator, contact)?
        }
        Event::Reformed { unit, pose } => {
            let place = narrator.whereabouts(pose.at);
            News::of_unit(Importance::Rally, *unit, format!("rallied {place}"))
        }
        Event::Sighted { unit, at }
            if view.seat.is_some() && narrator.visible_unit(*unit).is_some() =>
        {
            let place = narrator.whereabouts(*at);
            News::of_unit(
                Importance::Sighting,
                *unit,
                format!("came into view {place}"),
            )
        }
        Event::FiredOn { unit, from } => {
            let text = format!(
                "came under fire from an unseen enemy to the {}",
                from.compass()
            );
            News::of_unit(Importance::Sighting, *unit, text)
        }
        Event::Arrived { unit, .. } => {
            News::of_unit(Importance::Arrival, *unit, "reached the field")
        }
        Event::Formed {
            unit,
            formation: Formation::Unlimbered,
        } => {
            let place = where_it_is(narrator, *unit)?;
            News::of_unit(Importance::Position, *unit, format!("unlimbered {place}"))
        }
        Event::Moved(movement) => ground_gained(view, movement)?,
        _ => news_from_rule_set(narrator, event)?,
    };
    Some(news)
}

fn news_from_rule_set(narrator: &Narrator, event: &Event) -> Option<News> {
    match narrator.view.wording.headline(event, narrator)? {
        Headline::Melee(deed) => Some(News::of_unit(Importance::Melee, event.unit()?, deed)),
        Headline::Flight { deed, .. } => {
            Some(News::of_unit(Importance::Flight, event.unit()?, deed))
        }
        Headline::LeftRanks(_) | Headline::AfterFire(_) => None,
    }
}

/// How a unit left play, and what brought it to that.
fn how_it_left_play(view: &View, unit: UnitId, status: Status) -> String {
    let mut last_cause = None;
    let mut overrun_by = None;
    for event in view
        .events
        .iter()
        .filter(|event| event.unit() == Some(unit))
    {
        match event {
            Event::Lost { cause, .. } => last_cause = Some(*cause),
            Event::Overrun { by, .. } => overrun_by = Some(by),
            _ => {}
        }
    }
    let removal = describe_removal(status);
    let is_destroyed_or_captured = matches!(status, Status::Destroyed | Status::Captured);
    if is_destroyed_or_captured && let Some(enemy) = overrun_by {
        return format!("{removal} by {enemy}");
    }
    match (status, last_cause) {
        (Status::Fled, Some(Cause::Fire)) => format!("{removal} under fire"),
        (Status::Fled, Some(Cause::Melee)) => format!("broke in a melee and {removal}"),
        (Status::Destroyed, Some(Cause::Fire)) => format!("{removal} by fire"),
        (Status::Destroyed | Status::Captured, Some(Cause::Melee)) => {
            format!("{removal} in a melee")
        }
        _ => removal.to_owned(),
    }
}

fn melee(
    narrator: &Narrator,
    sides: &PerSide<Vec<Fighter>>,
    winner: Option<SideId>,
) -> Option<News> {
    let side = named_first(narrator.view, winner);
    let subjects = unit_ids(&sides[side]);
    let enemies = short_list(&unit_ids(&sides[side.other()]));
    let place = where_it_fought(narrator, *subjects.first()?)?;
    let predicate = if winner.is_some() {
        format!("broke {enemies} hand to hand {place}")
    } else {
        format!("fought {enemies} to a standstill {place}")
    };
    Some(News::of_units(Importance::Melee, subjects, predicate))
}

fn unit_ids(fighters: &[Fighter]) -> Vec<UnitId> {
    fighters.iter().map(|fighter| fighter.unit).collect()
}

/// A contact that no melee has yet settled.
fn lasting_contact(narrator: &Narrator, contact: &Contact) -> Option<News> {
    let verb = if contact.is_charge {
        "charged home on"
    } else {
        "closed with"
    };
    let place = where_it_is(narrator, contact.defender)?;
    let predicate = format!("{verb} {} {place}", contact.defender);
    Some(News::of_unit(
        Importance::Melee,
        contact.attacker,
        predicate,
    ))
}

fn where_it_is(narrator: &Narrator, unit: UnitId) -> Option<String> {
    Some(narrator.whereabouts(narrator.piece(unit)?.pose.at))
}

/// The unit may have run since, in which case it fought where its men first left the ranks.
fn where_it_fought(narrator: &Narrator, unit: UnitId) -> Option<String> {
    let stands_at = narrator.piece(unit)?.pose.at;
    let ran_from = narrator.view.events.iter().find_map(|event| match event {
        Event::Detached {
            unit: shaken,
            group,
            ..
        } if *shaken == unit => Some(group.at),
        _ => None,
    });
    Some(narrator.whereabouts(ran_from.unwrap_or(stands_at)))
}

/// A move that crossed water, or ended on ground worth having.
fn ground_gained(view: &View, movement: &Movement) -> Option<News> {
    let (&from, onward) = movement.path.split_first()?;
    let to = *movement.path.last()?;
    for feature in &view.field.terrain {
        match &feature.shape {
            Shape::Path(water) if feature.kind.is_water() => {
                let mut legs = Segment::legs(from, onward);
                if legs.any(|leg| !water.crossings(leg).is_empty()) {
                    let predicate = format!("crossed {}", feature.title());
                    return Some(News::of_unit(
                        Importance::Crossing,
                        movement.unit,
                        predicate,
                    ));
                }
            }
            Shape::Outline(area) if area.contains(to) && !area.contains(from) => {
                let verb = if feature.kind == Terrain::Hill {
                    "climbed"
                } else {
                    "entered"
                };
                let predicate = format!("{verb} {}", feature.title());
                return Some(News::of_unit(
                    Importance::Position,
                    movement.unit,
                    predicate,
                ));
            }
            _ => {}
        }
    }
    None
}
