//! The ladder rules in round figures, for the deputy.

use super::{LIVES, Ladders};
use crate::geometry::{Grid, Length};
use crate::model::{Aspect, Effect, Ladder, Piece};
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, CombatEstimates, Stance};

/// What the target suffers more than the climber, in thousandths of a unit, over all the ways that two d3 can fall.
fn expected(ladder: &Ladder, height: i32) -> i64 {
    let cost = |effect: Effect| {
        let dps = if effect.removed { LIVES } else { effect.dp.into() };
        i64::from(dps * 1000 / LIVES) + 40 * i64::from(effect.prone) + 60 * i64::from(effect.retire)
    };
    let ways = [(-2, 1), (-1, 2), (0, 3), (1, 2), (2, 1)]
        .map(|(luck, ways)| (ladder.rungs()[ladder.place(height + luck)], ways));
    ways.iter().map(|(rung, ways)| ways * (cost(rung.target) - cost(rung.active))).sum::<i64>() / 9
}

impl CombatEstimates for Ladders {
    fn arms(&self, piece: &Piece) -> Capabilities {
        let (house, is_foot) = (&self.house, piece.kind() == Kind::Infantry);
        let hexes = match piece.kind() {
            Kind::Infantry => house.infantry_move,
            Kind::Artillery => house.limbered_move,
            _ => house.cavalry_move,
        };
        let stride = Length::from(hexes.0) * Grid::CELL;
        let reach =
            |is_long| (1..=self.range(piece)?).rfind(|&hexes| self.is_long_range(piece, hexes) == Some(is_long));
        let bands = [("short", reach(false)), ("long", reach(true))];
        Capabilities {
            steady: is_foot.then_some(("move", Length::from(house.shooting_move.0) * Grid::CELL)),
            brisk: ("move", stride),
            charge: (piece.kind() != Kind::Artillery).then_some(stride + Grid::CELL),
            in_column: None,
            wheel: 180,
            arc: None,
            bands: bands.into_iter().filter_map(|(name, hexes)| Some((name.into(), hexes? * Grid::CELL))).collect(),
            can_skirmish: is_foot,
            can_lie_down: is_foot,
            can_rally: true,
        }
    }

    fn harm(&self, firer: &Piece, _: &Piece, range: Length, stance: Stance) -> i64 {
        let Some(is_long) = self.is_long_range(firer, range / Grid::CELL) else { return 0 };
        let house = &self.house;
        let down = [
            (is_long, 1),
            (stance.formation == Formation::Skirmish, 1),
            (stance.prone, house.prone_target.0),
            (stance.is_covered, house.cover.0),
        ];
        let down: u32 = down.iter().filter(|(holds, _)| *holds).map(|(_, rungs)| rungs).sum::<u32>() + firer.lost;
        let up =
            u32::from(matches!(stance.formation, Formation::Column | Formation::Limbered)) * house.exposed_target.0;
        expected(&house.shooting, i32::from(firer.spec.grade) + up as i32 - down as i32)
    }

    fn odds(&self, attacker: &Piece, defender: &Piece, aspect: Aspect, stance: Stance) -> i64 {
        let house = &self.house;
        let rides_over = attacker.kind() == Kind::Cavalry
            && (stance.prone || stance.formation == Formation::Skirmish)
            && !stance.is_covered;
        let up = u32::from(attacker.spec.grade)
            + defender.lost
            + [0, house.flank.0, house.rear.0][aspect as usize]
            + u32::from(rides_over) * house.horse_on_open_foot.0;
        let down =
            u32::from(defender.spec.grade) + attacker.lost + u32::from(stance.is_covered) * house.uphill_or_cover.0;
        (50 + expected(&house.melee, up as i32 - down as i32) / 16).clamp(0, 100)
    }
}
