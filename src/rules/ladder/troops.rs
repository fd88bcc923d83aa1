//! The kinds of unit that a scenario may have, with their formations and weapons (L3, L8).

use crate::geometry::Length;
use crate::scenario::Formation::{Column, Limbered, Line, Skirmish, Unlimbered};
use crate::scenario::{Base, Formation, Kind, LossUnit, UnitType};

/// L3: a unit is removed on its third disruption point (DP). Each is a base, so the map shows them.
pub const DPS_TO_REMOVE: u32 = 3;

pub const DREYSE: &str = "dreyse";
pub const CHASSEPOT: &str = "chassepot";
pub const KRUPP: &str = "krupp";
pub const FRENCH_GUN: &str = "french";
pub const MITRAILLEUSE: &str = "mitrailleuse";

// How deep a base is drawn.
const FOOT_DEPTH: Length = 110;
const MOUNTED_DEPTH: Length = 160;

pub fn unit_types() -> Vec<(Kind, UnitType)> {
    let infantry = unit_type(FOOT_DEPTH, &[Line, Column, Skirmish], &[DREYSE, CHASSEPOT]);
    let cavalry = unit_type(MOUNTED_DEPTH, &[Line, Column], &[]);
    let artillery = unit_type(
        MOUNTED_DEPTH,
        &[Unlimbered, Limbered],
        &[KRUPP, FRENCH_GUN, MITRAILLEUSE],
    );
    vec![
        (Kind::Infantry, infantry),
        (Kind::Cavalry, cavalry),
        (Kind::Artillery, artillery),
    ]
}

fn unit_type(
    depth: Length,
    formations: &'static [Formation],
    weapons: &'static [&'static str],
) -> UnitType {
    let base = Base {
        figures: 1,
        width: 130,
        depth,
        gap: 45,
        loss_unit: LossUnit::Points("DP".into()),
        ..Base::default()
    };
    UnitType {
        base,
        bases: DPS_TO_REMOVE..=DPS_TO_REMOVE,
        formations,
        weapons,
        ammunition: &[],
        options: &["grade", "prone"],
    }
}
