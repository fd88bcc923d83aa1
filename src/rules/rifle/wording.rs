//! How reports put `rifle`'s own things, and which of its clauses they cite.

use super::actions::{CHARGE_TEST, CHECKED, FIGURES, HITS_TEST, LONG_RANGE_TEST, STEADY_ON};
use super::troops::MARKSMEN;
use crate::id::{RuleNumber, UnitId, Word};
use crate::model::{Action, Cause, Event, Marker, Piece, Stragglers};
use crate::scenario::{Formation, Kind};
use crate::text::count;
use crate::view::{DiceRolled, Headline, Naming, Tense, Told, Wording, enemy_name};

#[derive(Debug)]
pub struct RifleWording;

impl Wording for RifleWording {
    fn troops(&self, piece: &Piece) -> String {
        let bases = piece.bases();
        if piece.kind() == Kind::Artillery {
            return match piece.spec.weapon {
                Some(weapon) => format!("{} ({weapon})", count(bases, "gun")),
                None => count(bases, "gun"),
            };
        }
        if piece.spec.has_trait(MARKSMEN) {
            return format!("{} of marksmen", count(bases, "base"));
        }
        format!("{} of {}", count(bases, "base"), piece.kind())
    }

    fn marker(&self, marker: Marker) -> Option<String> {
        if marker.name != CHECKED {
            return None;
        }
        Some(format!(
            "must deploy and answer the fire of {}",
            enemy_name(marker.provoked_by)
        ))
    }

    fn tell(&self, event: &Event, usual: Option<Told>, naming: &dyn Naming) -> Option<Told> {
        match event {
            Event::Acted(test) => tell_test(test, naming),
            Event::DroppedBack { .. } => Some(Told::did("dropped back 1\" to fire").citing("R5")),
            Event::Overrun { by, rule, .. } if rule.as_str() == "R14" => {
                Some(Told::did(format!("was ridden down by {by}")).citing(*rule))
            }
            Event::Overrun { by, rule, .. } if rule.as_str() == "R16" => {
                let text = format!(
                    "was overrun by {by}, since open order cannot stand against formed troops"
                );
                Some(Told::did(text).citing(*rule))
            }
            _ => {
                let mut told = usual?;
                told.rules.extend(
                    clauses_behind(event, naming)
                        .into_iter()
                        .map(RuleNumber::from),
                );
                Some(told)
            }
        }
    }

    fn headline(&self, event: &Event, naming: &dyn Naming) -> Option<Headline> {
        match event {
            Event::Marked { marker, .. } if marker.name == CHECKED => {
                Some(Headline::AfterFire("was checked"))
            }
            Event::Detached { unit, group, rule } => {
                headline_for_stragglers(naming.piece(*unit)?, group, *rule)
            }
            _ => None,
        }
    }

    fn intention(&self, event: &Event) -> Option<&'static str> {
        match event {
            Event::DroppedBack { .. } => Some("drop back 1\" to fire"),
            _ => None,
        }
    }

    fn cannot_fire(&self, _checked: Word, _enemy: Option<UnitId>, tense: Tense) -> String {
        format!(
            "it {} to answer the fire that checked it",
            tense.pick("has", "had")
        )
    }

    fn explain_forced_formation(&self) -> &'static str {
        "Checked by long-range fire: in line, at a march at most, and firing back."
    }

    fn luck(&self, test: &Action, _naming: &dyn Naming) -> Vec<DiceRolled> {
        let needs = if test.name == CHARGE_TEST {
            6
        } else {
            STEADY_ON
        };
        let faces_that_pass = 7 - i64::from(needs);
        vec![DiceRolled::morale_test(faces_that_pass, test.has_passed())]
    }
}

fn headline_for_stragglers(
    piece: &Piece,
    group: &Stragglers,
    rule: RuleNumber,
) -> Option<Headline> {
    // The losers of a melee are reported with the melee.
    if rule.as_str() == "R16" {
        return None;
    }
    let is_from_fire = rule.as_str() == "R13";
    if piece.is_scattered() && !group.mood.is_down() {
        let deed = if piece.is_unmanned() {
            "was left unmanned as the gunners ran"
        } else {
            "broke and ran"
        };
        let left_under_fire = if is_from_fire { group.figures } else { 0 };
        return Some(Headline::Flight {
            deed,
            left_under_fire,
        });
    }
    if is_from_fire {
        return Some(Headline::LeftRanks(group.figures));
    }
    None
}

/// The clauses behind an event that does not record them.
fn clauses_behind(event: &Event, naming: &dyn Naming) -> Vec<&'static str> {
    let is_battery = |unit| {
        naming
            .piece(unit)
            .is_some_and(|piece| piece.formation == Formation::Unlimbered)
    };
    match event {
        Event::Fired { volleys, .. } => {
            let mut clauses = Vec::new();
            for volley in volleys {
                if volley.shot.shelter.is_some() {
                    clauses.push("R10");
                }
                if volley.shot.confirm.is_some() {
                    clauses.push("R11");
                }
            }
            clauses
        }
        Event::Regrouped { group, .. } if group.mood.is_down() => vec!["R13"],
        Event::Reformed { unit, .. } if is_battery(*unit) => vec!["R17"],
        Event::Regrouped { .. }
        | Event::Reformed { .. }
        | Event::Placed { .. }
        | Event::Lost {
            cause: Cause::Flight,
            ..
        } => vec!["R14"],
        Event::Fought { .. } => vec!["R16"],
        _ => Vec::new(),
    }
}

fn tell_test(test: &Action, naming: &dyn Naming) -> Option<Told> {
    let text = outcome_of_test(test, naming)?;
    let needed = needed_to_pass(test);
    let working = format!("Rolled {}; needed {needed}.", test.rolls.first()?);
    Some(Told::did(text).with_working(working).citing(test.rule))
}

fn outcome_of_test(test: &Action, naming: &dyn Naming) -> Option<String> {
    let enemy = enemy_name(test.provoked_by);
    let passed = test.has_passed();
    let text = match test.name.as_str() {
        LONG_RANGE_TEST if passed => format!("pressed on under long-range fire from {enemy}"),
        LONG_RANGE_TEST => format!(
            "was checked by long-range fire from {enemy}, and must deploy and answer it next turn"
        ),
        HITS_TEST => {
            let figures = u32::try_from(test.factor(FIGURES)).ok()?;
            let fallen = naming.amount(test.unit, figures);
            let verb = if passed { "stood firm" } else { "wavered" };
            format!("{verb} after losing {fallen}")
        }
        CHARGE_TEST => {
            let verb = if passed {
                "stood to meet"
            } else {
                "flinched from"
            };
            format!("{verb} the charge of {enemy}")
        }
        _ => return None,
    };
    Some(text)
}

fn needed_to_pass(test: &Action) -> String {
    match test.name.as_str() {
        CHARGE_TEST => {
            let figures = test.factor(FIGURES);
            format!(
                "6, or else {figures} run on a 5, {} on 3 or 4, and {} on 1 or 2, as {figures} \
                 charged home",
                2 * figures,
                3 * figures
            )
        }
        HITS_TEST if !test.has_passed() => {
            format!("{STEADY_ON}+, or twice as many as fell leave the ranks")
        }
        _ => format!("{STEADY_ON}+"),
    }
}
