//! The rules on one page, for the briefing.

use super::house::{House, Rifle};

/// A heading and a paragraph each.
pub fn sections(rules: &Rifle) -> Vec<(&'static str, String)> {
    let mut sections = Vec::new();
    if rules.grid.is_board() {
        sections.push(("The board", board(rules)));
    }
    sections.extend([
        ("The turn", TURN.to_owned()),
        ("Moving", moving(&rules.house)),
        ("Fire", fire(&rules.house)),
        ("Melee", MELEE.to_owned()),
        ("Morale", MORALE.to_owned()),
        ("Ground", ground(rules)),
        ("Winning", rules.victory.guide(&rules.grid)),
    ]);
    sections
}

fn board(rules: &Rifle) -> String {
    format!(
        "One unit stands in each {0}, and adjacent enemies are in contact. Give distances as \
         a number of cells. In the rules below, a {0} is {1} for movement, rounded down, and \
         6\" for fire.",
        rules.grid.noun(),
        rules.house.move_per_cell
    )
}

const TURN: &str = "\
    Each side moves first on its own right half of the table and second on its left. \
    Then come fire, melee and morale, for both sides at once. A unit with an enemy \
    within 1\" is pinned and must fight.";

fn moving(house: &House) -> String {
    format!(
        "Infantry march 3\" and may fire, quick march 4\", column march 5\" and charge 6\", \
         with 1\" more in column on a road. Cavalry walk 4\" any way, trot 8\" turning up to \
         60°, and gallop 12\" or charge 16\" turning up to 30°. Limbered guns move {}; \
         limbering or unlimbering takes a turn. Changing formation costs {}% of a move.",
        house.limbered_move, house.formation_change_percent.0
    )
}

fn fire(house: &House) -> String {
    format!(
        "Each base with a clear view of a target within 30° of its front rolls 2 dice, or 1 \
         if it moved. Rifles hit on 3+ to 12\", 5+ to 24\" and 6 to 36\" (48\" for \
         marksmen). Add 12\" to the range for a prone or skirmishing target, or 24\" for one \
         in cover. Rifled guns reach {}, smoothbores {} and mitrailleuses {}, hitting on {}+ \
         to half range and {}+ beyond. Canister, to {}, is {} dice a gun at {}+.",
        house.rifled_range,
        house.smoothbore_range,
        house.mitrailleuse_range,
        house.near_hits_on.0,
        house.far_hits_on.0,
        house.canister_range,
        house.canister_dice.0,
        house.canister_hits_on.0
    )
}

const MELEE: &str = "\
    A foot soldier counts 1 and a trooper 2, and each unit adds 3 dice; the loser runs. \
    A flank attack adds 2 for each defending base, and a rear attack 4. Infantry in \
    single line may run before a charge arrives. Skirmishers are swept away by formed \
    troops.";

const MORALE: &str = "\
    A unit that is hit needs 4+, or twice as many men as fell leave the ranks until \
    they rally. Infantry advancing under long-range rifle fire need 4+, or must deploy \
    and answer it.";

fn ground(rules: &Rifle) -> String {
    let going = &rules.going;
    format!(
        "Woods and villages give cover, cut movement to {}%, and bar cavalry and guns except \
         by road. Walls, hedges and trenches give cover and cost {}. A stream costs {}% of a \
         move and a river cannot be crossed, except at a ford or bridge. Hills, villages, \
         troops and more than {} of wood block sight.",
        going.close_ground_percent.0,
        going.barrier_cost,
        going.stream_cost_percent.0,
        rules.house.wood_sight
    )
}
