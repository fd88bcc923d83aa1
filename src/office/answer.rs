//! Acts on one mail from a player, and settles what answer it is owed.

use jiff::{SignedDuration, Timestamp, ToSpan};

use super::intake::{Item, Writer};
use super::reply::{MAX_LINES, Reply};
use super::requests::Request;
use super::{Office, letters};
use crate::error::{Result, Slip};
use crate::game::{Delivery, Game, MAX_MESSAGES, Message, Presence, draft, post_messages};
use crate::history::{Letter, Mail, Postal, State};
use crate::id::Id;
use crate::orders::{Line, MAX_MEGABYTES, Signal};
use crate::post::{self, Incoming, Token};
use crate::rules;
use crate::words::{count, listed};

/// The most answers that one player gets in a day. Mail with nothing in it gets few, which ends any loop of robots.
const DAILY_ANSWERS: usize = 40;
const DAILY_EMPTY_ANSWERS: usize = 3;
const MAX_DAYS_AWAY: i64 = 60;

struct Answering<'a> {
    state: &'a State,
    now: Timestamp,
    mail: Mail,
    delivery: Delivery<'a>,
    for_umpire: Vec<String>,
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
        if game.state.post.received.contains(&incoming.id) {
            return Ok(None);
        }
        let (state, now, from) = (game.state.clone(), (self.clock)(), writer.commander);
        let content = incoming.content().filter(|content| !item.is_cut && content.lines() <= MAX_LINES);
        let (view, quoted) =
            (state.view(Some(from)), content.as_ref().and_then(|content| Token::in_marks(&content.text)));
        let roster = view.roster();
        let sent =
            || quoted.map(|(_, letter)| letters::as_quoted(game, &self.config, from, letter)).unwrap_or_default();
        let mut reply = content.as_ref().map(|content| Reply::read(content, &roster, sent)).unwrap_or_default();
        let is_too_large = content.is_none()
            || reply.orders.iter().map(|(_, line)| line.len() as u64).sum::<u64>() > MAX_MEGABYTES << 20;
        let orders = std::mem::take(&mut reply.orders);
        let lines: Vec<Line> = orders.iter().map(|(number, line)| (*number, line.as_str())).collect();
        let mail = Mail { id: incoming.id, from, message_id: incoming.message_id.clone(), ..Mail::default() };
        let delivery = Delivery { written: item.written, ..Delivery::default() };
        let mut work = Answering { state: &state, now, mail, delivery, for_umpire: Vec::new() };
        let is_open =
            state.round.as_ref().is_some_and(|round| Some(round.opening.round) == writer.round && !round.is_locked);
        let has_orders = !lines.is_empty() || !reply.stranded.is_empty();
        let unreadable = content.map(|content| content.unreadable).unwrap_or_default();
        let is_empty = !has_orders && reply.requests.is_empty() && unreadable.is_empty();
        if writer.round.is_none() {
            work.say("Your mail had no reply key, so nothing in it was acted on. Reply to this mail instead, and leave its subject as it is.");
        } else if is_too_large {
            work.say("Your mail was too large, so nothing in it was read. Please send your orders again, with nothing attached.");
        } else {
            // One who resigned comes back by giving orders or saying so, and not with a parting word.
            let is_back =
                !state.player(from).has_resigned || (is_open && has_orders) || reply.requests.contains(&Request::Back);
            if is_back && state.round.is_some() && state.deputised().contains(&from) {
                work.delivery.presence = Presence::Here;
                if !reply.requests.contains(&Request::Deputy) {
                    work.say(
                        "You have your command back from the deputy. Its last orders stand until you replace them.",
                    );
                }
            }
            if is_open {
                work.mail.sheet = rules::read_orders(&view, &roster, lines.iter().copied())?;
                work.take_orders(&mut reply, &unreadable, lines);
            } else if has_orders {
                work.say(match &state.round {
                    None => "The game is over, so your orders were not read.",
                    Some(round) if round.is_locked => "The umpire is playing a turn again with the orders that it had, so yours were not read. Send them again when its report comes.",

                    Some(_) => "You answered the mail of an earlier round, which is closed, so your orders were not read. If they are for the round that is open now, send them again in reply to this mail.",
                });
            }
            reply.requests.iter().take(MAX_MESSAGES).for_each(|request| work.grant(request, is_open));
            work.for_umpire.extend(reply.questions.iter().take(5).map(|question| format!("asks: {question}")));
            if !reply.questions.is_empty() {
                work.say("Your question has been passed to the umpire.");
            }
            if reply.requests.len() > MAX_MESSAGES {
                work.say(format!("Only the first {MAX_MESSAGES} requests and messages in a mail are acted on."));
            }
            if is_empty {
                work.say(
                    "No orders were found in your mail, so nothing has changed. Write \"help\" for what you can say.",
                );
            }
            if reply.earlier > 0 {
                work.say(format!("Quoted from earlier mail, and so not read: {}.", count(reply.earlier, "order")));
            }
            work.mail.passed_over =
                reply.passed_over.iter().take(12).map(|line| line.chars().take(200).collect()).collect();
        }
        work.settle_answer(is_empty || writer.round.is_none());
        for (nth, text) in work.for_umpire.iter().enumerate() {
            let text = format!("{} {text:.2000}", state.name_of(from));
            self.mailroom.tell(format!("mail/{}/{nth}", item.id), Some(&state.start.game), text, now)?;
        }
        game.take_mail(work.mail, work.delivery, now)?;
        self.tally.read += 1;
        Ok(is_too_large.then(|| "it is too large to read, and its sender was asked to write again".to_owned()))
    }
}

