//! Works out again what the log says that the rules gave, and compares.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::findings::Tested;
use super::submissions::Stored;
use crate::dice::{Dice, Digest};
use crate::engine::Battle;
use crate::error::Result;
use crate::history::{Resolution, Ruling, Start};
use crate::model::Event;
use crate::rules::{self};

/// One claim of the log, with all that is needed to test it.
pub enum Claim {
    Start(Arc<Start>),
    /// `secret` is `None` while fog keeps it. Unless `derives`, only the dice are tested.
    Round {
        before: Battle,
        resolution: Arc<Resolution>,
        secret: Option<Digest>,
        derives: bool,
    },
    Ruling {
        before: Battle,
        ruling: Arc<Ruling>,
    },
    Orders(Box<Stored>),
}

/// The dice that a round records, for playing it again while its secret is kept.
struct Recorded<'a>(HashMap<&'a str, &'a [u8]>);

impl Dice for Recorded<'_> {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        let dice = self.0.get(label).copied().unwrap_or_default().iter().copied().chain(std::iter::repeat(1));
        dice.map(|die| die.clamp(1, sides)).take(count).collect()
    }
}

impl Claim {
    pub fn test(self) -> Result<Tested> {
        let fault = match self {
            Self::Start(start) => difference("the opening position", &start.events, &rules::open(&start.scenario)?.1),
            Self::Round { before, resolution, secret, derives } => {
                let what = format!("round {} (turn {})", resolution.round, before.track.turn_in_hand());
                let rolls = || resolution.events.iter().flat_map(Event::rolls);
                let (_, derived) = match secret {
                    _ if !derives => (before, resolution.events.clone()),
                    Some(mut secret) => rules::play_round(before, &mut secret)?,
                    None => rules::play_round(
                        before,
                        &mut Recorded(rolls().map(|roll| (roll.label.as_str(), &roll.dice[..])).collect()),
                    )?,
                };
                // Events that were derived from the secret and are equal have equal dice.
                let difference = difference(&what, &resolution.events, &derived);
                let false_roll = secret.filter(|_| difference.is_some() || !derives).and_then(|mut secret| {
                    rolls().find_map(|roll| {
                        let true_dice = secret.roll(&roll.label, roll.dice.len(), roll.sides.max(1));
                        let label = &roll.label;
                        (true_dice != roll.dice).then(|| {
                            format!(
                                "in {what}, the roll {label} is recorded as {:?}, but the secret gives {true_dice:?}",
                                roll.dice
                            )
                        })
                    })
                });
                false_roll.or(difference)
            }
            Self::Ruling { before, ruling } => match rules::rule(before, &ruling.act) {
                Ok((_, derived)) => difference("a ruling", &ruling.events, &derived),
                Err(error) => Some(format!("this ruling could not have been made: {}", error.cause)),
            },
            Self::Orders(stored) => return stored.test(),
        };
        Ok(fault.map_or(Tested::Holds, Tested::False))
    }
}

pub fn brief(value: Option<&impl Serialize>) -> String {
    value
        .and_then(|value| serde_json::to_string(value).ok())
        .map_or("nothing".to_owned(), |json| format!("{json:.600}"))
}

fn difference(what: &str, recorded: &[Event], derived: &[Event]) -> Option<String> {
    let place = (0..recorded.len().max(derived.len())).find(|&place| recorded.get(place) != derived.get(place))?;
    let [recorded, derived] = [recorded, derived].map(|events| brief(events.get(place)));
    Some(format!(
        "event {} of {what} is not what the rules give\n    the log has:    {recorded}\n    the rules give: {derived}",
        place + 1
    ))
}
