//! Who a view is taken for.

use crate::engine::Unit;
use crate::id::{CommanderId, SideId};
use crate::scenario::Commander;

/// Who is looking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Umpire,
    Commander(CommanderId),
    /// All of a side's commanders together.
    Side(SideId),
    /// Both sides at once. Neither may learn anything from what they are shown.
    Room,
}

impl Viewer {
    /// The one commander who is looking, if it is only one.
    pub(super) fn commander(self) -> Option<CommanderId> {
        match self {
            Self::Commander(id) => Some(id),
            Self::Umpire | Self::Side(_) | Self::Room => None,
        }
    }

    /// The seat that the view is taken from. A side uses its first commander's.
    pub(super) fn seat(self, seats: &[Commander]) -> Option<&Commander> {
        match self {
            Self::Commander(id) => seats.iter().find(|seat| seat.id == id),
            Self::Side(side) => seats.iter().find(|seat| seat.side == side),
            Self::Umpire | Self::Room => None,
        }
    }

    /// Whether that commander is among those who are looking.
    pub(super) fn includes(self, seat: &Commander) -> bool {
        match self {
            Self::Umpire => false,
            Self::Commander(id) => seat.id == id,
            Self::Side(side) => seat.side == side,
            Self::Room => true,
        }
    }

    /// Orders are secret with fog or without.
    pub(super) fn may_see_orders_of(self, unit: &Unit) -> bool {
        match self {
            Self::Umpire => true,
            Self::Commander(id) => unit.piece.spec.commander == id,
            Self::Side(side) => unit.side() == side,
            Self::Room => false,
        }
    }
}
