//! How reports put `ladder`'s own things: each climb rung by rung, and its odds.

use serde::Deserialize;

use super::actions::{CORNERED, Climb, RESTING, SILENCED, dice_of, height_before_dice, height_reached};
use super::rungs::{Effect, Ladder, Rung};
use super::{LIVES, modifiers};
use crate::id::{UnitId, Word};
use crate::model::{Action, Event, Marker, Piece};
use crate::scenario::{Kind, Settings};
use crate::text::{capitalised, listed};
use crate::view::MapKey;
use crate::view::{DiceRolled, Headline, Naming, Odds, ResultRow, Tense, Told, Wording};

#[derive(Debug)]
pub struct LadderWording;

impl Wording for LadderWording {
    fn troops(&self, piece: &Piece) -> String {
        let kind = capitalised(&piece.kind().to_string());
        match piece.spec.weapon {
            Some(weapon) => format!("{kind} ({weapon})"),
            None => kind,
        }
    }

    fn strength(&self, piece: &Piece, naming: &dyn Naming) -> String {
        let words = format!("grade {}, {}", piece.spec.grade, naming.amount(piece.id(), piece.lost));
        if piece.spec.figures < LIVES {
            return format!("{words}, under strength: lasts {}", piece.spec.figures);
        }
        words
    }

    fn marker(&self, marker: Marker) -> Option<String> {
        (marker.name == SILENCED).then(|| "loses its next shot".to_owned())
    }

    fn tell(&self, event: &Event, usual: Option<Told>, naming: &dyn Naming) -> Option<Told> {
        match event {
            Event::Acted(action) if action.name == CORNERED => Some(Told::did("could not retire").citing(action.rule)),
            Event::Acted(action) => tell_climb(action, naming),
            Event::Marked { marker, .. } if marker.name == SILENCED => {
                Some(Told::did("was shaken, and loses its next shot").citing("L5"))
            }
            _ => usual,
        }
    }

    fn headline(&self, event: &Event, naming: &dyn Naming) -> Option<Headline> {
        let Event::Acted(action) = event else { return None };
        if Climb::of(action) != Some(Climb::Melee) {
            return None;
        }
        let ladder = ladder_for(Climb::Melee, naming.settings())?;
        let rung = ladder.rungs()[ladder.place(height_reached(action)?)];
        let result = if rung.target.retire || rung.target.removed {
            "and beat it"
        } else if rung.active.retire || rung.active.removed {
            "and was beaten off"
        } else {
            "but neither gave way"
        };
        Some(Headline::Melee(format!("charged {}, {result}", action.target?)))
    }

    fn intention(&self, event: &Event) -> Option<&'static str> {
        let Event::Marked { marker, .. } = event else { return None };
        (marker.name == RESTING).then_some("rally")
    }

    fn odds(&self, action: &Action, diverted: Option<String>, naming: &dyn Naming) -> Odds {
        let warning = diverted.map(|why| format!("It shoots at another target instead: {why}."));
        Odds { lines: chances(action, naming).into_iter().collect(), warnings: warning.into_iter().collect() }
    }

    fn cannot_fire(&self, _silenced: Word, _enemy: Option<UnitId>, tense: Tense) -> String {
        format!("it {} still shaken by fire", tense.pick("is", "was"))
    }

    fn tables(&self, settings: &Settings) -> Vec<(String, Vec<ResultRow>)> {
        let mut tables = Vec::new();
        for climb in Climb::ALL {
            let Some(ladder) = ladder_for(climb, settings) else { continue };
            let mut rows = rows(climb, &ladder, None);
            rows.reverse();
            tables.push((format!("The {} ladder", climb.name()), rows));
        }
        tables
    }

    fn map_key(&self) -> MapKey {
        MapKey { has_leaders: false, has_open_order: true, has_stragglers: false }
    }

    fn luck(&self, action: &Action, _naming: &dyn Naming) -> Vec<DiceRolled> {
        let Some((own, opposing)) = dice_of(action) else { return Vec::new() };
        // Either d3 is a rung better or worse than the average, or neither.
        vec![DiceRolled { heading: "Rungs gained on the dice", dice: 2, faces: vec![-1, 0, 1], got: own - opposing }]
    }
}

fn ladder_for(climb: Climb, settings: &Settings) -> Option<Ladder> {
    Ladder::deserialize(settings.house.get(climb.name())?).ok()
}

