//! `pike`: the English Civil War on a measured table. `docs/rules/pike.md` is the rulebook.

mod actions;
mod cannon;
mod combat;
mod drill;
mod morale;
mod tactics;
mod template;
mod wording;

use arrayvec::ArrayVec;
use serde::Deserialize;

use crate::engine::battle::Battle;
use crate::engine::house::{self, Margin, Measure, Number, Size, Stride};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{Going, Sight};
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, fog, movement, sequence};
use crate::geometry::{Grid, GridKind, Length};
use crate::id::{SideId, Word};
use crate::model::{Event, Piece};
use crate::orders::{Order, Refusal};
use crate::rules::rule_set::RuleSet;
use crate::scenario::Formation::{Alone, Line, Unlimbered};
use crate::scenario::{Base, BuiltIn, Kind, LossUnit, UnitType};
use crate::view::FireForecast;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "pike",
    place_in_list: 3,
    revision: 3,
    lattices: &[GridKind::Measured],
    house: include_str!("../../../games/rules/pike.toml"),
    scenarios: &[BuiltIn { name: "edgehill", text: include_str!("../../../games/edgehill.toml") }],
    traits: &[actions::HEAVY],
    ammunition: &[
        ("canister|cannister|grape|grapeshot|case shot", actions::CANISTER),
        ("roundshot|round shot|ball", actions::ROUNDSHOT),
    ],
    wording: &wording::PikeWording,
    load: |values, grid| {
        Ok(Box::new(Pike {
            house: house::read(values)?,
            going: house::read(values)?,
            victory: house::read(values)?,
            grid,
        }))
    },
};

/// P1
const HITS_PER_BASE: u32 = 3;
const FILES: u32 = 3;

type Reach = Measure<50, 12_000>;

struct Pike {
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
    stick_length: Reach,
    stick_width: Measure<10, 600>,
    green_length: Margin,
    band_length: Reach,
    near_mark: Margin,
    far_mark: Margin,
    cone_length: Reach,
    cone_width: Measure<50, 2400>,
    cone_near: Reach,
    musket_near: Reach,
    musket_far: Reach,
    pistol_range: Reach,
    leader_within: Margin,
    melee_weariness: Number<0, 6>,
    foot_move: Stride,
    horse_move: Stride,
    gun_move: Stride,
    heavy_dice: Number<0, 6>,
    experience: Number<0, 6>,
    terrain: bool,
    wood_sight: Margin,
}

impl Pike {
    fn bands(&self, piece: &Piece) -> ArrayVec<(Word, Length), 2> {
        let house = &self.house;
        let bands: &[(&str, Reach)] = match piece.kind() {
            Kind::Infantry => &[("near", house.musket_near), ("far", house.musket_far)],
            Kind::Cavalry => &[("pistol", house.pistol_range)],
            Kind::Artillery => &[("canister", house.cone_length), ("roundshot", house.stick_length)],
            Kind::Leader => &[],
        };
        bands.iter().map(|&(name, reach)| (name.into(), reach.0)).collect()
    }

    /// The side whose half it is.
    fn active(battle: &Battle, half: Half) -> SideId {
        battle.settings.sides[usize::from(half == Half::Second)].id
    }

    /// P2: opens a side's half, and returns its guns. Its `if` orders are judged before they fire.
    fn open_half(&self, play: &mut Play, half: Half) -> Vec<usize> {
        if half == Half::First {
            sequence::begin_turn(play, self);
        }
        play.emit(Event::phase_of(Self::active(&play.battle, half), "cannon"));
        let mut guns = sequence::call_movers(play, self, half);
        guns.retain(|&unit| play.battle.units[unit].kind() == Kind::Artillery);
        guns
    }

    fn move_side(&self, play: &mut Play, half: Half) {
        let side = Self::active(&play.battle, half);
        play.emit(Event::phase_of(side, "moves"));
        let movers = play.battle.those(|unit| unit.side() == side && unit.stands());
        // Leaders go last, so that one who follows a unit ends the move beside it.
        let (leaders, troops): (Vec<usize>, Vec<usize>) =
            movers.into_iter().partition(|&unit| play.battle.units[unit].kind() == Kind::Leader);
        let since = play.events.len();
        movement::advance(play, self, &troops);
        movement::square_up(play, self, since);
        movement::advance(play, self, &leaders);
        fog::look(play);
        Self::overrun_guns(play);
    }
}

