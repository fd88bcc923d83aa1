//! A whole audit: reads a log from its file, verifies it, and checks it against what players kept.

use std::path::PathBuf;

use super::read_backs::check_read_backs;
use super::receipts::{check_mail, check_receipt};
use super::verdict::Verdict;
use super::verify::audit;
use crate::error::Result;
use crate::game::Record;
use crate::history::{Commit, Entry};
use crate::rules;
use crate::store::GameDir;
use crate::store::chain::{Chain, RELEASE, newer_writer};

/// Audits a log, and checks it against some receipts and some folders of mail.
pub fn examine(dir: &GameDir, receipts: &[String], mail: &[PathBuf]) -> Result<Verdict> {
    let log = dir.log();
    let high_water = dir.high_water();
    let (chain, commits) = match Chain::read(&log) {
        Ok(read) => read,
        Err(error) => {
            return newer_writer(&log)
                .map(Verdict::needing_release)
                .ok_or(error);
        }
    };
    if let Some(commit) = commits.iter().find(|commit| needs_other_rules(commit)) {
        return Ok(Verdict::needing_release(commit.release.clone()));
    }
    let mut findings = audit(dir, &commits)?;
    // The host has seen this same log end on another line, so it may have been cut short.
    if let Some(mark) = high_water
        && mark.first == commits[0].hash
        && mark.head != findings.receipt
    {
        Record::at(dir.clone())?.check_not_gone_back()?;
    }

    let mut vouched = Vec::new();
    for receipt in receipts {
        vouched.push(check_receipt(&commits, receipt)?);
    }
    let mut kept_mail = Vec::new();
    for folder in mail {
        kept_mail.extend(check_mail(&commits, &mut findings, folder)?);
    }
    let read_backs = check_read_backs(&log, &commits, &kept_mail, &vouched)?;
    findings.not_rederived.extend(read_backs.unchecked);
    vouched.extend(kept_mail.iter().map(|kept| kept.line));
    Ok(Verdict {
        findings,
        vouched,
        read_backs: read_backs.agreed,
        is_torn: chain.is_torn(),
        needs_release: None,
    })
}

/// Whether another release has here started a battle under rules that this one does not have.
fn needs_other_rules(commit: &Commit) -> bool {
    let has_unknown_rules = |entry: &Entry| match entry {
        Entry::Started(start) => rules::rule_set(&start.scenario.settings).is_err(),
        _ => false,
    };
    commit.release != RELEASE && commit.entries.iter().any(has_unknown_rules)
}
