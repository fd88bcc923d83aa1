//! Carries out what a mail asks for besides orders.

use jiff::ToSpan;

use super::handle_mail::Answering;
use super::mail_commands::Request;
use crate::email;
use crate::game::{Message, Presence, copies, draft, post_messages};
use crate::history::{AdminEvent, Letter};
use crate::id::CommanderId;

const MAX_DAYS_AWAY: i64 = 60;

impl Answering<'_> {
    /// Requests that change the game need the key of the open round.
    pub fn grant(&mut self, request: &Request) {
        let (commander, state) = (self.mail.from, self.state);
        match request {
            Request::Check => {}
            Request::Help => self.mail.wants_help = true,
            Request::Suggest => self.suggest(),
            Request::Deputy if state.round.is_some() && !self.mail.is_trial => self.leave(),
            Request::Status => self.mail.wants_status = true,
            Request::Resend => {
                self.say("The latest report follows in a mail of its own.");
                for letter in copies(state, commander) {
                    self.owe_once(commander, letter);
                }
            }
            Request::Zone(name) => match email::zone(name) {
                Ok(zone) => {
                    self.say(format!("Times will be given to you in {zone}."));
                    self.delivery.zone = Some(zone);
                }
                Err(error) => self.say(format!("{}. {}", error.cause, error.remedy)),
            },
            Request::Message(message) => self.pass_on(message),
            _ if state.round.is_none() => self.say("The game is over, so there is nothing to change."),
            _ if !self.is_open => {
                self.say("To resign, withdraw or say that you are away, answer a mail of the open round.")
            }
            Request::Back => {
                self.say("Welcome back. Deadlines are as usual again.");
                self.delivery.changes.push(AdminEvent::Away { commander, until: None });
                // The deadline that has been announced stays, so that nobody else is caught out.
                self.delivery.changes.extend(state.deadline().map(|until| AdminEvent::Extended { until }));
            }
            Request::Away(date) => self.go_away(date),
            Request::Cancel if self.mail.remarks.is_empty() => {
                self.say("There was nothing to cancel. New orders replace old ones.")
            }
            Request::Deputy | Request::Resign | Request::Withdraw | Request::Confirm | Request::Cancel => {}
        }
    }

    fn owe_once(&mut self, to: CommanderId, letter: Letter) {
        if !self.delivery.letters.contains(&(to, letter.clone())) {
            self.delivery.letters.push((to, letter));
        }
    }

    fn suggest(&mut self) {
        let can_draft = self.state.round.is_some() && self.state.mail.unapproved.is_none();
        let draft = if can_draft { draft(self.view).unwrap_or_default() } else { String::new() };
        if draft.is_empty() {
            return self.say("The deputy has nothing to suggest just now.");
        }
        self.say("The deputy would write the following. Nothing is stored until you send it, with any changes, above the quoted text.");
        for line in draft.lines() {
            self.say(line.split("  #").next().unwrap_or_default());
        }
    }

    fn leave(&mut self) {
        self.say("The computer deputy will give your orders until you write again. You will still get every report.");
        self.delivery.presence = Presence::Leaving;
    }

    pub fn tell_others(&mut self, text: String) {
        let others = self.state.correspondents().filter(|&other| other != self.mail.from);
        self.delivery.letters.extend(others.map(|other| (other, Letter::Notice(text.clone()))));
    }

    fn go_away(&mut self, date: &str) {
        let Some(today) = self.state.clock.schedule.as_ref().map(|pace| pace.today(self.now)) else { return };
        match email::date_ahead(date, today) {
            None => self.say(format!("The date \"{date:.40}\" was not understood, so the deadline stands. Write it like \"away until 5 March\".")),
            Some(until) if until > today.saturating_add(MAX_DAYS_AWAY.days()) => {
                self.say(format!("A game waits at most {MAX_DAYS_AWAY} days, so the deadline stands. Write \"deputy\" to have the computer play meanwhile, or ask the umpire to pause it."));
            }
            Some(until) => {
                let (commander, day) = (self.mail.from, until.strftime("%A %-d %B"));
                self.say(format!("No deadline will fall until the day after {day}. To have the game go on without you instead, write \"deputy\"."));
                self.for_umpire.push(format!("is away until {day}."));
                self.delivery.changes.push(AdminEvent::Away { commander, until: Some(until) });
                self.tell_others(format!("{}: away until {day}.", self.state.table.name_of(commander)));
            }
        }
    }

    fn pass_on(&mut self, message: &Message) {
        let posted = post_messages(self.state, self.mail.from, [message]);
        if message.is_for_umpire() {
            self.for_umpire.extend(posted.texts.iter().map(|(_, text)| format!("writes: {text}")));
        }
        self.mail.remarks.extend(posted.remarks);
        self.mail.messages.extend(posted.texts);
        for entry in posted.entries {
            match entry {
                AdminEvent::Owed { to, letter } => self.owe_once(to, letter),
                _ if self.delivery.changes.contains(&entry) => {}
                _ => self.delivery.changes.push(entry),
            }
        }
    }
}
