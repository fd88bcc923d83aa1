//! The rules on one page, for the briefing.

use super::house::{House, Pike};

/// A heading and a paragraph each.
pub fn sections(rules: &Pike) -> Vec<(&'static str, String)> {
    let house = &rules.house;
    vec![
        ("The turn", TURN.to_owned()),
        ("Moving", moving(house)),
        ("Cannon", cannon(house)),
        ("Fire and melee", fire_and_melee(house)),
        ("Morale", morale(house)),
        ("Winning", rules.victory.guide(&rules.grid)),
    ]
}

const TURN: &str = "\
    The first side fires its cannon, moves, and rolls its melee and fire dice; then the \
    second tests morale. Then the sides change places. Enemies within 1\" are in a \
    melee until one breaks. Three hits remove a base.";

fn moving(house: &House) -> String {
    let ground = if house.terrain {
        "Woods, villages, streams and hedges slow troops, and all but streams give cover."
    } else {
        "Terrain has no effect."
    };
    format!(
        "Foot move {}, and horse and leaders {}. A gun may move {} instead of firing. \
         {ground}",
        house.foot_move, house.horse_move, house.gun_move
    )
}

fn cannon(house: &House) -> String {
    format!(
        "Roundshot follows a {} stick, which may swing aside. It strikes every figure, \
         friend or foe, in the first {} and under a third of the rest. Within {} guns fire \
         canister: a die for each figure, hitting on 4+ to {} and 5+ beyond. Guns risk their \
         friends only if you name their target, and are lost if the enemy reaches them.",
        house.stick_length, house.green_length, house.cone_length, house.cone_near
    )
}

fn fire_and_melee(house: &House) -> String {
    format!(
        "Foot roll 2 dice, hitting on 5+ to {} and 6 to {}. Horse roll 3 for their pistols, \
         hitting on 6 to {}. The target must be within 30° of their front. In a melee each \
         unit rolls 3 dice, hitting on 6.",
        house.musket_near, house.musket_far, house.pistol_range
    )
}

fn morale(house: &House) -> String {
    format!(
        "A unit that has been hit must roll no more than its bases, or flee for good. Add 1 \
         for a leader within {}, and take off {} for each turn of a melee after the first.",
        house.leader_within, house.melee_weariness.0
    )
}
