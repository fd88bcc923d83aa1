//! The die that settles a tie between two enemies, where no rule could without favouring a side
//! (R2).

use super::battle::Battle;
use super::play::Play;
use crate::geometry::{INCH, Length};
use crate::id::SideId;
use crate::model::Event;

/// Nothing that one unit does in a step can take the ground of another that is farther off.
const OUT_OF_THE_WAY: Length = 48 * INCH;
const DIE_SIDES: u8 = 6;
/// The side that rolls wins with this score or more.
const CALLER_WINS_ON: u32 = 4;

impl Play<'_> {
    /// The side that wins this round's ties. The die is rolled when it is first needed.
    pub fn win_toss(&mut self) -> SideId {
        if let Some(winner) = self.toss {
            return winner;
        }
        // By id, so that the order in which the scenario lists the sides makes no difference.
        let mut sides = self.battle.settings.sides.each_ref().map(|side| side.id);
        sides.sort_unstable();
        let [caller, other] = sides;
        let roll = self.roll("toss", caller, "first", 1, DIE_SIDES);
        let winner = if roll.total() >= CALLER_WINS_ON {
            caller
        } else {
            other
        };
        self.toss = Some(winner);
        self.emit(Event::Tossed {
            caller,
            roll,
            winner,
        });
        winner
    }

    /// The order in which units that might want the same ground choose it: by seniority, and then
    /// by the toss.
    pub fn in_priority_order(&mut self, mut units: Vec<usize>) -> Vec<usize> {
        units.sort_unstable();
        let has_tie = units
            .array_windows()
            .any(|&[first, second]| is_tie(&self.battle, first, second));
        if has_tie {
            let winner = self.win_toss();
            units.sort_by_key(|&unit| {
                let lost_toss = self.battle.units[unit].side() != winner;
                (self.battle.seniority(unit), lost_toss)
            });
        }
        units
    }
}

/// Whether two units are enemies of equal seniority who might get in each other's way.
fn is_tie(battle: &Battle, first: usize, second: usize) -> bool {
    let one = &battle.units[first];
    let other = &battle.units[second];
    one.side() != other.side()
        && battle.seniority(first) == battle.seniority(second)
        && one.piece.pose.at.distance(other.piece.pose.at) <= OUT_OF_THE_WAY
}
