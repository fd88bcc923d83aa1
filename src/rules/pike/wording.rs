//! How reports and maps put `pike`'s own things.

use super::actions::{
    ASIDE, BASES, BLOW_HITS_ON, BLOWS, CANISTER, CONE, DICE, ENEMY_HITS, MISHAPS, MISSED, NERVE,
    OUTCOMES, ROUNDSHOT, UNHARMED, highest_passing_roll,
};
use super::roundshot::COLOURS;
use super::troops::HEAVY;
use crate::id::{UnitId, Word};
use crate::model::{Action, Event, Piece, RollToHit};
use crate::scenario::Kind;
use crate::text::{capitalised, count, listed};
use crate::view::{
    DiceRolled, MapKey, Naming, Odds, PatchStyle, Tense, Told, Wording, enemy_name, quotient,
    score_needed,
};

const fn solid_band(name: &'static str, fill: &'static str) -> PatchStyle {
    PatchStyle {
        name,
        fill,
        edge: "#2b2118",
        edge_width: 8,
        may_overhang: false,
    }
}

/// The bands of the stick that struck are solid.
const PATCH_STYLES: [PatchStyle; 6] = [
    PatchStyle {
        name: MISSED,
        fill: "#8a7a5c22",
        edge: "#8a7a5c",
        edge_width: 6,
        may_overhang: false,
    },
    solid_band("green", "#3d8b3d"),
    solid_band("red", "#d22f27"),
    solid_band("white", "#ffffff"),
    solid_band("blue", "#2f5fd2"),
    PatchStyle {
        name: CONE,
        fill: "#e8a33d55",
        edge: "#c06a00",
        edge_width: 10,
        may_overhang: true,
    },
];

#[derive(Debug)]
pub struct PikeWording;

impl Wording for PikeWording {
    fn troops(&self, piece: &Piece) -> String {
        if piece.spec.has_trait(HEAVY) {
            return format!("Heavy {}", piece.kind());
        }
        capitalised(&piece.kind().to_string())
    }

    fn strength(&self, piece: &Piece, _naming: &dyn Naming) -> String {
        if matches!(piece.kind(), Kind::Artillery | Kind::Leader) {
            return "in action".to_owned();
        }
        let carried = piece.bases() * piece.spec.base.figures - piece.present;
        format!(
            "{}, carrying {}",
            count(piece.bases(), "base"),
            count(carried, "hit")
        )
    }

    fn tell(&self, event: &Event, usual: Option<Told>, naming: &dyn Naming) -> Option<Told> {
        let Event::Acted(action) = event else {
            return usual;
        };
        let told = match action.name.as_str() {
            ROUNDSHOT => tell_shot(action, naming)?.with_working(fall_of_stick(action, naming)?),
            CANISTER => Told {
                workings: rolls_under_cone(action),
                ..tell_shot(action, naming)?
            },
            BLOWS => tell_blows(action)?,
            NERVE => tell_nerve(action)?,
            _ => return None,
        };
        Some(told.citing(action.rule))
    }

    fn describe_odds(
        &self,
        action: &Action,
        diverted: Option<String>,
        _naming: &dyn Naming,
    ) -> Odds {
        if action.name == BLOWS {
            odds_of_blows(action)
        } else {
            odds_of_shot(action, diverted)
        }
    }

    fn cannot_fire(&self, reason: Word, enemy: Option<UnitId>, tense: Tense) -> String {
        let enemy = enemy_name(enemy);
        if reason == UNHARMED {
            return format!("{enemy} can be destroyed only by being overrun");
        }
        let are = tense.pick("are", "were");
        format!(
            "friends {are} in the way of a shot at {enemy}, and guns risk that only if you name \
             the target"
        )
    }

    fn luck(&self, action: &Action, naming: &dyn Naming) -> Vec<DiceRolled> {
        let mut rolled = Vec::new();
        if action.name == NERVE {
            rolled.push(DiceRolled::morale_test(
                highest_passing_roll(action),
                action.has_passed(),
            ));
        } else if action.name == BLOWS {
            for roll in &action.rolls {
                rolled.push(DiceRolled::to_hit(roll, BLOW_HITS_ON));
            }
        } else {
            for victim in &action.victims {
                if are_friends(action.unit, victim.unit, naming) {
                    continue;
                }
                for RollToHit { needs, roll } in &victim.rolls {
                    rolled.push(DiceRolled::to_hit(roll, *needs));
                }
            }
        }
        rolled
    }

    fn map_key(&self) -> MapKey {
        MapKey {
            has_leaders: true,
            has_open_order: false,
            has_stragglers: false,
        }
    }

