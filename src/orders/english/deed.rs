//! One thing for some troops to do, in the tidy words of the order language, and a run of them.
//! People say things twice, and lead up to them, so a run keeps only what adds to it.

use std::ops::Range;

use super::reader::{Reader, Spot};
use crate::error::Mistake;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Deed {
    pub words: String,
    pub effect: Effect,
    /// Where it takes them, if that is a place.
    pub to: Option<Spot>,
    /// Whether it says nothing of where or at whom: "advance", "attack", "fire at will".
    pub is_vague: bool,
    /// Whether "then" stands before it.
    pub follows: bool,
    /// "On turn 4".
    pub start: Option<String>,
    /// "Until the ford is taken".
    pub end: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Move,
    /// A move or mission with no end of its own.
    Duty,
    Hold,
    Drill,
    /// Drill that is done before the move that it follows: "advance, keeping in line".
    Preparation,
    Fire,
    Limit,
    CarryOn,
}

impl Deed {
    pub fn new(effect: Effect, words: impl Into<String>) -> Self {
        Self {
            words: words.into(),
            effect,
            to: None,
            is_vague: false,
            follows: false,
            start: None,
            end: None,
        }
    }

    pub fn hold() -> Self {
        Self::new(Effect::Hold, "hold")
    }

    pub fn going_to(self, to: Option<Spot>) -> Self {
        Self { to, ..self }
    }

    pub fn vague_if(self, is_vague: bool) -> Self {
        Self { is_vague, ..self }
    }

    pub fn is_move(&self) -> bool {
        matches!(self.effect, Effect::Move | Effect::Duty)
    }

    fn is_timed(&self) -> bool {
        self.start.is_some() || self.end.is_some()
    }
}

/// Some deeds, as the clauses of one tidy sentence.
pub fn words_of(deeds: &[Deed]) -> String {
    let mut words = String::new();
    for deed in deeds {
        if !words.is_empty() {
            words += if deed.follows && deed.start.is_some() {
                ", then "
            } else {
                "; "
            };
        }
        let parts = [deed.start.as_ref(), Some(&deed.words), deed.end.as_ref()];
        let parts: Vec<&str> = parts.into_iter().flatten().map(String::as_str).collect();
        words += &parts.join(" ");
    }
    words
}

/// Adds a deed that was read from `span`, unless the others already say as much.
pub fn add_deed(reader: &mut Reader, deeds: &mut Vec<Deed>, mut deed: Deed, span: &Range<usize>) {
    // "Hold until turn 3; on turn 3 advance."
    let last_end = deeds
        .last()
        .and_then(|last| last.end.as_deref()?.strip_prefix("until "));
    if deed
        .start
        .as_deref()
        .and_then(|start| start.strip_prefix("on "))
        .is_some_and(|start| Some(start) == last_end)
    {
        deed.start = None;
    }
    let stage = if deed.start.is_some() {
        deeds.len()
    } else {
        start_of_stage(deeds)
    };
    let is_repeat = deed.effect != Effect::Move
        && deeds[stage..]
            .iter()
            .any(|earlier| earlier.words == deed.words);
    if is_repeat && !deed.is_timed() {
        return;
    }
    match deed.effect {
        // Troops halt when their orders run out.
        Effect::Hold if !deed.is_timed() && deeds[stage..].iter().any(Deed::is_move) => {}
        Effect::Hold => {
            deeds.pop_if(|last| last.effect == Effect::Hold && !last.is_timed());
            deeds.push(deed);
        }
        Effect::Preparation => {
            let formation = deed.words.replacen("form", "in", 1);
            match deeds.last_mut().filter(|last| {
                last.is_move() && !last.words.starts_with("charge") && !last.words.contains(" in ")
            }) {
                Some(last) => last.words += &format!(" {formation}"),
                None => deeds.insert(deeds.iter().rposition(Deed::is_move).unwrap_or(0), deed),
            }
        }
        Effect::Fire if !deed.is_timed() => add_fire(reader, deeds, stage, deed, span),
        Effect::Fire
            if deed.start.is_some() && !deed.follows && deeds[..].iter().any(is_lasting_fire) =>
        {
            let remedy = "Say when the first ends, with \"until\".";
            reader.doubt(
                span.clone(),
                "a unit has one fire order, which applies throughout",
                remedy,
            );
            deeds.push(deed);
        }
        Effect::Move | Effect::Duty => {
            if deed.follows && deed.start.is_none() && deeds.last().is_some_and(is_lasting_fire) {
                let remedy =
                    "To fire first, say for how long, as in: fire for 1 turn, then retire.";
                reader.doubt(
                    span.clone(),
                    "in each turn a unit moves first, and then fires",
                    remedy,
                );
            }
            drop_hold(reader, deeds, stage, &deed, span);
            add_move(deeds, stage, deed);
        }
        _ => deeds.push(deed),
    }
}

