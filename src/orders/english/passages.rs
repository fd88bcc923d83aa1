//! Divides a line into passages, and says of each whether it is read, in doubt or passed over. A
//! passage is a sentence, with any after it that only add to its order.

use std::collections::BTreeSet;
use std::ops::Range;

use super::gathering::clauses;
use super::intent::{has_talk, is_meant_as_order, is_present_verb, is_question, is_request};
use super::reader::{Context, Doubt, Reader, RuleCheck, Thing};
use super::sense::{Link, Sense};
use super::tidying::tidy;
use super::word::Word;
use super::words::words_of;
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::roster::Roster;

/// The most readings that are offered for one passage.
const MAX_OFFERS: usize = 3;
/// The most words in one passage that is read, so that reading it again and again stays cheap.
const MAX_PASSAGE_WORDS: usize = 200;

#[derive(Debug, Clone)]
pub struct Passage {
    /// Its bytes in the line.
    pub span: Range<usize>,
    pub verdict: Verdict,
    /// Whether it names the troops who are ordered.
    pub has_subject: bool,
}

#[derive(Debug, Clone)]
pub enum Verdict {
    /// Every word is accounted for.
    Read {
        /// The same order in the tidy words of the order language.
        tidy: String,
        /// The parts of it that only comment on the order.
        notes: Vec<Range<usize>>,
    },
    /// It is an order, but something in it is unknown or could mean two things.
    Doubtful {
        mistake: Mistake,
        /// In tidy words, likeliest first. There may be none.
        readings: Vec<String>,
        /// The units that it is for, as far as that is known.
        units: BTreeSet<UnitId>,
    },
    /// It does not tell the writer's troops to do anything.
    Chat,
}

/// What came of one reading of some words.
struct Attempt<'a> {
    tidy: Option<String>,
    doubts: Vec<Doubt>,
    notes: Vec<Range<usize>>,
    /// As it is after the words.
    context: Context<'a>,
    has_subject: bool,
    units: BTreeSet<UnitId>,
}

impl Attempt<'_> {
    fn is_whole(&self) -> bool {
        self.tidy.is_some() && self.doubts.is_empty()
    }
}

/// One line, and what it is read against.
struct LineReader<'a> {
    line: &'a str,
    roster: &'a Roster,
    check: RuleCheck<'a>,
}

pub fn passages(line: &str, roster: &Roster, check: RuleCheck) -> Vec<Passage> {
    let words = words_of(line, roster);
    let reader = LineReader {
        line,
        roster,
        check,
    };
    let mut sentences = sentences(&words).into_iter().peekable();
    let mut passages = Vec::new();
    let mut context = Context::default();
    while let Some(mut extent) = sentences.next() {
        let sentence = &words[extent.clone()];
        let mut attempt = reader.read(sentence, &context, 0);
        if reader.is_chat(sentence, &attempt) {
            // After talk of troops, "they" are those.
            let mut mentions = sentence
                .iter()
                .filter_map(|word| word.troops.clone())
                .peekable();
            if mentions.peek().is_some() {
                context = Context::default();
                mentions.for_each(|troops| context.remember(Thing::Troops(troops)));
            }
            passages.push(Passage {
                span: span_of(sentence),
                verdict: Verdict::Chat,
                has_subject: false,
            });
            continue;
        }
        let mut after = attempt.context.clone();
        while let Some(sequel) =
            sentences.next_if(|next| reader.is_sequel(&words[next.clone()], &mut after))
        {
            extent.end = sequel.end;
        }
        if extent.len() > sentence.len() {
            attempt = reader.read(&words[extent.clone()], &context, 0);
        }
        passages.push(Passage {
            span: span_of(&words[extent.clone()]),
            verdict: reader.verdict(&words[extent], &context, &attempt),
            has_subject: attempt.has_subject,
        });
        context = attempt.context;
    }
    passages
}

fn span_of(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// The words of each sentence, with the marks that end it. A name alone goes with what follows it.
fn sentences(words: &[Word]) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, word) in words.iter().enumerate() {
        let is_end =
            word.ends_sentence() && words.get(at + 1).is_none_or(|next| !next.ends_sentence());
        let is_only_name = !word.asks
            && match &words[start..at] {
                [name] => name.troops.is_some(),
                // "The 5. and the 9. Regiment".
                [article, number] => article.is(Sense::Article) && number.number.is_some(),
                _ => false,
            };
        if at + 1 == words.len() || (is_end && !is_only_name) {
            sentences.push(start..at + 1);
            start = at + 1;
        }
    }
    sentences
}

