//! Reads a whole submission, line by line, and joins each unit's lines into its orders.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::clause::Clause;
use super::cursor::Cursor;
use super::names::{Allegiance, Roster};
use super::sentence::Sentence;
use super::syntax::{Counter, Order, Orders, Step};
use crate::error::{Fault, Mistake};
use crate::id::UnitId;
use crate::text::lexer::{self, Token};

/// The largest submission.
pub const MAX_MEGABYTES: u64 = 1;
const MAX_LINE: usize = 1000;
const MAX_STEPS: usize = 40;
const MAX_COUNTERS: usize = 10;
/// Lines times the units that each is for, since `all` can make a short sheet a vast one.
const MAX_UNIT_LINES: usize = 100_000;
/// Past this many bad lines the rest is not read: it is not a sheet of orders.
const MAX_FAULTS: usize = 100;

/// What a commander says about the turn as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// The orders that now stand will do.
    Ready,
    /// Do not resolve before the deadline.
    Wait,
    /// Give this battle up, and march away with what is left.
    Withdraw,
}

/// One line, with its number in the file or mail.
pub type Line<'a> = (usize, &'a str);

/// A rule set's objection to a clause: the cause, and the remedy.
pub type Refusal = (String, String);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub orders: BTreeMap<UnitId, Orders>,
    pub signal: Option<Signal>,
    pub faults: Vec<Fault>,
    /// The units that the bad lines were meant for, where that much could be read.
    pub unmended: BTreeSet<UnitId>,
}

impl Sheet {
    /// Reads `lines`. `check` is asked of each unit that is ordered, and of each of its steps and its fire.
    pub fn read<'a>(
        lines: impl IntoIterator<Item = Line<'a>>,
        roster: &Roster,
        check: impl Fn(UnitId, &Order) -> Result<(), Refusal>,
    ) -> Self {
        let mut sheet = Self::default();
        let (mut read, mut mentioned, mut work) = (Vec::new(), Vec::new(), 0);
        let lines = super::joining::joined(lines, roster);
        for joined in &lines {
            let (line, known) = (joined.text.as_str(), mentioned.len());
            let reading = match tokens(line) {
                _ if sheet.faults.len() >= MAX_FAULTS || work > MAX_UNIT_LINES => {
                    let mistake = Mistake::new(
                        0..1,
                        "there are too many orders or bad lines before this, so the rest was not read",
                        "Check that this is the right text.",
                    );
                    sheet.faults.extend(joined.faults(mistake));
                    break;
                }
                Ok(tokens) => {
                    let mut cursor = Cursor { line, tokens: &tokens, at: 0, roster };
                    cursor.skip_bullet();
                    if let Some(signal) = cursor.signal() {
                        if let Err(mistake) = sheet.take_signal(signal, line) {
                            sheet.faults.extend(joined.faults(mistake));
                        }
                        continue;
                    }
                    cursor.sentences(&mut mentioned)
                }
                Err(mistake) => Err(mistake),
            };
            match reading {
                Ok(sentences) => {
                    let subjects = sentences.iter().map(|sentence| &sentence.subject);
                    work += subjects
                        .map(|subject| {
                            subject.named.len() + subject.swept.len() + subject.rest.map_or(0, |_| roster.units.len())
                        })
                        .sum::<usize>();
                    read.push((joined, sentences));
                }
                Err(mistake) => {
                    sheet.faults.extend(joined.faults(mistake));
                    sheet.unmended.extend(&mentioned[known..]);
                }
            }
        }
        // Even a bad line takes the units that it names out of `everyone else`.
        let sentences = || read.iter().flat_map(|(_, sentences)| sentences);
        let units_of = |sentence: &Sentence| [&sentence.subject.named[..], &sentence.subject.swept].concat();
        let is_spoken_for: BTreeSet<UnitId> = mentioned.into_iter().chain(sentences().flat_map(units_of)).collect();
        let mut swept = BTreeSet::new();
        for (joined, sentences) in &read {
            let mut changed = BTreeMap::new();
            let added = sentences.iter().try_for_each(|sentence| {
                let rest = roster.units.iter().take(sentence.subject.rest.map_or(0, |_| usize::MAX)).filter(|unit| {
                    let is_of_kind = sentence.subject.rest.flatten().is_none_or(|kind| unit.kind == kind);
                    is_of_kind && unit.standing == Allegiance::Mine && unit.in_play && !is_spoken_for.contains(&unit.id)
                });
                let units: BTreeSet<UnitId> = units_of(sentence).into_iter().chain(rest.map(|unit| unit.id)).collect();
                units.into_iter().filter(|unit| !sentence.subject.except.contains(unit)).try_for_each(|unit| {
                    let orders =
                        changed.entry(unit).or_insert_with(|| sheet.orders.get(&unit).cloned().unwrap_or_default());
                    let is_named = sentence.subject.named.contains(&unit);
                    // `all: advance 3` and then `guns: hold` keeps the guns still.
                    if sentence.when.is_none()
                        && is_named
                        && swept.remove(&unit)
                        && sentence.clauses[0].0 == Clause::Hold
                    {
                        orders.plain.steps.clear();
                    } else if !is_named {
                        swept.insert(unit);
                    }
                    join(orders, sentence, |part| check(unit, part))
                })
            });
            match added {
                Ok(()) => sheet.orders.extend(changed),
                Err(mistake) if sheet.faults.len() <= MAX_FAULTS => {
                    sheet.faults.extend(joined.faults(mistake));
                    sheet.unmended.extend(sentences.iter().flat_map(|sentence| &sentence.subject.named));
                }
                Err(_) => break,
            }
        }
        sheet.faults.sort_by_key(|fault| fault.line);
        sheet
    }

    /// The last signal counts, except that none undoes a withdrawal unseen.
    fn take_signal(&mut self, signal: Signal, line: &str) -> Result<(), Mistake> {
        match (self.signal, signal) {
            (Some(Signal::Withdraw), Signal::Ready) => {}
            (Some(Signal::Withdraw), Signal::Wait) => {
                return Err(Mistake::new(0..line.len(), "the army cannot both withdraw and wait", "Keep just one."));
            }
            _ => self.signal = Some(signal),
        }
        Ok(())
    }

    /// Whether there was nothing to read.
    pub fn is_blank(&self) -> bool {
        self.orders.is_empty() && self.signal.is_none() && self.faults.is_empty()
    }
}

