//! Reads a whole submission into each unit's orders.
//!
//! Every line is parsed before any is applied, since `everyone else` depends on them all. An order
//! with a mistake or a doubt in it changes no unit's orders.

use std::collections::BTreeSet;

use super::answering::numbers_taken;
use super::calling::MAX_OWN_GROUPS;
use super::english::RuleCheck;
use super::grammar::sentence::ParsedSentence;
use super::grammar::subject::{Remainder, Subject};
use super::joining::{JoinedOrder, Line, join_lines};
use super::offers::{Answer, HeldLine, Revived};
use super::order_book::OrderBook;
use super::refusal::Refusal;
use super::roster::Roster;
use super::sheet::Sheet;
use super::statement::{
    Content, ReadOrders, Statement, Unread, free_statements, statements, tidy_content,
};
use super::syntax::{Alarm, Group, Order, Signal};
use crate::error::Mistake;
use crate::id::UnitId;

/// Lines times the units that each is for, since `all` can make a short sheet a vast one.
const MAX_UNIT_LINES: usize = 100_000;
const MAX_ALARMS: usize = 16;
/// Past this many bad lines the rest is not read: it is not a sheet of orders.
const MAX_FAULTS: usize = 100;
/// The most notes, or sentences passed over, that are listed.
const MAX_LISTED: usize = 100;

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
            answers: Vec::new(),
            held: Vec::new(),
            written_to: BTreeSet::new(),
            revived: BTreeSet::new(),
        };
        let parsed = reader.parse(&sources);
        reader.apply_offers_taken(&parsed);
        for (source, statement) in parsed {
            reader.apply(source, statement);
        }
        reader.finish()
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
    /// What it says of the offers, each with its line.
    answers: Vec<(Answer, &'r JoinedOrder<'r>)>,
    /// Its own lines, in case any has to wait for a `yes`.
    held: Vec<HeldLine>,
    /// The units that its own lines are for.
    written_to: BTreeSet<UnitId>,
    /// The units whose held lines have been read again.
    revived: BTreeSet<UnitId>,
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
                    Content::Answer(answer) => self.answers.push((answer, source)),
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
    fn apply_offers_taken(&mut self, own_lines: &[(&JoinedOrder, Statement)]) {
        let numbers = match numbers_taken(&self.answers, &self.roster.offers) {
            Ok(numbers) => numbers,
            Err(faults) => return self.sheet.faults.extend(faults),
        };
        let Some(&(_, source)) = self.answers.first() else {
            return;
        };
        let open = self.roster.offers.open_numbers();
        let closed = numbers.iter().filter(|number| !open.contains(number));
        list(
            &mut self.sheet.passed_over,
            closed.map(|number| format!("yes {number} (no longer on offer)")),
        );
        let lapsed = self.sheet.offers.release(&self.given_new_moves(own_lines));
        list(&mut self.sheet.lapsed, lapsed);
        for order in self.sheet.offers.take(&numbers) {
            if let Err(mistake) = self.revive(&order) {
                let cause = format!(
                    "\"{}\" can no longer be taken: {}",
                    order.words, mistake.cause
                );
                let mistake = Mistake::new(0..source.text.len(), cause, mistake.remedy);
                self.sheet.faults.extend(source.faults(&mistake));
            }
        }
    }

    /// The units for which those lines replace any earlier order, and do not only amend it.
    fn given_new_moves(&self, lines: &[(&JoinedOrder, Statement)]) -> BTreeSet<UnitId> {
        let mut book = OrderBook::new(self.roster, self.check);
        let mut named = BTreeSet::<UnitId>::new();
        for (_, statement) in lines {
            if let Content::Orders(orders) = &statement.content
                && book.add_line(self.addressed(&orders.sentences)).is_ok()
            {
                named.extend(
                    orders
                        .sentences
                        .iter()
                        .flat_map(|sentence| sentence.subject.listed()),
                );
            }
        }
        let mut orders = book.finish();
        orders.retain(|unit, orders| named.contains(unit) && !orders.is_amendment);
        orders.into_keys().collect()
    }

    fn revive(&mut self, order: &Revived) -> Result<(), Mistake> {
        let sentences = match tidy_content(&order.words, self.roster) {
            Content::Orders(orders) => orders.sentences,
            Content::Unread(unread) => return Err(unread.mistake),
            _ => return Ok(()),
        };
        let is_listed = |unit: UnitId| {
            sentences
                .iter()
                .any(|sentence| sentence.subject.lists(unit))
        };
        let mut addressed = Vec::new();
        for sentence in &sentences {
            let subject = &sentence.subject;
            let is_of_rest = |unit: UnitId| {
                let fits = |rest: Remainder| {
                    self.roster
                        .unit(unit)
                        .is_some_and(|unit| unit.is_of_kind(rest.kind))
                };
                subject.rest.is_some_and(fits) && !is_listed(unit)
            };
            let mut units = order.units.clone();
            units.retain(|&unit| {
                (subject.lists(unit) || is_of_rest(unit)) && !subject.except.contains(&unit)
            });
            if !units.is_empty() {
                addressed.push((sentence, units));
            }
        }
        self.spoken_for.extend(&order.units);
        self.revived.extend(&order.units);
        self.orders.add_line(addressed)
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
        let units: BTreeSet<UnitId> = addressed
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
        self.written_to.extend(&units);
        list(&mut self.sheet.notes, orders.notes.iter().cloned());
        self.held.push(HeldLine {
            units,
            words: orders.words.clone(),
            offers: Vec::new(),
        });
        Ok(())
    }

    /// Only readings that the rules allow are offered.
    fn add_unread(&mut self, source: &JoinedOrder, typed: &str, unread: Unread) {
        let Unread {
            mut mistake,
            mut readings,
            units,
        } = unread;
        let mut offered_to = BTreeSet::new();
        readings.retain(|words| {
            let Content::Orders(orders) = tidy_content(words, self.roster) else {
                return false;
            };
            let addressed = self.addressed(&orders.sentences);
            let units: Vec<UnitId> = addressed
                .iter()
                .flat_map(|(_, units)| units)
                .copied()
                .collect();
            let is_allowed = !units.is_empty()
                && OrderBook::new(self.roster, self.check)
                    .add_line(addressed)
                    .is_ok();
            if is_allowed {
                offered_to.extend(units);
            }
            is_allowed
        });
        let offers = self.sheet.offers.number(readings);
        // The offers ask that already.
        if !offers.is_empty() && mistake.remedy.starts_with("Did you mean") {
            mistake.remedy = "Check the spelling.".to_owned();
        }
        self.sheet
            .faults
            .extend(source.faults_offering(&mistake, &offers));
        self.written_to.extend(&units);
        self.sheet.unmended.extend(&units);
        if !offers.is_empty() {
            self.held.push(HeldLine {
                units: offered_to,
                words: typed.trim().to_owned(),
                offers,
            });
        }
    }

    fn finish(self) -> Sheet {
        let mut sheet = self.sheet;
        sheet.orders = self.orders.finish();
        sheet.faults.sort_by_key(|fault| fault.line);
        // A line that only amends an offer that has just been taken leaves it held, for any later `yes`.
        let lapsed = sheet.offers.release(&(&self.written_to - &self.revived));
        list(&mut sheet.lapsed, lapsed);
        sheet.offers.add(self.held);
        if sheet.faults.is_empty() && sheet.signal.is_some_and(Signal::is_final) {
            list(
                &mut sheet.lapsed,
                sheet.offers.open().map(|line| line.words.clone()),
            );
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
