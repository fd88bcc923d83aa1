//! Gives a commander's seat to another player, or to the computer.

use jiff::Timestamp;

use crate::email::{self, Schedule};
use crate::error::Result;
use crate::game::create::COMPUTER;
use crate::game::letters::queue_letter;
use crate::game::locked::Game;
use crate::game::reason::explained;
use crate::history::{AdminEvent, Entry, Letter, Private};
use crate::id::CommanderId;

/// The word to give in place of an address, for a player who has none.
const PERSON: &str = "person";

impl Game {
    /// Gives a seat to this address, to `computer`, or to a `person` with no address. The last
    /// holder's keys stop working, and the new one is brought up to date. A game that had no
    /// schedule takes `default_schedule` when it gets its first address.
    pub fn seat(
        &mut self,
        commander: CommanderId,
        address: &str,
        default_schedule: Schedule,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        self.record.state.open_round()?;
        if address.eq_ignore_ascii_case(COMPUTER) {
            let change = AdminEvent::Deputised {
                commander,
                is_computer: true,
            };
            self.seat_without_mail(commander, change, "the computer", reason, now)
        } else if address.eq_ignore_ascii_case(PERSON) {
            let change = AdminEvent::Returned { commander };
            self.seat_without_mail(commander, change, "a person", reason, now)
        } else {
            self.seat_at_address(commander, address, default_schedule, reason, now)
        }
    }

    fn seat_without_mail(
        &mut self,
        commander: CommanderId,
        change: AdminEvent,
        holder: &str,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        let name = self.record.state.table.name_of(commander);
        let text = explained(&format!("{name} will be played by {holder}."), reason)?;
        let entries = vec![
            Entry::Admin(AdminEvent::Seated { commander }),
            Entry::Admin(change),
            Entry::Announced(text),
        ];
        self.commit(entries, now)
    }

    fn seat_at_address(
        &mut self,
        commander: CommanderId,
        address: &str,
        default_schedule: Schedule,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        let state = &self.record.state;
        let mut private = Private::default();
        private
            .addresses
            .insert(commander, email::address(address)?.to_string());

        let name = state.table.name_of(commander);
        let text = explained(
            &format!("{name} will be played from a new address."),
            reason,
        )?;
        let mut entries = vec![
            Entry::Admin(AdminEvent::Seated { commander }),
            Entry::Announced(text),
        ];
        if state.clock.schedule.is_none() {
            entries.push(Entry::Admin(AdminEvent::Paced(default_schedule)));
        }
        let is_latest_report_the_briefing = state.briefing() == state.edition();
        if !is_latest_report_the_briefing {
            entries.push(queue_letter(commander, Letter::Briefing));
        }
        entries.push(queue_letter(commander, Letter::Report));
        self.commit_with(entries, private, now)
    }
}
