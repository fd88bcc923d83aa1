//! How reports put `ladder`'s own things: each climb rung by rung, and its odds.

use serde::Deserialize;

use super::actions::{
    CORNERED, Climb, DIE_SIDES, RESTING, SILENCED, dice_of, height_before_dice, height_reached,
};
use super::modifiers;
use super::rungs::{Effect, Ladder, Rung};
use super::troops::DPS_TO_REMOVE;
use crate::id::{UnitId, Word};
use crate::model::{Action, Event, Marker, Piece};
use crate::scenario::{Kind, Settings};
use crate::text::{capitalised, listed};
use crate::view::{DiceRolled, Headline, MapKey, Naming, Odds, ResultRow, Tense, Told, Wording};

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
        let words = format!(
            "grade {}, {}",
            piece.spec.grade,
            naming.amount(piece.id(), piece.lost)
        );
        if piece.spec.figures < DPS_TO_REMOVE {
            return format!("{words}, under strength: lasts {}", piece.spec.figures);
        }
        words
    }

    fn marker(&self, marker: Marker) -> Option<String> {
        if marker.name != SILENCED {
            return None;
        }
        Some("loses its next shot".to_owned())
    }

    fn tell(&self, event: &Event, usual: Option<Told>, naming: &dyn Naming) -> Option<Told> {
        match event {
            Event::Acted(action) if action.name == CORNERED => {
                Some(Told::did("could not retire").citing(action.rule))
            }
            Event::Acted(action) => tell_climb(action, naming),
            Event::Marked { marker, .. } if marker.name == SILENCED => {
                Some(Told::did("was shaken, and loses its next shot").citing("L5"))
            }
            _ => usual,
        }
    }

    fn headline(&self, event: &Event, naming: &dyn Naming) -> Option<Headline> {
        let Event::Acted(action) = event else {
            return None;
        };
        if Climb::of(action) != Some(Climb::Melee) {
            return None;
        }
        let ladder = ladder_for(Climb::Melee, naming.settings())?;
        let rung = ladder.rung_at(height_reached(action)?);
        let result = if rung.target.retire || rung.target.removed {
            "and beat it"
        } else if rung.active.retire || rung.active.removed {
            "and was beaten off"
        } else {
            "but neither gave way"
        };
        Some(Headline::Melee(format!(
            "charged {}, {result}",
            action.target?
        )))
    }

    fn intention(&self, event: &Event) -> Option<&'static str> {
        match event {
            Event::Marked { marker, .. } if marker.name == RESTING => Some("rally"),
            _ => None,
        }
    }

    fn describe_odds(
        &self,
        action: &Action,
        diverted: Option<String>,
        naming: &dyn Naming,
    ) -> Odds {
        let mut odds = Odds::default();
        if let Some(line) = chances(action, naming) {
            odds.lines.push(line);
        }
        if let Some(why) = diverted {
            odds.warnings
                .push(format!("It shoots at another target instead: {why}."));
        }
        odds
    }

    fn cannot_fire(&self, _silenced: Word, _enemy: Option<UnitId>, tense: Tense) -> String {
        format!("it {} still shaken by fire", tense.pick("is", "was"))
    }

    fn tables(&self, settings: &Settings) -> Vec<(String, Vec<ResultRow>)> {
        let mut tables = Vec::new();
        for climb in Climb::ALL {
            let Some(ladder) = ladder_for(climb, settings) else {
                continue;
            };
            let mut rows = rows(climb, &ladder, None);
            rows.reverse();
            tables.push((format!("The {} ladder", climb.name()), rows));
        }
        tables
    }

    fn map_key(&self) -> MapKey {
        MapKey {
            has_leaders: false,
            has_open_order: true,
            has_stragglers: false,
        }
    }

    fn luck(&self, action: &Action, _naming: &dyn Naming) -> Vec<DiceRolled> {
        let Some(dice) = dice_of(action) else {
            return Vec::new();
        };
        // Either d3 is a rung better or worse than the average, or neither.
        vec![DiceRolled {
            heading: "Rungs gained on the dice",
            dice: 2,
            faces: vec![-1, 0, 1],
            got: dice.rungs_gained(),
        }]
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
    let result = describe_rung(climb, &ladder.rungs()[place], kinds_in(action, naming));
    let mut told = Told::did(format!("{deed}, reaching rung {height}: {result}"))
        .with_working(working(action)?)
        .citing(action.rule);
    told.scale = rows(climb, &ladder, Some(place));
    Some(told)
}

