//! The kinds of unit that a scenario may have, and their bases (P1).

use super::actions::{CANISTER, ROUNDSHOT};
use super::house::House;
use crate::engine::house::Size;
use crate::scenario::{Base, Formation, Kind, LossUnit, UnitType};

pub const HITS_PER_BASE: u32 = 3;
/// How many bases stand in a unit's front rank.
pub const FRONT_BASES: u32 = 3;

/// The trait of cuirassiers.
pub const HEAVY: &str = "heavy";

pub fn unit_types(house: &House) -> Vec<(Kind, UnitType)> {
    let foot = UnitType {
        base: base(house, house.foot_depth),
        bases: 1..=6,
        formations: &[Formation::Line],
        weapons: &[],
        ammunition: &[],
        options: &["grade"],
    };
    let horse = UnitType {
        base: base(house, house.mounted_depth),
        bases: 1..=6,
        formations: &[Formation::Line],
        weapons: &[],
        ammunition: &[],
        options: &["grade", HEAVY],
    };
    let gun = UnitType {
        base: base(house, house.mounted_depth),
        bases: 1..=1,
        formations: &[Formation::Unlimbered],
        weapons: &[],
        ammunition: &[CANISTER, ROUNDSHOT],
        options: &[],
    };
    let leader = UnitType {
        base: base(house, house.base_width),
        bases: 1..=1,
        formations: &[Formation::Alone],
        weapons: &[],
        ammunition: &[],
        options: &[],
    };
    vec![
        (Kind::Infantry, foot),
        (Kind::Cavalry, horse),
        (Kind::Artillery, gun),
        (Kind::Leader, leader),
    ]
}

fn base(house: &House, depth: Size) -> Base {
    Base {
        figures: HITS_PER_BASE,
        width: house.base_width.0,
        depth: depth.0,
        files: Some(FRONT_BASES),
        loss_unit: LossUnit::Points("hit".into()),
        ..Base::default()
    }
}

pub fn is_foot_or_horse(kind: Kind) -> bool {
    matches!(kind, Kind::Infantry | Kind::Cavalry)
}
