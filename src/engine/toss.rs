//! The die that settles a tie between two enemies, where no rule could without favouring a side (R2).

use super::play::Play;
use crate::geometry::{INCH, Length};
use crate::id::SideId;
use crate::model::Event;

/// Nothing that one unit does in a step can take the ground of another that is farther off than this.
const OUT_OF_THE_WAY: Length = 48 * INCH;

impl Play<'_> {
    /// The side that has the better of this round's ties. The die is rolled when it is first needed.
    pub fn win_toss(&mut self) -> SideId {
        if let Some(winner) = self.toss {
            return winner;
        }
        let mut sides = self.battle.settings.sides.each_ref().map(|side| side.id);
        sides.sort_unstable();
        let [caller, other] = sides;
        let roll = self.roll("toss", caller, "first", 1, 6);
        let winner = if roll.total() >= 4 { caller } else { other };
        self.toss = Some(winner);
        self.emit(Event::Tossed { caller, roll, winner });
        winner
    }

    /// The order in which units that might want the same ground choose it: by seniority, and then by the toss.
    pub fn in_turn(&mut self, mut units: Vec<usize>) -> Vec<usize> {
        units.sort_unstable();
        let battle = &self.battle;
        let is_tie = |pair: &[usize]| {
            let (one, other) = (&battle.units[pair[0]], &battle.units[pair[1]]);
            one.side() != other.side()
                && battle.seniority(pair[0]) == battle.seniority(pair[1])
                && one.piece.pose.at.distance(other.piece.pose.at) <= OUT_OF_THE_WAY
        };
        if units.windows(2).any(is_tie) {
            let winner = self.win_toss();
            units.sort_by_key(|&unit| (self.battle.seniority(unit), self.battle.units[unit].side() != winner));
        }
        units
    }
}
