//! Dice that are fixed before orders open and can be checked afterwards. `docs/log.md` specifies them.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// Thirty-two bytes, written in hex: a hash or a secret.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(#[serde(with = "hex")] pub [u8; 32]);

impl Digest {
    /// SHA-256.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    pub fn random() -> Self {
        Self(rand::random())
    }

    /// HMAC-SHA256 of `label`, with this as the key.
    pub fn derive(&self, label: &str) -> Self {
        let mac = Hmac::<Sha256>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        Self(mac.chain_update(label).finalize().into_bytes().into())
    }

    /// The hash that is published while this secret is still kept.
    pub fn commitment(&self) -> Self {
        Self::of(self.0)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A source of rolls. The label names the step, unit and purpose, and is used once in a round.
pub trait Dice {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8>;
}

/// A round's secret is its dice: each label has its own endless run of them.
impl Dice for Digest {
    fn roll(&mut self, label: &str, count: usize, sides: u8) -> Vec<u8> {
        // Bytes past the last whole multiple of `sides` would favour the low faces.
        let fair = 256 - 256 % u16::from(sides);
        let bytes = (0u32..).flat_map(|counter| self.derive(&format!("{label}#{counter}")).0);
        bytes.filter(|&byte| u16::from(byte) < fair).map(|byte| byte % sides + 1).take(count).collect()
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
        f.write_str(&self.dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
    }
}
