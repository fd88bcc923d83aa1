//! Compares the read-backs that a player has kept with the orders that the log has in their name.
//!
//! A receipt shows that no line was changed. It cannot show that the line says what the mail did,
//! or that no other orders were added after it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::findings::{Finding, FindingKind, forgery, who_can_check};
use super::receipts::KeptMail;
use crate::error::Result;
use crate::history::{AdminEvent, Commit, Entry, State, Submission};
use crate::id::CommanderId;
use crate::orders::Signal;
use crate::report::{self, ORDERS_RECEIVED, RESIGNED, SOME_NOT_READ};
use crate::store::chain::{RELEASE, damaged};
use crate::text::unspaced;
use crate::view::View;

/// The most characters of a player's orders that a finding quotes.
const MAX_QUOTED_CHARS: usize = 300;

/// How the line that reads back each signal begins.
const SIGNAL_LINES: [(Signal, &str); 3] = [
    (Signal::Ready, "You are ready"),
    (Signal::Wait, "You asked for the turn"),
    (Signal::Withdraw, "Your army is to"),
];

#[derive(Default)]
pub struct ReadBackResults {
    /// How many read-backs agree with the log.
    pub agreed: usize,
    pub unchecked: Vec<Finding>,
}

/// `vouched` are the lines for which a receipt was given by hand, as a player's page shows one.
pub fn check_read_backs(
    log: &Path,
    commits: &[Commit],
    mail: &[KeptMail],
    vouched: &[usize],
) -> Result<ReadBackResults> {
    if !mail.iter().any(has_read_back_subject) {
        return Ok(ReadBackResults::default());
    }
    let mut mail_by_line: BTreeMap<usize, Vec<&KeptMail>> = BTreeMap::new();
    for kept in mail {
        mail_by_line.entry(kept.line).or_default().push(kept);
    }
    let mut checker = ReadBackChecker::default();
    let mut state = State::before(commits)?;
    for (number, commit) in (1..).zip(commits) {
        let line = LineWithMail {
            number,
            commit,
            mail: mail_by_line.remove(&number).unwrap_or_default(),
            is_vouched: vouched.contains(&number),
        };
        checker
            .check_line(&mut state, &line)
            .map_err(|error| damaged(log, number, error))?;
    }
    Ok(checker.finish())
}

/// A line of the log, with the mail that has its receipt.
struct LineWithMail<'a> {
    number: usize,
    commit: &'a Commit,
    mail: Vec<&'a KeptMail>,
    /// Whether its receipt was given by hand.
    is_vouched: bool,
}

impl LineWithMail<'_> {
    fn finding(&self, state: &State, text: String) -> Finding {
        Finding {
            line: self.number,
            turn: state.battle().track.turn_in_hand(),
            kind: FindingKind::ReadBack,
            text,
        }
    }
}

/// One person in one seat. A seat may change hands, and the next holder has other mail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeatHolder {
    commander: CommanderId,
    tenure: u32,
}

impl SeatHolder {
    fn of(state: &State, commander: CommanderId) -> Self {
        Self {
            commander,
            tenure: state.player(commander).tenure,
        }
    }
}

#[derive(Default)]
struct ReadBackChecker {
    results: ReadBackResults,
    /// Those of whom any read-back is among the mail.
    mail_owners: BTreeSet<SeatHolder>,
    /// What was done in someone's name that no mail here acknowledges.
    unacknowledged: Vec<(SeatHolder, Finding)>,
}

impl ReadBackChecker {
    /// Checks a line against its mail, and applies it to the state.
    fn check_line(&mut self, state: &mut State, line: &LineWithMail) -> Result<()> {
        let entries = &line.commit.entries;
        let stores_orders = entries
            .iter()
            .any(|entry| matches!(entry, Entry::Submitted(_)));
        if !stores_orders
            && let Some(kept) = line.mail.iter().find(|kept| has_read_back_subject(kept))
        {
            let subject = &kept.subject;
            return Err(forgery(format!(
                "the mail \"{subject}\" reads orders back, and this line stores none"
            )));
        }
        state.apply_watched(line.commit, |state, entry| {
            self.check_entry(state, line, entry)
        })
    }

    fn check_entry(&mut self, state: &State, line: &LineWithMail, entry: &Entry) -> Result<()> {
        match entry {
            Entry::Submitted(submission) if !submission.by_deputy => {
                self.check_submission(state, line, submission)?;
            }
            Entry::Admin(AdminEvent::Resigned { commander }) => {
                self.check_resignation(state, line, *commander);
            }
            _ => {}
        }
        Ok(())
    }

    fn check_resignation(&mut self, state: &State, line: &LineWithMail, commander: CommanderId) {
        if line.mail.iter().any(|kept| kept.text.contains(RESIGNED)) {
            return;
        }
        let name = state.table.name_of(commander);
        let text = format!(
            "No mail here acknowledges that {name} resigned. If they did not, the host forged it."
        );
        let holder = SeatHolder::of(state, commander);
        self.unacknowledged
            .push((holder, line.finding(state, text)));
    }

