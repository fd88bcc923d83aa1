//! The rules on one page, for the briefing.

use super::house::{House, Ladders};

/// A heading and a paragraph each.
pub fn sections(rules: &Ladders) -> Vec<(&'static str, String)> {
    vec![
        ("The turn", TURN.to_owned()),
        ("Moving", moving(&rules.house)),
        ("Ladders", LADDERS.to_owned()),
        ("Shooting", shooting(&rules.house)),
        ("Melee and rallying", MELEE_AND_RALLYING.to_owned()),
        ("Winning", rules.victory.guide(&rules.grid)),
    ]
}

const TURN: &str = "\
    Each side moves first on its own right half of the board and second on its left. \
    Then come shooting, melee and rallying, for both sides at once. A unit that the \
    enemy moves next to is pinned for that turn.";

fn moving(house: &House) -> String {
    format!(
        "In hexes, infantry move {}, or {} if told to fire as well; cavalry {}; limbered \
         guns {}; and all {} more along a road. Rising from prone costs {}. Woods, villages \
         and streams are slow, and cavalry and guns enter the first two only by road.",
        house.infantry_move.0,
        house.shooting_move.0,
        house.cavalry_move.0,
        house.limbered_move.0,
        house.road_bonus.0,
        house.rising_cost.0
    )
}

const LADDERS: &str = "\
    To shoot, fight or rally, a unit climbs a ladder by its grade, a d3 and its \
    advantages, and comes down by an opposing d3 and its disadvantages. The rung gives \
    the result. A unit is removed on its third disruption point (DP).";

fn shooting(house: &House) -> String {
    format!(
        "The Dreyse reaches {} hexes, the Chassepot {}, the mitrailleuse {}, French guns {} \
         and Krupps {}. Adjacent friends who can shoot the same target help. Long range, \
         cover, your own DPs and a prone or skirmishing target hinder.",
        house.dreyse_range.0,
        house.chassepot_range.0,
        house.mitrailleuse_range.0,
        house.french_range.0,
        house.krupp_range.0
    )
}

const MELEE_AND_RALLYING: &str = "\
    A melee needs an order to charge. Grades, adjacent friends and DPs count for both \
    sides, and a flank or rear attack helps. The order \"rally\" takes a whole turn, \
    and may remove a DP.";
