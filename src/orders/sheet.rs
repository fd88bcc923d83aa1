//! Reads a whole submission into each unit's orders.
//!
//! Every line is parsed before any is applied, since `everyone else` depends on them all. An order
//! with a mistake or a doubt in it changes no unit's orders.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::calling::MAX_OWN_GROUPS;
use super::english::RuleCheck;
use super::grammar::sentence::ParsedSentence;
use super::grammar::subject::Subject;
use super::joining::{JoinedOrder, Line, join_lines};
use super::offers::{Answer, HeldLine, Offers};
use super::order_book::OrderBook;
use super::refusal::Refusal;
use super::roster::Roster;
use super::statement::{
    Content, ReadOrders, Statement, Unread, free_statements, statements, tidy_content,
};
use super::syntax::{Alarm, Group, Order, Orders, Signal};
use crate::error::{Fault, Mistake, Offer};
use crate::id::UnitId;

/// Raise it whenever the same text could be read as other orders. Each submission records it.
pub const READER_REVISION: u32 = 2;

/// The largest submission.
pub const MAX_MEGABYTES: u64 = 1;
/// Lines times the units that each is for, since `all` can make a short sheet a vast one.
const MAX_UNIT_LINES: usize = 100_000;
const MAX_ALARMS: usize = 16;
/// Past this many bad lines the rest is not read: it is not a sheet of orders.
const MAX_FAULTS: usize = 100;
/// The most notes, or sentences passed over, that are listed.
const MAX_LISTED: usize = 100;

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
    /// Those that stand once it is stored, whether it or an earlier sheet made them.
    #[serde(default, skip_serializing_if = "Offers::is_unused")]
    pub offers: Offers,
    /// The sentences that gave no order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// The reasons and exhortations in its orders, which change nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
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
        let sources = join_lines(lines, roster);
        let mut reader = SheetReader {
            roster,
            check: &check,
            orders: OrderBook::new(roster, &check),
            sheet: Self {
                offers: roster.offers.clone(),
                ..Self::default()
            },
            spoken_for: BTreeSet::new(),
            taken: Vec::new(),
            held: Vec::new(),
            written_to: BTreeSet::new(),
        };
        let parsed = reader.parse(&sources);
        reader.apply_offers_taken();
        for (source, statement) in parsed {
            reader.apply(source, statement);
        }
        reader.finish()
    }

    /// Whether there was nothing to read.
    pub fn is_blank(&self) -> bool {
        self.orders.is_empty()
            && self.signal.is_none()
            && self.faults.is_empty()
            && self.groups.is_empty()
    }

    /// The `text` that it was read from, with an offer's words in place of those that were in doubt.
    pub fn with_offer_written_out(&self, text: &str, number: u32) -> String {
        let offer_in =
            |offers: &[Offer]| offers.iter().find(|offer| offer.number == number).cloned();
        let doubtful = self
            .offers
            .open()
            .find(|line| offer_in(&line.offers).is_some());
        let fault = self
            .faults
            .iter()
            .find_map(|fault| Some((fault.line, offer_in(&fault.offers)?)));
        let (Some(doubtful), Some((number, offer))) = (doubtful, fault) else {
            return text.to_owned();
        };
        let mut lines = Vec::new();
        for (own_number, line) in (1..).zip(text.lines()) {
            // An order over several lines has a fault for each of them.
            let is_part = doubtful.words.contains(line.trim())
                && self
                    .faults
                    .iter()
                    .any(|fault| fault.line == own_number && fault.offers.is_empty());
            if own_number == number && line.contains(&doubtful.words) {
                let stop = if line.trim_end().ends_with(&doubtful.words) {
                    ""
                } else {
                    "."
                };
                lines.push(line.replacen(&doubtful.words, &format!("{}{stop}", offer.words), 1));
            } else if own_number == number {
                lines.push(offer.words.clone());
            } else if !is_part {
                lines.push(line.to_owned());
            }
        }
        lines.join("\n")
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

struct SheetReader<'r> {
    roster: &'r Roster,
    check: RuleCheck<'r>,
    orders: OrderBook<'r>,
    sheet: Sheet,
    /// The units that are not part of `everyone else`.
    spoken_for: BTreeSet<UnitId>,
    /// The numbers of the offers that it takes, each with the line that says so.
    taken: Vec<(u32, &'r JoinedOrder<'r>)>,
    /// Its own lines, in case any has to wait for a `yes`.
    held: Vec<HeldLine>,
    /// The units that its own lines are for.
    written_to: BTreeSet<UnitId>,
}

