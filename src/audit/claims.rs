//! The slow checks of an audit: each runs the rules again, and compares what they give with what
//! the log says that they gave. A claim holds all that it needs, so many can be tested in parallel.

use std::collections::HashMap;
use std::iter;
use std::sync::Arc;

use super::findings::{ClaimResult, short_json};
use super::submissions::SubmissionClaim;
use crate::dice::{Dice, Digest};
use crate::engine::Battle;
use crate::error::Result;
use crate::history::{Resolution, Ruling, Start};
use crate::model::Event;
use crate::rules;

/// Something that the log says the rules gave.
pub enum LogClaim {
    Start(Arc<Start>),
    Round(RoundClaim),
    Ruling { before: Battle, ruling: Arc<Ruling> },
    Submission(Box<SubmissionClaim>),
}

impl LogClaim {
    pub fn test(self) -> Result<ClaimResult> {
        let fault = match self {
            Self::Start(start) => fault_in_start(&start)?,
            Self::Round(round) => fault_in_round(round)?,
            Self::Ruling { before, ruling } => fault_in_ruling(before, &ruling),
            Self::Submission(submission) => return submission.test(),
        };
        Ok(fault.map_or(ClaimResult::Holds, ClaimResult::False))
    }
}

pub struct RoundClaim {
    pub before: Battle,
    pub resolution: Arc<Resolution>,
    /// `None` while fog keeps it.
    pub secret: Option<Digest>,
    /// Whether this release has the rules that settled the round. If not, only its dice are tested.
    pub has_same_rules: bool,
}

fn fault_in_start(start: &Start) -> Result<Option<String>> {
    let (_, derived) = rules::open(&start.scenario)?;
    Ok(first_difference(
        "the opening position",
        &start.events,
        &derived,
    ))
}

fn fault_in_ruling(before: Battle, ruling: &Ruling) -> Option<String> {
    match rules::apply_ruling(before, &ruling.act) {
        Ok((_, derived)) => first_difference("a ruling", &ruling.events, &derived),
        Err(error) => Some(format!(
            "this ruling could not have been made: {}",
            error.cause
        )),
    }
}

fn fault_in_round(claim: RoundClaim) -> Result<Option<String>> {
    let recorded = &claim.resolution.events;
    let turn = claim.before.track.turn_in_hand();
    let what = format!("round {} (turn {turn})", claim.resolution.round);
    if !claim.has_same_rules {
        return Ok(claim
            .secret
            .and_then(|secret| first_false_roll(&what, recorded, secret)));
    }
    let (_, derived) = match claim.secret {
        Some(mut secret) => rules::play_round(claim.before, &mut secret)?,
        None => rules::play_round(claim.before, &mut RecordedDice::new(recorded))?,
    };
    // Equal events have equal dice, so the rolls need a look only to explain a difference.
    let Some(difference) = first_difference(&what, recorded, &derived) else {
        return Ok(None);
    };
    let false_roll = claim
        .secret
        .and_then(|secret| first_false_roll(&what, recorded, secret));
    Ok(Some(false_roll.unwrap_or(difference)))
}

/// Describes the first roll that does not come from the secret. `what` names the round.
fn first_false_roll(what: &str, recorded: &[Event], mut secret: Digest) -> Option<String> {
    for roll in recorded.iter().flat_map(Event::rolls) {
        let true_dice = secret.roll(&roll.label, roll.dice.len(), roll.sides.max(1));
        if true_dice != roll.dice {
            return Some(format!(
                "in {what}, the roll {} is recorded as {:?}, but the secret gives {true_dice:?}",
                roll.label, roll.dice
            ));
        }
    }
    None
}

/// Describes the first event in which two lists differ. `what` names what they are the events of.
fn first_difference(what: &str, recorded: &[Event], derived: &[Event]) -> Option<String> {
    let length = recorded.len().max(derived.len());
    let index = (0..length).find(|&index| recorded.get(index) != derived.get(index))?;
    Some(format!(
        "event {} of {what} is not what the rules give\n    \
         the log has:    {}\n    \
         the rules give: {}",
        index + 1,
        short_json(recorded.get(index)),
        short_json(derived.get(index)),
    ))
}

/// The dice that a round records, for playing it again while its secret is kept.
struct RecordedDice<'a> {
    by_label: HashMap<&'a str, &'a [u8]>,
}

impl<'a> RecordedDice<'a> {
    fn new(events: &'a [Event]) -> Self {
        let rolls = events.iter().flat_map(Event::rolls);
        Self {
            by_label: rolls
                .map(|roll| (roll.label.as_str(), &roll.dice[..]))
                .collect(),
        }
    }
}

impl Dice for RecordedDice<'_> {
    /// A die that is missing or impossible is replaced by a possible one, so that the events come
    /// out unlike those recorded.
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let recorded = self.by_label.get(label).copied().unwrap_or_default();
        let padded = recorded.iter().copied().chain(iter::repeat(1));
        padded.map(|die| die.clamp(1, sides)).take(count).collect()
    }
}