impl Rules for Pike {
    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        let house = &self.house;
        let unit_type = |depth: Size, bases, formations, options| {
            let base = Base {
                figures: HITS_PER_BASE,
                width: house.base_width.0,
                depth: depth.0,
                files: Some(FILES),
                wound: LossUnit::Points("hit".into()),
                ..Base::default()
            };
            UnitType { base, bases, formations, weapons: &[], ammunition: &[], options }
        };
        vec![
            (Kind::Infantry, unit_type(house.foot_depth, 1..=6, &[Line], &["grade"])),
            (Kind::Cavalry, unit_type(house.mounted_depth, 1..=6, &[Line], &["grade", actions::HEAVY])),
            (
                Kind::Artillery,
                UnitType {
                    ammunition: &[actions::CANISTER, actions::ROUNDSHOT],
                    ..unit_type(house.mounted_depth, 1..=1, &[Unlimbered], &[])
                },
            ),
            (Kind::Leader, unit_type(house.base_width, 1..=1, &[Alone], &[])),
        ]
    }

    fn guide(&self) -> Vec<(&'static str, String)> {
        let house = &self.house;
        let turn = "The first side fires its cannon, moves, and rolls its melee and fire dice; then the second tests morale. Then \
            the sides change places. Enemies within 1\" are in a melee until one breaks. Three hits remove a base.";
        let ground = if house.terrain {
            "Woods, villages, streams and hedges slow troops, and all but streams give cover."
        } else {
            "Terrain has no effect."
        };
        let moving = format!(
            "Foot move {}, and horse and leaders {}. A gun may move {} instead of firing. {ground}",
            house.foot_move, house.horse_move, house.gun_move
        );
        let cannon = format!(
            "Roundshot follows a {} stick, which may swing aside. It strikes every figure, friend or foe, in the first {} and under a third of \
             the rest. Within {} guns fire canister: a die for each figure, hitting on 4+ to {} and 5+ beyond. Guns risk their friends \
             only if you name their target, and are lost if the enemy reaches them.",
            house.stick_length, house.green_length, house.cone_length, house.cone_near
        );
        let fire = format!(
            "Foot roll 2 dice, hitting on 5+ to {} and 6 to {}. Horse roll 3 for their pistols, hitting on 6 to {}. The target must be within \
             30° of their front. In a melee each unit rolls 3 dice, hitting on 6.",
            house.musket_near, house.musket_far, house.pistol_range
        );
        let morale = format!(
            "A unit that has been hit must roll no more than its bases, or flee for good. Add 1 for a leader within {}, and take off {} for \
             each turn of a melee after the first.",
            house.leader_within, house.melee_weariness.0
        );
        vec![
            ("The turn", turn.to_owned()),
            ("Moving", moving),
            ("Cannon", cannon),
            ("Fire and melee", fire),
            ("Morale", morale),
            ("Winning", self.victory.guide(&self.grid)),
        ]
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
        piece.side() == Self::active(battle, Half::Second)
    }

    // P2
    fn resolve(&self, play: &mut Play, half: Half) {
        let guns = self.open_half(play, half);
        self.cannonade(play, &guns);
        self.move_side(play, half);
        let side = Self::active(&play.battle, half);
        self.combat(play, side);
        self.test_morale(play, play.battle.settings.enemy_of(side).id);
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        self.open_half(play, half);
        self.move_side(play, half);
    }

    fn foresee(&self, play: &mut Play, half: Half) -> Vec<(usize, FireForecast)> {
        let side = Self::active(&play.battle, half);
        let guns = self.open_half(play, half);
        let mut prospects = self.foresee_cannonade(play, &guns);
        self.move_side(play, half);
        prospects.extend(self.foresee_combat(play, side));
        prospects
    }

    fn prospect(&self, sight: &Sight, unit: usize) -> FireForecast {
        match sight.battle.units[unit].kind() {
            Kind::Artillery => self.gun_prospect(sight, unit),
            _ => self.small_arms(sight, unit),
        }
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        Sight::new(battle, index, self.house.terrain.then_some((self.house.wood_sight.0, self.going.lining_within.0)))
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        self.bands(piece).into_iter().find(|(_, reach)| range <= *reach).map(|(name, _)| name)
    }
}
