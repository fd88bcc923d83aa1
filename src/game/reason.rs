//! The reasons that an umpire gives for using a power, as they are stored and told to the players.

use std::sync::Arc;

use crate::engine::RulingAct;
use crate::error::{Error, Result};
use crate::history::{Ruling, State, with_reason};
use crate::id::CommanderId;
use crate::model::Event;
use crate::rules;

const MAX_REASON_CHARACTERS: usize = 5_000;

/// A reason as it is stored: on one line, and neither empty nor too long.
pub(super) fn checked_reason(reason: &str) -> Result<String> {
    let words = reason.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let text = words.join(" ");
    if text.is_empty() || text.chars().count() > MAX_REASON_CHARACTERS {
        let remedy = format!(
            "The players are told it, so write a few words, \
             and at most {MAX_REASON_CHARACTERS} characters."
        );
        return Err(Error::new(
            "the reason or message is empty or too long",
            remedy,
        ));
    }
    Ok(text)
}

/// `text`, followed by the reason if there is one.
pub(super) fn explained(text: &str, reason: Option<&str>) -> Result<String> {
    let reason = reason.map(checked_reason).transpose()?;
    Ok(with_reason(text, reason.as_deref()))
}

/// A ruling as the log records it, with its reason checked.
pub(super) fn explained_ruling(
    state: &State,
    act: RulingAct,
    reason: &str,
    told: Vec<CommanderId>,
    events: Vec<Event>,
) -> Result<Arc<Ruling>> {
    let revision = rules::rule_set(&state.battle().settings)?.revision;
    let reason = checked_reason(reason)?;
    Ok(Arc::new(Ruling {
        act,
        reason,
        revision,
        told,
        events,
    }))
}
