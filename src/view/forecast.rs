//! What a unit's orders will come to if the enemy stands still.

use super::{Attempt, Event, Gunnery, Hindrance, Piece, Shot};
use crate::geometry::{Length, Point};
use crate::id::Id;

#[derive(Debug, Clone)]
pub struct Forecast {
    /// The unit once it has made this turn's move.
    pub after: Piece,
    /// What it does on the way there.
    pub events: Vec<Event>,
    /// Where it goes in later turns.
    pub onward: Vec<Point>,
    /// How many turns its plain order takes, counting this one, if the end can be foreseen.
    pub turns: Option<u32>,
    /// For a large army: how many turns were looked at, if its order takes longer.
    pub more_than: Option<u32>,
    /// The last thing that holds it up in those turns.
    pub snag: Option<Hindrance>,
    pub prospect: Prospect,
}

/// What a unit can fire at from where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Prospect {
    /// It has no firearm, or is told not to use it.
    Silent,
    /// `balked` is why it cannot fire at the target that it was given.
    Fires {
        target: Id,
        shots: Vec<Shot>,
        balked: Option<Balk>,
    },
    Climbs {
        attempt: Attempt,
        balked: Option<Balk>,
    },
    Cannonades {
        odds: Gunnery,
        balked: Option<Balk>,
    },
    /// In a melee, hitting on 6.
    Fights {
        target: Id,
        dice: u32,
    },
    Balked(Balk),
}

impl Prospect {
    pub fn target(&self) -> Option<Id> {
        match self {
            Self::Fires { target, .. } | Self::Fights { target, .. } => Some(*target),
            Self::Climbs { attempt, .. } => attempt.target,
            Self::Cannonades { odds, .. } => Some(odds.target),
            Self::Silent | Self::Balked(_) => None,
        }
    }
}

/// Why a unit cannot fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Balk {
    MovedTooFar,
    Charging,
    Limbered,
    GunsMoved,
    TooFewMen,
    NoTarget,
    OutOfRange(Id, Length),
    OutOfArc(Id),
    OutOfSight(Id),
    TooSheltered(Id),
    InMelee(Id),
    Rallying,
    /// It was shaken by fire last turn.
    Silenced,
    /// Fire does nothing to that enemy.
    Unharmed(Id),
    FriendsAtRisk(Id),
    /// Nobody is with those guns.
    Abandoned(Id),
}
