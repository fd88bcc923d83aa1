//! Acts on one mail from a player, and settles what answer it is owed.

use jiff::{SignedDuration, Timestamp};

use super::Office;
use super::attachments::lost_orders;
use super::authenticate::{Item, Writer};
use super::mail_commands::Request;
use super::split_reply::{Context, MAX_LINES, Reply};
use super::surrender::{self, Step};
use super::thread::Correspondence;
use crate::email::{Content, Incoming, Unreadable};
use crate::error::Result;
use crate::game::{Delivery, Game, MAX_MESSAGES, Presence, to_umpire};
use crate::history::{AdminEvent, Letter, Mail, State, Surrender};
use crate::orders::{Line, MAX_MEGABYTES, Roster, Signal, names_own_troops};
use crate::report::RESIGNED;
use crate::rules;
use crate::text::{count, listed};
use crate::view::View;

/// The most answers that one player gets in a day. Mail with nothing in it gets few, which ends any loop of robots.
const DAILY_ANSWERS: usize = 40;
const DAILY_EMPTY_ANSWERS: usize = 3;
/// The most lines of chat that an answer lists, and the most characters of each.
const MAX_PASSED_OVER: usize = 100;
const MAX_LISTED_LENGTH: usize = 400;

/// The work on one mail: what it has been understood to say so far, and what it will change.
pub(super) struct Answering<'a> {
    pub state: &'a State,
    pub view: &'a View,
    pub roster: &'a Roster,
    pub now: Timestamp,
    /// Whether the mail has the key of a round that takes orders.
    pub is_open: bool,
    pub mail: Mail,
    pub delivery: Delivery,
    pub for_umpire: Vec<String>,
}

impl Office<'_> {
    /// Returns the reason to hold the mail as well, if it could not be read.
    pub(super) fn answer(
        &mut self,
        game: &mut Game,
        incoming: &Incoming,
        item: &Item,
        writer: Writer,
    ) -> Result<Option<String>> {
        if game.state().mail.received.contains(&incoming.id) {
            return Ok(None);
        }
        let (state, now, from) = (game.state().clone(), (self.clock)(), writer.commander);
        let view = state.view(Some(from));
        let roster = view.roster();
        let thread = Correspondence {
            record: game.record(),
            config: &self.config,
            mail_store: &self.mail_store,
            roster: &roster,
            commander: from,
            reply: incoming,
            written: Default::default(),
        };
        let context = Context { roster: &roster, scenario: state.scenario(), thread: &thread };
        let content = incoming.content().filter(|content| !item.is_cut && content.lines() <= MAX_LINES);
        let read = content.as_ref().map(|content| (content, Reply::read(content, &context)));
        let read = read.filter(|(_, reply)| {
            reply.orders.iter().map(|(_, line)| line.len() as u64).sum::<u64>() <= MAX_MEGABYTES << 20
        });
        let is_too_large = read.is_none();

        let open = state.round.as_ref().filter(|round| !round.is_locked);
        let mut work = Answering {
            state: &state,
            view: &view,
            roster: &roster,
            now,
            is_open: open.zip(writer.round).is_some_and(|(open, round)| open.takes_key_of(round)),
            mail: Mail { message_id: incoming.message_id.clone(), ..Mail::new(incoming.id, from) },
            delivery: Delivery { written: item.written, ..Delivery::default() },
            for_umpire: Vec::new(),
        };
        let is_empty = match read {
            _ if writer.round.is_none() => {
                work.say("Your mail had no reply key, so nothing in it was acted on. Reply to this mail instead, and leave its subject as it is.");
                true
            }
            None => {
                work.say("Your mail was too large, so nothing in it was read. Please send your orders again, with nothing attached.");
                true
            }
            Some((content, reply)) => work.act_on(content, reply, item.arrived)?,
        };
        work.settle_answer(is_empty);
        for (nth, text) in work.for_umpire.iter().enumerate() {
            let text = format!("{} {text:.2000}", state.table.name_of(from));
            self.mail_store.tell(format!("mail/{}/{nth}", item.id), Some(&state.table.start().game), text, now)?;
        }
        game.take_mail(work.mail, work.delivery, now)?;
        self.tally.read += 1;
        Ok(is_too_large.then(|| "it is too large to read, and its sender was asked to write again".to_owned()))
    }
}

