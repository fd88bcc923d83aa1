//! Turns a round's secret into rolls, and records how the dice fell.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::digest::Digest;

/// A source of rolls. The label names the step, unit and purpose, and is used once in a round.
pub trait Dice {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8>;
}

/// A round's secret is its dice: each label has its own endless run of them.
impl Dice for Digest {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        // Bytes past the last whole multiple of `sides` would favour the low faces.
        let fair_limit = 256 - 256 % u16::from(sides);
        let bytes = (0u32..).flat_map(|counter| self.derive(&format!("{label}#{counter}")).0);
        let fair_bytes = bytes.filter(|&byte| u16::from(byte) < fair_limit);
        fair_bytes
            .map(|byte| byte % sides + 1)
            .take(count)
            .collect()
    }
}

/// Dice as they fell, and the label that they were rolled under.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub label: String,
    pub sides: u8,
    pub dice: Vec<u8>,
}

impl Roll {
    pub fn total(&self) -> u32 {
        self.dice.iter().map(|&die| u32::from(die)).sum()
    }

    /// How many dice show `needed` or more.
    pub fn successes(&self, needed: u8) -> u32 {
        self.dice.iter().filter(|&&die| die >= needed).count() as u32
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces: Vec<String> = self.dice.iter().map(u8::to_string).collect();
        f.write_str(&faces.join(" "))
    }
}