impl<'a> Answering<'a> {
    fn say(&mut self, remark: impl Into<String>) {
        self.mail.remarks.push(remark.into());
    }

    fn take_orders(&mut self, reply: &mut Reply, unreadable: &[String], lines: Vec<Line<'a>>) {
        let (from, sheet) = (self.mail.from, &mut self.mail.sheet);
        sheet.faults.append(&mut reply.stranded);
        // Outlook's rich text repeats the plain text in winmail.dat, when there is any.
        for name in unreadable
            .iter()
            .filter(|name| *name != "winmail.dat" || (lines.is_empty() && reply.requests.is_empty()))
            .take(5)
        {
            let remedy = match name.as_str() {
                "winmail.dat" => {
                    "Outlook sent your mail as Rich Text. Choose Format Text, then HTML or Plain Text, and send it again."
                }
                _ => "Type any orders in the mail itself, or attach them as plain text.",
            };
            sheet.faults.push(Slip::new(0..name.len(), "this attachment cannot be read", remedy).locate(name, 0));
        }
        // A signature that was reported once must not stop `ready` from ever counting.
        let told = self.state.player(from).told_unread;
        if sheet.signal == Some(Signal::Ready) && sheet.faults.iter().all(|fault| told.contains(&fault.excerpt)) {
            reply.passed_over.extend(sheet.faults.drain(..).map(|fault| fault.excerpt));
        }
        if reply.requests.contains(&Request::Check) {
            self.mail.is_trial = true;
            return self.say("This was only a check: nothing was stored.");
        }
        // Two mails apply in the order written, even when the earlier comes later.
        let desk = self.state.round.as_ref().map(|round| round.desk(from)).unwrap_or_default();
        let is_overtaken = |time: Option<&Timestamp>| time.is_some_and(|&time| time > self.delivery.written);
        let overtaken: Vec<Id> =
            sheet.orders.extract_if(.., |unit, _| is_overtaken(desk.ordered.get(unit))).map(|(unit, _)| unit).collect();
        if is_overtaken(desk.written.as_ref()) {
            sheet.signal = None;
        }
        if !overtaken.is_empty() {
            self.say(format!(
                "A mail that you wrote later came first, so its orders stand for {}.",
                listed(overtaken, "and")
            ));
        }
        self.delivery.lines = Some(lines);
    }

