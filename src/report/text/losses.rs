//! Words for what a unit lost and to whom, which the story and the news share.

use std::collections::{BTreeSet, HashMap};

use super::grammar::short_list;
use super::names::Narrator;
use crate::id::UnitId;
use crate::model::{ActionKind, Cause, Event, Status};
use crate::scenario::LossUnit;

/// "lost 2 men to the fire of guns and rifles". `firers` is empty if it is not known who they were.
pub fn describe_loss(
    narrator: &Narrator,
    unit: UnitId,
    figures: u32,
    cause: Cause,
    firers: &[UnitId],
) -> Option<String> {
    let counts_figures = narrator.piece(unit)?.spec.base.loss_unit == LossUnit::Figure;
    let verb = if counts_figures { "lost" } else { "took" };
    let preposition = if counts_figures { "to" } else { "from" };
    let how = match cause {
        Cause::Fire if firers.is_empty() => format!("{preposition} fire"),
        Cause::Fire => format!("{preposition} the fire of {}", short_list(firers)),
        Cause::Melee => "in the melee".to_owned(),
        Cause::Flight => "off the table".to_owned(),
        Cause::Ruling => "by the umpire's ruling".to_owned(),
    };
    Some(format!(
        "{verb} {} {how}",
        narrator.figure_count(unit, figures)
    ))
}

/// How a unit left play, as it follows the unit's name.
pub fn describe_removal(status: Status) -> &'static str {
    match status {
        Status::Captured => "was captured",
        Status::Fled => "fled the field",
        Status::Withdrawn => "was taken off the table",
        _ => "was destroyed",
    }
}

/// Whether the last men in its ranks fell this turn, and did not run.
pub fn has_lost_its_ranks(narrator: &Narrator, unit: UnitId) -> bool {
    if !narrator
        .piece(unit)
        .is_some_and(|piece| piece.is_scattered())
    {
        return false;
    }
    for event in narrator.view.events.iter().rev() {
        match event {
            Event::Lost {
                unit: struck,
                group: None,
                ..
            } if *struck == unit => return true,
            Event::Detached { unit: struck, .. } if *struck == unit => return false,
            _ => {}
        }
    }
    false
}

/// Remembers who has hit each unit, until the event that gives its losses, which does not say.
#[derive(Default)]
pub struct Firers {
    by_target: HashMap<UnitId, Vec<UnitId>>,
    /// The targets of an unseen enemy, for which no list of firers would be complete.
    under_unseen_fire: BTreeSet<UnitId>,
}

impl Firers {
    /// Must be shown every event, in order.
    pub fn record(&mut self, event: &Event) {
        match event {
            Event::Fired {
                unit,
                target,
                volleys,
                ..
            } if volleys.iter().any(|volley| volley.hits > 0) => {
                self.add(*target, *unit);
            }
            // A shot that falls on the ground strikes whoever is there, and any other its target.
            Event::Acted(shot) if shot.kind == ActionKind::Fire && !shot.patches.is_empty() => {
                for victim in shot.victims.iter().filter(|victim| victim.hits > 0) {
                    self.add(victim.unit, shot.unit);
                }
            }
            Event::Acted(_) => {
                if let Some((firer, target)) = event.shot() {
                    self.add(target, firer);
                }
            }
            Event::FiredOn { unit, .. } => {
                self.under_unseen_fire.insert(*unit);
            }
            _ => {}
        }
    }

    fn add(&mut self, target: UnitId, firer: UnitId) {
        self.by_target.entry(target).or_default().push(firer);
    }

    /// Who has hit the unit since this was last asked. It is empty if any of them was unseen.
    pub fn take(&mut self, target: UnitId) -> Vec<UnitId> {
        let firers = self.by_target.remove(&target).unwrap_or_default();
        let has_unseen_firer = self.under_unseen_fire.remove(&target);
        if has_unseen_firer { Vec::new() } else { firers }
    }
}
