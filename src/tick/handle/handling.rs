//! The work in progress on one mail, which the other files of this folder add to.

use jiff::Timestamp;

use crate::game::MailEffects;
use crate::history::{AdminEvent, Letter, Mail, State};
use crate::id::CommanderId;
use crate::orders::Roster;
use crate::view::View;

/// What one mail has been understood to say so far, and what it will change.
pub struct Handling<'a> {
    /// The game before the mail.
    pub state: &'a State,
    /// What the mail's author knows of it.
    pub view: &'a View,
    pub roster: &'a Roster,
    pub now: Timestamp,
    /// Whether the mail has the key of a round that takes orders.
    pub is_for_open_round: bool,
    /// Whether it was written without the report of turns that its author has slept through.
    pub is_written_in_sleep: bool,
    /// True until an order or a command is found in the mail.
    pub is_empty: bool,
    /// The log's record of the mail, from which its answer is composed.
    pub mail: Mail,
    /// What the mail changes in the game.
    pub delivery: MailEffects,
    /// Notes for the digest. Each goes after the author's name, as in "has resigned."
    pub for_umpire: Vec<String>,
}

impl Handling<'_> {
    pub fn author(&self) -> CommanderId {
        self.mail.from
    }

    /// Adds a paragraph to the answer.
    pub fn say(&mut self, remark: impl Into<String>) {
        self.mail.remarks.push(remark.into());
    }

    pub fn record(&mut self, event: AdminEvent) {
        self.delivery.changes.push(event);
    }

    /// Records an event or owes its letter, unless this mail has caused the same one already.
    pub fn record_or_owe(&mut self, event: AdminEvent) {
        if let AdminEvent::Owed { to, letter } = event {
            self.owe_once(to, letter);
        } else if !self.delivery.changes.contains(&event) {
            self.record(event);
        }
    }

    /// Owes a letter, unless this mail has caused the same one already.
    pub fn owe_once(&mut self, to: CommanderId, letter: Letter) {
        let owed = (to, letter);
        if !self.delivery.letters.contains(&owed) {
            self.delivery.letters.push(owed);
        }
    }

    /// Owes every other player a notice.
    pub fn tell_others(&mut self, text: &str) {
        for commander in self.state.correspondents() {
            if commander != self.author() {
                self.delivery
                    .letters
                    .push((commander, Letter::Notice(text.to_owned())));
            }
        }
    }
}
