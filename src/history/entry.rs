//! What the log records. `docs/log.md` specifies it; a change here needs a frozen log in `tests/logs`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::campaign::CampaignPosition;
use crate::dice::Digest;
use crate::email::Schedule;
use crate::engine::{Act, Battle};
use crate::id::{CommanderId, UnitId};
use crate::model::Event;
use crate::orders::{Orders, Sheet, Signal};
use crate::scenario::{Campaign, Scenario};
use crate::store::chain;
use crate::text::{count, listed};

pub type Commit = chain::Commit<Entry, Private>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Started(Arc<Start>),
    Opened(Opening),
    Submitted(Arc<Submission>),
    Resolved(Arc<Resolution>),
    /// The game ends between rounds.
    Closed {
        events: Vec<Event>,
    },
    Ruled(Arc<Ruling>),
    /// That round, and all that followed, is void. It stands open again, with its orders and its dice.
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
    /// Whether the reports are written afresh after it.
    pub fn makes_edition(&self) -> bool {
        !matches!(self, Self::Submitted(_) | Self::Announced(_) | Self::Admin(_))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdminEvent {
    Paced(Schedule),
    /// Someone new has this seat. Their address is in the private part.
    Seated {
        commander: CommanderId,
    },
    /// Letters are numbered from 0, in the order owed.
    Owed {
        to: CommanderId,
        letter: Letter,
    },
    Sent {
        letter: u32,
        deadline: Option<Timestamp>,
    },
    /// A server turned it away for good, or it bounced.
    Undelivered {
        letter: u32,
    },
    /// It is no longer worth sending.
    Withdrawn {
        letter: u32,
    },
    Away {
        commander: CommanderId,
        until: Option<Date>,
    },
    Resigned {
        commander: CommanderId,
    },
    /// The commander is asked whether they really mean this; or, with `None`, no longer is.
    Asked {
        commander: CommanderId,
        about: Option<Surrender>,
    },
    /// The umpire has been told of this commander's unread line.
    Referred {
        commander: CommanderId,
    },
    Extended {
        until: Timestamp,
    },
    /// Everyone is in, yet the round is to wait for its deadline, unless they all say `ready` again.
    KeptOpen,
    /// Earlier lines were written by a clock that was ahead of this one, and their times count as now.
    ClockSetBack,
    /// The deadline came from a wrong clock, and is this instead.
    Rescheduled {
        until: Timestamp,
    },
    /// The log has been put back from a backup, so the open round may have been played already.
    Restored,
    /// `round_seen` is a round that a player has a key for, but the log lacks.
    Paused {
        reason: String,
        round_seen: Option<u32>,
    },
    Resumed,
    /// The deputy takes the seat: for good if `is_computer`, and otherwise until its player writes.
    Deputised {
        commander: CommanderId,
        is_computer: bool,
    },
    /// The player has their seat back from the deputy.
    Returned {
        commander: CommanderId,
    },
    /// How a game without mail is run in a room.
    Timed(RoomClock),
    /// Whether a turn's mail waits for the umpire's approval.
    Vetting(bool),
    Approved,
    /// The messages for `to` in the private part come with the report of turn `due`.
    Dispatched {
        from: CommanderId,
        to: CommanderId,
        due: u32,
    },
}

/// What a player must confirm before it counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surrender {
    Resign,
    Withdraw,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Letter {
    /// The report that opens a round and starts its clock, or ends the game.
    Report,
    /// The same again, on request.
    Copy,
    /// The same again, after a ruling.
    Correction,
    /// The export and the replay, when all is over.
    Archive,
    /// The first briefing, for someone who joins late.
    Briefing,
    /// To the mail in this commit's private part.
    Answer {
        is_empty: bool,
    },
    Reminder,
    /// Its words are in the private part.
    Message {
        from: CommanderId,
    },
    Notice(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomClock {
    /// The length of each round's countdown, or 0 for none. It only tells the time: nothing runs when it ends.
    pub minutes: u16,
    /// Whether a round runs as soon as everyone is ready.
    pub is_prompt: bool,
}

impl RoomClock {
    pub const MAX_MINUTES: u16 = 600;

    pub fn new(minutes: u16, is_prompt: bool) -> crate::error::Result<Self> {
        let remedy = format!("Give up to {} minutes, or 0 for none.", Self::MAX_MINUTES);
        let sitting = (minutes <= Self::MAX_MINUTES).then_some(Self { minutes, is_prompt });
        sitting.ok_or_else(|| crate::error::Error::new("that countdown is too long", remedy))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub game: String,
    /// Whether the dice come from a seed that someone chose.
    pub seeded: bool,
    pub revision: u32,
    pub scenario: Scenario,
    /// In the first battle of a campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Arc<Campaign>>,
    /// In each battle of a campaign.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub eve: Option<CampaignPosition>,
    /// What is already so before the first turn.
    pub events: Vec<Event>,
}

impl Start {
    pub(super) fn is_sound(&self) -> bool {
        self.scenario.is_sound() && self.campaign.as_ref().is_none_or(|campaign| campaign.is_sound())
    }
}

/// A call for orders.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opening {
    pub round: u32,
    /// With the game's secret, this gives the round's.
    pub nonce: String,
    /// The hash of the round's secret.
    pub commitment: Digest,
    pub owing: Vec<CommanderId>,
    /// The round that this one takes the place of, only for the sake of new dice. Its orders and keys stay good.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continues: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub round: u32,
    pub commander: CommanderId,
    /// Every line that the order reader was given, as it was written. Formats 1 and 2 left out those that it refused.
    pub text: String,
    pub orders: BTreeMap<UnitId, Arc<Orders>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// When the mail that it came in was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Timestamp>,
    /// Present if any line could not be read: the units that those lines named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread: Option<BTreeSet<UnitId>>,
    /// Whether the mail had orders in a place where they could not be read, such as its quotation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_stray: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_deputy: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resolution {
    pub round: u32,
    pub revision: u32,
    pub secret: Option<Digest>,
    /// The commanders who were not in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<CommanderId>,
    /// Whether the umpire resolved it before it was due.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub act: Act,
    /// Why; or, for a narration, the words.
    pub reason: String,
    pub revision: u32,
    /// The commanders who hear of it.
    pub told: Vec<CommanderId>,
    pub events: Vec<Event>,
}

impl Ruling {
    /// As it is announced. It never says where a unit went, since some of those who are told may not see that.
    pub fn words(&self, battle: &Battle) -> String {
        let amount = |unit: &UnitId, losses: u32| {
            count(losses, battle.unit(*unit).map_or("figure", |unit| unit.piece.spec.base.wound.noun()))
        };
        let deed = match &self.act {
            Act::Narrate => return format!("From the umpire: {}", self.reason),
            Act::Move { unit, .. } => format!("moved {unit}"),
            Act::Damage { unit, losses } => format!("took {} from {unit}", amount(unit, *losses)),
            Act::Restore { unit, losses: 0 } => format!("restored {unit}"),
            Act::Restore { unit, losses } => format!("gave {} back to {unit}", amount(unit, *losses)),
            Act::Add(spec) => format!("added {}", spec.id),
            Act::Remove { unit } => format!("removed {unit}"),
            Act::End { ends_campaign: true, .. } => "ended the battle, and the campaign with it".to_owned(),
            Act::End { losses, .. } if losses.is_empty() => "ended the battle".to_owned(),
            Act::End { losses, .. } => {
                let losses = losses.iter().map(|(unit, losses)| format!("{} from {unit}", amount(unit, *losses)));
                format!("ended the battle, and took {}", listed(losses, "and"))
            }
        };
        with_reason(&format!("The umpire {deed}."), Some(&self.reason))
    }
}

pub fn with_reason(text: &str, reason: Option<&str>) -> String {
    reason.map_or(text.to_owned(), |reason| format!("{text} Reason: {reason}"))
}

/// The part of a commit that an export leaves out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Private {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub addresses: BTreeMap<CommanderId, String>,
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
    #[serde(default)]
    pub remarks: Vec<String>,
    #[serde(default)]
    pub passed_over: Vec<String>,
    /// Each with who it is for.
    #[serde(default)]
    pub messages: Vec<(Recipient, String)>,
}

impl Mail {
    /// One that says nothing yet.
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
