//! What takes a unit up or down each ladder (L5 to L7). The rules and the deputy's estimates both
//! ask here.

use super::actions::Modifier;
use super::house::{House, Rungs};
use crate::engine::house::Number;
use crate::model::{Aspect, Piece};
use crate::scenario::{Formation, Kind};
use crate::view::Stance;

/// L5: skirmishers and long range are together -2.
const ONE_RUNG: Rungs = Number(1);

/// L7: a unit with this many DPs is harder to rally.
const SHAKEN_DPS: u32 = 2;

fn add(name: &'static str, rungs: i32) -> Modifier {
    Modifier { name, rungs }
}

fn up_if(name: &'static str, rungs: Rungs, condition: bool) -> Modifier {
    add(name, if condition { rungs.0 as i32 } else { 0 })
}

fn down_if(name: &'static str, rungs: Rungs, condition: bool) -> Modifier {
    add(name, if condition { -(rungs.0 as i32) } else { 0 })
}

fn grade(piece: &Piece) -> i32 {
    piece.spec.grade.into()
}

/// Where a climb with these modifiers stands if the dice cancel.
pub fn total(modifiers: &[Modifier]) -> i64 {
    modifiers
        .iter()
        .map(|modifier| i64::from(modifier.rungs))
        .sum()
}

/// What bears on a shot, besides the shooter itself.
pub struct ShotFacts {
    pub target: Stance,
    pub supports: i32,
    pub is_long_range: bool,
    pub is_enfilade: bool,
    pub is_target_in_works: bool,
}

pub fn for_shooting(house: &House, shooter: &Piece, facts: &ShotFacts) -> [Modifier; 9] {
    let target = facts.target;
    let is_exposed =
        facts.is_enfilade || matches!(target.formation, Formation::Column | Formation::Limbered);
    [
        add("grade", grade(shooter)),
        add("supports", facts.supports),
        up_if("exposed_target", house.exposed_target, is_exposed),
        add("disruption", -(shooter.lost as i32)),
        down_if(
            "skirmishers",
            ONE_RUNG,
            target.formation == Formation::Skirmish,
        ),
        down_if("long_range", ONE_RUNG, facts.is_long_range),
        down_if("prone_target", house.prone_target, target.prone),
        down_if(
            "cover",
            house.cover,
            target.is_covered && !facts.is_target_in_works,
        ),
        down_if("works", house.works, facts.is_target_in_works),
    ]
}

/// What bears on a melee, besides the two units themselves.
pub struct MeleeFacts {
    pub defender: Stance,
    pub aspect: Aspect,
    pub supports: i32,
    pub enemy_supports: i32,
    pub is_uphill: bool,
    /// Whether each is charging the other.
    pub is_mutual: bool,
}

fn rides_over(horse: &Piece, foot: Stance) -> bool {
    let is_in_the_open = (foot.prone || foot.formation == Formation::Skirmish) && !foot.is_covered;
    horse.kind() == Kind::Cavalry && is_in_the_open
}

pub fn for_melee(
    house: &House,
    attacker: &Piece,
    defender: &Piece,
    facts: &MeleeFacts,
) -> [Modifier; 12] {
    let charging = Stance {
        formation: attacker.formation,
        prone: attacker.prone,
        is_covered: false,
    };
    let is_ridden_over = facts.is_mutual && rides_over(defender, charging);
    [
        add("grade", grade(attacker)),
        add("supports", facts.supports),
        add("disruption", -(attacker.lost as i32)),
        add("enemy_grade", -grade(defender)),
        add("enemy_supports", -facts.enemy_supports),
        add("enemy_disruption", defender.lost as i32),
        up_if("flank", house.flank, facts.aspect == Aspect::Flank),
        up_if("rear", house.rear, facts.aspect == Aspect::Rear),
        up_if(
            "horse_on_open_foot",
            house.horse_on_open_foot,
            rides_over(attacker, facts.defender),
        ),
        down_if(
            "horse_on_open_foot",
            house.horse_on_open_foot,
            is_ridden_over,
        ),
        down_if("cover", house.uphill_or_cover, facts.defender.is_covered),
        down_if(
            "uphill",
            house.uphill_or_cover,
            facts.is_uphill && !facts.defender.is_covered,
        ),
    ]
}

/// What bears on a rally, besides the unit itself.
pub struct RallyFacts {
    pub has_steady_friend: bool,
    pub is_covered: bool,
    pub is_enemy_near: bool,
}

pub fn for_rallying(house: &House, unit: &Piece, facts: &RallyFacts) -> [Modifier; 5] {
    [
        add("grade", grade(unit)),
        up_if("steady_friend", house.rally_friend, facts.has_steady_friend),
        up_if("cover", house.rally_cover, facts.is_covered),
        down_if("disruption", house.rally_shaken, unit.lost == SHAKEN_DPS),
        down_if("enemy_near", house.rally_enemy, facts.is_enemy_near),
    ]
}

/// What a report calls the modifier of that name.
pub fn label(name: &str) -> String {
    match name {
        "disruption" => "own DPs".to_owned(),
        "enemy_disruption" => "enemy DPs".to_owned(),
        "horse_on_open_foot" => "horse against open foot".to_owned(),
        _ => name.replace('_', " "),
    }
}
