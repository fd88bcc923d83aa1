//! `ladder`: the Franco-Prussian War on hexes. `docs/rules/ladder.md` is the rulebook, and
//! `turn.rs` is the place to start: it calls each step in the sequence of play.

mod actions;
mod climb;
mod estimates;
mod guide;
mod house;
mod melee;
mod modifiers;
mod movement;
mod orders;
mod rally;
mod rungs;
mod shooting;
mod troops;
mod turn;
mod weapons;
mod wording;

use crate::geometry::GridKind;
use crate::rules::rule_set::RuleSet;
use crate::scenario::BuiltIn;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "ladder",
    place_in_list: 2,
    revision: 2,
    grids: &[GridKind::Hexes],
    house: include_str!("../../../games/rules/ladder.toml"),
    scenarios: &[BuiltIn {
        name: "wissembourg",
        text: include_str!("../../../games/wissembourg.toml"),
    }],
    traits: &[],
    ammunition: &[],
    wording: &wording::LadderWording,
    load: |values, grid| Ok(Box::new(house::Ladders::new(values, grid)?)),
};