/// The tokens of a line, up to any comment.
pub(super) fn tokens(line: &str) -> Result<Vec<Token>, Mistake> {
    let line = without_comment(line).trim_end();
    if line.len() > MAX_LINE {
        let remedy = format!("Keep each to {MAX_LINE} characters. Several lines for one unit are joined.");
        return Err(Mistake::new(0..1, "this line is too long", remedy));
    }
    Ok(lexer::tokens(line))
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

/// Adds one sentence to a unit's orders.
fn join(
    orders: &mut Orders,
    sentence: &Sentence,
    check: impl Fn(&Order) -> Result<(), Refusal>,
) -> Result<(), Mistake> {
    let too_many =
        |what: &str, most: usize| (format!("a unit can have at most {most} {what}"), "Send the rest later.".to_owned());
    let counters = orders.counters.len();
    let order = match &sentence.when {
        Some(when) => &mut orders.counters.push_mut(Counter { when: when.clone(), then: Order::default() }).then,
        None => &mut orders.plain,
    };
    for (clause, span) in &sentence.clauses {
        let part = match clause {
            Clause::Step(step) => Order { steps: vec![Step::clone(step)], fire: None },
            Clause::Fire(fire) => Order { steps: Vec::new(), fire: Some(*fire) },
            Clause::Hold => Order::default(),
        };
        let checked = check(&part).and_then(|()| match (order.fire, part.fire) {
            (Some(earlier), Some(later)) if earlier != later && is_same_line(sentence) => {
                Err(("a unit has one fire order, which applies throughout".to_owned(), "Keep just one.".to_owned()))
            }
            _ if order.steps.len() + part.steps.len() > MAX_STEPS => Err(too_many("steps", MAX_STEPS)),
            _ if sentence.when.is_some() && counters == MAX_COUNTERS => Err(too_many("\"if\" orders", MAX_COUNTERS)),
            _ => Ok(()),
        });
        checked.map_err(|(cause, remedy)| Mistake::new(span.clone(), cause, remedy))?;
        order.steps.extend(part.steps);
        order.fire = part.fire.or(order.fire);
    }
    Ok(())
}

/// Whether the sentence itself has two fire clauses. A later line may overrule an earlier one, as after `all`.
fn is_same_line(sentence: &Sentence) -> bool {
    sentence.clauses.iter().filter(|(clause, _)| matches!(clause, Clause::Fire(_))).count() > 1
}

impl Cursor<'_> {
    /// `ready` or `wait`, alone on the line.
    pub(super) fn signal(&mut self) -> Option<Signal> {
        const SIGNALS: super::vocabulary::Phrases<Signal> = &[
            ("ready|i am ready|im ready|we are ready|all ready|no change|no new orders|orders stand", Signal::Ready),
            ("wait|please wait|not ready|wait for the deadline", Signal::Wait),
            (
                "withdraw the army|withdraw my army|withdraw our army|the army withdraws|quit the field",
                Signal::Withdraw,
            ),
        ];
        let start = self.at;
        let signal = self.pick(SIGNALS);
        while self.mark(".,") || self.eat(super::vocabulary::TAGS) {}
        if signal.is_none() || !self.is_done() {
            self.at = start;
            return None;
        }
        signal
    }
}
