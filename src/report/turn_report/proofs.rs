//! The hashes at the foot of a report, with which a player can later audit the dice and the log.

use std::fmt::Display;

use crate::view::View;

pub struct ProofLine {
    pub label: String,
    /// A hash, or why it is withheld.
    pub value: String,
}

impl ProofLine {
    fn new(label: impl Into<String>, value: impl Display) -> Self {
        Self {
            label: label.into(),
            value: value.to_string(),
        }
    }
}

pub fn proof_lines(view: &View) -> Vec<ProofLine> {
    let mut lines = Vec::new();
    for proof in &view.proofs {
        let label = format!("Round {} dice were promised as", proof.round);
        lines.push(ProofLine::new(label, proof.commitment));
        let secret = match proof.secret {
            Some(secret) => secret.to_string(),
            None => "kept until the battle ends, because of the fog".to_owned(),
        };
        lines.push(ProofLine::new("and rolled from the secret", secret));
    }
    if let Some(call) = &view.call {
        let label = format!("Round {} dice are promised as", call.round);
        lines.push(ProofLine::new(label, call.commitment));
    }
    lines.push(ProofLine::new("Receipt", view.receipt));
    lines
}
