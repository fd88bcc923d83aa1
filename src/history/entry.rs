//! What the log records. `docs/log.md` specifies it; a change here needs a frozen log in `tests/logs`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::id::Id;
use crate::orders::{Orders, Signal};
use crate::scenario::Scenario;
use crate::store::chain;
use crate::view::Event;

pub type Commit = chain::Commit<Entry, Private>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Started(Arc<Start>),
    Opened(Opening),
    Submitted(Submission),
    Resolved(Arc<Resolution>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub game: String,
    /// Whether the dice come from a seed that someone chose.
    pub seeded: bool,
    pub revision: u32,
    pub scenario: Scenario,
    /// What is already so before the first turn.
    pub events: Vec<Event>,
}

/// A call for orders.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    pub round: u32,
    /// With the game's secret, this gives the round's.
    pub nonce: String,
    /// The hash of the round's secret.
    pub commitment: Digest,
    pub owing: Vec<Id>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub round: u32,
    pub commander: Id,
    /// The lines that were read, as they were written.
    pub text: String,
    pub orders: BTreeMap<Id, Arc<Orders>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// Present if any line could not be read: the units that those lines named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<BTreeSet<Id>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub round: u32,
    pub revision: u32,
    pub secret: Option<Digest>,
    /// The commanders who were not in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Id>,
    /// Whether the umpire resolved it before it was due.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    pub events: Vec<Event>,
}

/// The part of a commit that an export leaves out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Private {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub addresses: BTreeMap<Id, String>,
}
