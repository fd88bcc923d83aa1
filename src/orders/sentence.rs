//! Reads a whole line: who is ordered, on what condition, to do what.

use std::ops::Range;

use super::clause::Clause;
use super::cursor::{Cursor, Found};
use super::subject::Subject;
use super::syntax::{Condition, Step};
use super::vocabulary::{IF, TAGS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::text::lexer::Lexeme;

#[derive(Debug, Clone)]
pub struct Sentence {
    pub subject: Subject,
    /// Where the subject is written, which may be in an earlier sentence.
    pub subject_span: Range<usize>,
    pub when: Option<Condition>,
    /// Where the condition is written, with its "if".
    pub when_span: Range<usize>,
    pub clauses: Vec<(Clause, Range<usize>)>,
}

impl Sentence {
    fn depend_on(&mut self, when: Option<(Condition, Range<usize>)>) {
        if let Some((condition, span)) = when {
            self.when = Some(condition);
            self.when_span = span;
        }
    }
}

const THEN: &str = "and|then|and then|after that|afterward|while|next";
const OTHERWISE: &str = "otherwise|else|or else|but|if not";

impl Cursor<'_> {
    /// Skips the bullet or number of a list.
    pub fn skip_bullet(&mut self) {
        let is_numbered = matches!(self.peek(0), Some(Lexeme::Number(_)))
            && self.line[self.tokens[self.at].span.end..].starts_with(['.', ')']);
        self.at += usize::from(is_numbered);
        while self.mark("-+.:") || (self.tokens.len() > self.at + 2 && self.eat("ps")) {}
    }

    /// Every sentence of the line. Each subject is also put in `subjects`, even if the line then fails.
    pub fn sentences(&mut self, subjects: &mut Vec<UnitId>) -> Result<Vec<Sentence>, Mistake> {
        let mut sentences: Vec<Sentence> = Vec::new();
        while !self.is_done() {
            self.skip(OTHERWISE);
            self.mark(",");
            self.eat("please|have|tell");
            let mut when = self.when()?;
            let is_continued = !sentences.is_empty() && !self.sees_subject();
            let start = self.at;
            let (subject, subject_span) = match sentences.last() {
                Some(last) if is_continued => (last.subject.clone(), last.subject_span.clone()),
                _ => (self.subject()?.ok_or_else(|| self.no_subject())?, self.span_from(start)),
            };
            subjects.extend(&subject.named);
            while self.mark(":-,;=>.") {}
            if when.is_none() {
                when = self.when()?;
            }
            let mut sentence = Sentence { subject, subject_span, when: None, when_span: 0..0, clauses: Vec::new() };
            sentence.depend_on(when);
            self.clauses(&mut sentence)?;
            sentences.push(sentence);
        }
        Ok(sentences)
    }

    fn when(&mut self) -> Found<(Condition, Range<usize>)> {
        let start = self.at;
        if !self.eat(IF) {
            return Ok(None);
        }
        let condition = (self.condition()?, self.span_from(start));
        while self.mark(":-,;>") || self.eat("then") {}
        Ok(Some(condition))
    }

    /// Reads clauses up to the end of the line, or the start of another sentence.
    fn clauses(&mut self, sentence: &mut Sentence) -> Result<(), Mistake> {
        loop {
            let start = self.at;
            for clause in self.clause()? {
                let is_move = matches!(clause, Clause::Step(Step::Go(_) | Step::Charge(_)));
                if is_move && sentence.clauses.iter().any(|(earlier, _)| *earlier == Clause::Hold) {
                    let remedy = "Drop one of the two, or make the move an \"if\" order on a line of its own.";
                    if !self.would(|cursor| cursor.eat(IF)) {
                        return Err(self.mistake_from(start, "this line says both to hold and to move", remedy));
                    }
                    // "Hold, and charge if ...": the hold can only be the plain order, which needs no words.
                    sentence.clauses.retain(|(earlier, _)| *earlier != Clause::Hold);
                }
                sentence.clauses.push((clause, self.span_from(start)));
            }
            let end = self.at;
            while self.mark(";,.-&+/") || self.eat(THEN) || self.eat(TAGS) {}
            let is_parted = self.at > end;
            let is_stop = self.tokens[end..self.at].iter().any(|token| token.lexeme == Lexeme::Mark('.'));
            if self.is_done() || self.sees(OTHERWISE) {
                return Ok(());
            }
            if self.sees(IF) {
                let before = self.at;
                let when = self.when()?;
                let is_trailing = self.is_done() || self.sees(OTHERWISE) || self.peek(0) == Some(&Lexeme::Mark('.'));
                if is_trailing && sentence.when.is_none() {
                    sentence.depend_on(when);
                    while self.mark(".") {}
                } else if is_parted && !is_trailing {
                    self.at = before;
                } else {
                    let remedy = "Give each \"if\" a line of its own, as in: unit if enemy within 12: form line";
                    return Err(self.mistake_from(before, "it is not clear what this \"if\" governs", remedy));
                }
                return Ok(());
            }
            if is_parted && self.sees_subject() && (is_stop || sentence.when.is_none()) {
                return Ok(());
            }
            if !is_parted && !self.sees_verb() {
                return Err(self.stray());
            }
        }
    }

    /// Whether units are named here and then told something.
    pub fn sees_subject(&mut self) -> bool {
        let is_verb = self.sees_verb();
        self.would(|cursor| match cursor.subject() {
            Ok(Some(_)) => cursor.mark(":") || cursor.sees(IF) || cursor.sees_verb() || !is_verb,
            Ok(None) => false,
            Err(_) => !is_verb,
        })
    }

    fn stray(&self) -> Mistake {
        let remedy = match self.roster.likeliest(self.word(), |_| true, true) {
            _ if self.sees("unless|until|till") => {
                "Give the order plainly, and the exception on a line of its own, as in: UNIT if enemy within 12: halt"
                    .to_owned()
            }
            Some(near) => format!("Did you mean \"to {near}\"? Put \"to\" before a place, and \";\" between orders."),
            None => "Remove it, or put it after # to make it a comment.".to_owned(),
        };
        self.mistake(format!("the order makes sense up to \"{:.40}\"", self.word()), remedy)
    }
}
