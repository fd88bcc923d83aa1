//! Holds the read-backs that a player has kept against the orders that the log has in their name.
//!
//! A receipt shows that no line was changed. It cannot show that the line says what the mail did, or that no other
//! orders were added after it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::findings::{Intervention, forgery, who_can_check};
use super::receipts::Kept;
use crate::error::Result;
use crate::history::{Commit, Entry, State, Submission};
use crate::id::Id;
use crate::orders::Signal;
use crate::report::{self, ORDERS_RECEIVED, SOME_NOT_READ};
use crate::store::chain::{RELEASE, damaged};

/// One person's time in a seat.
type Tenure = (Id, u32);

#[derive(Default)]
pub struct Comparison {
    /// How many read-backs agree with the log.
    pub agreed: usize,
    pub unchecked: Vec<Intervention>,
}

/// `vouched` are the lines for which a receipt was given by hand, as a player's page shows one.
pub fn compare(log: &Path, commits: &[Commit], mail: &[Kept], vouched: &[usize]) -> Result<Comparison> {
    let is_read_back = |kept: &&Kept| [ORDERS_RECEIVED, SOME_NOT_READ].iter().any(|end| kept.subject.ends_with(end));
    let mut read_backs: BTreeMap<usize, &Kept> =
        mail.iter().filter(is_read_back).map(|kept| (kept.line, kept)).collect();
    let mut comparison = Comparison::default();
    if read_backs.is_empty() {
        return Ok(comparison);
    }
    let mut holders: BTreeSet<Tenure> = BTreeSet::new();
    let mut unanswered: Vec<(Tenure, Intervention)> = Vec::new();
    let mut state = State::before(commits)?;
    for (line, commit) in (1..).zip(commits) {
        let compared = state.apply_watched(commit, |state, entry| {
            let Entry::Submitted(submission) = entry else { return Ok(()) };
            let tenure = (submission.commander, state.player(submission.commander).tenure);
            let note = |text| Intervention { line, turn: state.battle.turn_in_hand(), kind: "read-back", text };
            let Some(kept) = read_backs.remove(&line) else {
                if !submission.by_deputy && !vouched.contains(&line) {
                    unanswered.push((tenure, note(lacks_read_back(state, submission))));
                }
                return Ok(());
            };
            holders.insert(tenure);
            match difference(state, submission, &kept.text) {
                None => comparison.agreed += 1,
                Some(cause) if commit.release == RELEASE => return Err(forgery(cause)),
                Some(cause) => {
                    let text = format!("In this release's words, {cause}. {}", who_can_check(&commit.release));
                    comparison.unchecked.push(note(text));
                }
            }
            Ok(())
        });
        compared.map_err(|error| damaged(log, line, error))?;
    }
    if let Some((line, kept)) = read_backs.pop_first() {
        let cause = format!("the mail \"{}\" reads orders back, and this line stores none", kept.subject);
        return Err(damaged(log, line, forgery(cause)));
    }
    let theirs = unanswered.into_iter().filter(|(tenure, _)| holders.contains(tenure));
    comparison.unchecked.extend(theirs.map(|(_, note)| note));
    Ok(comparison)
}

fn lacks_read_back(state: &State, submission: &Submission) -> String {
    format!(
        "No mail here reads back these orders of {}: \"{:.300}\". Add that mail, or the --receipt that their page gave. \
         If they did not write them, the host did.",
        state.name_of(submission.commander),
        submission.text.replace('\n', " / ")
    )
}

/// How the text of a read-back differs from what was stored.
fn difference(state: &State, submission: &Submission, text: &str) -> Option<String> {
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let view = state.table_for(submission.commander);
    // Above the heading, and under "Passed over", are the player's own words.
    let reading = text.rsplit_once(&format!("\n{}\n", report::read_back_heading(&view))).map_or(text, |(_, rest)| rest);
    let words = unspaced(reading);
    for known in view.units.iter().filter(|known| known.command.is_some()) {
        let unit = known.piece.id;
        let (label, sentences) =
            report::as_read_back(&view, unit, submission.orders.get(&unit).map(|orders| &**orders));
        if let Some(lacking) = sentences.iter().find(|sentence| !words.contains(&unspaced(sentence))) {
            return Some(format!("the log has \"{lacking}\", which is not what was read back for {unit}"));
        }
        if sentences.is_empty() && reading.lines().any(|line| line.starts_with(&label)) {
            return Some(format!("orders for {unit} were read back, and the log has none"));
        }
    }
    let withdraws = submission.signal == Some(Signal::Withdraw) && submission.unread.is_none();
    (withdraws && !words.contains("WITHDRAW")).then(|| "the log has a withdrawal that was not read back".to_owned())
}
