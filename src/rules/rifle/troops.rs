//! The kinds of unit that a scenario may have, with their bases, formations and weapons (R1, R17).

use super::house::Rifle;
use crate::engine::house::Size;
use crate::scenario::Formation::{
    Column, DoubleLine, Foragers, Limbered, Line, Skirmish, Unlimbered,
};
use crate::scenario::{Base, Kind, UnitType};

/// The trait of infantry who shoot farther.
pub const MARKSMEN: &str = "marksmen";

pub const RIFLED: &str = "rifled";
pub const SMOOTHBORE: &str = "smoothbore";
pub const MITRAILLEUSE: &str = "mitrailleuse";

const RIFLEMEN_PER_BASE: u32 = 3;

pub fn unit_types(rules: &Rifle) -> Vec<(Kind, UnitType)> {
    let house = &rules.house;
    let infantry = UnitType {
        base: base(rules, RIFLEMEN_PER_BASE, house.foot_depth),
        bases: 4..=6,
        formations: &[Line, DoubleLine, Column, Skirmish],
        weapons: &[],
        ammunition: &[],
        options: &[MARKSMEN, "prone"],
    };
    let cavalry = UnitType {
        base: base(rules, house.troopers_per_base.0, house.mounted_depth),
        bases: 4..=6,
        formations: &[Line, Column, Foragers],
        weapons: &[],
        ammunition: &[],
        options: &[],
    };
    let artillery = UnitType {
        base: base(rules, house.gunners_per_gun.0, house.mounted_depth),
        bases: 1..=3,
        formations: &[Unlimbered, Limbered],
        weapons: &[RIFLED, SMOOTHBORE, MITRAILLEUSE],
        ammunition: &[],
        options: &[],
    };
    vec![
        (Kind::Infantry, infantry),
        (Kind::Cavalry, cavalry),
        (Kind::Artillery, artillery),
    ]
}

fn base(rules: &Rifle, figures: u32, depth: Size) -> Base {
    if rules.grid.is_board() {
        // R20: drawn small enough for any formation to fit its cell.
        return Base {
            figures,
            width: 76,
            depth: 84,
            gap: 16,
            ..Base::default()
        };
    }
    Base {
        figures,
        width: rules.house.base_width.0,
        depth: depth.0,
        gap: rules.house.open_order_gap.0,
        ..Base::default()
    }
}