impl<'a> LineReader<'a> {
    fn read(&self, words: &'a [Word], context: &Context<'a>, variant: usize) -> Attempt<'a> {
        let mut reader = Reader {
            line: self.line,
            words: &words[..words.len().min(MAX_PASSAGE_WORDS)],
            at: 0,
            roster: self.roster,
            check: self.check,
            context: context.clone(),
            doubts: Vec::new(),
            notes: Vec::new(),
            reasons_with_names: Vec::new(),
            variant,
        };
        if words.len() > MAX_PASSAGE_WORDS {
            reader.give_up(
                span_of(words),
                "this order is too long",
                "Put it in several sentences, each with its unit.",
            );
        }
        let clauses = clauses(&mut reader);
        let subjects = clauses.iter().filter_map(|clause| clause.subject.as_ref());
        let has_subject = subjects.clone().next().is_some();
        let ordered = subjects
            .chain(&reader.context.subject)
            .filter(|troops| !troops.is_rest())
            .flat_map(|troops| &troops.units);
        let units = ordered.map(|unit| unit.id).collect();
        if is_question(words) && !is_request(words) {
            let remedy = "If it is an order, say \"please\", or leave out the question.";
            reader.doubt(
                span_of(words),
                "this may be a question, and not an order",
                remedy,
            );
        }
        Attempt {
            tidy: tidy(&mut reader, clauses, context.subject.clone()),
            doubts: reader.doubts,
            notes: reader.notes,
            context: reader.context,
            has_subject,
            units,
        }
    }

    fn is_chat(&self, sentence: &[Word], attempt: &Attempt) -> bool {
        let is_plan = sentence
            .iter()
            .take(3)
            .any(|word| word.is(Sense::Intention));
        is_plan || (!attempt.is_whole() && !is_meant_as_order(sentence, self.roster))
    }

    /// Whether a sentence only adds to the order before it, or takes it back. If so, `context` moves on past it.
    fn is_sequel(&self, sentence: &'a [Word], context: &mut Context<'a>) -> bool {
        let alone = self.read(sentence, context, 0);
        let first = &sentence[0];
        let is_other_half = matches!(first.link(), Some(Link::Otherwise | Link::InThatCase));
        let qualifies = first.link().is_some_and(|link| link >= Link::But)
            || first.opener().is_some()
            || first.is_any(&[Sense::Not, Sense::Weighty, Sense::Except]);
        let is_talk = has_talk(sentence);
        let is_told_more = first.is_any(&[Sense::It, Sense::They, Sense::Modal])
            && sentence.iter().any(Word::is_sure_verb);
        // "Form square if charged."
        let is_command = is_present_verb(first) && !sentence.iter().any(Word::is_unknown);
        let is_sequel = if alone.has_subject {
            is_other_half
        } else {
            sentence.iter().any(|word| word.is(Sense::Retraction))
                || (alone.doubts.is_empty() && (alone.tidy.is_some() || !alone.notes.is_empty()))
                || ((qualifies || is_told_more || is_command) && !is_talk)
                || !self.is_chat(sentence, &alone)
        };
        if is_sequel {
            *context = alone.context;
        }
        is_sequel
    }

    /// `first` is the likeliest reading of the words.
    fn verdict(&self, words: &'a [Word], context: &Context<'a>, first: &Attempt) -> Verdict {
        if let (Some(tidy), true) = (&first.tidy, first.is_whole()) {
            return Verdict::Read {
                tidy: tidy.clone(),
                notes: first.notes.clone(),
            };
        }
        let mut readings = Vec::new();
        if first.doubts.iter().all(|doubt| doubt.options > 0) {
            let choice = first.doubts.iter().find(|doubt| doubt.options > 1);
            let variants = 1..choice.map_or(1, |choice| choice.options.min(MAX_OFFERS));
            readings.extend(first.tidy.clone());
            readings.extend(variants.filter_map(|variant| self.read(words, context, variant).tidy));
            readings.dedup();
        }
        let earliest = first
            .doubts
            .iter()
            .min_by_key(|doubt| doubt.mistake.span.start);
        let mistake = earliest
            .map(|doubt| doubt.mistake.clone())
            .unwrap_or_else(|| {
                let remedy =
                    "Use a verb such as advance, march to, face, form, fire at, charge or hold.";
                Mistake::new(
                    span_of(words),
                    "this does not say what the troops are to do",
                    remedy,
                )
            });
        Verdict::Doubtful {
            mistake,
            readings,
            units: first.units.clone(),
        }
    }
}
