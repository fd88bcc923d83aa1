//! `pike`: the English Civil War on a measured table. `docs/rules/pike.md` is the rulebook, and
//! `turn.rs` is the place to start: it calls each step in the sequence of play.

mod actions;
mod aim;
mod canister;
mod cannon;
mod combat;
mod estimates;
mod guide;
mod house;
mod morale;
mod movement;
mod orders;
mod overrun;
mod roundshot;
mod small_arms;
mod template;
mod troops;
mod turn;
mod weapons;
mod wording;

use crate::geometry::GridKind;
use crate::rules::rule_set::RuleSet;
use crate::scenario::BuiltIn;

inventory::submit!(RULE_SET);

const RULE_SET: RuleSet = RuleSet {
    name: "pike",
    place_in_list: 3,
    revision: 3,
    grids: &[GridKind::Measured],
    house: include_str!("../../../games/rules/pike.toml"),
    scenarios: &[BuiltIn {
        name: "edgehill",
        text: include_str!("../../../games/edgehill.toml"),
    }],
    traits: &[troops::HEAVY],
    ammunition: &[
        (
            "canister|cannister|grape|grapeshot|case shot|kartatsche",
            actions::CANISTER,
        ),
        (
            "roundshot|round shot|ball|balls|cannonballs|solid shot",
            actions::ROUNDSHOT,
        ),
    ],
    wording: &wording::PikeWording,
    load: |values, grid| Ok(Box::new(house::Pike::new(values, grid)?)),
};
