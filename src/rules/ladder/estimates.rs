//! The ladder rules in round figures, for the deputy.

use super::modifiers::{MeleeFacts, ShotFacts};
use super::rungs::{Effect, Ladder};
use super::{LIVES, Ladders, modifiers};
use crate::geometry::{Grid, Length};
use crate::model::{Aspect, Piece};
use crate::scenario::Kind;
use crate::view::{Capabilities, CombatEstimates, Stance};

/// What the target suffers more than the climber, in thousandths of a unit, over all the ways that two d3 can fall.
fn expected(ladder: &Ladder, height: i64) -> i64 {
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
        // A stance says nothing of friends, flanks or works, so the estimate counts on none.
        let facts = ShotFacts {
            target: stance,
            supports: 0,
            is_long_range: is_long,
            is_enfilade: false,
            is_target_in_works: false,
        };
        let height = modifiers::total(&modifiers::for_shooting(&self.house, firer, &facts));
        expected(&self.house.shooting, height)
    }

    fn odds(&self, attacker: &Piece, defender: &Piece, aspect: Aspect, stance: Stance) -> i64 {
        let facts =
            MeleeFacts { defender: stance, aspect, supports: 0, enemy_supports: 0, is_uphill: false, is_mutual: false };
        let height = modifiers::total(&modifiers::for_melee(&self.house, attacker, defender, &facts));
        (50 + expected(&self.house.melee, height) / 16).clamp(0, 100)
    }
}
