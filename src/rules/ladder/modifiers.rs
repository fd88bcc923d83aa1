//! What takes a unit up or down each ladder (L5 to L7). The rules and the deputy's estimates both ask
//! here.

use super::House;
use super::actions::Modifier;
use crate::engine::house::Number;
use crate::model::{Aspect, Piece};
use crate::scenario::{Formation, Kind};
use crate::view::Stance;

/// L5: skirmishers and long range are together -2.
const ONE_RUNG: Number<0, 1> = Number(1);

fn up<const MAX: u32>(name: &'static str, rungs: Number<0, MAX>, holds: bool) -> Modifier {
    (name, if holds { rungs.0 as i32 } else { 0 })
}

fn down<const MAX: u32>(name: &'static str, rungs: Number<0, MAX>, holds: bool) -> Modifier {
    (name, if holds { -(rungs.0 as i32) } else { 0 })
}

fn grade(piece: &Piece) -> i32 {
    piece.spec.grade.into()
}

/// Where a climb with these modifiers stands if the dice cancel.
pub fn total(modifiers: &[Modifier]) -> i64 {
    modifiers.iter().map(|(_, rungs)| i64::from(*rungs)).sum()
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
    let is_exposed = facts.is_enfilade || matches!(target.formation, Formation::Column | Formation::Limbered);
    [
        ("grade", grade(shooter)),
        ("supports", facts.supports),
        up("exposed_target", house.exposed_target, is_exposed),
        ("disruption", -(shooter.lost as i32)),
        down("skirmishers", ONE_RUNG, target.formation == Formation::Skirmish),
        down("long_range", ONE_RUNG, facts.is_long_range),
        down("prone_target", house.prone_target, target.prone),
        down("cover", house.cover, target.is_covered && !facts.is_target_in_works),
        down("works", house.works, facts.is_target_in_works),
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

pub fn for_melee(house: &House, attacker: &Piece, defender: &Piece, facts: &MeleeFacts) -> [Modifier; 12] {
    let charging = Stance { formation: attacker.formation, prone: attacker.prone, is_covered: false };
    let is_ridden_over = facts.is_mutual && rides_over(defender, charging);
    [
        ("grade", grade(attacker)),
        ("supports", facts.supports),
        ("disruption", -(attacker.lost as i32)),
        ("enemy_grade", -grade(defender)),
        ("enemy_supports", -facts.enemy_supports),
        ("enemy_disruption", defender.lost as i32),
        up("flank", house.flank, facts.aspect == Aspect::Flank),
        up("rear", house.rear, facts.aspect == Aspect::Rear),
        up("horse_on_open_foot", house.horse_on_open_foot, rides_over(attacker, facts.defender)),
        down("horse_on_open_foot", house.horse_on_open_foot, is_ridden_over),
        down("cover", house.uphill_or_cover, facts.defender.is_covered),
        down("uphill", house.uphill_or_cover, facts.is_uphill && !facts.defender.is_covered),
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
        ("grade", grade(unit)),
        up("steady_friend", house.rally_friend, facts.has_steady_friend),
        up("cover", house.rally_cover, facts.is_covered),
        down("disruption", house.rally_shaken, unit.lost == 2),
        down("enemy_near", house.rally_enemy, facts.is_enemy_near),
    ]
}

/// What a report calls the modifier of that name.
pub fn words(name: &str) -> String {
    match name {
        "disruption" => "own DPs".to_owned(),
        "enemy_disruption" => "enemy DPs".to_owned(),
        "horse_on_open_foot" => "horse against open foot".to_owned(),
        _ => name.replace('_', " "),
    }
}
