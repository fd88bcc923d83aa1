//! The entries of a game's log. `docs/log.md` specifies them. A change to what is written here, or
//! in the types that an entry holds, needs a frozen log in `tests/logs`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::admin_event::AdminEvent;
use super::private::Private;
use super::ruling::Ruling;
use crate::campaign::CampaignPosition;
use crate::dice::Digest;
use crate::id::{CommanderId, UnitId};
use crate::model::Event;
use crate::orders::{Alarm, Group, Offers, Orders, Signal};
use crate::scenario::{Campaign, Scenario};
use crate::store::chain;

/// One line of the log: entries that are written together, or not at all.
pub type Commit = chain::Commit<Entry, Private>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Started(Arc<Start>),
    Opened(Opening),
    Submitted(Arc<Submission>),
    Resolved(Arc<Resolution>),
    /// The battle ends between rounds, because a side has resigned or withdrawn.
    Closed {
        events: Vec<Event>,
    },
    Ruled(Arc<Ruling>),
    /// That round, and all that followed, is void. It is open again, with its orders and dice.
    RolledBack {
        round: u32,
        reason: String,
    },
    /// The secrets of the rounds that were played under fog.
    Revealed(Vec<(u32, Digest)>),
    /// Something for the next report to say.
    Announced(String),
    #[serde(rename = "post")]
    Admin(AdminEvent),
}

impl Entry {
    /// Whether it makes a new edition of the reports: that is, whether they are written again.
    pub fn makes_edition(&self) -> bool {
        !matches!(
            self,
            Self::Submitted(_) | Self::Announced(_) | Self::Admin(_)
        )
    }
}

/// The start of a battle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub game: String,
    /// Whether the dice come from a seed that someone chose.
    pub seeded: bool,
    /// The revision of the rules that gave `events`.
    pub revision: u32,
    pub scenario: Scenario,
    /// Present in the first battle of a campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Arc<Campaign>>,
    /// Where the campaign stands. Present in each battle of a campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "eve")]
    pub campaign_position: Option<CampaignPosition>,
    /// What is already so before the first turn.
    pub events: Vec<Event>,
}

impl Start {
    pub(super) fn is_sound(&self) -> bool {
        self.scenario.is_sound()
            && self
                .campaign
                .as_ref()
                .is_none_or(|campaign| campaign.is_sound())
    }
}

/// The opening of a round: a call for orders, and a promise of its dice.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    pub round: u32,
    /// With the game's secret, this gives the round's.
    pub nonce: String,
    /// The hash of the round's secret.
    pub commitment: Digest,
    /// The commanders who are to give orders.
    pub owing: Vec<CommanderId>,
    /// The round that this one replaces, only for the sake of new dice. Its orders and
    /// keys stay good.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continues: Option<u32>,
}

/// One set of orders from a commander.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub round: u32,
    pub commander: CommanderId,
    /// Every line that the order reader was given, as it was written. Formats 1 and 2 left out
    /// those that it refused.
    pub text: String,
    pub orders: BTreeMap<UnitId, Arc<Orders>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// Present if its commander asks to sleep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alarm: Option<Alarm>,
    /// The groups that it makes. One with no units is disbanded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The revision of the order reader that read `text`. Formats 1 to 3 had none, which is 0.
    #[serde(default)]
    pub reader: u32,
    /// When the mail that it came in was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Timestamp>,
    /// Present if any line could not be read: the units that those lines named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<BTreeSet<UnitId>>,
    /// The readings that its commander can take with a `yes`, once it is stored.
    #[serde(default, skip_serializing_if = "Offers::is_unused")]
    pub offers: Offers,
    /// Whether the mail had orders in a place where they could not be read, such as its quotation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_stray: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_deputy: bool,
}

impl Submission {
    /// A request to sleep counts when `ready` does.
    pub fn effective_alarm(&self) -> Option<&Alarm> {
        self.alarm
            .as_ref()
            .filter(|_| self.effective_signal() == Some(Signal::Ready))
    }

    /// Its signal, if that counts. `ready` and a withdrawal count only if every line was read.
    pub fn effective_signal(&self) -> Option<Signal> {
        if self.unread.is_none() || self.signal == Some(Signal::Wait) {
            self.signal
        } else {
            None
        }
    }
}

/// The result of playing a round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub round: u32,
    /// The revision of the rules that gave `events`.
    pub revision: u32,
    /// What its dice come from. Under fog it is `None`, and is revealed after the battle.
    pub secret: Option<Digest>,
    /// The commanders who were not in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<CommanderId>,
    /// Whether the umpire resolved it before it was due.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    pub events: Vec<Event>,
}
