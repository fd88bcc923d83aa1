//! A whole audit, from the file to the words.

use std::path::PathBuf;

use super::findings::{Findings, Intervention};
use super::read_backs::compare;
use super::receipts::{check_mail, check_receipt};
use super::verify::audit;
use crate::error::Result;
use crate::game::Record;
use crate::history::{Commit, Entry};
use crate::report::wrapped;
use crate::rules;
use crate::store::GameDir;
use crate::store::chain::{Chain, RELEASE, newer_writer};
use crate::text::{count, listed};

/// The most unchecked things that are put in words.
const MAX_SHOWN: usize = 12;

#[derive(Default)]
pub struct Verdict {
    pub findings: Findings,
    /// The line that each receipt vouches for.
    pub vouched: Vec<usize>,
    /// How many read-backs agree with the orders that were stored.
    pub read_backs: usize,
    pub is_torn: bool,
    /// If nothing at all could be checked: the release that can.
    pub needs_release: Option<String>,
}

/// Audits a log, and holds it against some receipts and some folders of mail.
pub fn examine(dir: &GameDir, receipts: &[String], mail: &[PathBuf]) -> Result<Verdict> {
    let beyond_us = |release| Ok(Verdict { needs_release: Some(release), ..Verdict::default() });
    let mark = dir.high_water();
    let (chain, commits) = match Chain::read(&dir.log()) {
        Ok(read) => read,
        Err(error) => return newer_writer(&dir.log()).map_or(Err(error), beyond_us),
    };
    if let Some(commit) = commits.iter().find(|commit| has_unknown_rules(commit) && commit.release != RELEASE) {
        return beyond_us(commit.release.clone());
    }
    let mut findings = audit(dir, &commits)?;
    if mark.is_some_and(|mark| mark.first == commits[0].hash && mark.head != findings.receipt) {
        Record::at(dir.clone())?.check_not_gone_back()?;
    }
    let mut vouched = receipts.iter().map(|receipt| check_receipt(&commits, receipt)).collect::<Result<Vec<_>>>()?;
    let mut kept = Vec::new();
    for folder in mail {
        kept.extend(check_mail(&commits, &mut findings, folder)?);
    }
    let comparison = compare(&dir.log(), &commits, &kept, &vouched)?;
    findings.not_rederived.extend(comparison.unchecked);
    vouched.extend(kept.iter().map(|kept| kept.line));
    Ok(Verdict { findings, vouched, read_backs: comparison.agreed, is_torn: chain.is_torn(), needs_release: None })
}

fn has_unknown_rules(commit: &Commit) -> bool {
    let is_unknown =
        |entry: &Entry| matches!(entry, Entry::Started(start) if rules::rule_set(&start.scenario.settings).is_err());
    commit.entries.iter().any(is_unknown)
}

fn item(note: &Intervention) -> String {
    wrapped("  - ", format!("Line {}, turn {}: {}", note.line, note.turn, note.text))
}

/// Where a verdict is read, which decides what it can advise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Terminal,
    Page,
}

impl Verdict {
    /// Whether everything could be verified.
    pub fn is_whole(&self) -> bool {
        self.needs_release.is_none() && self.findings.not_rederived.is_empty() && self.findings.sealed_rounds.is_empty()
    }

    /// Whatever could not be checked comes first.
    pub fn words(&self, reader: Reader) -> String {
        if let Some(release) = &self.needs_release {
            let why = format!(
                "this log needs a later release than {RELEASE}. Galloper {release} wrote it, and can check it."
            );
            return wrapped("", format!("NOTHING could be checked: {why}"));
        }
        let findings = &self.findings;
        let mut lines = self.unchecked(reader);
        let opening = if self.is_whole() {
            format!("{}: no fault found.", findings.game)
        } else {
            "In the rest, no fault was found.".to_owned()
        };
        let verified = format!(
            "{opening} The chain of {} is whole. Verified: {} played again from the orders, and {}.",
            count(findings.commits, "line"),
            count(findings.verified_rounds, "round"),
            count(findings.rolls, "roll"),
        );
        lines.extend([verified].iter().chain(&self.remarks(reader)).map(|paragraph| wrapped("", paragraph)));
        if findings.interventions.is_empty() {
            lines.push("There were no rulings, rollbacks or forced turns.".to_owned());
        } else {
            lines.push("Rulings, rollbacks, forced turns and announcements:".to_owned());
            lines.extend(findings.interventions.iter().map(item));
        }
        lines.join("\n")
    }

    fn unchecked(&self, reader: Reader) -> Vec<String> {
        if self.is_whole() {
            return Vec::new();
        }
        let Findings { game, sealed_rounds, not_rederived, .. } = &self.findings;
        let mut lines = vec![format!("NOT everything could be checked in {game}:")];
        if !sealed_rounds.is_empty() {
            let text = format!(
                "Fog still keeps the secrets of these rounds: {}. This release, {RELEASE}, can check their dice in an \
                 export that is made after the battle.",
                listed(sealed_rounds, "and")
            );
            lines.push(wrapped("  - ", text));
        }
        lines.extend(not_rederived.iter().take(MAX_SHOWN).map(item));
        if not_rederived.len() > MAX_SHOWN {
            let whereabouts = if reader == Reader::Terminal { ", which --json lists" } else { "" };
            lines.push(format!("  - And {} more{whereabouts}.", not_rederived.len() - MAX_SHOWN));
        }
        lines
    }

    fn remarks(&self, reader: Reader) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.findings.over {
            remarks.push("The game is not over.".to_owned());
        }
        if self.findings.seeded {
            remarks.push("Its dice come from a chosen seed, so anyone who knew that could foresee them.".to_owned());
        }
        if self.is_torn {
            remarks.push("The file ends in part of a line, which was passed over.".to_owned());
        }
        let Some(line) = self.vouched.iter().max() else {
            let advice =
                if reader == Reader::Terminal { "add --receipt HASH or --mail FOLDER" } else { "give one below" };
            remarks
                .push(format!("Only a player's receipt can show that nothing was cut off or played again: {advice}."));
            return remarks;
        };
        let receipts = count(self.vouched.len(), "receipt");
        remarks.push(format!("Checked against {receipts}: nothing up to line {line} has changed since it was sent."));
        remarks.push(match self.read_backs {
            0 if reader == Reader::Page => "The players' read-backs were not checked.".to_owned(),
            0 => {
                "Only their read-backs can show that no orders were added in a player's name: give --mail all of them."
                    .to_owned()
            }
            number => format!("The orders in {} are those that were stored.", count(number, "read-back")),
        });
        remarks
    }
}
