//! `rifle`: the late nineteenth century on a measured table. `docs/rules/rifle.md` is the rulebook,
//! and `turn.rs` is the place to start: it calls each step in the sequence of play.

mod actions;
mod aim;
mod casualties;
mod charge_test;
mod drop_back;
mod estimates;
mod fire;
mod flight;
mod guide;
mod house;
mod melee;
mod morale;
mod movement;
mod orders;
mod overrun;
mod reform;
mod stragglers;
mod troops;
mod turn;
mod weapons;
mod wording;

use crate::geometry::GridKind;
use crate::rules::rule_set::RuleSet;
use crate::scenario::BuiltIn;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "rifle",
    place_in_list: 1,
    revision: 2,
    grids: &[GridKind::Measured, GridKind::Squares, GridKind::Hexes],
    house: include_str!("../../../games/rules/rifle.toml"),
    scenarios: &[
        BuiltIn {
            name: "skirmish",
            text: include_str!("../../../games/skirmish.toml"),
        },
        BuiltIn {
            name: "ford",
            text: include_str!("../../../games/ford.toml"),
        },
        BuiltIn {
            name: "bredow",
            text: include_str!("../../../games/bredow.toml"),
        },
        BuiltIn {
            name: "st-privat",
            text: include_str!("../../../games/st-privat.toml"),
        },
        BuiltIn {
            name: "spicheren",
            text: include_str!("../../../games/spicheren.toml"),
        },
    ],
    traits: &[troops::MARKSMEN],
    ammunition: &[],
    wording: &wording::RifleWording,
    load: |values, grid| Ok(Box::new(house::Rifle::new(values, grid)?)),
};
