//! Why a log cannot be folded into a state. Galloper writes no such log, so each of these means
//! that it was damaged or edited.

use crate::error::Error;
use crate::store::chain::damage;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum FoldError {
    /// The first entry is not the start of a sound game.
    NoStart,
    /// A battle starts while another is being fought, or after the game is over.
    UnexpectedBattle,
    UnsoundScenario,
    /// A battle's place in the campaign is missing or impossible.
    UnsoundCampaignPosition,
    /// A battle is not the one that the last result leads to.
    WrongNextBattle,
    /// A round opens with a number that is not above all those before.
    RoundOutOfOrder,
    /// A round opens in a battle that is over.
    BattleIsOver,
    /// The entry needs an open round, and none is open, or another is.
    RoundNotOpen,
    /// A round whose dice are known is continued with new ones.
    RoundIsLocked,
    /// A rollback names a round that was never settled, or is already void.
    RoundNotSettled,
    /// A secret is revealed that was not being kept.
    RoundNotSealed,
    /// The umpire is told of a line from a commander who has sent nothing.
    NothingToRefer,
    UnknownLetter,
    /// Orders are given to a unit that is not in the battle.
    UnknownUnit,
    /// A unit joins that the scenario does not allow.
    UnsoundUnit,
    /// An event cannot follow from those before.
    ImpossibleEvent,
}

impl FoldError {
    /// The error that users see. It leaves out the details, since the remedy is always the same.
    pub fn for_user(self) -> Error {
        match self {
            Self::NoStart => damage("the log does not begin with the start of a game"),
            _ => damage("this line records something that cannot follow from those before"),
        }
    }
}
