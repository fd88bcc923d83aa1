//! Short names for units, sides, commanders and rule clauses.

use std::fmt;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

/// A short word that is cheap to copy and compare.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(ArrayString<{ Id::MAX }>);

impl Id {
    /// The longest id, in bytes.
    pub const MAX: usize = 20;

    pub fn new(text: &str) -> Option<Self> {
        ArrayString::from(text).ok().map(Self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&'static str> for Id {
    fn from(text: &'static str) -> Self {
        Self::new(text).expect("ids written in the source are short")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
