//! The private part of a commit: players' addresses, and what their mail said. An export of the
//! log leaves it out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::id::CommanderId;
use crate::orders::Sheet;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Private {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub addresses: BTreeMap<CommanderId, String>,
    /// The time zones that players have asked for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub zones: BTreeMap<CommanderId, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mail: Option<Mail>,
}

/// A mail from a player, as it was understood.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    pub id: Digest,
    pub from: CommanderId,
    #[serde(default)]
    pub message_id: Option<String>,
    #[serde(default)]
    pub sheet: Sheet,
    /// Whether its orders were only to be checked.
    #[serde(default)]
    pub is_trial: bool,
    #[serde(default)]
    pub wants_help: bool,
    #[serde(default)]
    pub wants_status: bool,
    /// What the reply is to say, apart from the read-back.
    #[serde(default)]
    pub remarks: Vec<String>,
    /// The lines that were not taken as orders.
    #[serde(default)]
    pub passed_over: Vec<String>,
    /// Each with who it is for.
    #[serde(default)]
    pub messages: Vec<(Recipient, String)>,
    /// For a mail that its writer sent in their sleep: its orders, which wait to be confirmed. An empty
    /// list takes back any that were waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unconfirmed: Option<Vec<(usize, String)>>,
}

impl Mail {
    /// A mail that says nothing yet.
    pub fn new(id: Digest, from: CommanderId) -> Self {
        Self {
            id,
            from,
            message_id: None,
            sheet: Sheet::default(),
            is_trial: false,
            wants_help: false,
            wants_status: false,
            remarks: Vec::new(),
            passed_over: Vec::new(),
            messages: Vec::new(),
            unconfirmed: None,
        }
    }
}

/// Who a player's message is for. The log has the commander's id or "umpire", which is no id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    Umpire,
    #[serde(untagged)]
    Commander(CommanderId),
}
