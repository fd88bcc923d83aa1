//! How far an IMAP folder has been read. The caller saves this between ticks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImapCursor {
    /// The folder's UIDVALIDITY. UIDs mean nothing once that changes.
    validity: u32,
    /// Every message up to this UID has been asked for.
    uid: u32,
    /// Those of them that could not be fetched.
    missed: BTreeSet<u32>,
    /// How many ticks have asked for those again.
    retries: usize,
}

impl ImapCursor {
    /// Starts again unless the folder's UIDs are known to be the same as before. A server that
    /// keeps no UIDVALIDITY gives 0, or nothing.
    pub(super) fn check_validity(&mut self, validity: u32) {
        if validity != self.validity || validity == 0 {
            *self = Self {
                validity,
                ..Self::default()
            };
        }
    }

    /// The lowest UID that may still need fetching.
    pub(super) fn first_wanted(&self) -> u32 {
        match self.missed.first() {
            Some(&uid) => uid,
            None => self.uid.saturating_add(1),
        }
    }

    pub(super) fn is_new(&self, uid: u32) -> bool {
        uid > self.uid
    }

    pub(super) fn advance_to(&mut self, uid: u32) {
        self.uid = uid;
    }

    pub(super) fn add_missed(&mut self, uid: u32) {
        self.missed.insert(uid);
    }

    pub(super) fn remove_missed(&mut self, uid: u32) {
        self.missed.remove(&uid);
    }

    /// Forgets missed messages that are no longer `present`, and gives the rest in the order in
    /// which to ask for them. Each takes a turn at being first, in case the others break the
    /// connection.
    pub(super) fn plan_retries(&mut self, present: &BTreeSet<u32>) -> Vec<u32> {
        self.missed.retain(|uid| present.contains(uid));
        let mut uids: Vec<u32> = self.missed.iter().copied().collect();
        if !uids.is_empty() {
            let first = self.retries % uids.len();
            uids.rotate_left(first);
            self.retries += 1;
        }
        uids
    }
}
