//! Fire that rolls a handful of dice for hits, for the rule sets that fire in this way.

use super::play::Play;
use crate::id::UnitId;
use crate::model::{Event, Shot, Volley};

const DIE_SIDES: u8 = 6;

/// Adds one base's shot to `shots`, merged with any that is rolled in the same way.
pub fn gather(shots: &mut Vec<Shot>, shot: Shot) {
    match shots.iter_mut().find(|other| are_alike(other, &shot)) {
        Some(alike) => {
            *alike = Shot {
                bases: alike.bases + shot.bases,
                dice: alike.dice + shot.dice,
                range: alike.range.min(shot.range),
                ..shot
            };
        }
        None => shots.push(shot),
    }
    shots.sort_by_key(|shot| (shot.needs, shot.range));
}

fn are_alike(a: &Shot, b: &Shot) -> bool {
    a.band == b.band && a.shelter == b.shelter && a.exposure == b.exposure && a.confirm == b.confirm
}

/// Rolls one unit's fire, and returns its hits.
pub fn roll(
    play: &mut Play,
    unit: UnitId,
    target: UnitId,
    shots: Vec<Shot>,
    rule: &'static str,
) -> u32 {
    let mut volleys = Vec::with_capacity(shots.len());
    for (shot, serial) in shots.into_iter().zip(1..) {
        volleys.push(roll_shot(play, unit, shot, serial));
    }
    let hits = volleys.iter().map(|volley| volley.hits).sum();
    play.emit(Event::Fired {
        unit,
        target,
        volleys,
        rule: rule.into(),
    });
    hits
}

/// `serial` tells a unit's shots apart in the labels of their dice.
fn roll_shot(play: &mut Play, unit: UnitId, shot: Shot, serial: u32) -> Volley {
    let roll = play.roll("fire", unit, &format!("hit-{serial}"), shot.dice, DIE_SIDES);
    let mut hits = roll.successes(shot.needs);
    let mut confirming = None;
    if let Some(needs) = shot.confirm
        && hits > 0
    {
        let second_roll = play.roll("fire", unit, &format!("confirm-{serial}"), hits, DIE_SIDES);
        hits = second_roll.successes(needs);
        confirming = Some(second_roll);
    }
    Volley {
        shot,
        roll,
        confirming,
        hits,
    }
}
