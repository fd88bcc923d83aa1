//! Questions that reports, maps and the audit ask of any event.

use super::action::ActionKind;
use super::event::{Event, Phase};
use crate::dice::Roll;
use crate::id::{SideId, UnitId};

impl Event {
    /// If this is a shot: who fired, and at whom.
    pub fn shot(&self) -> Option<(UnitId, UnitId)> {
        match self {
            Self::Fired { unit, target, .. } => Some((*unit, *target)),
            Self::Acted(action) if action.kind == ActionKind::Fire => {
                Some((action.unit, action.target?))
            }
            _ => None,
        }
    }

    /// Whether it is of troops fighting hand to hand.
    pub fn is_melee(&self) -> bool {
        match self {
            Self::Fought { .. } | Self::Overrun { .. } => true,
            Self::Acted(action) => action.kind == ActionKind::Melee && action.target.is_some(),
            _ => false,
        }
    }

    /// Whether it says where the unit went, or how it stands there.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn is_movement(&self) -> bool {
        // The fog hides these from an enemy who lost sight of the unit, so none may be missed.
        match self {
            Self::Moved(_)
            | Self::DroppedBack { .. }
            | Self::Placed { .. }
            | Self::SquaredUp { .. }
            | Self::Reformed { .. }
            | Self::Arrived { .. }
            | Self::Retired { .. }
            | Self::Turned { .. }
            | Self::Formed { .. }
            | Self::Lay { .. }
            | Self::Regrouped { .. }
            | Self::Rejoined { .. } => true,
            Self::Began { .. }
            | Self::Phase(_)
            | Self::Tossed { .. }
            | Self::Countered { .. }
            | Self::Progressed { .. }
            | Self::Decided { .. }
            | Self::Staged { .. }
            | Self::Carried { .. }
            | Self::Hindered { .. }
            | Self::Acted(_)
            | Self::Marked { .. }
            | Self::Recovered { .. }
            | Self::Contact(_)
            | Self::Fired { .. }
            | Self::Balked { .. }
            | Self::Lost { .. }
            | Self::Detached { .. }
            | Self::Fought { .. }
            | Self::Overrun { .. }
            | Self::Parted { .. }
            | Self::Removed { .. }
            | Self::Held { .. }
            | Self::Sighted { .. }
            | Self::Vanished { .. }
            | Self::Looked
            | Self::FiredOn { .. }
            | Self::Learned { .. }
            | Self::Deployed
            | Self::Joined(_)
            | Self::Ended { .. }
            | Self::Scored(_)
            | Self::Over(_) => false,
        }
    }

    /// Whether it changes what a side has lost.
    pub fn changes_losses(&self) -> bool {
        matches!(
            self,
            Self::Lost { .. } | Self::Recovered { .. } | Self::Removed { .. }
        )
    }

    /// Every roll that it records.
    pub fn rolls(&self) -> Vec<&Roll> {
        let mut rolls = Vec::new();
        match self {
            Self::Tossed { roll, .. } => rolls.push(roll),
            Self::Fired { volleys, .. } => {
                for volley in volleys {
                    rolls.push(&volley.roll);
                    rolls.extend(&volley.confirming);
                }
            }
            Self::Fought { sides, .. } => {
                rolls.extend(sides.iter().flatten().map(|fighter| &fighter.roll))
            }
            Self::Acted(action) => {
                rolls.extend(&action.rolls);
                for victim in &action.victims {
                    rolls.extend(victim.rolls.iter().map(|to_hit| &to_hit.roll));
                }
            }
            _ => {}
        }
        rolls
    }

    /// Whether every side that it names passes `is_known`.
    pub fn names_only_sides(&self, is_known: impl Fn(SideId) -> bool) -> bool {
        match self {
            Self::Phase(Phase::OfSide(side, _)) => is_known(*side),
            Self::Tossed { caller, winner, .. } => is_known(*caller) && is_known(*winner),
            Self::Fought { winner: side, .. } | Self::Held { side, .. } => {
                side.is_none_or(is_known)
            }
            Self::Learned { side, holder, .. } => is_known(*side) && holder.is_none_or(is_known),
            Self::Over(outcome) => {
                let mut sides = outcome
                    .winner
                    .iter()
                    .chain(&outcome.broken)
                    .chain(&outcome.withdrawn);
                sides.all(|side| is_known(*side))
            }
            _ => true,
        }
    }
}
