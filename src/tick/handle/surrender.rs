//! Resigning and withdrawing by mail. Neither can be taken back, so each takes two mails: one to
//! say so, and one to confirm it.

use jiff::Timestamp;

use super::handling::Handling;
use crate::history::{AdminEvent, Letter, OutboxItem, State, Surrender};
use crate::orders::Signal;
use crate::report::RESIGNED;
use crate::tick::reply::{MailCommand, SortedReply};

/// Mail is dated only to the second, so one may seem to come this much before what it answers.
const ROUNDING_SECONDS: i64 = 1;

/// What a mail does about giving up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SurrenderStep {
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

/// Acts on what a mail for the open round says about giving up, which may add to its orders.
/// `arrived` is when it came.
pub fn handle_surrender(handling: &mut Handling, reply: &mut SortedReply, arrived: Timestamp) {
    let Some(step) = next_step(handling, reply, arrived) else {
        return;
    };
    if !handling.mail.is_trial && !handling.state.player(handling.author()).has_resigned {
        take_step(handling, reply, step);
    }
}

fn next_step(
    handling: &Handling,
    reply: &SortedReply,
    arrived: Timestamp,
) -> Option<SurrenderStep> {
    let status = handling.state.round.as_ref()?.status_of(handling.author());
    let named = surrender_named(reply);
    let confirms = reply.has_command(&MailCommand::Confirm);
    let cancels = reply.has_command(&MailCommand::Cancel);

    let Some((asked, asking_commit)) = status.asked else {
        let is_withdrawing = status.signal == Some(Signal::Withdraw);
        if is_withdrawing && cancels {
            return Some(SurrenderStep::Stay);
        }
        return match named {
            Some(Surrender::Withdraw) if is_withdrawing => {
                Some(SurrenderStep::Confirm(Surrender::Withdraw))
            }
            Some(named) => Some(SurrenderStep::Ask(named)),
            None if confirms => Some(SurrenderStep::NothingToConfirm),
            None => None,
        };
    };
    if cancels {
        return Some(SurrenderStep::Cancel(asked));
    }
    if let Some(named) = named
        && named != asked
    {
        return Some(SurrenderStep::Ask(named));
    }
    // To say it twice is to confirm it only if the question could have been read in between.
    if confirms || (named.is_some() && was_question_sent(handling, asking_commit, arrived)) {
        return Some(SurrenderStep::Confirm(asked));
    }
    if named.is_none() && reply.orders_a_unit(handling.roster) {
        return Some(SurrenderStep::Cancel(asked));
    }
    Some(SurrenderStep::AskAgain(asked))
}

fn surrender_named(reply: &SortedReply) -> Option<Surrender> {
    if reply.has_command(&MailCommand::Resign) {
        Some(Surrender::Resign)
    } else if reply.has_command(&MailCommand::Withdraw) {
        Some(Surrender::Withdraw)
    } else {
        None
    }
}

/// Whether an answer that puts the question had gone to the author when their mail arrived.
fn was_question_sent(handling: &Handling, asking_commit: usize, arrived: Timestamp) -> bool {
    let latest_first = handling.state.mail.outbox.iter().rev();
    latest_first
        .take_while(|item| item.commit >= asking_commit)
        .filter(|item| item.to == handling.author() && matches!(item.letter, Letter::Answer { .. }))
        .any(|item| was_sent_by(item, arrived))
}

fn was_sent_by(item: &OutboxItem, time: Timestamp) -> bool {
    let latest = time.as_second() + ROUNDING_SECONDS;
    item.was_sent && item.settled.is_some_and(|sent| sent.as_second() <= latest)
}

fn take_step(handling: &mut Handling, reply: &mut SortedReply, step: SurrenderStep) {
    let commander = handling.author();
    let state = handling.state;
    match step {
        SurrenderStep::Ask(about) => {
            handling.say(question(state, about));
            handling.record(AdminEvent::Asked {
                commander,
                about: Some(about),
            });
        }
        SurrenderStep::AskAgain(about) => handling.say(question(state, about)),
        SurrenderStep::Cancel(about) => {
            handling.say(match about {
                Surrender::Resign => "You have not resigned, and the game goes on.",
                Surrender::Withdraw => "The army has not withdrawn, and will fight.",
            });
            handling.record(AdminEvent::Asked {
                commander,
                about: None,
            });
        }
        SurrenderStep::Confirm(Surrender::Withdraw) => {
            reply.add_order("withdraw the army");
            handling.record(AdminEvent::Asked {
                commander,
                about: None,
            });
        }
        SurrenderStep::Confirm(Surrender::Resign) => {
            handling.say(format!("{RESIGNED} Thank you for the game."));
            handling.for_umpire.push("has resigned.".to_owned());
            handling.record(AdminEvent::Resigned { commander });
            handling.tell_others(&format!("{} resigned.", state.table.name_of(commander)));
        }
        SurrenderStep::Stay => {
            handling.say(
                "The army stays. The turn now waits for its deadline, unless you say \"ready\".",
            );
            reply
                .orders
                .retain(|(_, line)| handling.roster.signal(line).is_none());
            reply.add_order("wait");
        }
        SurrenderStep::NothingToConfirm => handling.say("There was nothing to confirm."),
    }
}

/// Asks whether they really mean it.
fn question(state: &State, about: Surrender) -> String {
    let how = "reply with the one word \"confirm\". To fight on, reply \"cancel\" or send orders.";
    match about {
        Surrender::Resign => {
            let stake = if state.table.campaign.is_some() {
                "the whole campaign"
            } else {
                "the game"
            };
            format!("Do you mean to resign? You have NOT resigned yet. To give up {stake}, {how}")
        }
        Surrender::Withdraw => format!(
            "Do you mean to withdraw the army? It has NOT withdrawn yet. To give up this battle, \
             {how}"
        ),
    }
}
