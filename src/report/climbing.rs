//! A ladder in words and pictures: the climb rung by rung, and its odds.

use serde::Deserialize;

use super::narrator::Narrator;
use crate::id::UnitId;
use crate::model::{Attempt, Climb, Deed, Effect, Factor, Ladder, Rung};
use crate::scenario::Kind;
use crate::text::listed;

/// One rung of a ladder as it is drawn.
pub struct Drawn {
    pub height: String,
    pub result: String,
    pub is_reached: bool,
}

fn factor(factor: Factor) -> &'static str {
    match factor {
        Factor::Grade => "grade",
        Factor::Supports => "supports",
        Factor::Disruption => "own DPs",
        Factor::EnemyGrade => "enemy grade",
        Factor::EnemySupports => "enemy supports",
        Factor::EnemyDisruption => "enemy DPs",
        Factor::ExposedTarget => "exposed target",
        Factor::Skirmishers => "skirmishers",
        Factor::LongRange => "long range",
        Factor::ProneTarget => "prone target",
        Factor::Cover => "cover",
        Factor::Works => "works",
        Factor::Flank => "flank",
        Factor::Rear => "rear",
        Factor::HorseOnOpenFoot => "horse against open foot",
        Factor::Uphill => "uphill",
        Factor::SteadyFriend => "steady friend",
        Factor::EnemyNear => "enemy near",
    }
}

/// `kind` is that of the unit that it befalls. L5: cavalry retire, and guns lose a shot, where infantry go prone.
fn effect(effect: Effect, kind: Kind) -> String {
    let mut parts = Vec::new();
    if effect.dp > 0 {
        parts.push(format!("{} DP", effect.dp));
    }
    if effect.recover > 0 {
        parts.push(format!("sheds {} DP", effect.recover));
    }
    let flags = [
        (effect.removed, "removed"),
        (effect.retire || (effect.prone && kind == Kind::Cavalry), "retires"),
        (effect.prone && kind == Kind::Infantry, "prone"),
        (effect.prone && kind == Kind::Artillery, "loses its next shot"),
        (effect.rise && kind == Kind::Infantry, "rises"),
    ];
    parts.extend(flags.into_iter().filter(|(is_so, _)| *is_so).map(|(_, word)| word.to_owned()));
    parts.join(", ")
}

/// `kinds` are those of the unit that climbs and of its target.
fn result(deed: Deed, rung: &Rung, kinds: [Kind; 2]) -> String {
    let whom = match deed {
        Deed::Melee => ["attacker ", "defender "],
        Deed::Shooting => ["shooter ", ""],
        Deed::Rallying => ["", ""],
    };
    let effects = [effect(rung.active, kinds[0]), effect(rung.target, kinds[1])];
    let parts = whom.into_iter().zip(effects).filter(|(_, what)| !what.is_empty());
    let text = parts.map(|(who, what)| format!("{who}{what}")).collect::<Vec<_>>().join("; ");
    if text.is_empty() { "nothing".to_owned() } else { text }
}

impl Narrator<'_> {
    fn ladder(&self, deed: Deed) -> Option<Ladder> {
        Ladder::deserialize(self.view.settings.house.get(deed.name())?).ok()
    }

    /// From the top rung down, with the one that `height` reaches marked.
    pub fn drawn_ladder(&self, deed: Deed, height: Option<i32>) -> Vec<Drawn> {
        let Some(ladder) = self.ladder(deed) else { return Vec::new() };
        let drawn = ladder.rungs().iter().enumerate().rev().map(|(place, rung)| {
            let (from, to) = (rung.rung, ladder.rungs().get(place + 1).map(|next| next.rung - 1));
            let span = match to {
                None => format!("{from} or more"),
                Some(to) if place == 0 => format!("{to} or less"),
                Some(to) if to > from => format!("{from} to {to}"),
                Some(_) => from.to_string(),
            };
            Drawn {
                height: span,
                result: result(deed, rung, [Kind::Infantry; 2]),
                is_reached: height.is_some_and(|height| ladder.place(height) == place),
            }
        });
        drawn.collect()
    }

    /// "From 0: grade +2 (2), d3 +3 (5), opposing d3 -1 (4), long range -1 (3)."
    pub fn ascent(&self, climb: &Climb) -> String {
        let named = |up: bool| {
            climb
                .attempt
                .factors
                .iter()
                .filter(move |(_, rungs)| (*rungs > 0) == up)
                .map(|&(why, rungs)| (factor(why), rungs))
        };
        let dice = [("d3", climb.own.total() as i32), ("opposing d3", -(climb.opposing.total() as i32))];
        let steps = named(true).chain(dice).chain(named(false)).scan(0, |height, (why, rungs)| {
            *height += rungs;
            Some(format!("{why} {rungs:+} ({height})"))
        });
        format!("From 0: {}.", steps.collect::<Vec<_>>().join(", "))
    }

    pub fn outcome_of(&self, climb: &Climb) -> String {
        let reached = self.rung_reached(climb).map(|rung| self.result_of(&climb.attempt, &rung));
        format!("reaching rung {}: {}", climb.height(), reached.unwrap_or_default())
    }

    pub fn rung_reached(&self, climb: &Climb) -> Option<Rung> {
        let ladder = self.ladder(climb.attempt.deed)?;
        Some(ladder.rungs()[ladder.place(climb.height())])
    }

    fn result_of(&self, attempt: &Attempt, rung: &Rung) -> String {
        let kind =
            |unit: Option<UnitId>| unit.and_then(|unit| self.piece(unit)).map_or(Kind::Infantry, |piece| piece.kind());
        result(attempt.deed, rung, [kind(Some(attempt.unit)), kind(attempt.target)])
    }

    /// The chance of each result, counted over the nine ways that two d3 can fall.
    pub fn ladder_odds(&self, attempt: &Attempt) -> String {
        let Some(ladder) = self.ladder(attempt.deed) else { return String::new() };
        let places: Vec<usize> = (1..=3)
            .flat_map(|own| (1..=3).map(move |opposing| own - opposing))
            .map(|luck| ladder.place(attempt.height() + luck))
            .collect();
        let chances = ladder.rungs().iter().enumerate().rev().filter_map(|(place, rung)| {
            let ways = places.iter().filter(|&&reached| reached == place).count();
            (ways > 0).then(|| format!("{ways} in 9: {}.", self.result_of(attempt, rung)))
        });
        let deed = match (attempt.deed, attempt.target) {
            (Deed::Shooting, Some(target)) => format!("Shoots at {target}"),
            (_, Some(target)) => format!("Fights {target}"),
            (_, None) => "Rallies".to_owned(),
        };
        let factors = listed(attempt.factors.iter().map(|&(why, rungs)| format!("{} {rungs:+}", factor(why))), "and");
        format!("{deed} from rung {} ({factors}). {}", attempt.height(), chances.collect::<Vec<_>>().join(" "))
    }
}
