//! How far a battle has got.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TurnStatus {
    /// The armies have still to be set out in their zones.
    Deploying,
    BetweenTurns,
    /// The next turn has begun. Between rounds, it is waiting for live counter-moves.
    Midway,
}

/// A later point of a battle is greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TurnTrack {
    /// The last turn that was resolved whole.
    pub turn: u32,
    pub status: TurnStatus,
}

impl TurnTrack {
    pub fn is_deploying(self) -> bool {
        self.status == TurnStatus::Deploying
    }

    pub fn is_midway(self) -> bool {
        self.status == TurnStatus::Midway
    }

    /// The turn that the latest report is about.
    pub fn turn_shown(self) -> u32 {
        if self.is_midway() {
            self.turn + 1
        } else {
            self.turn
        }
    }

    /// The turn that is being played, or is next.
    pub fn turn_in_hand(self) -> u32 {
        self.turn + 1
    }

    /// The turn that the open round is filed under. The deployment is turn 0.
    pub fn turn_of_record(self) -> u32 {
        if self.is_deploying() {
            self.turn
        } else {
            self.turn + 1
        }
    }

    /// The same, labelled as the end of `turn`. A replay shows each step of a turn so.
    pub fn labelled(self, turn: u32) -> Self {
        let status = if self.is_midway() {
            TurnStatus::BetweenTurns
        } else {
            self.status
        };
        Self { turn, status }
    }
}
