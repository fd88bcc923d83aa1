//! An umpire's ruling as the log records it, and the words in which it is announced.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{Battle, RulingAct};
use crate::id::{CommanderId, UnitId};
use crate::model::Event;
use crate::text::{count, listed};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub act: RulingAct,
    /// Why it was made; or, for a narration, the words.
    pub reason: String,
    /// The revision of the rules that gave `events`.
    pub revision: u32,
    /// The commanders who hear of it.
    pub told: Vec<CommanderId>,
    pub events: Vec<Event>,
}

impl Ruling {
    /// The events by which it deals losses or makes them good.
    pub fn losses(&self) -> Vec<Event> {
        self.events
            .iter()
            .filter(|event| event.changes_losses())
            .cloned()
            .collect()
    }

    /// The announcement. It never says where a unit went, since some of those who are told may not
    /// see that.
    pub fn words(&self, battle: &Battle) -> String {
        let action = match &self.act {
            RulingAct::Narrate => return format!("From the umpire: {}", self.reason),
            RulingAct::Move { unit, .. } => format!("moved {unit}"),
            RulingAct::Damage { unit, losses } => {
                format!("took {} from {unit}", loss_words(battle, *unit, *losses))
            }
            RulingAct::Restore { unit, losses: 0 } => format!("restored {unit}"),
            RulingAct::Restore { unit, losses } => {
                format!("gave {} back to {unit}", loss_words(battle, *unit, *losses))
            }
            RulingAct::Add(spec) => format!("added {}", spec.id),
            RulingAct::Remove { unit } => format!("removed {unit}"),
            RulingAct::End {
                ends_campaign: true,
                ..
            } => "ended the battle, and the campaign with it".to_owned(),
            RulingAct::End { losses, .. } => ending_words(battle, losses),
        };
        with_reason(&format!("The umpire {action}."), Some(&self.reason))
    }
}

/// So many losses, in what that unit counts them in: "3 figures".
fn loss_words(battle: &Battle, unit: UnitId, losses: u32) -> String {
    let noun = match battle.unit(unit) {
        Some(unit) => unit.piece.spec.base.loss_unit.noun(),
        None => "figure",
    };
    count(losses, noun)
}

fn ending_words(battle: &Battle, losses: &BTreeMap<UnitId, u32>) -> String {
    if losses.is_empty() {
        return "ended the battle".to_owned();
    }
    let taken = losses
        .iter()
        .map(|(&unit, &losses)| format!("{} from {unit}", loss_words(battle, unit, losses)));
    format!("ended the battle, and took {}", listed(taken, "and"))
}

/// An announcement, followed by the umpire's reason if there is one.
pub fn with_reason(text: &str, reason: Option<&str>) -> String {
    match reason {
        Some(reason) => format!("{text} Reason: {reason}"),
        None => text.to_owned(),
    }
}