    fn patch_styles(&self) -> &'static [PatchStyle] {
        &PATCH_STYLES
    }
}

fn odds_of_blows(blows: &Action) -> Odds {
    let target = enemy_name(blows.target);
    let dice = blows.factor(DICE);
    let expected = quotient(dice, 6, 1);
    let line = format!(
        "Melee with {target}: {} needing 6. Expect {expected} hits.",
        count(dice, "die")
    );
    Odds {
        lines: vec![line],
        warnings: Vec::new(),
    }
}

fn odds_of_shot(shot: &Action, diverted: Option<String>) -> Odds {
    let target = enemy_name(shot.target);
    let mut odds = Odds::default();
    if let Some(why) = diverted {
        odds.warnings
            .push(format!("It fires at {target} instead: {why}."));
    }
    let outcomes = shot.factor(OUTCOMES);
    let expected = quotient(shot.factor(ENEMY_HITS), outcomes, 1);
    let load = capitalised(shot.name.as_str());
    odds.lines
        .push(format!("{load} at {target}: expect {expected} hits."));
    let mishaps = shot.factor(MISHAPS);
    let percent = quotient(100 * mishaps, outcomes, 0);
    let risk = format!("The chance of hitting friends is {percent}%.");
    if mishaps > 0 {
        odds.warnings.push(risk);
    } else {
        odds.lines.push(risk);
    }
    odds
}

fn are_friends(one: UnitId, other: UnitId, naming: &dyn Naming) -> bool {
    naming.piece(one).map(Piece::side) == naming.piece(other).map(Piece::side)
}

fn tell_shot(shot: &Action, naming: &dyn Naming) -> Option<Told> {
    let mut hits = Vec::new();
    for victim in shot.victims.iter().filter(|victim| victim.hits > 0) {
        let whose = if are_friends(shot.unit, victim.unit, naming) {
            "its own side's "
        } else {
            ""
        };
        hits.push(format!(
            "{} on {whose}{}",
            count(victim.hits, "hit"),
            victim.unit
        ));
    }
    let result = if !hits.is_empty() {
        format!("and scored {}", listed(hits, "and"))
    } else if naming.is_fogged() {
        "and was seen to strike nobody".to_owned()
    } else {
        "and struck nobody".to_owned()
    };
    Some(Told::did(format!(
        "fired {} at {} {result}",
        shot.name, shot.target?
    )))
}

fn fall_of_stick(shot: &Action, naming: &dyn Naming) -> Option<String> {
    let [swing, colour_die] = &shot.rolls[..] else {
        return None;
    };
    let face = (colour_die.total() as usize).checked_sub(1)?;
    let colour = COLOURS.get(face)?.name();
    let stick = match shot.factor(ASIDE) {
        0 => "stayed true".to_owned(),
        aside @ ..0 => format!("swung {} left", naming.length(-aside)),
        aside => format!("swung {} right", naming.length(aside)),
    };
    Some(format!(
        "Rolled {swing}: the stick {stick}. Colour die {colour_die}: {colour} bands strike, and \
         the green."
    ))
}

fn rolls_under_cone(shot: &Action) -> Vec<String> {
    let mut workings = Vec::new();
    for victim in &shot.victims {
        for RollToHit { needs, roll } in &victim.rolls {
            let figures = count(roll.dice.len(), "figure");
            workings.push(format!(
                "{figures} of {} under the cone, needing {}, rolled {roll}.",
                victim.unit,
                score_needed(*needs)
            ));
        }
    }
    workings
}

fn tell_blows(blows: &Action) -> Option<Told> {
    let roll = blows.rolls.first()?;
    let victim = blows.victims.first()?;
    let told = Told::did(format!(
        "fought {} and scored {}",
        victim.unit,
        count(victim.hits, "hit")
    ));
    Some(told.with_working(format!(
        "{} needing 6, rolled {roll}.",
        count(roll.dice.len(), "die")
    )))
}

fn tell_nerve(test: &Action) -> Option<Told> {
    let mut sum = count(test.factor(BASES), "base");
    for factor in test.factors.iter().filter(|factor| factor.name != BASES) {
        sum += &format!(", {} {:+}", factor.name, factor.value);
    }
    let working = format!(
        "Rolled {}; needed {} or less ({sum}).",
        test.rolls.first()?,
        highest_passing_roll(test)
    );
    let told = Told::did(if test.has_passed() {
        "stood firm"
    } else {
        "broke"
    });
    Some(told.with_working(working))
}
