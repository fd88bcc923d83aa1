//! P4: canister. A cone is laid toward the target, and a die is rolled for each figure under it.

use super::actions::CONE;
use super::house::{House, Pike};
use super::template::{self, Corners, SectionEnd, ShotOdds};
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::geometry::{Length, Segment};
use crate::model::{Action, Patch, RollToHit, Victim};

struct ConeSection {
    /// For the label of its dice.
    name: &'static str,
    needs: u8,
}

/// A figure that is under both counts as under the near one.
const SECTIONS: [ConeSection; 2] = [
    ConeSection {
        name: "near",
        needs: 4,
    },
    ConeSection {
        name: "far",
        needs: 5,
    },
];

/// The odds are counted out of this many outcomes.
const OUTCOMES: u64 = 6_000;

/// The near section, and then the far.
fn cone(house: &House, aim: Segment) -> [Corners; 2] {
    let length = house.cone_length.0;
    let half_width = house.cone_width.0 / 2;
    let end_at = |along: Length| SectionEnd {
        along,
        half_width: half_width * along / length,
    };
    let near = house.cone_near.0.min(length);
    [
        template::section(aim, end_at(0), end_at(near)),
        template::section(aim, end_at(near), end_at(length)),
    ]
}

pub fn odds(house: &House, sight: &Sight, gun: usize, aim: Segment) -> ShotOdds {
    let mut enemy_hits = 0;
    let mut friends_unhurt = OUTCOMES;
    for (number, figures) in template::figures_under(sight, &cone(house, aim)) {
        for sections in figures {
            let faces_that_hit = u64::from(7 - SECTIONS[sections[0]].needs);
            if sight.index.are_friends(gun, number) {
                friends_unhurt = friends_unhurt * (6 - faces_that_hit) / 6;
            } else {
                enemy_hits += OUTCOMES * faces_that_hit / 6;
            }
        }
    }
    ShotOdds {
        outcomes: OUTCOMES,
        enemy_hits,
        mishaps: OUTCOMES - friends_unhurt,
    }
}

/// Rolls for each figure under the cone, and fills `shot` in with what came of it.
pub fn fire(rules: &Pike, play: &mut Play, index: &SpatialIndex, shot: &mut Action, aim: Segment) {
    let cone = cone(&rules.house, aim);
    let sight = rules.lines_of_sight(&play.battle, index);
    for (number, figures) in template::figures_under(&sight, &cone) {
        let mut victim = Victim {
            unit: play.battle.units[number].id(),
            hits: 0,
            rolls: Vec::new(),
        };
        for (place, ConeSection { name, needs }) in SECTIONS.into_iter().enumerate() {
            let dice = figures
                .iter()
                .filter(|sections| sections[0] == place)
                .count() as u32;
            if dice > 0 {
                let purpose = format!("{name}-{}", victim.unit);
                let roll = play.roll("cannon", shot.unit, &purpose, dice, 6);
                victim.hits += roll.successes(needs);
                victim.rolls.push(RollToHit { needs, roll });
            }
        }
        shot.victims.push(victim);
    }
    for corners in cone {
        shot.patches.push(Patch {
            style: CONE.into(),
            corners,
        });
    }
}