    fn check_submission(
        &mut self,
        state: &State,
        line: &LineWithMail,
        submission: &Submission,
    ) -> Result<()> {
        let holder = SeatHolder::of(state, submission.commander);
        let view = state.table.table_for(submission.commander);
        let Some(read_back) = line.mail.iter().find_map(|kept| read_back_in(kept, &view)) else {
            if !line.is_vouched {
                let text = no_read_back_words(state, submission);
                self.unacknowledged
                    .push((holder, line.finding(state, text)));
            }
            return Ok(());
        };
        self.mail_owners.insert(holder);
        let Some(difference) = first_difference(&view, submission, read_back) else {
            self.results.agreed += 1;
            return Ok(());
        };
        let release = &line.commit.release;
        if release == RELEASE {
            return Err(forgery(difference));
        }
        let text = format!(
            "In this release's words, {difference}. {}",
            who_can_check(release)
        );
        self.results.unchecked.push(line.finding(state, text));
        Ok(())
    }

    /// A missing mail is worth a mention only for a player whose other mail was given.
    fn finish(mut self) -> ReadBackResults {
        for (holder, finding) in self.unacknowledged {
            if self.mail_owners.contains(&holder) {
                self.results.unchecked.push(finding);
            }
        }
        self.results
    }
}

fn has_read_back_subject(kept: &KeptMail) -> bool {
    kept.subject.ends_with(ORDERS_RECEIVED) || kept.subject.ends_with(SOME_NOT_READ)
}

/// The read-back in a mail, if it has one. Above its heading are remarks, which may quote the
/// player.
fn read_back_in<'a>(kept: &'a KeptMail, view: &View) -> Option<&'a str> {
    let heading = format!("\n{}\n", report::read_back_heading(view));
    if let Some((_, under_heading)) = kept.text.rsplit_once(&heading) {
        Some(under_heading)
    } else if has_read_back_subject(kept) {
        Some(&kept.text)
    } else {
        None
    }
}

fn no_read_back_words(state: &State, submission: &Submission) -> String {
    let name = state.table.name_of(submission.commander);
    let orders = submission.text.replace('\n', " / ");
    format!(
        "No mail here reads back these orders of {name}: \"{orders:.MAX_QUOTED_CHARS$}\". Add that \
         mail, or the --receipt that their page gave. If they did not write them, the host did."
    )
}

/// Describes how a read-back differs from what was stored.
fn first_difference(view: &View, submission: &Submission, read_back: &str) -> Option<String> {
    if let Some(difference) = difference_in_orders(view, submission, read_back) {
        return Some(difference);
    }
    let stored_if_orders: usize = submission
        .orders
        .values()
        .map(|orders| orders.counters.len())
        .sum();
    if count_if_orders(read_back) > stored_if_orders {
        return Some("an \"if\" order was read back that the log does not have".to_owned());
    }
    if signal_in(read_back) != submission.effective_signal() {
        let difference = "the log and what was read back differ on \"ready\", \"wait\" or a \
                          withdrawal";
        return Some(difference.to_owned());
    }
    None
}

fn difference_in_orders(view: &View, submission: &Submission, read_back: &str) -> Option<String> {
    // Mail may have been wrapped anew on its way.
    let words = unspaced(read_back);
    for own_unit in view.units.iter().filter(|unit| unit.command.is_some()) {
        let unit = own_unit.piece.id();
        let stored = submission.orders.get(&unit).map(Arc::as_ref);
        let (label, sentences) = report::as_read_back(view, unit, stored);
        for sentence in &sentences {
            if !words.contains(&unspaced(sentence)) {
                return Some(format!(
                    "the log has \"{sentence}\", which is not what was read back for {unit}"
                ));
            }
        }
        if sentences.is_empty() && has_line_starting(read_back, &label) {
            return Some(format!(
                "orders for {unit} were read back, and the log has none"
            ));
        }
    }
    None
}

fn count_if_orders(read_back: &str) -> usize {
    // The player's own words come before and after the orders that were read, and do not count.
    let mut orders = read_back;
    if has_line_starting(read_back, "NOT READ") {
        let Some((_, after_unread)) = read_back.split_once("\nREAD\n") else {
            return 0;
        };
        orders = after_unread;
    }
    if let Some((before, _)) = orders.split_once("\nPassed over") {
        orders = before;
    }
    orders
        .lines()
        .filter(|line| line.starts_with("    But if "))
        .count()
}

fn signal_in(read_back: &str) -> Option<Signal> {
    let mut lines = SIGNAL_LINES.into_iter();
    let (signal, _) = lines.find(|(_, start)| has_line_starting(read_back, start))?;
    Some(signal)
}

fn has_line_starting(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.starts_with(start))
}
