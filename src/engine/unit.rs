//! One unit of a `Battle`: its troops, its orders, and what has happened to it lately.

use std::collections::BTreeSet;

use crate::id::{SideId, UnitId};
use crate::model::{Activity, Event, LastSeen, Piece, StandingOrders};
use crate::scenario::Kind;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unit {
    pub piece: Piece,
    pub command: StandingOrders,
    /// This turn, or between turns the one just ended.
    pub now: Activity,
    /// The turn before that.
    pub last: Activity,
    /// Whether, this turn, it reached the place it was sent to or beat the enemy it charged.
    pub has_reached_goal: bool,
    /// Whether it has been hit since it last tested its morale.
    pub has_untested_losses: bool,
    /// The enemies that it is in contact with.
    pub opponents: BTreeSet<UnitId>,
    /// F1: whether the enemy sees it.
    pub is_seen: bool,
    /// F3: the unit as the enemy last saw it.
    pub last_seen: Option<LastSeen>,
}

impl Unit {
    pub(super) fn new(piece: Piece, command: StandingOrders, now: Activity) -> Self {
        Self {
            piece,
            command,
            now,
            last: Activity::default(),
            has_reached_goal: false,
            has_untested_losses: false,
            opponents: BTreeSet::new(),
            is_seen: true,
            last_seen: None,
        }
    }

    pub fn id(&self) -> UnitId {
        self.piece.id()
    }

    pub fn side(&self) -> SideId {
        self.piece.side()
    }

    pub fn kind(&self) -> Kind {
        self.piece.kind()
    }

    /// On the table with men in its ranks.
    pub fn stands(&self) -> bool {
        self.piece.stands()
    }

    /// The event that finishes the current step of its orders.
    pub fn step_done(&self) -> Event {
        let (_, progress) = self.command.acting();
        Event::Progressed {
            unit: self.id(),
            progress: progress.next(),
        }
    }

    /// R3: whether it is in contact with an enemy.
    pub fn is_pinned(&self) -> bool {
        !self.opponents.is_empty()
    }

    /// R3: whether it may be re-ordered between the halves of a turn.
    pub fn can_counter_move(&self) -> bool {
        self.now.moves_second && self.stands() && !self.is_pinned()
    }
}
