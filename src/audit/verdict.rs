//! The result of a whole audit, and how it is put in words.

use super::findings::{Finding, Findings};
use crate::report::wrapped;
use crate::store::chain::RELEASE;
use crate::text::{count, listed};

/// The most unchecked things that are put in words.
const MAX_SHOWN: usize = 12;

const BULLET: &str = "  - ";

#[derive(Default)]
pub struct Verdict {
    pub findings: Findings,
    /// The line that each receipt vouches for.
    pub vouched: Vec<usize>,
    /// How many read-backs agree with the orders that were stored.
    pub read_backs: usize,
    /// Whether the file ends in part of a line.
    pub is_torn: bool,
    /// If nothing at all could be checked: the release that can.
    pub needs_release: Option<String>,
}

/// Where a verdict is read, which decides what it can advise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Terminal,
    Page,
}

impl Verdict {
    pub(super) fn needing_release(release: String) -> Self {
        Self {
            needs_release: Some(release),
            ..Self::default()
        }
    }

    /// Whether everything could be verified.
    pub fn is_whole(&self) -> bool {
        self.needs_release.is_none()
            && self.findings.not_rederived.is_empty()
            && self.findings.sealed_rounds.is_empty()
    }

    /// The verdict in full. Whatever could not be checked comes first.
    pub fn words(&self, reader: Reader) -> String {
        if let Some(release) = &self.needs_release {
            let text = format!(
                "NOTHING could be checked: this log needs a later release than {RELEASE}. Galloper \
                 {release} wrote it, and can check it."
            );
            return wrapped("", text);
        }
        let mut lines = self.unchecked_lines(reader);
        lines.push(wrapped("", self.summary()));
        for remark in self.remarks(reader) {
            lines.push(wrapped("", remark));
        }
        let interventions = &self.findings.interventions;
        if interventions.is_empty() {
            lines.push("There were no rulings, rollbacks or forced turns.".to_owned());
        } else {
            lines.push("Rulings, rollbacks, forced turns and announcements:".to_owned());
            lines.extend(interventions.iter().map(list_item));
        }
        lines.join("\n")
    }

    fn unchecked_lines(&self, reader: Reader) -> Vec<String> {
        if self.is_whole() {
            return Vec::new();
        }
        let Findings {
            game,
            sealed_rounds,
            not_rederived,
            ..
        } = &self.findings;
        let mut lines = vec![format!("NOT everything could be checked in {game}:")];
        if !sealed_rounds.is_empty() {
            let text = format!(
                "Fog still keeps the secrets of these rounds: {}. This release, {RELEASE}, can \
                 check their dice in an export that is made after the battle.",
                listed(sealed_rounds, "and")
            );
            lines.push(wrapped(BULLET, text));
        }
        lines.extend(not_rederived.iter().take(MAX_SHOWN).map(list_item));
        if not_rederived.len() > MAX_SHOWN {
            let hidden = not_rederived.len() - MAX_SHOWN;
            lines.push(match reader {
                Reader::Terminal => format!("{BULLET}And {hidden} more, which --json lists."),
                Reader::Page => format!("{BULLET}And {hidden} more."),
            });
        }
        lines
    }

    fn summary(&self) -> String {
        let findings = &self.findings;
        let opening = if self.is_whole() {
            format!("{}: no fault found.", findings.game)
        } else {
            "In the rest, no fault was found.".to_owned()
        };
        format!(
            "{opening} The chain of {} is whole. Verified: {} played again from the orders, and \
             {}.",
            count(findings.commits, "line"),
            count(findings.verified_rounds, "round"),
            count(findings.rolls, "roll"),
        )
    }

    /// The limits of what the audit shows, a paragraph to each.
    fn remarks(&self, reader: Reader) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.findings.over {
            remarks.push("The game is not over.".to_owned());
        }
        if self.findings.seeded {
            let text = "Its dice come from a chosen seed, so anyone who knew that could foresee \
                        them.";
            remarks.push(text.to_owned());
        }
        if self.is_torn {
            remarks.push("The file ends in part of a line, which was passed over.".to_owned());
        }
        remarks.push(self.remark_on_receipts(reader));
        if !self.vouched.is_empty() {
            remarks.push(self.remark_on_read_backs(reader));
        }
        remarks
    }

    fn remark_on_receipts(&self, reader: Reader) -> String {
        if let Some(line) = self.vouched.iter().max() {
            let receipts = count(self.vouched.len(), "receipt");
            return format!(
                "Checked against {receipts}: nothing up to line {line} has changed since it was \
                 sent."
            );
        }
        let advice = match reader {
            Reader::Terminal => "add --receipt HASH or --mail FOLDER",
            Reader::Page => "give one below",
        };
        format!(
            "Only a player's receipt can show that nothing was cut off or played again: {advice}."
        )
    }

    fn remark_on_read_backs(&self, reader: Reader) -> String {
        if self.read_backs > 0 {
            let read_backs = count(self.read_backs, "read-back");
            return format!("The orders in {read_backs} are those that were stored.");
        }
        let text = match reader {
            Reader::Terminal => {
                "Only their read-backs can show that no orders were added in a player's name: give \
                 --mail all of them."
            }
            Reader::Page => "The players' read-backs were not checked.",
        };
        text.to_owned()
    }
}

fn list_item(finding: &Finding) -> String {
    let Finding {
        line, turn, text, ..
    } = finding;
    wrapped(BULLET, format!("Line {line}, turn {turn}: {text}"))
}