    /// Requests that change the game need the key of the open round.
    fn grant(&mut self, request: &Request, is_open: bool) {
        let (commander, state) = (self.mail.from, self.state);
        match request {
            Request::Check => {}
            Request::Help => self.mail.wants_help = true,
            Request::Suggest => match state
                .round
                .as_ref()
                .filter(|_| state.post.unapproved.is_none())
                .map(|_| draft(&state.view(Some(commander))))
            {
                Some(Ok(draft)) if !draft.is_empty() => {
                    self.say("The deputy would write the following. Nothing is stored until you send it, with any changes, above the quoted text.");
                    draft.lines().for_each(|line| self.say(line.split("  #").next().unwrap_or_default()));
                }
                _ => self.say("The deputy has nothing to suggest just now."),
            },
            Request::Deputy if state.round.is_some() && !self.mail.is_trial => self.leave(),
            Request::Status => self.mail.wants_status = true,
            Request::Resend => {
                self.say("The latest report follows in a mail of its own.");
                self.delivery.letters.retain(|(_, letter)| *letter != Letter::Copy);
                self.delivery.letters.push((commander, Letter::Copy));
            }
            Request::Zone(name) => match post::zone(name) {
                Ok(zone) => {
                    self.say(format!("Times will be given to you in {zone}."));
                    self.delivery.zone = Some(zone);
                }
                Err(error) => self.say(format!("{}. {}", error.cause, error.remedy)),
            },
            Request::Message(message) if message.is_for_umpire() && !message.text.is_empty() => {
                self.for_umpire.push(format!("writes: {}", message.text));
                self.say("Your message has been passed to the umpire.");
            }
            Request::Message(message) => self.pass_on(message),
            _ if !is_open => self.say("To resign or say that you are away, answer a mail of the open round."),
            Request::Back => {
                self.say("Welcome back. Deadlines are as usual again.");
                self.delivery.changes.push(Postal::Away { commander, until: None });
                // The deadline that has been announced stays, so that nobody else is caught out.
                self.delivery.changes.extend(state.deadline().map(|until| Postal::Extended { until }));
            }
            Request::Away(date) => self.go_away(date),
            Request::Deputy => {}
            Request::Resign if self.mail.is_trial || state.player(commander).has_resigned => {}
            Request::Resign => {
                self.say("You have resigned. Thank you for the game.");
                self.for_umpire.push("has resigned.".to_owned());
                self.delivery.changes.push(Postal::Resigned { commander });
                self.tell_others(format!("{} resigned.", state.name_of(commander)));
            }
        }
    }

    fn leave(&mut self) {
        self.say("The computer deputy will give your orders until you write again. You will still get every report.");
        self.delivery.presence = Presence::Leaving;
    }

    fn tell_others(&mut self, text: String) {
        let others = self.state.correspondents().filter(|&other| other != self.mail.from);
        self.delivery.letters.extend(others.map(|other| (other, Letter::Notice(text.clone()))));
    }

    fn go_away(&mut self, date: &str) {
        let Some(today) = self.state.post.pace.as_ref().map(|pace| pace.today(self.now)) else { return };
        match post::date_ahead(date, today) {
            None => self.say(format!("The date \"{date:.40}\" was not understood, so the deadline stands. Write it like \"away until 5 March\".")),
            Some(until) if until > today.saturating_add(MAX_DAYS_AWAY.days()) => {
                self.say(format!("A game waits at most {MAX_DAYS_AWAY} days, so the deadline stands. Write \"deputy\" to have the computer play meanwhile, or ask the umpire to pause it."));
            }
            Some(until) => {
                let (commander, day) = (self.mail.from, until.strftime("%A %-d %B"));
                self.say(format!("No deadline will fall until the day after {day}. To have the game go on without you instead, write \"deputy\"."));
                self.for_umpire.push(format!("is away until {day}."));
                self.delivery.changes.push(Postal::Away { commander, until: Some(until) });
                self.tell_others(format!("{}: away until {day}.", self.state.name_of(commander)));
            }
        }
    }

    fn pass_on(&mut self, message: &Message) {
        let posted = post_messages(self.state, self.mail.from, [message]);
        self.mail.remarks.extend(posted.remarks);
        self.mail.messages.extend(posted.texts);
        for entry in posted.entries {
            match entry {
                Postal::Owed { to, letter } if self.delivery.letters.contains(&(to, letter.clone())) => {}
                Postal::Owed { to, letter } => self.delivery.letters.push((to, letter)),
                _ if self.delivery.changes.contains(&entry) => {}
                _ => self.delivery.changes.push(entry),
            }
        }
    }

    /// Owes the writer an answer, unless they have had too many today. Orders are stored either way.
    fn settle_answer(&mut self, is_empty: bool) {
        let (from, day) = (self.mail.from, SignedDuration::from_hours(24));
        let today = self.state.post.letters.iter().rev().take_while(|owing| self.now.duration_since(owing.since) < day);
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
