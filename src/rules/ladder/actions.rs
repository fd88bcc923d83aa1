//! How a climb goes into the log, and the names of `ladder`'s markers. Stored games have these names,
//! so they must not change.

use crate::id::UnitId;
use crate::model::{Action, ActionKind, Factor};

/// L6: the action of a unit that had to retire, and could not.
pub const CORNERED: &str = "cornered";
/// L7: the marker of a unit that gives up this turn's move and fire, to rally.
pub const RESTING: &str = "resting";
/// L5: the marker of guns that lose their next shot, and the reason that they then give.
pub const SILENCED: &str = "silenced";

/// What a unit climbs a ladder to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Climb {
    Shooting,
    Melee,
    Rallying,
}

impl Climb {
    pub const ALL: [Self; 3] = [Self::Shooting, Self::Melee, Self::Rallying];

    /// The name of the action, and the key of its ladder among the house values.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shooting => "shooting",
            Self::Melee => "melee",
            Self::Rallying => "rallying",
        }
    }

    pub fn of(action: &Action) -> Option<Self> {
        Self::ALL.into_iter().find(|climb| action.name == climb.name())
    }

    /// The action, before its dice are rolled. Factors that are worth nothing are left out.
    pub fn attempt(self, unit: UnitId, target: Option<UnitId>, modifiers: &[Modifier]) -> Action {
        let (kind, rule) = match self {
            Self::Shooting => (ActionKind::Fire, "L5"),
            Self::Melee => (ActionKind::Melee, "L6"),
            Self::Rallying => (ActionKind::Morale, "L7"),
        };
        let worthwhile = modifiers.iter().filter(|(_, rungs)| *rungs != 0);
        let factors = worthwhile.map(|&(name, rungs)| Factor::new(name, rungs)).collect();
        Action { target, factors, ..Action::new(self.name(), kind, unit, rule) }
    }
}

/// A factor's name, and how many rungs it is worth.
pub type Modifier = (&'static str, i32);

/// Where a climb stands if the dice cancel.
pub fn height_before_dice(climb: &Action) -> i64 {
    climb.factors.iter().map(|factor| i64::from(factor.value)).sum()
}

/// What the unit's own die and the opposing die showed.
pub fn dice_of(climb: &Action) -> Option<(i64, i64)> {
    let [own, opposing] = &climb.rolls[..] else { return None };
    Some((own.total().into(), opposing.total().into()))
}

/// Where a climb ended, once its dice are rolled.
pub fn height_reached(climb: &Action) -> Option<i64> {
    let (own, opposing) = dice_of(climb)?;
    Some(height_before_dice(climb) + own - opposing)
}
