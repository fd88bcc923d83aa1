//! Tells one event in words, with its dice and the clause of the rules behind it. `story` joins
//! these into the account of a turn.

use super::choices::describe_staff_work;
use super::hindrances::{describe_hindrance, why_no_fire};
use super::losses::{describe_loss, describe_removal, has_lost_its_ranks};
use super::melee::tell_melee;
use super::names::Narrator;
use super::orders::describe_counter;
use super::shots::describe_shot;
use crate::dice::Roll;
use crate::geometry::{Facing, Point, Pose};
use crate::id::{RuleNumber, SideId, UnitId};
use crate::model::{Aspect, CannotFire, Cause, Contact, Event, Mood, Movement, Stragglers, Volley};
use crate::orders::Pace;
use crate::scenario::{Formation, LossUnit};
use crate::text::{capitalised, count};
use crate::view::{Sentence, Tense, Told, View, score_needed};

// The clauses that every rule set borrows, under the numbers that they have in the first rulebook.
const TIES: &str = "R2";
const MOVES: &str = "R3";
const OBJECTIVES: &str = "R19";
// The clauses of the rules for fog.
const SIGHTING: &str = "F1";
const UNSEEN_FIRE: &str = "F4";

/// Each event that has any words, as one line with its dice and clauses.
pub fn sentences(view: &View) -> Vec<(&Event, String)> {
    let narrator = Narrator::new(view);
    view.events
        .iter()
        .filter_map(|event| Some((event, as_one_line(&narrator, event)?)))
        .collect()
}

fn as_one_line(narrator: &Narrator, event: &Event) -> Option<String> {
    let told = tell(narrator, event)?;
    let sentence = match (told.sentence, event.subject()) {
        (Sentence::Did(text), Some(subject)) => format!("{subject} {text}."),
        (Sentence::Did(_), None) => return None,
        (Sentence::Aside(text), Some(subject)) => format!("{subject}: {text}"),
        (Sentence::Aside(text), None) => text,
    };
    let mut parts = vec![sentence];
    parts.extend(told.workings);
    parts.extend(told.rules.iter().map(|rule| format!("[{rule}]")));
    Some(parts.join(" "))
}

/// `None` for an event that is not worth a word. The rule set has the last say.
pub fn tell(narrator: &Narrator, event: &Event) -> Option<Told> {
    let usual = tell_as_usual(narrator, event);
    narrator.view.wording.tell(event, usual, narrator)
}

/// One arm for each kind of event.
fn tell_as_usual(narrator: &Narrator, event: &Event) -> Option<Told> {
    let told = match event {
        Event::Countered {
            counter: Some((_, counter)),
            ..
        } => {
            let order = describe_counter(narrator, counter);
            Told::did(format!("acted on its order \"{order}\"")).citing(MOVES)
        }
        Event::Decided { .. } | Event::Staged { .. } => {
            Told::aside(describe_staff_work(narrator, event)?)
        }
        Event::Tossed {
            caller,
            roll,
            winner,
        } => tossed(narrator, *caller, roll, *winner),
        Event::Balked {
            why,
            is_switched: false,
            ..
        } => could_not_fire(narrator, "did not fire", *why),
        Event::Balked {
            why,
            is_switched: true,
            ..
        } => could_not_fire(narrator, "took another target", *why),
        Event::Hindered { by, .. } => Told::aside(describe_hindrance(narrator.view, *by)),
        Event::Formed { formation, .. } => formed(*formation),
        Event::Lay { prone: true, .. } => Told::did("went prone"),
        Event::Lay { prone: false, .. } => Told::did("stood up"),
        Event::Turned { facing, .. } => Told::did(format!("turned to face {facing}")),
        Event::Moved(movement) => moved(narrator, movement)?,
        Event::DroppedBack { .. } => Told::did("dropped back"),
        Event::Arrived { pose, .. } => arrived(narrator, pose.at),
        Event::SquaredUp { enemy, .. } => Told::did(format!("squared up to {enemy}")).citing(MOVES),
        Event::Reformed { unit, pose } => reformed(narrator, *unit, *pose)?,
        Event::Placed { unit, pose } => placed(narrator, *unit, pose.at)?,
        Event::Retired { pose, .. } => Told::did(format!("retired to {}", narrator.place(pose.at))),
        Event::Recovered { unit, figures } => recovered(narrator, *unit, *figures)?,
        Event::Contact(contact) => made_contact(contact),
        Event::Fired {
            target,
            volleys,
            rule,
            ..
        } => fired(narrator, *target, volleys).citing(*rule),
        Event::Lost {
            unit,
            figures,
            cause,
            ..
        } => lost(narrator, *unit, *figures, *cause)?,
        Event::Detached { unit, group, rule } => detached(narrator, *unit, group).citing(*rule),
        Event::Regrouped { unit, group, from } => regrouped(narrator, *unit, group, *from),
        Event::Rejoined {
            unit,
            figures,
            rule,
            ..
        } => {
            let men = narrator.figure_count(*unit, *figures);
            citing_if_any(Told::aside(format!("{men} returned to the ranks.")), *rule)
        }
        Event::Fought { sides, winner } => tell_melee(narrator.view, sides, *winner),
        Event::Overrun { by, rule, .. } => Told::did(format!("was overrun by {by}")).citing(*rule),
        Event::Removed { status, rule, .. } => {
            citing_if_any(Told::did(describe_removal(*status)), *rule)
        }
        Event::Held { objective, side } => {
            Told::aside(describe_new_holder(narrator, *objective, *side)?).citing(OBJECTIVES)
        }
        Event::Sighted { at, .. } => sighted(narrator, *at),
        Event::Vanished { at, .. } => vanished(narrator, *at),
        Event::FiredOn { from, .. } => fired_on(*from),
        // Only the rule set knows what these mean.
        Event::Acted(_) | Event::Marked { .. } => return None,
        Event::Countered { counter: None, .. }
        | Event::Began { .. }
        | Event::Phase(_)
        | Event::Progressed { .. }
        | Event::Carried { .. }
        | Event::Parted { .. }
        | Event::Ended { .. }
        | Event::Over(_)
        | Event::Scored(_)
        | Event::Looked
        | Event::Deployed
        | Event::Learned { .. }
        | Event::Joined(_) => return None,
    };
    Some(told)
}

