//! Reads a whole submission into each unit's orders.
//!
//! Every line is parsed before any is applied, since `everyone else` depends on them all. A line
//! with a mistake in it changes no unit's orders.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::calling::MAX_OWN_GROUPS;
use super::grammar::alarm::alarm;
use super::grammar::cursor::Cursor;
use super::grammar::line::{ParsedLine, peek_signal, with_cursor};
use super::grammar::naming::naming;
use super::grammar::sentence::ParsedSentence;
use super::grammar::subject::Subject;
use super::joining::{JoinedOrder, Line, join_lines};
use super::order_book::OrderBook;
use super::refusal::Refusal;
use super::roster::Roster;
use super::syntax::{Alarm, Group, Order, Orders, Signal};
use crate::error::{Fault, Mistake};
use crate::id::UnitId;

/// Raise it whenever the same text could be read as other orders. Each submission records it.
pub const READER_REVISION: u32 = 1;

/// The largest submission.
pub const MAX_MEGABYTES: u64 = 1;
/// Lines times the units that each is for, since `all` can make a short sheet a vast one.
const MAX_UNIT_LINES: usize = 100_000;
const MAX_ALARMS: usize = 16;
/// Past this many bad lines the rest is not read: it is not a sheet of orders.
const MAX_FAULTS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub orders: BTreeMap<UnitId, Orders>,
    pub signal: Option<Signal>,
    /// Present if the writer is to sleep. The signal is then `Ready`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alarm: Option<Alarm>,
    /// The groups that it makes. One with no units is disbanded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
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
        let lines: Vec<Line> = lines.into_iter().collect();
        let roster = &*roster.with_groups_made_in(lines.iter().map(|(_, line)| *line));
        let mut reader = SheetReader {
            roster,
            orders: OrderBook::new(roster, &check),
            sheet: Self::default(),
            spoken_for: BTreeSet::new(),
        };
        let parsed = reader.parse(join_lines(lines, roster));
        reader.apply(&parsed);
        reader.sheet.orders = reader.orders.finish();
        reader.sheet.faults.sort_by_key(|fault| fault.line);
        reader.sheet
    }

    /// Whether there was nothing to read.
    pub fn is_blank(&self) -> bool {
        self.orders.is_empty()
            && self.signal.is_none()
            && self.faults.is_empty()
            && self.groups.is_empty()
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
        if self.signal != Some(Signal::Ready) {
            self.alarm = None;
        }
    }
}

enum LineContent {
    Signal(Signal),
    Alarm(Alarm),
    Group(Group),
    Orders(ParsedLine),
}

fn content_of(cursor: &mut Cursor) -> Result<LineContent, Mistake> {
    if let Some(signal) = peek_signal(cursor) {
        return Ok(LineContent::Signal(signal));
    }
    if let Some(alarm) = cursor.attempt(alarm)? {
        return Ok(LineContent::Alarm(alarm));
    }
    if let Some(group) = naming(cursor)? {
        return Ok(LineContent::Group(group));
    }
    Ok(LineContent::Orders(ParsedLine::read(cursor)))
}

/// An order that is good grammar, though the rules may yet refuse it.
struct ParsedOrder<'a> {
    source: JoinedOrder<'a>,
    sentences: Vec<ParsedSentence>,
}

struct SheetReader<'r> {
    roster: &'r Roster,
    orders: OrderBook<'r>,
    sheet: Sheet,
    /// The units that are not part of `everyone else`.
    spoken_for: BTreeSet<UnitId>,
}

impl SheetReader<'_> {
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
            let line = match with_cursor(&source.text, self.roster, content_of).flatten() {
                Err(mistake) => ParsedLine::failed(mistake),
                Ok(LineContent::Orders(line)) => line,
                Ok(LineContent::Signal(signal)) => {
                    self.sheet.add_signal(signal, &source);
                    continue;
                }
                Ok(LineContent::Alarm(alarm)) => {
                    self.add_alarm(alarm, &source);
                    continue;
                }
                Ok(LineContent::Group(group)) => {
                    self.add_group(group, &source);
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

    /// Several requests to be woken are alternatives.
    fn add_alarm(&mut self, alarm: Alarm, source: &JoinedOrder) {
        let all = self.sheet.alarm.get_or_insert_default();
        all.on_contact |= alarm.on_contact;
        all.when.extend(alarm.when);
        if all.when.len() > MAX_ALARMS {
            all.when.truncate(MAX_ALARMS);
            let mistake = Mistake::new(
                0..source.text.len(),
                "there are too many things to be woken by",
                format!("Keep to {MAX_ALARMS}."),
            );
            self.sheet.faults.extend(source.faults(&mistake));
        }
        self.sheet.add_signal(Signal::Ready, source);
    }

    /// The roster has the group already, unless it is one too many.
    fn add_group(&mut self, group: Group, source: &JoinedOrder) {
        let made = if group.units.is_empty() {
            Some(group)
        } else {
            self.roster.own_group(&group)
        };
        let Some(made) = made else {
            let cause = format!("you can have at most {MAX_OWN_GROUPS} groups of your own");
            let mistake = Mistake::new(0..source.text.len(), cause, "Disband one first.");
            self.sheet.faults.extend(source.faults(&mistake));
            return;
        };
        self.sheet
            .groups
            .retain(|earlier| !made.is_called(&earlier.name));
        self.sheet.groups.push(made);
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
            let addressed: Vec<_> = order
                .sentences
                .iter()
                .map(|sentence| (sentence, self.units_in(&sentence.subject)))
                .collect();
            if let Err(mistake) = self.orders.add_line(addressed) {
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
