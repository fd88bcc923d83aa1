//! The mail that went before a reply, so that a quotation of it is known by what it says.

use std::cell::RefCell;
use std::collections::HashMap;

use super::compose::as_quoted;
use super::mail_store::MailStore;
use crate::email::{Config, EarlierMail, Incoming, Thread};
use crate::game::Record;
use crate::history::{Letter, Mail};
use crate::id::CommanderId;
use crate::orders::Roster;

/// How many of a player's mails, and of ours to them, are looked back over.
const THEIRS: usize = 20;
const OURS: usize = 4;

pub struct Correspondence<'a> {
    pub record: &'a Record,
    pub config: &'a Config,
    pub mail_store: &'a MailStore,
    pub roster: &'a Roster,
    pub commander: CommanderId,
    pub reply: &'a Incoming<'a>,
    /// The forms of each letter of ours that has been asked for.
    pub written: RefCell<HashMap<u32, Vec<String>>>,
}

impl Correspondence<'_> {
    /// The latest first.
    fn their_mail(&self) -> impl Iterator<Item = &Mail> {
        let mails = self.record.commits.iter().rev().filter_map(|commit| commit.private.as_ref()?.mail.as_ref());
        mails.filter(|mail| mail.from == self.commander).take(THEIRS)
    }

    fn is_answered(&self, mail: &Mail) -> bool {
        mail.message_id.is_some() && self.reply.references.first() == mail.message_id.as_ref()
    }

    fn forms_of(&self, number: u32) -> Vec<String> {
        let mut written = self.written.borrow_mut();
        written.entry(number).or_insert_with(|| as_quoted(self.record, self.config, number)).clone()
    }
}

impl Thread for Correspondence<'_> {
    fn ours(&self, label: Option<u32>) -> Vec<String> {
        let state = &self.record.state;
        let mut theirs = state.letters_to(self.commander).rev();
        if let Some(label) = label {
            let quoted = theirs.find(|(number, _)| state.label_of(*number) == label);
            return quoted.map(|(number, _)| self.forms_of(number)).unwrap_or_default();
        }
        let report = theirs.clone().find(|(_, owing)| matches!(owing.letter, Letter::Report | Letter::Correction));
        report.into_iter().chain(theirs.take(OURS)).flat_map(|(number, _)| self.forms_of(number)).collect()
    }

    fn theirs(&self) -> Vec<EarlierMail> {
        let read = |mail: &Mail| {
            let raw = self.mail_store.stored(&mail.id)?;
            let earlier = Incoming::parse(&raw)?;
            Some(EarlierMail {
                text: earlier.content()?.texts().collect(),
                is_of_this_round: earlier.token().is_some_and(|token| token.round == self.record.state.last_round),
                is_answered: self.is_answered(mail),
            })
        };
        self.their_mail().filter_map(read).collect()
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
