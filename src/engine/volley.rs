//! Fire that rolls a handful of dice for hits.

use super::play::Play;
use crate::id::UnitId;
use crate::model::{Event, Shot, Volley};

/// Adds one base's shot to those that need the same.
pub fn gather(shots: &mut Vec<Shot>, shot: Shot) {
    match shots.iter_mut().find(|like| {
        (like.band, like.shelter, like.exposure, like.confirm) == (shot.band, shot.shelter, shot.exposure, shot.confirm)
    }) {
        Some(like) => {
            *like = Shot {
                bases: like.bases + shot.bases,
                dice: like.dice + shot.dice,
                range: like.range.min(shot.range),
                ..shot
            }
        }
        None => shots.push(shot),
    }
    shots.sort_by_key(|shot| (shot.needs, shot.range));
}

/// Rolls one unit's fire, and returns its hits.
pub fn roll(play: &mut Play, unit: UnitId, target: UnitId, shots: Vec<Shot>, rule: &'static str) -> u32 {
    let volley = |(shot, serial): (Shot, u32)| {
        let roll = play.roll("fire", unit, &format!("hit-{serial}"), shot.dice, 6);
        let hits = roll.successes(shot.needs);
        let confirming = shot
            .confirm
            .filter(|_| hits > 0)
            .map(|needs| (play.roll("fire", unit, &format!("confirm-{serial}"), hits, 6), needs));
        let hits = confirming.as_ref().map_or(hits, |(roll, needs)| roll.successes(*needs));
        Volley { shot, roll, confirming: confirming.map(|(roll, _)| roll), hits }
    };
    let volleys: Vec<Volley> = shots.into_iter().zip(1..).map(volley).collect();
    let hits = volleys.iter().map(|volley| volley.hits).sum();
    play.emit(Event::Fired { unit, target, volleys, rule: rule.into() });
    hits
}