impl<'r> SheetReader<'r> {
    /// Puts whatever is not for troops on the sheet, and returns the rest.
    fn parse(&mut self, sources: &'r [JoinedOrder<'r>]) -> Vec<(&'r JoinedOrder<'r>, Statement)> {
        let mut parsed = Vec::new();
        let mut unit_lines = 0;
        let mut bad_lines = 0;
        for source in sources {
            if bad_lines + self.sheet.faults.len() >= MAX_FAULTS || unit_lines > MAX_UNIT_LINES {
                let mistake = Mistake::new(
                    0..1,
                    "there are too many orders or bad lines before this, so the rest was not read",
                    "Check that this is the right text.",
                );
                self.sheet.faults.extend(source.faults(&mistake));
                break;
            }
            for Statement { span, content } in statements(&source.text, self.roster, self.check) {
                match &content {
                    Content::Orders(orders) => {
                        for sentence in &orders.sentences {
                            self.spoken_for.extend(sentence.subject.listed());
                            unit_lines += self.most_units_in(&sentence.subject);
                        }
                    }
                    Content::Unread(unread) => {
                        self.spoken_for.extend(&unread.units);
                        bad_lines += 1;
                    }
                    _ => {}
                }
                match content {
                    Content::Signal(signal) => self.sheet.add_signal(signal, source),
                    Content::Alarm(alarm) => self.add_alarm(alarm, source),
                    Content::Group(group) => self.add_group(group, source),
                    Content::Answer(answer) => self.add_answer(answer, source),
                    Content::Chat => list(
                        &mut self.sheet.passed_over,
                        [source.text[span].trim().to_owned()],
                    ),
                    content => parsed.push((source, Statement { span, content })),
                }
            }
        }
        parsed
    }

    fn add_answer(&mut self, answer: Answer, source: &'r JoinedOrder<'r>) {
        let mut numbers: Vec<u32> = self.taken.iter().map(|(number, _)| *number).collect();
        let answer = match answer {
            Answer::Numbers(more) => {
                numbers.extend(more);
                numbers.sort_unstable();
                numbers.dedup();
                Answer::Numbers(numbers)
            }
            Answer::All => Answer::All,
        };
        match self.roster.offers.numbers_in(answer, 0..source.text.len()) {
            Ok(numbers) => {
                self.taken = numbers.into_iter().map(|number| (number, source)).collect()
            }
            Err(mistake) => self.sheet.faults.extend(source.faults(&mistake)),
        }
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

    /// They were written before anything else on the sheet, and so come first.
    fn apply_offers_taken(&mut self) {
        let Some(&(_, source)) = self.taken.first() else {
            return;
        };
        let numbers: Vec<u32> = self.taken.iter().map(|(number, _)| *number).collect();
        for words in self.sheet.offers.take(&numbers) {
            let added = match tidy_content(&words, self.roster) {
                Content::Orders(orders) => {
                    let mut addressed = self.addressed(&orders.sentences);
                    // Whoever the "everyone else" of that day left out has orders now.
                    for (sentence, units) in &mut addressed {
                        units.retain(|unit| {
                            sentence.subject.lists(*unit) || self.roster.offers.is_for(*unit)
                        });
                        self.spoken_for.extend(units.iter());
                    }
                    self.orders.add_line(addressed)
                }
                Content::Unread(unread) => Err(unread.mistake),
                _ => Ok(()),
            };
            if let Err(mistake) = added {
                let cause = format!("\"{words}\" can no longer be taken: {}", mistake.cause);
                let mistake = Mistake::new(0..source.text.len(), cause, mistake.remedy);
                self.sheet.faults.extend(source.faults(&mistake));
            }
        }
    }

    /// Adds an order to those of its units, or else puts its mistake on the sheet.
    fn apply(&mut self, source: &JoinedOrder, Statement { span, content }: Statement) {
        let orders = match content {
            Content::Orders(orders) => orders,
            Content::Unread(unread) => return self.add_unread(source, &source.text[span], unread),
            _ => return,
        };
        let Err(refused) = self.add_orders(&orders) else {
            return;
        };
        if self.sheet.faults.len() > MAX_FAULTS {
            return;
        }
        if !orders.is_as_typed {
            let mistake = Mistake {
                span: span.clone(),
                ..refused.mistake
            };
            return self.add_unread(source, &source.text[span], Unread { mistake, ..refused });
        }
        // Read as free English, it may come to something that the rules have.
        let (mistake, units) = (refused.mistake.clone(), refused.units.clone());
        let mut again = free_statements(&orders.words, self.roster, self.check, refused);
        let readings = match again
            .pop()
            .filter(|_| again.is_empty())
            .map(|only| only.content)
        {
            Some(Content::Orders(orders)) if self.add_orders(&orders).is_ok() => return,
            Some(Content::Unread(unread)) => unread.readings,
            _ => Vec::new(),
        };
        self.add_unread(
            source,
            &orders.words,
            Unread {
                mistake,
                readings,
                units,
            },
        );
    }

    fn add_orders(&mut self, orders: &ReadOrders) -> Result<(), Unread> {
        let addressed = self.addressed(&orders.sentences);
        let units: Vec<UnitId> = addressed
            .iter()
            .flat_map(|(_, units)| units)
            .copied()
            .collect();
        let named = orders
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.subject.named)
            .copied()
            .collect();
        if let Err(mistake) = self.orders.add_line(addressed) {
            return Err(Unread {
                mistake,
                readings: Vec::new(),
                units: named,
            });
        }
        self.written_to.extend(units);
        list(&mut self.sheet.notes, orders.notes.iter().cloned());
        self.held.push(HeldLine {
            units: named,
            words: orders.words.clone(),
            offers: Vec::new(),
        });
        Ok(())
    }

    /// Only readings that the rules allow are offered.
    fn add_unread(&mut self, source: &JoinedOrder, typed: &str, unread: Unread) {
        let Unread {
            mistake,
            mut readings,
            units,
        } = unread;
        let mut offered_to = BTreeSet::new();
        readings.retain(|words| {
            let Content::Orders(orders) = tidy_content(words, self.roster) else {
                return false;
            };
            let addressed = self.addressed(&orders.sentences);
            offered_to.extend(addressed.iter().flat_map(|(_, units)| units));
            OrderBook::new(self.roster, self.check)
                .add_line(addressed)
                .is_ok()
        });
        let offers = self.sheet.offers.number(readings);
        self.sheet
            .faults
            .extend(source.faults_offering(&mistake, &offers));
        self.written_to.extend(&units);
        self.sheet.unmended.extend(&units);
        if !offers.is_empty() {
            self.held.push(HeldLine {
                units: if offered_to.is_empty() {
                    units
                } else {
                    offered_to
                },
                words: typed.trim().to_owned(),
                offers,
            });
        }
    }

    fn finish(self) -> Sheet {
        let mut sheet = self.sheet;
        sheet.orders = self.orders.finish();
        sheet.faults.sort_by_key(|fault| fault.line);
        sheet.offers.follow_with(self.held, &self.written_to);
        if sheet.faults.is_empty() && sheet.signal.is_some_and(Signal::is_final) {
            sheet.offers.lines.clear();
        }
        sheet
    }

    /// Each sentence with the units that it is for.
    fn addressed<'s>(
        &self,
        sentences: &'s [ParsedSentence],
    ) -> Vec<(&'s ParsedSentence, BTreeSet<UnitId>)> {
        let with_units =
            |sentence: &'s ParsedSentence| (sentence, self.units_in(&sentence.subject));
        sentences.iter().map(with_units).collect()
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

fn list(listed: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for words in more {
        if listed.len() < MAX_LISTED && words.contains(char::is_alphanumeric) {
            listed.push(words);
        }
    }
}
