//! Acts on each part of a sorted reply in turn: a surrender, its orders, its commands, and then
//! what is left, so that the answer accounts for every line.

use jiff::Timestamp;

use super::commands::carry_out;
use super::handling::Handling;
use super::orders::{refuse_orders, take_orders};
use super::sleeper::{add_waiting_orders, settle_unconfirmed, wake_writer};
use super::surrender::handle_surrender;
use crate::error::Result;
use crate::game::{MAX_MESSAGES, Presence, to_umpire};
use crate::text::count;
use crate::tick::reply::{MailCommand, SortedReply};

/// The most questions in one mail that go to the umpire.
const MAX_QUESTIONS: usize = 5;
/// The most lines of chat that an answer lists, and the most characters of each.
const MAX_LISTED_LINES: usize = 100;
const MAX_LISTED_LENGTH: usize = 400;

/// `arrived` is when the mail came.
pub fn act_on_reply(
    handling: &mut Handling,
    mut reply: SortedReply,
    arrived: Timestamp,
) -> Result<()> {
    handling.is_empty = !reply.has_orders() && reply.commands.is_empty();
    handling.mail.is_trial = handling.is_for_open_round && reply.has_command(&MailCommand::Check);

    take_over_from_deputy(handling, &reply);
    if handling.is_written_in_sleep {
        wake_writer(handling);
        if reply.has_orders() {
            add_waiting_orders(handling, &mut reply)?;
        }
    } else if handling.is_for_open_round {
        settle_unconfirmed(handling, &mut reply)?;
    }
    if handling.is_for_open_round {
        handle_surrender(handling, &mut reply, arrived);
        take_orders(handling, &mut reply)?;
    } else if reply.has_orders() {
        refuse_orders(handling);
    }
    for command in reply.commands.iter().take(MAX_MESSAGES) {
        carry_out(handling, command);
    }
    pass_on_questions(handling, &reply);
    explain_what_was_not_done(handling, &reply);
    list_passed_over(handling, &reply);
    Ok(())
}

/// A player for whom the deputy stands in gets their command back by writing.
fn take_over_from_deputy(handling: &mut Handling, reply: &SortedReply) {
    let state = handling.state;
    let author = handling.author();
    if state.round.is_none() || !state.deputised().contains(&author) {
        return;
    }
    // One who resigned comes back by giving orders or saying so, and not with a parting word.
    let gives_orders = handling.is_for_open_round && reply.has_orders();
    if state.player(author).has_resigned && !gives_orders && !reply.has_command(&MailCommand::Back)
    {
        return;
    }
    handling.delivery.presence = Presence::Here;
    if !reply.has_command(&MailCommand::Deputy) {
        handling.say(
            "You have your command back from the deputy. Its last orders stand until you replace \
             them.",
        );
    }
}

fn pass_on_questions(handling: &mut Handling, reply: &SortedReply) {
    for question in reply.questions.iter().take(MAX_QUESTIONS) {
        handling.for_umpire.push(format!("asks: {question}"));
        handling.mail.messages.push(to_umpire(question));
    }
    if !reply.questions.is_empty() {
        handling.say("Your question has been passed to the umpire.");
    }
}

fn explain_what_was_not_done(handling: &mut Handling, reply: &SortedReply) {
    if reply.commands.len() > MAX_MESSAGES {
        handling.say(format!(
            "Only the first {MAX_MESSAGES} requests and messages in a mail are acted on."
        ));
    }
    if handling.is_empty {
        handling.say(if handling.state.round.is_some() {
            "No orders were found in your mail, so nothing has changed. Write \"help\" for what \
             you can say."
        } else {
            "The game is over. Write \"resend\" for its last report and its record."
        });
    }
    if reply.quoted_orders > 0 {
        let orders = count(reply.quoted_orders, "order");
        handling.say(format!(
            "Quoted from earlier mail, and so not read: {orders}."
        ));
    }
    // A line that starts with a bracket says already why it was passed over.
    let listed = reply.passed_over.iter().take(MAX_LISTED_LINES);
    let mut chat = listed.filter(|line| !line.starts_with('('));
    if handling.is_for_open_round && chat.any(|line| handling.roster.names_own_troops(line)) {
        handling.say(
            "A line that names your troops was taken for chat, and is listed below. If it was an \
             order, send it again, starting with the unit and a colon.",
        );
    }
}

fn list_passed_over(handling: &mut Handling, reply: &SortedReply) {
    let lines = reply.passed_over.iter().take(MAX_LISTED_LINES);
    let mut listed: Vec<String> = lines.map(|line| shortened(line)).collect();
    let left_out = reply.passed_over.len() - listed.len();
    if left_out > 0 {
        listed.push(format!("(and {} more)", count(left_out, "line")));
    }
    handling.mail.passed_over = listed;
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_LISTED_LENGTH) {
        Some((cut, _)) => format!("{}...", &line[..cut]),
        None => line.to_owned(),
    }
}
