//! What a whole submission comes to, once it has been read.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::offers::Offers;
use super::syntax::{Alarm, Group, Orders, Signal};
use crate::error::Fault;
use crate::id::UnitId;

/// Raise it whenever the same text could be read as other orders. Each submission records it.
pub const READER_REVISION: u32 = 2;

/// The largest submission.
pub const MAX_MEGABYTES: u64 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub orders: BTreeMap<UnitId, Orders>,
    pub signal: Option<Signal>,
    /// Present if the writer is to sleep. The signal is then `Ready`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alarm: Option<Alarm>,
    /// The groups that it makes. One with no units is disbanded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    pub faults: Vec<Fault>,
    /// The units that the bad lines were meant for, where that much could be read.
    pub unmended: BTreeSet<UnitId>,
    /// Those that stand once it is stored, whether it or an earlier sheet made them.
    #[serde(default, skip_serializing_if = "Offers::is_unused")]
    pub offers: Offers,
    /// The doubtful lines of earlier sheets whose offers it ends without taking them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lapsed: Vec<String>,
    /// The sentences that gave no order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// The reasons and exhortations in its orders, which change nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Sheet {
    /// Whether there was nothing to read.
    pub fn is_blank(&self) -> bool {
        self.orders.is_empty()
            && self.signal.is_none()
            && self.faults.is_empty()
            && self.groups.is_empty()
    }
}