/// What the umpire has ruled has no clause.
fn citing_if_any(told: Told, rule: Option<RuleNumber>) -> Told {
    match rule {
        Some(rule) => told.citing(rule),
        None => told,
    }
}

fn tossed(narrator: &Narrator, caller: SideId, roll: &Roll, winner: SideId) -> Told {
    let winner = narrator.side_name(winner);
    let caller = narrator.side_name(caller);
    let text = format!("The sides were level, so a die gave {winner} first choice of ground.");
    Told::aside(text)
        .with_working(format!("Rolled {roll}; {caller} needed 4+."))
        .citing(TIES)
}

fn could_not_fire(narrator: &Narrator, result: &str, why: CannotFire) -> Told {
    Told::did(format!(
        "{result}: {}",
        why_no_fire(narrator, why, Tense::Past)
    ))
}

fn formed(formation: Formation) -> Told {
    match formation {
        Formation::Limbered => Told::did("limbered up"),
        Formation::Unlimbered => Told::did("unlimbered"),
        Formation::Skirmish => Told::did("spread out as skirmishers"),
        _ => Told::did(format!("formed {}", formation.name())),
    }
}

fn moved(narrator: &Narrator, movement: &Movement) -> Option<Told> {
    let verb = match movement.pace {
        None => "moved",
        Some(Pace::March) => "marched",
        Some(Pace::QuickMarch) => "quick-marched",
        Some(Pace::ColumnMarch) => "marched in column",
        Some(Pace::Walk) => "walked",
        Some(Pace::Trot) => "trotted",
        Some(Pace::Gallop) => "galloped",
        Some(Pace::Charge) => "charged",
    };
    let from = *movement.path.first()?;
    let to = *movement.path.last()?;
    let distance = narrator.distance_moved(movement);
    let way = Facing::of(to - from).compass();
    let text = format!("{verb} {distance} {way} to {}", narrator.place(to));
    Some(Told::did(text).citing(movement.rule))
}

fn arrived(narrator: &Narrator, at: Point) -> Told {
    let is_deployment = narrator.view.track.turn_shown() == 0;
    let verb = if is_deployment {
        "took post"
    } else {
        "came on"
    };
    Told::did(format!("{verb} at {}", narrator.place(at)))
}

fn reformed(narrator: &Narrator, unit: UnitId, pose: Pose) -> Option<Told> {
    let place = narrator.place(pose.at);
    let text = if narrator.piece(unit)?.formation == Formation::Unlimbered {
        format!("came back into action at {place}")
    } else {
        format!("formed again at {place}, facing {}", pose.facing.compass())
    };
    Some(Told::did(text))
}

fn placed(narrator: &Narrator, unit: UnitId, at: Point) -> Option<Told> {
    if !has_lost_its_ranks(narrator, unit) {
        // The flight or the hindrance that goes with the event says where and why.
        return None;
    }
    let place = narrator.place(at);
    Some(Told::aside(format!(
        "With nobody left in its ranks, it is where most of its men are: {place}."
    )))
}