fn tell_climb(action: &Action, naming: &dyn Naming) -> Option<Told> {
    let climb = Climb::of(action)?;
    let ladder = ladder_for(climb, naming.settings())?;
    let height = height_reached(action)?;
    let place = ladder.place(height);
    let deed = match (climb, action.target) {
        (Climb::Shooting, Some(target)) => format!("shot at {target}"),
        (_, Some(target)) => format!("attacked {target}"),
        (_, None) => "tried to rally".to_owned(),
    };
    let result = result(climb, &ladder.rungs()[place], kinds_in(action, naming));
    let told = Told::did(format!("{deed}, reaching rung {height}: {result}"));
    Some(Told { scale: rows(climb, &ladder, Some(place)), ..told.with_working(ascent(action)?).citing(action.rule) })
}

/// "From 0: grade +2 (2), d3 +3 (5), opposing d3 -1 (4), long range -1 (3)."
fn ascent(action: &Action) -> Option<String> {
    let (own, opposing) = dice_of(action)?;
    let named = action.factors.iter().map(|factor| (modifiers::words(factor.name.as_str()), i64::from(factor.value)));
    let (ups, downs): (Vec<_>, Vec<_>) = named.partition(|(_, rungs)| *rungs > 0);
    let dice = vec![("d3".to_owned(), own), ("opposing d3".to_owned(), -opposing)];
    let mut height = 0;
    let mut steps = Vec::new();
    for (why, rungs) in [ups, dice, downs].concat() {
        height += rungs;
        steps.push(format!("{why} {rungs:+} ({height})"));
    }
    Some(format!("From 0: {}.", steps.join(", ")))
}

/// The chance of each result, counted over the nine ways that two d3 can fall.
fn chances(action: &Action, naming: &dyn Naming) -> Option<String> {
    let climb = Climb::of(action)?;
    let ladder = ladder_for(climb, naming.settings())?;
    let height = height_before_dice(action);
    let mut ways = vec![0; ladder.rungs().len()];
    for own in 1..=3 {
        for opposing in 1..=3 {
            ways[ladder.place(height + own - opposing)] += 1;
        }
    }
    let deed = match (climb, action.target) {
        (Climb::Shooting, Some(target)) => format!("Shoots at {target}"),
        (_, Some(target)) => format!("Fights {target}"),
        (_, None) => "Rallies".to_owned(),
    };
    let factors =
        action.factors.iter().map(|factor| format!("{} {:+}", modifiers::words(factor.name.as_str()), factor.value));
    let mut words = format!("{deed} from rung {height} ({}).", listed(factors, "and"));
    for (rung, ways) in ladder.rungs().iter().zip(ways).rev() {
        if ways > 0 {
            words += &format!(" {ways} in 9: {}.", result(climb, rung, kinds_in(action, naming)));
        }
    }
    Some(words)
}

/// From the lowest rung up, as it would befall infantry. `reached` is the place of one to mark.
fn rows(climb: Climb, ladder: &Ladder, reached: Option<usize>) -> Vec<ResultRow> {
    let mut rows = Vec::new();
    for (place, rung) in ladder.rungs().iter().enumerate() {
        let from = rung.rung;
        let scores = match ladder.rungs().get(place + 1).map(|next| next.rung - 1) {
            None => format!("{from} or more"),
            Some(to) if place == 0 => format!("{to} or less"),
            Some(to) if to > from => format!("{from} to {to}"),
            Some(_) => from.to_string(),
        };
        let result = result(climb, rung, [Kind::Infantry; 2]);
        rows.push(ResultRow { scores, result, is_reached: reached == Some(place) });
    }
    rows
}

/// Those of the unit that climbs, and of its target.
fn kinds_in(action: &Action, naming: &dyn Naming) -> [Kind; 2] {
    [Some(action.unit), action.target].map(|unit| {
        let piece = unit.and_then(|unit| naming.piece(unit));
        piece.map_or(Kind::Infantry, Piece::kind)
    })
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
fn result(climb: Climb, rung: &Rung, kinds: [Kind; 2]) -> String {
    let whom = match climb {
        Climb::Melee => ["attacker ", "defender "],
        Climb::Shooting => ["shooter ", ""],
        Climb::Rallying => ["", ""],
    };
    let effects = [effect(rung.active, kinds[0]), effect(rung.target, kinds[1])];
    let parts = whom.into_iter().zip(effects).filter(|(_, what)| !what.is_empty());
    let text = parts.map(|(who, what)| format!("{who}{what}")).collect::<Vec<_>>().join("; ");
    if text.is_empty() { "nothing".to_owned() } else { text }
}
