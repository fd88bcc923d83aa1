//! What a unit's orders will come to if the enemy stands still.

use crate::geometry::{Block, Point};
use crate::id::UnitId;
use crate::model::{Action, CannotFire, Event, Hindrance, Piece, Shot, StandingOrders};

#[derive(Debug, Clone)]
pub struct Forecast {
    /// The unit once it has made this turn's move.
    pub after: Piece,
    /// Its orders, and how far it has then got with them.
    pub orders_after: StandingOrders,
    /// The ground that its mission has it make for.
    pub post: Option<Block>,
    /// What it does on the way there.
    pub events: Vec<Event>,
    /// Where it goes in later turns.
    pub later_path: Vec<Point>,
    /// How many turns its plain order takes, counting this one, if the end can be foreseen.
    pub turns: Option<u32>,
    /// How many turns were looked at, if it was still on its way after the last of them.
    pub unfinished_after: Option<u32>,
    /// What in those turns its commander should be warned of.
    pub later_hindrances: Vec<Hindrance>,
    /// What it can fire at once it has moved.
    pub fire: FireForecast,
    /// The enemy that it is in contact with, and the shots that this enemy can fire at it before
    /// they fight.
    pub defensive_fire: Option<(UnitId, Vec<Shot>)>,
}

impl Forecast {
    /// Takes in the hindrances of one more turn. A wait matters only if it lasts, so each turn's
    /// replaces the last.
    pub fn note_hindrances(&mut self, hindrances: Vec<Hindrance>) {
        self.later_hindrances.retain(|&snag| !is_wait(snag));
        for hindrance in hindrances {
            let needs_warning = is_wait(hindrance) || is_surprise(hindrance);
            if needs_warning && !self.later_hindrances.contains(&hindrance) {
                self.later_hindrances.push(hindrance);
            }
        }
    }
}

fn is_wait(hindrance: Hindrance) -> bool {
    matches!(hindrance, Hindrance::Friend(_) | Hindrance::NoWay)
}

/// Whether it makes the unit do something that its commander would not expect from the order.
fn is_surprise(hindrance: Hindrance) -> bool {
    matches!(
        hindrance,
        Hindrance::Diverted(_) | Hindrance::TooWide | Hindrance::Barred(_) | Hindrance::NoRoom
    )
}

/// What a unit can fire at from where it stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FireForecast {
    /// It has no firearm, or is told not to use it.
    Silent,
    /// `balked` is why it cannot fire at the target that it was given.
    Fires {
        target: UnitId,
        shots: Vec<Shot>,
        balked: Option<CannotFire>,
    },
    /// It will do something of the rule set's own. The dice have yet to be rolled.
    Acts {
        action: Action,
        balked: Option<CannotFire>,
    },
    /// It cannot fire at anything.
    Balked(CannotFire),
}

impl FireForecast {
    pub fn target(&self) -> Option<UnitId> {
        match self {
            Self::Fires { target, .. } => Some(*target),
            Self::Acts { action, .. } => action.target,
            Self::Silent | Self::Balked(_) => None,
        }
    }
}
