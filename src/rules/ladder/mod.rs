//! `ladder`: the Franco-Prussian War on hexes. `docs/rules/ladder.md` is the rulebook.

mod actions;
mod climb;
mod drill;
mod melee;
mod modifiers;
mod rally;
mod rungs;
mod shooting;
mod tactics;
mod wording;

use serde::Deserialize;

use crate::engine::battle::Battle;
use crate::engine::house::{self, Number, Percent};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Going, Sight};
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, sequence};
use crate::geometry::{Grid, GridKind, Length};
use crate::id::Word;
use crate::model::Piece;
use crate::orders::{Order, Refusal};
use crate::rules::rule_set::RuleSet;
use crate::scenario::Formation::{Column, Limbered, Line, Skirmish, Unlimbered};
use crate::scenario::{Base, BuiltIn, Kind, LossUnit, UnitType};
use crate::view::FireForecast;
use rungs::Ladder;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "ladder",
    place_in_list: 2,
    revision: 2,
    lattices: &[GridKind::Hexes],
    house: include_str!("../../../games/rules/ladder.toml"),
    scenarios: &[BuiltIn { name: "wissembourg", text: include_str!("../../../games/wissembourg.toml") }],
    traits: &[],
    ammunition: &[],
    wording: &wording::LadderWording,
    load: |values, grid| {
        Ok(Box::new(Ladders {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: house::read(values)?,
            grid,
        }))
    },
};

/// L3: a unit is removed on its third DP. Each is a base, so the map shows them.
const LIVES: u32 = 3;
/// The length of movement that a hex takes.
const HEX: Length = 300;

type Rungs = Number<0, 10>;
type Hexes = Number<1, 12>;
type Range = Number<1, 50>;

struct Ladders {
    house: House,
    going: Going,
    victory: Victory,
    grid: Grid,
}

#[derive(Deserialize)]
struct House {
    shooting: Ladder,
    most_supports: Rungs,
    exposed_target: Rungs,
    prone_target: Rungs,
    cover: Rungs,
    works: Rungs,
    melee: Ladder,
    flank: Rungs,
    rear: Rungs,
    horse_on_open_foot: Rungs,
    uphill_or_cover: Rungs,
    rallying: Ladder,
    rally_friend: Rungs,
    rally_cover: Rungs,
    rally_shaken: Rungs,
    rally_enemy: Rungs,
    rally_enemy_within: Number<0, 50>,
    rising_cost: Number<0, 12>,
    infantry_move: Hexes,
    shooting_move: Hexes,
    cavalry_move: Hexes,
    limbered_move: Hexes,
    road_bonus: Number<0, 12>,
    formation_change_percent: Percent,
    dreyse_range: Range,
    chassepot_range: Range,
    mitrailleuse_range: Range,
    french_range: Range,
    krupp_range: Range,
}

impl Rules for Ladders {
    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        let unit_type = |depth, formations, weapons| {
            let base = Base {
                figures: 1,
                width: 130,
                depth,
                gap: 45,
                wound: LossUnit::Points("DP".into()),
                ..Base::default()
            };
            UnitType { base, bases: LIVES..=LIVES, formations, weapons, ammunition: &[], options: &["grade", "prone"] }
        };
        vec![
            (Kind::Infantry, unit_type(110, &[Line, Column, Skirmish], &["dreyse", "chassepot"])),
            (Kind::Cavalry, unit_type(160, &[Line, Column], &[])),
            (Kind::Artillery, unit_type(160, &[Unlimbered, Limbered], &["krupp", "french", "mitrailleuse"])),
        ]
    }

    fn guide(&self) -> Vec<(&'static str, String)> {
        let house = &self.house;
        let turn = "Each side moves first on its own right half of the board and second on its left. Then come shooting, melee \
            and rallying, for both sides at once. A unit that the enemy moves next to is pinned for that turn.";
        let moving = format!(
            "In hexes, infantry move {}, or {} if told to fire as well; cavalry {}; limbered guns {}; and all {} more along a road. \
             Rising from prone costs {}. Woods, villages and streams are slow, and cavalry and guns enter the first two only by road.",
            house.infantry_move.0,
            house.shooting_move.0,
            house.cavalry_move.0,
            house.limbered_move.0,
            house.road_bonus.0,
            house.rising_cost.0
        );
        let ladders = "To shoot, fight or rally, a unit climbs a ladder by its grade, a d3 and its advantages, and comes down by an \
            opposing d3 and its disadvantages. The rung gives the result. A unit is removed on its third disruption point (DP).";
        let shooting = format!(
            "The Dreyse reaches {} hexes, the Chassepot {}, the mitrailleuse {}, French guns {} and Krupps {}. Adjacent friends who can \
             shoot the same target help. Long range, cover, your own DPs and a prone or skirmishing target hinder.",
            house.dreyse_range.0,
            house.chassepot_range.0,
            house.mitrailleuse_range.0,
            house.french_range.0,
            house.krupp_range.0
        );
        let melee = "A melee needs an order to charge. Grades, adjacent friends and DPs count for both sides, and a flank or rear attack \
            helps. The order \"rally\" takes a whole turn, and may remove a DP.";
        let pages = [
            ("The turn", turn.to_owned()),
            ("Moving", moving),
            ("Ladders", ladders.to_owned()),
            ("Shooting", shooting),
            ("Melee and rallying", melee.to_owned()),
        ];
        pages.into_iter().chain([("Winning", self.victory.guide(&self.grid))]).collect()
    }

    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal> {
        drill::check(piece, order)
    }

    fn has_lasting_melees(&self) -> bool {
        false
    }

    fn victory(&self) -> &Victory {
        &self.victory
    }

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool {
        sequence::is_on_own_left(battle, piece)
    }

    // L9
    fn resolve(&self, play: &mut Play, half: Half) {
        self.make_moves(play, half);
        if half == Half::Second {
            self.shoot(play);
            self.melee(play);
            self.rally(play);
            // Adjacent units are not locked together, so a pin lasts only for its turn.
            play.part(|_| true);
        }
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        sequence::move_half(play, self, half, |play, movers| self.advance(play, movers));
    }

    fn prospect(&self, sight: &Sight, unit: usize) -> FireForecast {
        let (battle, index) = (sight.battle, sight.index);
        let attempt = self.attack(battle, index, unit).or_else(|| self.rallying(battle, index, unit));
        attempt.map_or_else(
            || self.choose_target(sight, unit),
            |attempt| FireForecast::Acts { action: attempt, balked: None },
        )
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        Sight::new(battle, index, Some((0, 0)))
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        self.is_long_range(piece, range / Grid::CELL).map(|is_long| if is_long { "long" } else { "short" }.into())
    }
}