/// "From 0: grade +2 (2), d3 +3 (5), opposing d3 -1 (4), long range -1 (3)."
fn working(action: &Action) -> Option<String> {
    let dice = dice_of(action)?;
    let mut height = 0;
    let mut steps = Vec::new();
    let mut add_step = |why: &str, rungs: i64| {
        height += rungs;
        steps.push(format!("{why} {rungs:+} ({height})"));
    };
    for factor in action.factors.iter().filter(|factor| factor.value > 0) {
        add_step(&modifiers::label(factor.name.as_str()), factor.value.into());
    }
    add_step("d3", dice.own);
    add_step("opposing d3", -dice.opposing);
    for factor in action.factors.iter().filter(|factor| factor.value <= 0) {
        add_step(&modifiers::label(factor.name.as_str()), factor.value.into());
    }
    Some(format!("From 0: {}.", steps.join(", ")))
}

/// The chance of each result, counted over the nine ways that two d3 can fall.
fn chances(action: &Action, naming: &dyn Naming) -> Option<String> {
    let climb = Climb::of(action)?;
    let ladder = ladder_for(climb, naming.settings())?;
    let height = height_before_dice(action);
    let mut ways = vec![0; ladder.rungs().len()];
    for own in 1..=i64::from(DIE_SIDES) {
        for opposing in 1..=i64::from(DIE_SIDES) {
            ways[ladder.place(height + own - opposing)] += 1;
        }
    }
    let deed = match (climb, action.target) {
        (Climb::Shooting, Some(target)) => format!("Shoots at {target}"),
        (_, Some(target)) => format!("Fights {target}"),
        (_, None) => "Rallies".to_owned(),
    };
    let factors = action.factors.iter().map(|factor| {
        format!(
            "{} {:+}",
            modifiers::label(factor.name.as_str()),
            factor.value
        )
    });
    let mut words = format!("{deed} from rung {height} ({}).", listed(factors, "and"));
    for (rung, ways) in ladder.rungs().iter().zip(ways).rev() {
        if ways > 0 {
            words += &format!(
                " {ways} in 9: {}.",
                describe_rung(climb, rung, kinds_in(action, naming))
            );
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
        let kinds = ClimbKinds {
            climber: Kind::Infantry,
            target: Kind::Infantry,
        };
        let result = describe_rung(climb, rung, kinds);
        rows.push(ResultRow {
            scores,
            result,
            is_reached: reached == Some(place),
        });
    }
    rows
}

/// The kinds of troops that a rung's effects fall on.
struct ClimbKinds {
    climber: Kind,
    target: Kind,
}

/// A unit that the reader does not know is taken for infantry.
fn kinds_in(action: &Action, naming: &dyn Naming) -> ClimbKinds {
    let kind_of = |unit: UnitId| naming.piece(unit).map(Piece::kind);
    ClimbKinds {
        climber: kind_of(action.unit).unwrap_or(Kind::Infantry),
        target: action.target.and_then(kind_of).unwrap_or(Kind::Infantry),
    }
}

fn describe_rung(climb: Climb, rung: &Rung, kinds: ClimbKinds) -> String {
    let mut parts = Vec::new();
    if let Some(effect) = describe_effect(rung.active, kinds.climber) {
        parts.push(match climb {
            Climb::Melee => format!("attacker {effect}"),
            Climb::Shooting => format!("shooter {effect}"),
            Climb::Rallying => effect,
        });
    }
    if let Some(effect) = describe_effect(rung.target, kinds.target) {
        parts.push(match climb {
            Climb::Melee => format!("defender {effect}"),
            Climb::Shooting | Climb::Rallying => effect,
        });
    }
    if parts.is_empty() {
        "nothing".to_owned()
    } else {
        parts.join("; ")
    }
}

/// `None` if it does nothing to troops of that kind.
fn describe_effect(effect: Effect, kind: Kind) -> Option<String> {
    let mut parts = Vec::new();
    if effect.dp > 0 {
        parts.push(format!("{} DP", effect.dp));
    }
    if effect.recover > 0 {
        parts.push(format!("sheds {} DP", effect.recover));
    }
    if effect.removed {
        parts.push("removed".to_owned());
    }
    if effect.retires(kind) {
        parts.push("retires".to_owned());
    }
    if effect.prone && kind == Kind::Infantry {
        parts.push("prone".to_owned());
    }
    // L5: guns lose a shot where infantry would go prone.
    if effect.prone && kind == Kind::Artillery {
        parts.push("loses its next shot".to_owned());
    }
    if effect.rise && kind == Kind::Infantry {
        parts.push("rises".to_owned());
    }
    if parts.is_empty() {
        None
    } else {
        Some(parts.join(", "))
    }
}
