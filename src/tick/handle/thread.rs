//! The mail that went before a reply, so that a quotation of it is known by what it says.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::email::{Config, EarlierMail, Incoming, Thread};
use crate::game::Record;
use crate::history::{Letter, Mail};
use crate::id::CommanderId;
use crate::orders::Roster;
use crate::tick::compose::quotable_texts;
use crate::tick::context::TickContext;
use crate::tick::identity::mail_from;
use crate::tick::mail_store::MailStore;

/// How many of a player's latest mails are looked back over, and how many of our letters to them.
const MAX_THEIR_MAILS: usize = 20;
const MAX_OUR_LETTERS: usize = 4;

/// The mail between a game and the author of one reply.
pub struct Correspondence<'a> {
    record: &'a Record,
    config: &'a Config,
    mail_store: &'a MailStore,
    roster: &'a Roster,
    commander: CommanderId,
    reply: &'a Incoming<'a>,
    /// The texts of our letters, by their numbers. They are not stored, so each is composed again
    /// when it is first needed.
    letter_cache: RefCell<HashMap<u32, Vec<String>>>,
}

impl<'a> Correspondence<'a> {
    pub fn new(
        context: &'a TickContext,
        record: &'a Record,
        roster: &'a Roster,
        commander: CommanderId,
        reply: &'a Incoming<'a>,
    ) -> Self {
        Self {
            record,
            config: &context.config,
            mail_store: &context.mail_store,
            roster,
            commander,
            reply,
            letter_cache: RefCell::default(),
        }
    }

    /// The latest first.
    fn their_mail(&self) -> impl Iterator<Item = &Mail> {
        mail_from(self.record, self.commander).take(MAX_THEIR_MAILS)
    }

    /// Whether the reply is to this mail of their own.
    fn is_answered(&self, mail: &Mail) -> bool {
        mail.message_id.is_some() && self.reply.references.first() == mail.message_id.as_ref()
    }

    fn read_earlier(&self, mail: &Mail) -> Option<EarlierMail> {
        let raw = self.mail_store.read_logged(&mail.id)?;
        let earlier = Incoming::parse(&raw)?;
        let this_round = self.record.state.last_round;
        Some(EarlierMail {
            text: earlier.content()?.texts().collect(),
            is_of_this_round: earlier
                .reply_key()
                .is_some_and(|reply_key| reply_key.round == this_round),
            is_answered: self.is_answered(mail),
        })
    }

    fn texts_of_letter(&self, number: u32) -> Vec<String> {
        let mut cache = self.letter_cache.borrow_mut();
        let compose = || quotable_texts(self.record, self.config, number);
        cache.entry(number).or_insert_with(compose).clone()
    }
}

impl Thread for Correspondence<'_> {
    /// The letter with that label, or else the latest report and the last few letters.
    fn ours(&self, label: Option<u32>) -> Vec<String> {
        let state = &self.record.state;
        let mut latest_first = state.letters_to(self.commander).rev();
        if let Some(label) = label {
            return match latest_first.find(|(number, _)| state.label_of(*number) == label) {
                Some((number, _)) => self.texts_of_letter(number),
                None => Vec::new(),
            };
        }
        let report = latest_first
            .clone()
            .find(|(_, item)| matches!(item.letter, Letter::Report | Letter::Correction));
        let letters = report.into_iter().chain(latest_first.take(MAX_OUR_LETTERS));
        letters
            .flat_map(|(number, _)| self.texts_of_letter(number))
            .collect()
    }

    fn theirs(&self) -> Vec<EarlierMail> {
        self.their_mail()
            .filter_map(|mail| self.read_earlier(mail))
            .collect()
    }

    fn answers_their_own(&self) -> bool {
        self.their_mail().any(|mail| self.is_answered(mail))
    }

    fn writer(&self) -> Option<&str> {
        self.reply.name.as_deref()?.split_whitespace().next()
    }

    fn is_order(&self, line: &str) -> bool {
        self.roster.is_order(line)
    }
}
