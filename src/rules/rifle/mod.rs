//! `rifle`: the late nineteenth century on a measured table. `docs/rules/rifle.md` is the rulebook.

mod actions;
mod aim;
mod drill;
mod fire;
mod flight;
mod guide;
mod melee;
mod morale;
mod stragglers;
mod tactics;
mod weapons;
mod wording;

use serde::Deserialize;

use crate::engine::battle::Battle;
use crate::engine::house::{self, Margin, Measure, Number, Percent, Range, Score, Size, Stride};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Going, Sight};
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, movement, sequence};
use crate::geometry::{Grid, GridKind, Length};
use crate::id::Word;
use crate::model::Piece;
use crate::orders::{Order, Refusal};
use crate::rules::rule_set::RuleSet;
use crate::scenario::Formation::{Column, DoubleLine, Foragers, Limbered, Line, Skirmish, Unlimbered};
use crate::scenario::{Base, BuiltIn, Kind, UnitType};
use crate::view::FireForecast;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "rifle",
    place_in_list: 1,
    revision: 2,
    lattices: &[GridKind::Measured, GridKind::Squares, GridKind::Hexes],
    house: include_str!("../../../games/rules/rifle.toml"),
    scenarios: &[
        BuiltIn { name: "skirmish", text: include_str!("../../../games/skirmish.toml") },
        BuiltIn { name: "ford", text: include_str!("../../../games/ford.toml") },
        BuiltIn { name: "bredow", text: include_str!("../../../games/bredow.toml") },
        BuiltIn { name: "st-privat", text: include_str!("../../../games/st-privat.toml") },
        BuiltIn { name: "spicheren", text: include_str!("../../../games/spicheren.toml") },
    ],
    traits: &[weapons::MARKSMEN],
    ammunition: &[],
    wording: &wording::RifleWording,
    load: |values, grid| {
        Ok(Box::new(Rifle {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: Victory { counts_figures: true, ..house::read(values)? },
            grid,
        }))
    },
};

/// R1
const RIFLEMEN_PER_BASE: u32 = 3;

struct Rifle {
    house: House,
    going: Going,
    victory: Victory,
    grid: Grid,
}

#[derive(Deserialize)]
struct House {
    base_width: Size,
    foot_depth: Size,
    mounted_depth: Size,
    open_order_gap: Measure<0, 600>,
    troopers_per_base: Number<1, 10>,
    gunners_per_gun: Number<1, 10>,
    formation_change_percent: Percent,
    rising_cost: Measure<0, 300>,
    wood_sight: Margin,
    confirm_on: Score,
    rejoin_within: Margin,
    margin_per_loss: Number<1, 100>,
    overrun_loses_one_in: Number<1, 100>,
    gunner_points: Number<0, 10>,
    rifled_range: Range,
    smoothbore_range: Range,
    mitrailleuse_range: Range,
    gun_dice: Number<1, 20>,
    mitrailleuse_dice: Number<1, 20>,
    near_hits_on: Score,
    far_hits_on: Score,
    canister_range: Range,
    canister_dice: Number<1, 20>,
    canister_hits_on: Score,
    limbered_move: Stride,
    move_per_cell: Measure<100, 600>,
    gun_pivot: Number<0, 180>,
}

impl Rules for Rifle {
    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        let house = &self.house;
        let base = |figures, depth: Size| match self.grid.is_board() {
            // R20: drawn small enough for any formation to fit its cell.
            true => Base { figures, width: 76, depth: 84, gap: 16, ..Base::default() },
            false => Base {
                figures,
                width: house.base_width.0,
                depth: depth.0,
                gap: house.open_order_gap.0,
                ..Base::default()
            },
        };
        let options =
            |formations: &[_]| if formations.contains(&Skirmish) { &[weapons::MARKSMEN, "prone"][..] } else { &[] };
        let unit_type = |base, bases, formations, weapons| UnitType {
            base,
            bases,
            formations,
            weapons,
            ammunition: &[],
            options: options(formations),
        };
        vec![
            (
                Kind::Infantry,
                unit_type(base(RIFLEMEN_PER_BASE, house.foot_depth), 4..=6, &[Line, DoubleLine, Column, Skirmish], &[]),
            ),
            (
                Kind::Cavalry,
                unit_type(base(house.troopers_per_base.0, house.mounted_depth), 4..=6, &[Line, Column, Foragers], &[]),
            ),
            (
                Kind::Artillery,
                unit_type(
                    base(house.gunners_per_gun.0, house.mounted_depth),
                    1..=3,
                    &[Unlimbered, Limbered],
                    &weapons::GUNS,
                ),
            ),
        ]
    }

    fn guide(&self) -> Vec<(&'static str, String)> {
        self.one_page()
    }

    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal> {
        drill::check(piece, order)
    }

    fn has_lasting_melees(&self) -> bool {
        true
    }

    fn victory(&self) -> &Victory {
        &self.victory
    }

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool {
        sequence::is_on_own_left(battle, piece)
    }

    // R2
    fn resolve(&self, play: &mut Play, half: Half) {
        self.make_moves(play, half);
        if half == Half::Second {
            let harassed = self.fire(play);
            self.melee(play);
            self.test_morale(play, &harassed);
            self.move_stragglers(play);
        }
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        Sight::new(battle, index, Some((self.house.wood_sight.0, self.going.lining_within.0)))
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        sequence::move_half(play, self, half, |play, movers| movement::advance(play, self, movers));
        if half == Half::Second {
            self.gather_men_passed(play);
            self.drop_back(play);
        }
    }

    fn prospect(&self, sight: &Sight, unit: usize) -> FireForecast {
        self.choose_target(sight, unit, &sight.battle.units[unit])
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        self.bands(piece).into_iter().find(|band| range <= band.reach).map(|band| band.name.into())
    }
}
