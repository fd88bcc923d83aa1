//! Says why a unit could not move or fire as it was told, for reports and read-backs alike.

use super::names::Narrator;
use crate::model::{CannotFire, Hindrance};
use crate::scenario::{Feature, Terrain};
use crate::view::{Tense, View};

/// A sentence in no tense, so that it serves both a forecast and a report.
pub fn describe_hindrance(view: &View, hindrance: Hindrance) -> String {
    match hindrance {
        Hindrance::Friend(friend) => format!("Held up by {friend}."),
        Hindrance::Round(friend) => format!("Going round {friend}."),
        Hindrance::MakingWay(friend) => format!("Standing aside to let {friend} by."),
        Hindrance::MakingRoom => "Shifting ground to find room for it.".to_owned(),
        Hindrance::Pinned => "Pinned by the enemy, and unable to move.".to_owned(),
        Hindrance::NoRoom => {
            "No room to turn or change formation, so that step is dropped.".to_owned()
        }
        Hindrance::NoWay => "No way there: nothing leads across or round.".to_owned(),
        Hindrance::Barred(Terrain::River) => {
            "Barred from the river except at a ford or bridge, so stopping at its bank.".to_owned()
        }
        Hindrance::Barred(terrain) => {
            format!(
                "Barred from the {} except by road, so stopping at its edge.",
                terrain.name()
            )
        }
        Hindrance::Slowed(terrain) => format!("Slowed by the {}.", terrain.name()),
        Hindrance::TargetGone => {
            format!(
                "The unit that it was making for is {}, so that step is dropped.",
                missing(view)
            )
        }
        Hindrance::TooSharp(pace) => {
            format!(
                "Too sharp a turn for a {}, so at the fastest gait that allows it.",
                pace.name()
            )
        }
        Hindrance::ChargeShort => {
            "Out of reach for a charge, so closing at the best other pace.".to_owned()
        }
        Hindrance::TableEdge => "Going no farther than the edge of the table.".to_owned(),
        Hindrance::Diverted(friend) => {
            format!("Making for another crossing, since {friend} blocks the nearest.")
        }
        Hindrance::NoRoad => "No road leads that way, so going across country.".to_owned(),
        Hindrance::TooWide => {
            "Too wide for the gap ahead, so forming column until it arrives.".to_owned()
        }
        Hindrance::KeepingCover => "Drawing back as it turns, to stay in cover.".to_owned(),
        Hindrance::Wheeling => {
            "Too sharp a turn at this pace, so the rest waits for the next move.".to_owned()
        }
        Hindrance::NoTime => {
            "Changing formation next turn, as too little of this move is left.".to_owned()
        }
        Hindrance::Scattered => {
            "Scattered, so its orders wait until it has formed again.".to_owned()
        }
        Hindrance::NoRoomToArrive => "No room to come on, so waiting a turn.".to_owned(),
        Hindrance::RetiringForward => {
            "That place lies ahead of it, so this is an advance.".to_owned()
        }
        Hindrance::GroundLimit(number) => {
            let feature = view
                .field
                .terrain
                .get(number)
                .map(Feature::title)
                .unwrap_or_default();
            format!("Going no farther, as its order sets a limit at {feature}.")
        }
        Hindrance::DistanceLimit => {
            "Going no nearer to the enemy, as its order sets a limit.".to_owned()
        }
        Hindrance::ForcedFormation => view.wording.explain_forced_formation().to_owned(),
    }
}

/// The reason as it follows a colon: "it is limbered".
pub fn why_no_fire(narrator: &Narrator, reason: CannotFire, tense: Tense) -> String {
    let view = narrator.view;
    let is = tense.pick("is", "was");
    let are = tense.pick("are", "were");
    let has = tense.pick("has", "had");
    match reason {
        CannotFire::MovedTooFar => format!("it {has} moved too far"),
        CannotFire::Charging => format!("it {is} charging"),
        CannotFire::Limbered => format!("it {is} limbered"),
        CannotFire::GunsMoved => {
            "guns cannot fire in a turn when they move, unlimber or turn far".to_owned()
        }
        CannotFire::TooFewMen => format!("too few men {are} in the ranks"),
        CannotFire::NoTarget => format!("no enemy {is} in range and arc"),
        CannotFire::HeldUntil(range) => {
            format!("it {is} holding its fire until {}", narrator.length(range))
        }
        CannotFire::OutOfRange(enemy, range) => {
            format!("{enemy} {is} out of range, at {}", narrator.range(range))
        }
        CannotFire::OutOfArc(enemy) => format!("{enemy} {is} outside its arc"),
        CannotFire::OutOfSight(enemy) => format!("it {has} no clear view of {enemy}"),
        CannotFire::TooSheltered(enemy) => format!("{enemy} {is} too well sheltered at this range"),
        CannotFire::Rallying => format!("it {is} rallying"),
        CannotFire::Special { reason, enemy } => view.wording.cannot_fire(reason, enemy, tense),
        CannotFire::Abandoned(enemy) => format!("nobody {is} with the guns of {enemy}"),
        CannotFire::InMelee(enemy) => format!("{enemy} {is} in a melee"),
        CannotFire::TargetGone => format!("the enemy that it was given {is} {}", missing(view)),
        CannotFire::NoneOfKind(kind) => format!("no enemy {kind} {is} in range and arc"),
    }
}

/// What is said of a target that is gone. Under fog, the reader must not learn whether it has left
/// the table.
fn missing(view: &View) -> &'static str {
    if view.settings.fog {
        "not in sight"
    } else {
        "not on the table"
    }
}
