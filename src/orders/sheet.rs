//! Reads a whole submission into each unit's orders.
//!
//! Every line is parsed before any is applied, since `everyone else` depends on them all. A line
//! with a mistake in it changes no unit's orders.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::grammar::clause::Instruction;
use super::grammar::line::{ParsedLine, peek_signal, with_cursor};
use super::grammar::sentence::ParsedSentence;
use super::grammar::subject::Subject;
use super::joining::{JoinedOrder, Line, join_lines};
use super::refusal::Refusal;
use super::roster::Roster;
use super::sweeps::{EarlierSteps, Sweeps};
use super::syntax::{IfOrder, Order, Orders, Signal};
use crate::error::{Fault, Mistake};
use crate::id::UnitId;

/// The largest submission.
pub const MAX_MEGABYTES: u64 = 1;
const MAX_STEPS: usize = 40;
const MAX_COUNTERS: usize = 10;
/// Lines times the units that each is for, since `all` can make a short sheet a vast one.
const MAX_UNIT_LINES: usize = 100_000;
/// Past this many bad lines the rest is not read: it is not a sheet of orders.
const MAX_FAULTS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub orders: BTreeMap<UnitId, Orders>,
    pub signal: Option<Signal>,
    pub faults: Vec<Fault>,
    /// The units that the bad lines were meant for, where that much could be read.
    pub unmended: BTreeSet<UnitId>,
}

impl Sheet {
    /// Reads `lines`. `check` is asked of each unit that is ordered, and of each of its steps and
    /// its fire.
    pub fn read<'a>(
        lines: impl IntoIterator<Item = Line<'a>>,
        roster: &Roster,
        check: impl Fn(UnitId, &Order) -> Result<(), Refusal>,
    ) -> Self {
        let mut reader = SheetReader {
            roster,
            check,
            sheet: Self::default(),
            spoken_for: BTreeSet::new(),
            sweeps: Sweeps::default(),
        };
        let parsed = reader.parse(join_lines(lines, roster));
        reader.apply(&parsed);
        reader.sheet.faults.sort_by_key(|fault| fault.line);
        reader.sheet
    }

    /// Whether there was nothing to read.
    pub fn is_blank(&self) -> bool {
        self.orders.is_empty() && self.signal.is_none() && self.faults.is_empty()
    }

    /// The last signal counts, except that none silently undoes a withdrawal.
    fn add_signal(&mut self, signal: Signal, source: &JoinedOrder) {
        match (self.signal, signal) {
            (Some(Signal::Withdraw), Signal::Ready) => {}
            (Some(Signal::Withdraw), Signal::Wait) => {
                let cause = "the army cannot both withdraw and wait";
                let mistake = Mistake::new(0..source.text.len(), cause, "Keep just one.");
                self.faults.extend(source.faults(&mistake));
            }
            _ => self.signal = Some(signal),
        }
    }
}

enum LineContent {
    Signal(Signal),
    Orders(ParsedLine),
}

fn content_of(line: &str, roster: &Roster) -> LineContent {
    let content = with_cursor(line, roster, |cursor| match peek_signal(cursor) {
        Some(signal) => LineContent::Signal(signal),
        None => LineContent::Orders(ParsedLine::read(cursor)),
    });
    content.unwrap_or_else(|mistake| LineContent::Orders(ParsedLine::failed(mistake)))
}

/// An order that is good grammar, though the rules may yet refuse it.
struct ParsedOrder<'a> {
    source: JoinedOrder<'a>,
    sentences: Vec<ParsedSentence>,
}

struct SheetReader<'r, Check> {
    roster: &'r Roster,
    check: Check,
    sheet: Sheet,
    /// The units that are not part of `everyone else`.
    spoken_for: BTreeSet<UnitId>,
    sweeps: Sweeps,
}

