//! Holds the read-backs that a player has kept against the orders that the log has in their name.
//!
//! A receipt shows that no line was changed. It cannot show that the line says what the mail did, or that no other
//! orders were added after it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::findings::{Intervention, forgery, who_can_check};
use super::receipts::Kept;
use crate::error::Result;
use crate::history::{AdminEvent, Commit, Entry, State, Submission};
use crate::id::CommanderId;
use crate::orders::Signal;
use crate::report::{self, ORDERS_RECEIVED, RESIGNED, SOME_NOT_READ};
use crate::store::chain::{RELEASE, damaged};
use crate::text::unspaced;
use crate::view::View;

/// One person's time in a seat.
type Tenure = (CommanderId, u32);

#[derive(Default)]
pub struct Comparison {
    /// How many read-backs agree with the log.
    pub agreed: usize,
    pub unchecked: Vec<Intervention>,
}

fn says_it_reads_back(kept: &Kept) -> bool {
    [ORDERS_RECEIVED, SOME_NOT_READ].iter().any(|end| kept.subject.ends_with(end))
}

/// `vouched` are the lines for which a receipt was given by hand, as a player's page shows one.
pub fn compare(log: &Path, commits: &[Commit], mail: &[Kept], vouched: &[usize]) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    if !mail.iter().any(says_it_reads_back) {
        return Ok(comparison);
    }
    let mut mail_by_line: BTreeMap<usize, Vec<&Kept>> = BTreeMap::new();
    for kept in mail {
        mail_by_line.entry(kept.line).or_default().push(kept);
    }
    let mut holders: BTreeSet<Tenure> = BTreeSet::new();
    let mut unanswered: Vec<(Tenure, Intervention)> = Vec::new();
    let mut state = State::before(commits)?;
    for (line, commit) in (1..).zip(commits) {
        let mail = mail_by_line.remove(&line).unwrap_or_default();
        check_is_stored(commit, &mail).map_err(|error| damaged(log, line, error))?;
        let compared = state.apply_watched(commit, |state, entry| {
            let tenure = |commander: CommanderId| (commander, state.player(commander).tenure);
            let note = |text| Intervention { line, turn: state.battle().track.turn_in_hand(), kind: "read-back", text };
            match entry {
                Entry::Admin(AdminEvent::Resigned { commander })
                    if !mail.iter().any(|kept| kept.text.contains(RESIGNED)) =>
                {
                    let name = state.table.name_of(*commander);
                    let text =
                        format!("No mail here acknowledges that {name} resigned. If they did not, the host forged it.");
                    unanswered.push((tenure(*commander), note(text)));
                }
                Entry::Submitted(submission) if !submission.by_deputy => {
                    let view = state.table.table_for(submission.commander);
                    let Some(reading) = mail.iter().find_map(|kept| reading_in(kept, &view)) else {
                        if !vouched.contains(&line) {
                            unanswered.push((tenure(submission.commander), note(lacks_read_back(state, submission))));
                        }
                        return Ok(());
                    };
                    holders.insert(tenure(submission.commander));
                    match difference(&view, submission, reading) {
                        None => comparison.agreed += 1,
                        Some(cause) if commit.release == RELEASE => return Err(forgery(cause)),
                        Some(cause) => {
                            let text = format!("In this release's words, {cause}. {}", who_can_check(&commit.release));
                            comparison.unchecked.push(note(text));
                        }
                    }
                }
                _ => {}
            }
            Ok(())
        });
        compared.map_err(|error| damaged(log, line, error))?;
    }
    let theirs = unanswered.into_iter().filter(|(tenure, _)| holders.contains(tenure));
    comparison.unchecked.extend(theirs.map(|(_, note)| note));
    Ok(comparison)
}

fn check_is_stored(commit: &Commit, mail: &[&Kept]) -> Result<()> {
    let stores_orders = commit.entries.iter().any(|entry| matches!(entry, Entry::Submitted(_)));
    match mail.iter().find(|kept| says_it_reads_back(kept)) {
        Some(kept) if !stores_orders => {
            Err(forgery(format!("the mail \"{}\" reads orders back, and this line stores none", kept.subject)))
        }
        _ => Ok(()),
    }
}

/// The read-back in a mail, if it has one. Above its heading are remarks, which may quote the player.
fn reading_in<'a>(kept: &'a Kept, view: &View) -> Option<&'a str> {
    let under_heading =
        kept.text.rsplit_once(&format!("\n{}\n", report::read_back_heading(view))).map(|(_, rest)| rest);
    under_heading.or(says_it_reads_back(kept).then_some(&kept.text))
}

fn lacks_read_back(state: &State, submission: &Submission) -> String {
    format!(
        "No mail here reads back these orders of {}: \"{:.300}\". Add that mail, or the --receipt that their page gave. \
         If they did not write them, the host did.",
        state.table.name_of(submission.commander),
        submission.text.replace('\n', " / ")
    )
}

/// How a read-back differs from what was stored.
fn difference(view: &View, submission: &Submission, reading: &str) -> Option<String> {
    let words = unspaced(reading);
    let has_line = |start: &str| reading.lines().any(|line| line.starts_with(start));
    for unit in view.units.iter().filter(|known| known.command.is_some()).map(|known| known.piece.id()) {
        let (label, sentences) = report::as_read_back(view, unit, submission.orders.get(&unit).map(|orders| &**orders));
        if let Some(lacking) = sentences.iter().find(|sentence| !words.contains(&unspaced(sentence))) {
            return Some(format!("the log has \"{lacking}\", which is not what was read back for {unit}"));
        }
        if sentences.is_empty() && has_line(&label) {
            return Some(format!("orders for {unit} were read back, and the log has none"));
        }
    }
    // The lines that were not read come first, in the player's own words.
    let read = if has_line("NOT READ") { reading.split_once("\nREAD\n").map_or("", |(_, read)| read) } else { reading };
    let read = read.split("\nPassed over").next().unwrap_or_default();
    let counters: usize = submission.orders.values().map(|orders| orders.counters.len()).sum();
    if read.lines().filter(|line| line.starts_with("    But if ")).count() > counters {
        return Some("an \"if\" order was read back that the log does not have".to_owned());
    }
    let signals = [
        (Signal::Ready, "You are ready"),
        (Signal::Wait, "You asked for the turn"),
        (Signal::Withdraw, "Your army is to"),
    ];
    let read_back = signals.into_iter().find(|(_, start)| has_line(start)).map(|(signal, _)| signal);
    let counts = submission.signal.filter(|&signal| signal == Signal::Wait || submission.unread.is_none());
    (read_back != counts)
        .then(|| "the log and what was read back differ on \"ready\", \"wait\" or a withdrawal".to_owned())
}
