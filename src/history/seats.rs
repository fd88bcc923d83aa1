//! Who plays each commander: a person, with their address and habits, or the deputy.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::admin_event::AdminEvent;
use super::private::Private;
use crate::id::CommanderId;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Seats {
    /// A commander of whose player nothing is known may be left out.
    pub players: BTreeMap<CommanderId, Player>,
}

/// Whoever has one commander's seat.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Player {
    /// `None` in an export, and for someone who plays by file.
    pub address: Option<String>,
    /// The time zone that they have asked for.
    pub zone: Option<String>,
    /// How many people have had this seat. Keys depend on it.
    pub tenure: u32,
    pub away_until: Option<Date>,
    pub has_resigned: bool,
    /// Whether the deputy has the seat for good.
    pub is_computer: bool,
    /// Whether the deputy stands in until they write.
    pub is_absent: bool,
    /// The deadlines that they have missed in a row.
    pub missed_deadlines: u32,
    /// The round that was open when their last mail came.
    pub last_wrote: u32,
    /// The lines of theirs that have been reported as unread.
    pub told_unread: BTreeSet<String>,
}

impl Seats {
    pub fn player(&self, commander: CommanderId) -> Player {
        self.players.get(&commander).cloned().unwrap_or_default()
    }

    fn player_mut(&mut self, commander: CommanderId) -> &mut Player {
        self.players.entry(commander).or_default()
    }

    fn commanders_where(&self, test: fn(&Player) -> bool) -> impl Iterator<Item = CommanderId> {
        self.players
            .iter()
            .filter(move |(_, player)| test(player))
            .map(|(id, _)| *id)
    }

    /// The commanders for whom the deputy writes.
    pub fn deputised(&self) -> BTreeSet<CommanderId> {
        self.commanders_where(|player| {
            player.is_computer || player.is_absent || player.has_resigned
        })
        .collect()
    }

    /// The commanders who get mail.
    pub fn correspondents(&self) -> impl Iterator<Item = CommanderId> {
        self.commanders_where(|player| player.address.is_some())
    }

    pub fn resigned(&self) -> Vec<CommanderId> {
        self.commanders_where(|player| player.has_resigned)
            .collect()
    }

    pub fn has_resigned(&self, commander: CommanderId) -> bool {
        self.players
            .get(&commander)
            .is_some_and(|player| player.has_resigned)
    }

    pub(super) fn zone_of(&self, commander: CommanderId) -> Option<&str> {
        self.players.get(&commander)?.zone.as_deref()
    }

    pub(super) fn away_until(&self, commander: CommanderId) -> Option<Date> {
        self.players.get(&commander)?.away_until
    }

    pub(super) fn count_missed_deadline(&mut self, commander: CommanderId) {
        self.player_mut(commander).missed_deadlines += 1;
    }

    pub(super) fn forget_missed_deadlines(&mut self, commander: CommanderId) {
        if let Some(player) = self.players.get_mut(&commander) {
            player.missed_deadlines = 0;
        }
    }

    /// Applies the private part of a commit. `last_round` is the highest round there has been.
    pub(super) fn apply_private(&mut self, private: &Private, last_round: u32) {
        for (commander, address) in &private.addresses {
            self.player_mut(*commander).address = Some(address.clone());
        }
        for (commander, zone) in &private.zones {
            self.player_mut(*commander).zone = Some(zone.clone());
        }
        if let Some(mail) = &private.mail {
            let player = self.player_mut(mail.from);
            player.last_wrote = last_round;
            for fault in &mail.sheet.faults {
                player.told_unread.insert(fault.excerpt.clone());
            }
        }
    }

    /// Applies the seats' part of an event. `private` is the private part of its commit.
    pub(super) fn apply(&mut self, event: &AdminEvent, private: Option<&Private>) {
        match *event {
            AdminEvent::Seated { commander } => {
                let address = private.and_then(|private| private.addresses.get(&commander));
                let player = self.player_mut(commander);
                *player = Player {
                    tenure: player.tenure + 1,
                    address: address.cloned(),
                    ..Player::default()
                };
            }
            AdminEvent::Away { commander, until } => self.player_mut(commander).away_until = until,
            AdminEvent::Resigned { commander } => self.player_mut(commander).has_resigned = true,
            AdminEvent::Deputised {
                commander,
                is_computer,
            } => {
                let player = self.player_mut(commander);
                player.is_computer = is_computer;
                player.is_absent = !is_computer;
                player.away_until = None;
            }
            AdminEvent::Returned { commander } => {
                let player = self.player_mut(commander);
                player.is_computer = false;
                player.is_absent = false;
                player.has_resigned = false;
                player.missed_deadlines = 0;
            }
            _ => {}
        }
    }
}
