//! How a climb goes into the log, and the names of `ladder`'s markers. Stored games have these
//! names, so they must not change.

use crate::id::UnitId;
use crate::model::{Action, ActionKind, Factor};

/// L6: the action of a unit that had to retire, and could not.
pub const CORNERED: &str = "cornered";
/// L7: the marker of a unit that gives up this turn's move and fire, to rally.
pub const RESTING: &str = "resting";
/// L5: the marker of guns that lose their next shot, and the reason that they then give.
pub const SILENCED: &str = "silenced";

/// L2: a climb is rolled with a d3, against an opposing d3.
pub const DIE_SIDES: u8 = 3;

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
        Self::ALL
            .into_iter()
            .find(|climb| action.name == climb.name())
    }

    /// The action, before its dice are rolled. Factors that are worth nothing are left out.
    pub fn attempt(self, unit: UnitId, target: Option<UnitId>, modifiers: &[Modifier]) -> Action {
        let mut action = match self {
            Self::Shooting => Action::new(self.name(), ActionKind::Fire, unit, "L5"),
            Self::Melee => Action::new(self.name(), ActionKind::Melee, unit, "L6"),
            Self::Rallying => Action::new(self.name(), ActionKind::Morale, unit, "L7"),
        };
        action.target = target;
        for modifier in modifiers {
            if modifier.rungs != 0 {
                action
                    .factors
                    .push(Factor::new(modifier.name, modifier.rungs));
            }
        }
        action
    }
}

/// Something that takes a unit up a ladder, or down it.
pub struct Modifier {
    pub name: &'static str,
    pub rungs: i32,
}

/// What the two dice of a climb showed.
pub struct ClimbDice {
    pub own: i64,
    pub opposing: i64,
}

impl ClimbDice {
    pub fn rungs_gained(&self) -> i64 {
        self.own - self.opposing
    }
}

/// Where a climb stands if the dice cancel.
pub fn height_before_dice(climb: &Action) -> i64 {
    climb
        .factors
        .iter()
        .map(|factor| i64::from(factor.value))
        .sum()
}

/// `None` until they are rolled.
pub fn dice_of(climb: &Action) -> Option<ClimbDice> {
    let [own, opposing] = &climb.rolls[..] else {
        return None;
    };
    Some(ClimbDice {
        own: own.total().into(),
        opposing: opposing.total().into(),
    })
}

/// Where a climb ended, once its dice are rolled.
pub fn height_reached(climb: &Action) -> Option<i64> {
    Some(height_before_dice(climb) + dice_of(climb)?.rungs_gained())
}