impl Answering<'_> {
    pub fn say(&mut self, remark: impl Into<String>) {
        self.mail.remarks.push(remark.into());
    }

    /// Says whether the mail had nothing in it for the game.
    fn act_on(&mut self, content: &Content, mut reply: Reply, arrived: Timestamp) -> Result<bool> {
        let (state, from) = (self.state, self.mail.from);
        let orders_units = reply.orders.iter().any(|(_, line)| self.roster.signal(line).is_none());
        for unreadable in content.unreadable.iter().take(5) {
            match (lost_orders(unreadable, content, &reply, orders_units), unreadable) {
                (Some(fault), _) => reply.stranded.push(fault),
                (None, Unreadable::File(name)) => reply.passed_over.push(format!("(attached, and not opened) {name}")),
                (None, _) => {}
            }
        }
        let has_orders = !reply.orders.is_empty() || !reply.stranded.is_empty();
        let is_empty = !has_orders && reply.requests.is_empty();
        self.mail.is_trial = self.is_open && reply.requests.contains(&Request::Check);

        // One who resigned comes back by giving orders or saying so, and not with a parting word.
        let is_back =
            !state.player(from).has_resigned || (self.is_open && has_orders) || reply.requests.contains(&Request::Back);
        if is_back && state.round.is_some() && state.deputised().contains(&from) {
            self.delivery.presence = Presence::Here;
            if !reply.requests.contains(&Request::Deputy) {
                self.say("You have your command back from the deputy. Its last orders stand until you replace them.");
            }
        }
        if self.is_open {
            if let Some(step) = surrender::step(state, from, &reply.requests, orders_units, arrived) {
                self.give_up(step, &mut reply);
            }
            self.take_orders(&mut reply)?;
        } else if has_orders {
            self.refuse_orders();
        }
        for request in reply.requests.iter().take(MAX_MESSAGES) {
            self.grant(request);
        }
        self.account_for_the_rest(&reply, is_empty);
        Ok(is_empty)
    }

    fn refuse_orders(&mut self) {
        self.say(match &self.state.round {
            None => "The game is over, so your orders were not read.",
            Some(round) if round.is_locked => {
                "The umpire is playing a turn again with the orders that it had, so yours were not read. \
                 Send them again when its report comes."
            }
            Some(_) => {
                "You answered the mail of an earlier round, which is closed, so your orders were not read. \
                 If they are for the round that is open now, send them again in reply to this mail."
            }
        });
    }

    fn account_for_the_rest(&mut self, reply: &Reply, is_empty: bool) {
        for question in reply.questions.iter().take(5) {
            self.for_umpire.push(format!("asks: {question}"));
            self.mail.messages.push(to_umpire(question));
        }
        if !reply.questions.is_empty() {
            self.say("Your question has been passed to the umpire.");
        }
        if reply.requests.len() > MAX_MESSAGES {
            self.say(format!("Only the first {MAX_MESSAGES} requests and messages in a mail are acted on."));
        }
        if is_empty && self.state.round.is_some() {
            self.say("No orders were found in your mail, so nothing has changed. Write \"help\" for what you can say.");
        } else if is_empty {
            self.say("The game is over. Write \"resend\" for its last report and its record.");
        }
        if reply.earlier > 0 {
            self.say(format!("Quoted from earlier mail, and so not read: {}.", count(reply.earlier, "order")));
        }
        let listed = reply.passed_over.iter().take(MAX_PASSED_OVER);
        if self.is_open && listed.filter(|line| !line.starts_with('(')).any(|line| names_own_troops(line, self.roster))
        {
            self.say(
                "A line that names your troops was taken for chat, and is listed below. If it was an order, send it again, \
                 starting with the unit and a colon.",
            );
        }
        let shortened = |line: &String| match line.char_indices().nth(MAX_LISTED_LENGTH) {
            Some((cut, _)) => format!("{}...", &line[..cut]),
            None => line.clone(),
        };
        self.mail.passed_over = reply.passed_over.iter().take(MAX_PASSED_OVER).map(shortened).collect();
        if let Some(more @ 1..) = reply.passed_over.len().checked_sub(MAX_PASSED_OVER) {
            self.mail.passed_over.push(format!("(and {} more)", count(more, "line")));
        }
    }

    fn give_up(&mut self, step: Step, reply: &mut Reply) {
        let (commander, state) = (self.mail.from, self.state);
        if self.mail.is_trial || state.player(commander).has_resigned {
            return;
        }
        self.mail.remarks.extend(step.words(state));
        match step {
            Step::Ask(about) => self.delivery.changes.push(AdminEvent::Asked { commander, about: Some(about) }),
            Step::Cancel(_) => self.delivery.changes.push(AdminEvent::Asked { commander, about: None }),
            Step::Confirm(Surrender::Withdraw) => {
                reply.add_order("withdraw the army");
                self.delivery.changes.push(AdminEvent::Asked { commander, about: None });
            }
            Step::Confirm(Surrender::Resign) => {
                self.say(format!("{RESIGNED} Thank you for the game."));
                self.for_umpire.push("has resigned.".to_owned());
                self.delivery.changes.push(AdminEvent::Resigned { commander });
                self.tell_others(format!("{} resigned.", state.table.name_of(commander)));
            }
            Step::Stay => {
                self.say("The army stays. The turn now waits for its deadline, unless you say \"ready\".");
                reply.orders.retain(|(_, line)| self.roster.signal(line).is_none());
                reply.add_order("wait");
            }
            Step::AskAgain(_) | Step::NothingToConfirm => {}
        }
    }

    fn read(&mut self, reply: &Reply) -> Result<()> {
        let lines = reply.orders.iter().map(|(number, line)| -> Line { (*number, line) });
        self.mail.sheet = rules::read_orders(self.view, self.roster, lines)?;
        Ok(())
    }

    fn take_orders(&mut self, reply: &mut Reply) -> Result<()> {
        self.read(reply)?;
        // A signature that was reported once must not stop `ready` from ever counting.
        let (told, sheet) = (self.state.player(self.mail.from).told_unread, &self.mail.sheet);
        let is_final = matches!(sheet.signal, Some(Signal::Ready | Signal::Withdraw));
        let mut faults = sheet.faults.iter().chain(&reply.stranded).peekable();
        if is_final && faults.peek().is_some() && faults.all(|fault| told.contains(&fault.excerpt)) {
            let unread =
                reply.orders.extract_if(.., |(number, _)| sheet.faults.iter().any(|fault| fault.line == *number));
            let unread: Vec<String> =
                unread.map(|(_, line)| line).chain(reply.stranded.drain(..).map(|fault| fault.excerpt)).collect();
            reply.passed_over.extend(unread.iter().map(|line| format!("(still not read) {line}")));
            self.read(reply)?;
        }
        self.delivery.has_stray = !reply.stranded.is_empty();
        self.mail.sheet.faults.append(&mut reply.stranded);
        if self.mail.is_trial {
            self.say("This was only a check: nothing was stored.");
            return Ok(());
        }
        let desk = self.state.open_round()?.desk(self.mail.from);
        let had_signal = self.mail.sheet.signal.is_some();
        let overtaken = desk.weigh(&mut self.mail.sheet, Some(self.delivery.written));
        if !overtaken.is_empty() {
            self.say(format!(
                "A mail that you wrote later came first, so its orders stand for {}.",
                listed(overtaken, "and")
            ));
        }
        if had_signal && self.mail.sheet.signal.is_none() {
            self.say(
                "A mail that you wrote later came first, so what this one says of the turn as a whole does not count.",
            );
        }
        self.delivery.lines = Some(std::mem::take(&mut reply.orders));
        Ok(())
    }

    /// Owes the writer an answer, unless they have had too many today. Orders are stored either way.
    fn settle_answer(&mut self, is_empty: bool) {
        let (from, day) = (self.mail.from, SignedDuration::from_hours(24));
        let today = self.state.mail.outbox.iter().rev().take_while(|owing| self.now.duration_since(owing.since) < day);
        let answers = today.filter(|owing| {
            owing.to == from
                && (owing.letter == Letter::Answer { is_empty: true }
                    || (!is_empty && matches!(owing.letter, Letter::Answer { .. })))
        });
        let most = if is_empty { DAILY_EMPTY_ANSWERS } else { DAILY_ANSWERS };
        if answers.count() < most {
            self.delivery.letters.insert(0, (from, Letter::Answer { is_empty }));
        } else if !is_empty {
            self.delivery.letters.clear();
            self.for_umpire.push(format!("has sent more than {most} mails in a day. Orders are still stored, but nothing is answered or passed on."));
        }
    }
}
