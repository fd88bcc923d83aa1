//! Describes a volley's shots, and their odds.

use super::names::Narrator;
use crate::model::{Exposure, Shelter, Shot};
use crate::text::count;
use crate::view::score_needed;

/// With less chance than this that every die misses, the chance of a hit would round to 100%.
const NEGLIGIBLE_CHANCE: f64 = 0.005;

/// `6 bases at 10" (close range): 12 dice needing 3+`.
pub fn describe_shot(narrator: &Narrator, shot: &Shot) -> String {
    let bases = count(shot.bases, "base");
    let moved = if shot.moved { " that moved," } else { "" };
    let range = narrator.range(shot.range);
    let band = describe_band(shot);
    let dice = count(shot.dice, "die");
    let needs = score_needed(shot.needs);
    format!("{bases}{moved} at {range} ({band}): {dice} needing {needs}")
}

/// The range band that a shot counts as, and why.
fn describe_band(shot: &Shot) -> String {
    let band = match shot.shelter {
        None => format!("{} range", shot.band),
        Some(shelter) => format!("as {} range: {}", shot.band, describe_shelter(shelter)),
    };
    match shot.exposure {
        None => band,
        Some(Exposure::Outside) => {
            format!("{band}; aiming at bases that stand outside their cover")
        }
        Some(Exposure::WrongSideOf(wall)) => {
            format!(
                "{band}; no cover, as the fire does not cross the {}",
                wall.name()
            )
        }
    }
}

fn describe_shelter(shelter: Shelter) -> &'static str {
    match shelter {
        Shelter::Prone => "target prone",
        Shelter::GoneToGround => "its men have gone to ground",
        Shelter::Skirmishing => "target skirmishing",
        Shelter::Cover => "target in cover",
    }
}

/// Shots that have yet to be rolled, and what to expect of them all together.
pub fn describe_with_odds(narrator: &Narrator, shots: &[Shot]) -> String {
    let each: Vec<String> = shots
        .iter()
        .map(|shot| describe_shot(narrator, shot))
        .collect();
    format!("{}. {}", each.join("; "), describe_odds(shots))
}

fn describe_odds(shots: &[Shot]) -> String {
    let expected: f64 = shots
        .iter()
        .map(|shot| hit_chance(shot) * f64::from(shot.dice))
        .sum();
    let all_miss: f64 = shots
        .iter()
        .map(|shot| (1.0 - hit_chance(shot)).powi(shot.dice as i32))
        .product();
    let percent = if all_miss < NEGLIGIBLE_CHANCE {
        "over 99".to_owned()
    } else {
        format!("{:.0}", 100.0 * (1.0 - all_miss))
    };
    format!("Expect {expected:.1} hits; the chance of at least one is {percent}%.")
}

/// The chance that one die of a shot hits, and that the hit is confirmed if it has to be.
pub fn hit_chance(shot: &Shot) -> f64 {
    chance_of_at_least(shot.needs) * shot.confirm.map_or(1.0, chance_of_at_least)
}

/// On one six-sided die.
fn chance_of_at_least(score: u8) -> f64 {
    let passing_faces = 7_u8.saturating_sub(score);
    f64::from(passing_faces) / 6.0
}
