//! The ladder rules in round figures, for the deputy.

use super::house::{House, Ladders};
use super::modifiers::{self, MeleeFacts, ShotFacts};
use super::movement::{ANY_TURN, full_move};
use super::rungs::{Effect, Ladder};
use super::troops::DPS_TO_REMOVE;
use super::weapons::{self, ShotRange};
use crate::geometry::{Grid, Length};
use crate::id::Word;
use crate::model::{Aspect, Piece};
use crate::scenario::Kind;
use crate::view::{Capabilities, CombatEstimates, Stance};

// Harm is counted in thousandths of a unit.
const HARM_OF_REMOVAL: u32 = 1000;
const HARM_OF_GOING_PRONE: i64 = 40;
const HARM_OF_RETIRING: i64 = 60;

/// How much more harm an attacker must expect to do than to suffer, to be 1% likelier to win.
const HARM_PER_PERCENT: i64 = 16;

/// Each difference that two d3 can show, and in how many of their nine ways.
const DICE_DIFFERENCES: [(i64, i64); 5] = [(-2, 1), (-1, 2), (0, 3), (1, 2), (2, 1)];

impl CombatEstimates for Ladders {
    fn capabilities(&self, piece: &Piece) -> Capabilities {
        let house = &self.house;
        let is_foot = piece.kind() == Kind::Infantry;
        let full_move = Length::from(full_move(house, piece.kind())) * Grid::CELL;
        let shooting_move = Length::from(house.shooting_move.0) * Grid::CELL;
        Capabilities {
            steady: if is_foot {
                Some(("move", shooting_move))
            } else {
                None
            },
            brisk: ("move", full_move),
            charge: match piece.kind() {
                Kind::Artillery => None,
                _ => Some(full_move + Grid::CELL),
            },
            in_column: None,
            other_paces: &[],
            wheel: ANY_TURN,
            arc: None,
            bands: bands(house, piece),
            can_skirmish: is_foot,
            can_lie_down: is_foot,
            can_rally: true,
            risks_friends: false,
        }
    }

    fn harm(&self, firer: &Piece, _target: &Piece, range: Length, stance: Stance) -> i64 {
        let Some(band) = weapons::band(&self.house, firer, range / Grid::CELL) else {
            return 0;
        };
        // A stance says nothing of friends, flanks or works, so the estimate counts on none.
        let facts = ShotFacts {
            target: stance,
            supports: 0,
            is_long_range: band == ShotRange::Long,
            is_enfilade: false,
            is_target_in_works: false,
        };
        let height = modifiers::total(&modifiers::for_shooting(&self.house, firer, &facts));
        net_harm(&self.house.shooting, height)
    }

    fn charge_chance(
        &self,
        attacker: &Piece,
        defender: &Piece,
        aspect: Aspect,
        stance: Stance,
    ) -> i64 {
        let facts = MeleeFacts {
            defender: stance,
            aspect,
            supports: 0,
            enemy_supports: 0,
            is_uphill: false,
            is_mutual: false,
        };
        let height = modifiers::total(&modifiers::for_melee(
            &self.house,
            attacker,
            defender,
            &facts,
        ));
        let lead = net_harm(&self.house.melee, height) / HARM_PER_PERCENT;
        (50 + lead).clamp(0, 100)
    }
}

/// The name of each band that the unit's weapon has, and where it ends.
fn bands(house: &House, piece: &Piece) -> Vec<(Word, Length)> {
    let Some(reach) = weapons::reach(house, piece) else {
        return Vec::new();
    };
    let mut bands = Vec::new();
    for band in [ShotRange::Short, ShotRange::Long] {
        let farthest = (1..=reach).rfind(|&hexes| weapons::band(house, piece, hexes) == Some(band));
        if let Some(hexes) = farthest {
            bands.push((band.name().into(), hexes * Grid::CELL));
        }
    }
    bands
}

/// How much more the target suffers than the climber, on average.
fn net_harm(ladder: &Ladder, height: i64) -> i64 {
    let mut total = 0;
    for (difference, ways) in DICE_DIFFERENCES {
        let rung = ladder.rung_at(height + difference);
        total += ways * (harm_of(rung.target) - harm_of(rung.active));
    }
    total / 9
}

fn harm_of(effect: Effect) -> i64 {
    let mut harm = i64::from(effect.dps_inflicted() * HARM_OF_REMOVAL / DPS_TO_REMOVE);
    if effect.prone {
        harm += HARM_OF_GOING_PRONE;
    }
    if effect.retire {
        harm += HARM_OF_RETIRING;
    }
    harm
}
