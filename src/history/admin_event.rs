//! The log's entries about running a game, as opposed to fighting it: who has each seat, what mail
//! is owed, and when a round falls due. A rollback does not undo them.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::email::Schedule;
use crate::error::{Error, Result};
use crate::id::CommanderId;
use crate::model::WakeReason;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdminEvent {
    /// The schedule of a game by mail is set or changed.
    Paced(Schedule),
    /// Someone new has this seat. Their address is in the private part.
    Seated {
        commander: CommanderId,
    },
    /// A letter joins the outbox. Letters are numbered from 0, in this order.
    Owed {
        to: CommanderId,
        letter: Letter,
    },
    /// A server took the letter, which gave this deadline.
    Sent {
        letter: u32,
        deadline: Option<Timestamp>,
    },
    /// A server refused the letter for good, or it bounced.
    Undelivered {
        letter: u32,
    },
    /// The letter is no longer worth sending.
    Withdrawn {
        letter: u32,
    },
    /// The player is away until that day; or, with `None`, is back.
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
    /// The open round's deadline is put off.
    Extended {
        until: Timestamp,
    },
    /// Everyone is in, yet the round waits for its deadline, unless they all say `ready` again.
    KeptOpen,
    /// Earlier lines were written by a clock that was ahead. Their times count as this line's.
    ClockSetBack,
    /// The deadline came from a wrong clock, and is this instead.
    Rescheduled {
        until: Timestamp,
    },
    /// The log has been put back from a backup, so the open round may have been played already.
    Restored,
    /// The clock stops. `round_seen` is a round that a player has a key for, but the log lacks.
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
    /// The umpire lets the waiting mail go.
    Approved,
    /// A sleeping commander is woken.
    Woken {
        commander: CommanderId,
        why: WakeReason,
    },
    /// The messages for `to` in the private part come with the report of turn `due`.
    Dispatched {
        from: CommanderId,
        to: CommanderId,
        due: u32,
    },
}

impl AdminEvent {
    /// Whether it makes sense only while a round is open.
    pub(super) fn needs_open_round(&self) -> bool {
        matches!(
            self,
            Self::Asked { .. }
                | Self::Resigned { .. }
                | Self::Referred { .. }
                | Self::Extended { .. }
                | Self::KeptOpen
                | Self::Rescheduled { .. }
        )
    }

    /// The commander whose seat it gives to someone else, if it does.
    pub(super) fn changed_seat(&self) -> Option<CommanderId> {
        match self {
            Self::Seated { commander }
            | Self::Returned { commander }
            | Self::Deputised { commander, .. }
            | Self::Resigned { commander } => Some(*commander),
            _ => None,
        }
    }
}

/// What a player must confirm before it counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surrender {
    Resign,
    Withdraw,
}

/// The kinds of mail that Galloper sends to a player.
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
    /// The reply to the mail in this commit's private part.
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

/// How rounds are timed in a game without mail.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomClock {
    /// The length of each round's countdown, or 0 for none. It only tells the time: nothing runs
    /// when it ends.
    pub minutes: u16,
    /// Whether a round runs as soon as everyone is ready.
    pub is_prompt: bool,
}

impl RoomClock {
    pub const MAX_MINUTES: u16 = 600;

    pub fn new(minutes: u16, is_prompt: bool) -> Result<Self> {
        if minutes > Self::MAX_MINUTES {
            let remedy = format!("Give up to {} minutes, or 0 for none.", Self::MAX_MINUTES);
            return Err(Error::new("that countdown is too long", remedy));
        }
        Ok(Self { minutes, is_prompt })
    }

    /// `None` if rounds have no countdown.
    pub(super) fn countdown_length(self) -> Option<SignedDuration> {
        if self.minutes == 0 {
            return None;
        }
        Some(SignedDuration::from_mins(self.minutes.into()))
    }
}
