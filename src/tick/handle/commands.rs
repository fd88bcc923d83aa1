//! Carries out the commands in a mail, such as `resend` or `away until 5 March`. Those that give
//! up the game are in `surrender`.

use jiff::ToSpan;

use super::handling::Handling;
use crate::email;
use crate::game::{Message, Presence, copies, draft, send_messages};
use crate::history::AdminEvent;
use crate::tick::reply::MailCommand;

const MAX_DAYS_AWAY: i64 = 60;

pub fn carry_out(handling: &mut Handling, command: &MailCommand) {
    match command {
        // These work with the key of any round.
        MailCommand::Check => {}
        MailCommand::Help => handling.mail.wants_help = true,
        MailCommand::Status => handling.mail.wants_status = true,
        MailCommand::Suggest => suggest_orders(handling),
        MailCommand::Resend => resend_report(handling),
        MailCommand::Zone(name) => set_time_zone(handling, name),
        MailCommand::Message(message) => pass_on_message(handling, message),
        MailCommand::Deputy if handling.state.round.is_some() && !handling.mail.is_trial => {
            hand_over_to_deputy(handling);
        }
        MailCommand::Deputy
        | MailCommand::Away(_)
        | MailCommand::Back
        | MailCommand::Resign
        | MailCommand::Withdraw
        | MailCommand::Confirm
        | MailCommand::Cancel => carry_out_in_open_round(handling, command),
    }
}

/// For the commands that need the key of the open round.
fn carry_out_in_open_round(handling: &mut Handling, command: &MailCommand) {
    if handling.state.round.is_none() {
        handling.say("The game is over, so there is nothing to change.");
        return;
    }
    if !handling.is_for_open_round {
        handling
            .say("To resign, withdraw or say that you are away, answer a mail of the open round.");
        return;
    }
    match command {
        MailCommand::Away(date) => go_away(handling, date),
        MailCommand::Back => come_back(handling),
        // If there was a surrender to cancel, the answer has a remark about it already.
        MailCommand::Cancel if handling.mail.remarks.is_empty() => {
            handling.say("There was nothing to cancel. New orders replace old ones.");
        }
        _ => {}
    }
}

fn suggest_orders(handling: &mut Handling) {
    let Some(orders) = deputys_orders(handling) else {
        handling.say("The deputy has nothing to suggest just now.");
        return;
    };
    handling.say(
        "The deputy would write the following. Nothing is stored until you send it, with any \
         changes, above the quoted text.",
    );
    for line in orders.lines() {
        handling.say(without_comment(line));
    }
}

fn deputys_orders(handling: &Handling) -> Option<String> {
    if handling.state.round.is_none() || handling.state.mail.unapproved.is_some() {
        return None;
    }
    draft(handling.view)
        .ok()
        .filter(|orders| !orders.is_empty())
}

/// A line of the deputy's draft, without the reason that it gives after the order.
pub fn without_comment(line: &str) -> &str {
    line.split_once("  #").map_or(line, |(order, _)| order)
}

fn resend_report(handling: &mut Handling) {
    handling.say("The latest report follows in a mail of its own.");
    let author = handling.author();
    for letter in copies(handling.state, author) {
        handling.owe_once(author, letter);
    }
}

fn set_time_zone(handling: &mut Handling, name: &str) {
    match email::zone(name) {
        Ok(zone) => {
            handling.say(format!("Times will be given to you in {zone}."));
            handling.delivery.zone = Some(zone);
        }
        Err(error) => handling.say(format!("{}. {}", error.cause, error.remedy)),
    }
}

fn pass_on_message(handling: &mut Handling, message: &Message) {
    let posted = send_messages(handling.state, handling.author(), [message]);
    if message.is_for_umpire() {
        for (_, text) in &posted.texts {
            handling.for_umpire.push(format!("writes: {text}"));
        }
    }
    handling.mail.remarks.extend(posted.remarks);
    handling.mail.messages.extend(posted.texts);
    for event in posted.entries {
        handling.record_or_owe(event);
    }
}

fn hand_over_to_deputy(handling: &mut Handling) {
    handling.say(
        "The computer deputy will give your orders until you write again. You will still get \
         every report.",
    );
    handling.delivery.presence = Presence::Leaving;
}

fn go_away(handling: &mut Handling, date: &str) {
    let Some(schedule) = &handling.state.clock.schedule else {
        return;
    };
    let today = schedule.today(handling.now);
    let Some(until) = email::date_ahead(date, today) else {
        handling.say(format!(
            "The date \"{date:.40}\" was not understood, so the deadline stands. Write it like \
             \"away until 5 March\"."
        ));
        return;
    };
    if until > today.saturating_add(MAX_DAYS_AWAY.days()) {
        handling.say(format!(
            "A game waits at most {MAX_DAYS_AWAY} days, so the deadline stands. Write \"deputy\" \
             to have the computer play meanwhile, or ask the umpire to pause it."
        ));
        return;
    }
    let commander = handling.author();
    let name = handling.state.table.name_of(commander);
    let day = until.strftime("%A %-d %B");
    handling.say(format!(
        "No deadline will fall until the day after {day}. To have the game go on without you \
         instead, write \"deputy\"."
    ));
    handling.for_umpire.push(format!("is away until {day}."));
    handling.record(AdminEvent::Away {
        commander,
        until: Some(until),
    });
    handling.tell_others(&format!("{name}: away until {day}."));
}

fn come_back(handling: &mut Handling) {
    handling.say("Welcome back. Deadlines are as usual again.");
    handling.record(AdminEvent::Away {
        commander: handling.author(),
        until: None,
    });
    // The deadline that has been announced stays, so that nobody else is caught out.
    if let Some(until) = handling.state.deadline() {
        handling.record(AdminEvent::Extended { until });
    }
}