impl<Check: Fn(UnitId, &Order) -> Result<(), Refusal>> SheetReader<'_, Check> {
    /// Puts signals and mistakes of grammar on the sheet, and returns the other orders.
    fn parse<'a>(&mut self, orders: Vec<JoinedOrder<'a>>) -> Vec<ParsedOrder<'a>> {
        let mut parsed = Vec::new();
        let mut unit_lines = 0;
        for source in orders {
            if self.sheet.faults.len() >= MAX_FAULTS || unit_lines > MAX_UNIT_LINES {
                let mistake = Mistake::new(
                    0..1,
                    "there are too many orders or bad lines before this, so the rest was not read",
                    "Check that this is the right text.",
                );
                self.sheet.faults.extend(source.faults(&mistake));
                break;
            }
            let line = match content_of(&source.text, self.roster) {
                LineContent::Orders(line) => line,
                LineContent::Signal(signal) => {
                    self.sheet.add_signal(signal, &source);
                    continue;
                }
            };
            self.spoken_for.extend(line.spoken_for());
            match line.sentences {
                Ok(sentences) => {
                    for sentence in &sentences {
                        unit_lines += self.most_units_in(&sentence.subject);
                    }
                    parsed.push(ParsedOrder { source, sentences });
                }
                Err(mistake) => {
                    self.sheet.faults.extend(source.faults(&mistake));
                    self.sheet.unmended.extend(line.named);
                }
            }
        }
        parsed
    }

    fn most_units_in(&self, subject: &Subject) -> usize {
        let listed = subject.named.len() + subject.swept.len();
        if subject.rest.is_some() {
            listed + self.roster.units.len()
        } else {
            listed
        }
    }

    /// Adds each order to those of its units, or else puts its mistake on the sheet.
    fn apply(&mut self, orders: &[ParsedOrder]) {
        for order in orders {
            match self.orders_after(&order.sentences) {
                Ok(changed) => self.sheet.orders.extend(changed),
                Err(mistake) => {
                    if self.sheet.faults.len() > MAX_FAULTS {
                        break;
                    }
                    self.sheet.faults.extend(order.source.faults(&mistake));
                    for sentence in &order.sentences {
                        self.sheet.unmended.extend(&sentence.subject.named);
                    }
                }
            }
        }
    }

    /// What the orders of each unit in `sentences` would be with those added.
    fn orders_after(
        &mut self,
        sentences: &[ParsedSentence],
    ) -> Result<BTreeMap<UnitId, Orders>, Mistake> {
        let mut changed = BTreeMap::new();
        for sentence in sentences {
            for unit in self.units_in(&sentence.subject) {
                let orders = changed
                    .entry(unit)
                    .or_insert_with(|| self.sheet.orders.get(&unit).cloned().unwrap_or_default());
                if self.sweeps.record(unit, sentence) == EarlierSteps::Cancelled {
                    orders.plain.steps.clear();
                }
                add_sentence(orders, sentence, |addition| (self.check)(unit, addition))?;
            }
        }
        Ok(changed)
    }

    fn units_in(&self, subject: &Subject) -> BTreeSet<UnitId> {
        let mut units: BTreeSet<UnitId> = subject.listed().copied().collect();
        if let Some(rest) = subject.rest {
            for unit in self.roster.commanded() {
                if unit.is_of_kind(rest.kind) && !self.spoken_for.contains(&unit.id) {
                    units.insert(unit.id);
                }
            }
        }
        units.retain(|unit| !subject.except.contains(unit));
        units
    }
}

/// Adds one sentence to a unit's orders.
fn add_sentence(
    orders: &mut Orders,
    sentence: &ParsedSentence,
    check: impl Fn(&Order) -> Result<(), Refusal>,
) -> Result<(), Mistake> {
    let has_too_many_counters = sentence.when.is_some() && orders.counters.len() == MAX_COUNTERS;
    let order = match &sentence.when {
        Some(when) => {
            let counter = IfOrder {
                when: when.value.clone(),
                then: Order::default(),
            };
            &mut orders.counters.push_mut(counter).then
        }
        None => &mut orders.plain,
    };
    for instruction in &sentence.instructions {
        let as_mistake =
            |Refusal { cause, remedy }| Mistake::new(instruction.span.clone(), cause, remedy);
        let addition = as_order(&instruction.value);
        check(&addition).map_err(as_mistake)?;
        check_addition(order, &addition, sentence).map_err(as_mistake)?;
        if has_too_many_counters {
            return Err(as_mistake(too_many("\"if\" orders", MAX_COUNTERS)));
        }
        order.steps.extend(addition.steps);
        order.fire = addition.fire.or(order.fire);
    }
    Ok(())
}

fn as_order(instruction: &Instruction) -> Order {
    match instruction {
        Instruction::Step(step) => Order {
            steps: vec![step.clone()],
            fire: None,
        },
        Instruction::Fire(fire) => Order {
            steps: Vec::new(),
            fire: Some(*fire),
        },
        Instruction::Hold => Order::default(),
    }
}

/// Whether `order` can take `addition`, which is a part of `sentence`.
fn check_addition(
    order: &Order,
    addition: &Order,
    sentence: &ParsedSentence,
) -> Result<(), Refusal> {
    // A later line may overrule an earlier one's fire, as after `all`, but not its own.
    if let Some(earlier) = order.fire
        && let Some(later) = addition.fire
        && earlier != later
        && has_several_fire_orders(sentence)
    {
        let cause = "a unit has one fire order, which applies throughout";
        return Err(Refusal::new(cause.to_owned(), "Keep just one.".to_owned()));
    }
    if order.steps.len() + addition.steps.len() > MAX_STEPS {
        return Err(too_many("steps", MAX_STEPS));
    }
    Ok(())
}

fn has_several_fire_orders(sentence: &ParsedSentence) -> bool {
    let instructions = sentence.instructions.iter();
    let fire_orders =
        instructions.filter(|instruction| matches!(instruction.value, Instruction::Fire(_)));
    fire_orders.count() > 1
}

fn too_many(what: &str, most: usize) -> Refusal {
    let cause = format!("a unit can have at most {most} {what}");
    Refusal::new(cause, "Send the rest later.".to_owned())
}
