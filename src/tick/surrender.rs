//! Resigning and withdrawing by mail. Neither can be taken back, so each takes two mails: one to say so, and one to
//! confirm it.

use jiff::Timestamp;

use super::mail_commands::Request;
use crate::history::{Letter, State, Surrender};
use crate::id::CommanderId;
use crate::orders::Signal;

/// What a mail does about giving up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Ask(Surrender),
    /// They were asked, and have answered neither yes nor no.
    AskAgain(Surrender),
    Confirm(Surrender),
    Cancel(Surrender),
    /// They take back a withdrawal that they had confirmed.
    Stay,
    /// They confirm, but nothing was asked.
    NothingToConfirm,
}

/// `arrived` is when the mail came, and `has_orders` whether it orders any unit.
pub fn step(
    state: &State,
    commander: CommanderId,
    requests: &[Request],
    has_orders: bool,
    arrived: Timestamp,
) -> Option<Step> {
    let named = if requests.contains(&Request::Resign) {
        Some(Surrender::Resign)
    } else {
        requests.contains(&Request::Withdraw).then_some(Surrender::Withdraw)
    };
    let confirms = requests.contains(&Request::Confirm);
    let desk = state.round.as_ref()?.desk(commander);
    if desk.signal == Some(Signal::Withdraw) && desk.asked.is_none() {
        if requests.contains(&Request::Cancel) {
            return Some(Step::Stay);
        }
        if named == Some(Surrender::Withdraw) {
            return Some(Step::Confirm(Surrender::Withdraw));
        }
    }
    let Some((asked, commit)) = desk.asked else {
        return named.map(Step::Ask).or(confirms.then_some(Step::NothingToConfirm));
    };
    // To say it twice is to confirm it only if the question could have been read in between.
    let mut letters = state.mail.outbox.iter().rev().take_while(|owing| owing.commit >= commit);
    let has_been_asked = letters.any(|owing| {
        let is_question = owing.to == commander && matches!(owing.letter, Letter::Answer { .. });
        is_question && owing.was_sent && owing.settled.is_some_and(|sent| sent.as_second() <= arrived.as_second() + 1)
    });
    Some(match named {
        _ if requests.contains(&Request::Cancel) => Step::Cancel(asked),
        Some(other) if other != asked => Step::Ask(other),
        Some(_) if has_been_asked => Step::Confirm(asked),
        _ if confirms => Step::Confirm(asked),
        None if has_orders => Step::Cancel(asked),
        _ => Step::AskAgain(asked),
    })
}

impl Step {
    /// What the player is told, unless it is carried out.
    pub fn words(self, state: &State) -> Option<String> {
        let whole = if state.table.campaign.is_some() { "the whole campaign" } else { "the game" };
        let how = "reply with the one word \"confirm\". To fight on, reply \"cancel\" or send orders.";
        Some(match self {
            Self::Ask(Surrender::Resign) | Self::AskAgain(Surrender::Resign) => {
                format!("Do you mean to resign? You have NOT resigned yet. To give up {whole}, {how}")
            }
            Self::Ask(Surrender::Withdraw) | Self::AskAgain(Surrender::Withdraw) => {
                format!("Do you mean to withdraw the army? It has NOT withdrawn yet. To give up this battle, {how}")
            }
            Self::Cancel(Surrender::Resign) => "You have not resigned, and the game goes on.".to_owned(),
            Self::Cancel(Surrender::Withdraw) => "The army has not withdrawn, and will fight.".to_owned(),
            Self::NothingToConfirm => "There was nothing to confirm.".to_owned(),
            Self::Confirm(_) | Self::Stay => return None,
        })
    }
}
