//! What a commander knows of rounds: the one that is open for orders, and the dice of those just
//! played.

use crate::dice::Digest;
use crate::orders::{Offers, Signal};

/// The open call for orders.
#[derive(Debug, Clone)]
pub struct CallForOrders {
    pub round: u32,
    /// The hash of the secret that this round's dice will come from.
    pub commitment: Digest,
    /// In this seat's own time zone.
    pub deadline: Option<String>,
    pub is_by_mail: bool,
    /// Whether this seat has anything to order.
    pub is_owed: bool,
    /// Whether the umpire is playing it again with the orders that it had.
    pub is_locked: bool,
    /// When the countdown ends, in seconds since 1970.
    pub ends: Option<i64>,
    /// The name of each commander who is asked for orders, and whether they are in. Under fog it
    /// leaves the enemy out.
    pub roll: Vec<(String, bool)>,
    /// Whether this seat's orders are in.
    pub is_in: bool,
    /// Whether this seat is sleeping through quiet turns.
    pub is_asleep: bool,
    /// The readings that this seat has been offered for lines that were in doubt.
    pub offers: Offers,
    /// What this seat has said of the turn.
    pub signal: Option<Signal>,
    /// Whether the umpire has taken this seat's `ready` back.
    pub was_ready: bool,
}

/// What a player needs to check that a round's dice were fixed before its orders were read.
#[derive(Debug, Clone)]
pub struct Proof {
    pub round: u32,
    pub commitment: Digest,
    pub secret: Option<Digest>,
}
