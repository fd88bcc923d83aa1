//! A whole audit, from the file to the words.

use std::path::PathBuf;

use super::{Findings, Intervention, audit, check_mail, check_receipt};
use crate::error::Result;
use crate::report::wrapped;
use crate::store::GameDir;
use crate::store::chain::Chain;
use crate::words::{count, listed};

pub struct Verdict {
    pub findings: Findings,
    /// The line that each receipt vouches for.
    pub vouched: Vec<usize>,
    pub is_torn: bool,
}

/// Audits a log, and holds it against some receipts and some folders of mail.
pub fn examine(dir: &GameDir, receipts: &[String], mail: &[PathBuf]) -> Result<Verdict> {
    let (chain, commits) = Chain::read(&dir.log())?;
    let findings = audit(dir, &commits)?;
    let mut vouched = receipts.iter().map(|receipt| check_receipt(&commits, receipt)).collect::<Result<Vec<_>>>()?;
    for folder in mail {
        vouched.extend(check_mail(&commits, &findings.game, folder)?);
    }
    Ok(Verdict { findings, vouched, is_torn: chain.is_torn() })
}

impl Verdict {
    /// Whether everything could be verified.
    pub fn is_whole(&self) -> bool {
        self.findings.not_rederived.is_empty() && self.findings.sealed_rounds.is_empty()
    }

    pub fn words(&self) -> String {
        let Self { findings, vouched, is_torn } = self;
        let list = |notes: &[Intervention]| -> String {
            notes
                .iter()
                .map(|note| {
                    format!("\n{}", wrapped("  - ", format!("Line {}, turn {}: {}", note.line, note.turn, note.text)))
                })
                .collect()
        };
        let mut lines = vec![wrapped(
            "",
            format!(
                "{}: {} The chain of {} is whole. Verified: {} played again from the orders, and {}.",
                findings.game,
                if self.is_whole() {
                    "no fault found."
                } else {
                    "no fault found, but NOT everything could be verified."
                },
                count(findings.commits, "line"),
                count(findings.verified_rounds, "round"),
                count(findings.rolls, "roll"),
            ),
        )];
        let remarks = [
        (!findings.over).then(|| "The game is not over.".to_owned()),
        findings.seeded.then(|| "Its dice come from a chosen seed, so anyone who knew that could foresee them.".to_owned()),
        is_torn.then(|| "The file ends in part of a line, which was passed over.".to_owned()),
        (!findings.sealed_rounds.is_empty()).then(|| {
            format!("Fog still keeps the secrets of these rounds, so their dice are not verified: {}.", listed(&findings.sealed_rounds, "and"))
        }),
        Some(match vouched.iter().max() {
            Some(line) => format!("Checked against {}: nothing up to line {line} has changed since it was sent.", count(vouched.len(), "receipt")),
            None => "Only a player's receipt can show that nothing was cut off or played again: add --receipt HASH or --mail FOLDER.".to_owned(),
        }),
    ];
        lines.extend(remarks.iter().flatten().map(|remark| wrapped("", remark)));
        lines.extend(
            (!findings.not_rederived.is_empty()).then(|| format!("Not re-derived:{}", list(&findings.not_rederived))),
        );
        lines.push(match &findings.interventions[..] {
            [] => "There were no rulings, rollbacks or forced turns.".to_owned(),
            notes => format!("Rulings, rollbacks, forced turns and announcements:{}", list(notes)),
        });
        lines.join("\n")
    }
}