fn recovered(narrator: &Narrator, unit: UnitId, figures: u32) -> Option<Told> {
    let counts_figures = narrator.piece(unit)?.spec.base.loss_unit == LossUnit::Figure;
    let verb = if counts_figures { "got back" } else { "shed" };
    Some(Told::did(format!(
        "{verb} {}",
        narrator.figure_count(unit, figures)
    )))
}

fn made_contact(contact: &Contact) -> Told {
    let verb = if contact.is_charge {
        "charged home on"
    } else {
        "came up against"
    };
    let defender = contact.defender;
    let text = match contact.aspect {
        Aspect::Front => format!("{verb} {defender}"),
        Aspect::Flank => format!("{verb} the flank of {defender}"),
        Aspect::Rear => format!("{verb} the rear of {defender}"),
    };
    Told::did(text).citing(MOVES)
}

fn fired(narrator: &Narrator, target: UnitId, volleys: &[Volley]) -> Told {
    let hits: u32 = volleys.iter().map(|volley| volley.hits).sum();
    let mut told = if hits == 0 {
        Told::did(format!("fired on {target} and missed"))
    } else {
        Told::did(format!(
            "fired on {target} and scored {}",
            count(hits, "hit")
        ))
    };
    for volley in volleys {
        told.workings.push(volley_working(narrator, volley));
    }
    told
}

fn volley_working(narrator: &Narrator, volley: &Volley) -> String {
    let mut working = format!(
        "{}, rolled {}.",
        describe_shot(narrator, &volley.shot),
        volley.roll
    );
    if let Some(roll) = &volley.confirming
        && let Some(needs) = volley.shot.confirm
    {
        let needs = score_needed(needs);
        working += &format!(" A galloping target: needing {needs} to confirm, rolled {roll}.");
    }
    working
}

fn lost(narrator: &Narrator, unit: UnitId, figures: u32, cause: Cause) -> Option<Told> {
    if cause == Cause::Flight {
        let men = narrator.figure_count(unit, figures);
        return Some(Told::aside(format!("{men} ran off the table.")));
    }
    describe_loss(narrator, unit, figures, cause, &[]).map(Told::did)
}

fn detached(narrator: &Narrator, unit: UnitId, stragglers: &Stragglers) -> Told {
    let men = narrator.figure_count(unit, stragglers.figures);
    let verb = if stragglers.mood.is_down() {
        "went to ground"
    } else {
        "ran for the rear"
    };
    Told::aside(format!("{men} {verb}."))
}

fn regrouped(narrator: &Narrator, unit: UnitId, stragglers: &Stragglers, from: Point) -> Told {
    let men = narrator.figure_count(unit, stragglers.figures);
    let verb = match stragglers.mood {
        Mood::Fleeing => "fell back to",
        Mood::Rallied if stragglers.at == from => "rallied in",
        Mood::Rallied => "marched back as far as",
        Mood::Heartened | Mood::GoneToGround => "took heart, and will rejoin next turn from",
    };
    Told::aside(format!("{men} {verb} {}.", narrator.place(stragglers.at)))
}

/// A sentence on who has taken an objective, or that it was abandoned.
pub fn describe_new_holder(
    narrator: &Narrator,
    objective: usize,
    holder: Option<SideId>,
) -> Option<String> {
    let view = narrator.view;
    let name = &view.field.objectives.get(objective)?.name;
    // F5: a side finds out who holds a place, but not since when.
    let is_own = holder.is_some() && holder == view.side();
    let is_discovery = view.is_fogged && !is_own;
    let sentence = match holder.map(|side| narrator.side_name(side)) {
        Some(side) if is_discovery => format!("{name} was found to be held by {side}."),
        Some(side) => format!("{side} took {name}."),
        None if is_discovery => format!("{name} was found abandoned."),
        None => format!("{name} was abandoned."),
    };
    Some(capitalised(&sentence))
}

fn sighted(narrator: &Narrator, at: Point) -> Told {
    let is_for_umpire = narrator.view.seat.is_none();
    let verb = if is_for_umpire {
        "was sighted"
    } else {
        "came into view"
    };
    Told::did(format!("{verb} at {}", narrator.place(at))).citing(SIGHTING)
}

fn vanished(narrator: &Narrator, at: Point) -> Told {
    let is_for_umpire = narrator.view.seat.is_none();
    let verb = if is_for_umpire {
        "was lost to the enemy's sight, last seen"
    } else {
        "passed out of sight, and was last seen"
    };
    Told::did(format!("{verb} at {}", narrator.place(at))).citing(SIGHTING)
}

fn fired_on(from: Facing) -> Told {
    let way = from.compass();
    Told::did(format!(
        "was fired on by an unseen enemy, somewhere to the {way}"
    ))
    .citing(UNSEEN_FIRE)
}