fn is_lasting_fire(deed: &Deed) -> bool {
    deed.effect == Effect::Fire && deed.words != "hold fire" && deed.end.is_none()
}

/// The position of the first deed since the latest time that starts or ends one.
fn start_of_stage(deeds: &[Deed]) -> usize {
    match deeds.iter().rposition(Deed::is_timed) {
        Some(timed) => timed + usize::from(deeds[timed].end.is_some()),
        None => 0,
    }
}

fn add_fire(
    reader: &mut Reader,
    deeds: &mut Vec<Deed>,
    stage: usize,
    deed: Deed,
    span: &Range<usize>,
) {
    let Some(earlier) = deeds[stage..]
        .iter_mut()
        .find(|earlier| earlier.effect == Effect::Fire)
    else {
        deeds.push(deed);
        return;
    };
    let is_contradiction = earlier.words == "hold fire" || deed.words == "hold fire";
    let replaces = if is_contradiction || (!earlier.is_vague && !deed.is_vague) {
        let cause = "a unit has one fire order, which applies throughout";
        let remedy = "Keep just one, or say when to change, with \"until\".";
        reader.choose_from(Mistake::new(span.clone(), cause, remedy), vec![false, true])
    } else {
        earlier.is_vague
    };
    if replaces {
        earlier.words = deed.words;
        earlier.is_vague = deed.is_vague;
    }
}

/// "Stand and defend the wall" needs no "hold". Before any other move, it is a doubt.
fn drop_hold(
    reader: &mut Reader,
    deeds: &mut Vec<Deed>,
    stage: usize,
    next: &Deed,
    span: &Range<usize>,
) {
    let Some(hold) = (stage..deeds.len()).find(|&at| deeds[at].effect == Effect::Hold) else {
        return;
    };
    if next.effect == Effect::Move || next.follows {
        let remedy =
            "Drop one of the two, or say how long to hold, as in: hold until turn 4, then advance.";
        reader.doubt(
            span.clone(),
            "this line says both to hold and to move",
            remedy,
        );
    }
    if next.follows {
        deeds[hold].end = Some("for 1 turn".to_owned());
    } else {
        deeds.remove(hold);
    }
}

/// "Go back and guard the village" and "march to the ford and seize it" are each one move.
fn add_move(deeds: &mut Vec<Deed>, stage: usize, mut deed: Deed) {
    let Some(last) = deeds[stage..]
        .last()
        .filter(|last| last.is_move() || last.effect == Effect::CarryOn)
    else {
        deeds.push(deed);
        return;
    };
    let has_route = last.words.contains(" via ") || last.words.contains(" by road");
    let is_same_place = last.effect == Effect::Move && last.to.is_some() && last.to == deed.to;
    let is_lead_in =
        (last.is_vague || last.effect == Effect::CarryOn) && !deed.follows && !deed.is_vague;
    if deed.is_vague
        && !deed.follows
        && last.effect == deed.effect
        && last
            .words
            .starts_with(deed.words.split(' ').next().unwrap_or_default())
    {
        return;
    }
    if is_lead_in || (is_same_place && !has_route) {
        if has_route
            && deed.effect == Effect::Move
            && deed.to.is_some()
            && !deed.words.contains(" by road")
            && !deed.words.contains(", ")
        {
            deed.words += " by road";
        }
        // The pace holds too.
        if let Some(pace) = ["quick march", "trot", "gallop"]
            .iter()
            .find(|pace| last.words.starts_with(**pace))
            && !deed.words.starts_with("charge")
            && !deed.words.contains(" at the ")
            && !deed.words.contains(", ")
            && !deed.words.starts_with(pace)
        {
            deed.words += &format!(" at the {pace}");
        }
        deed.start.clone_from(&last.start);
        deed.follows = last.follows;
        deeds.pop();
    }
    deeds.push(deed);
}
