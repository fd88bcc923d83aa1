//! The handle through which the rules change a battle, roll dice and record what happened.

use super::battle::Battle;
use super::unit::Unit;
use super::unseen_fire;
use crate::dice::{Dice, Roll};
use crate::id::SideId;
use crate::model::{Cause, Event, Status};

/// A battle being resolved. An event is applied as it is emitted, so later steps see it.
pub struct Play<'a> {
    pub battle: Battle,
    pub events: Vec<Event>,
    dice: &'a mut dyn Dice,
    /// The side that won this round's toss, once one has been needed.
    pub(super) toss: Option<SideId>,
}

impl<'a> Play<'a> {
    pub fn new(battle: Battle, dice: &'a mut dyn Dice) -> Self {
        Self {
            battle,
            events: Vec::new(),
            dice,
            toss: None,
        }
    }

    /// Applies an event to the battle, and records it.
    pub fn emit(&mut self, event: Event) {
        let applied = self.battle.apply(&event);
        debug_assert!(
            applied.is_some(),
            "the rules emitted an event that cannot be applied: {event:?}"
        );
        let warnings = unseen_fire::warnings(&self.battle, &event);
        self.events.push(event);
        self.events.extend(warnings);
    }

    pub fn emit_all(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.emit(event);
        }
    }

    /// Takes losses from a unit that has no stragglers, and removes it under `rule` if that leaves
    /// nobody.
    pub fn inflict_losses(&mut self, number: usize, losses: u32, cause: Cause, rule: &'static str) {
        let unit = self.battle.units[number].id();
        let present = self.battle.units[number].piece.present;
        if losses > 0 {
            self.emit(Event::Lost {
                unit,
                figures: losses.min(present),
                group: None,
                cause,
            });
        }
        if losses >= present {
            self.emit(Event::Removed {
                unit,
                status: Status::Destroyed,
                rule: Some(rule.into()),
            });
        }
    }

    /// Ends the contacts of each unit that passes `test`.
    pub fn end_contacts(&mut self, test: impl Fn(&Unit) -> bool) {
        for number in self
            .battle
            .numbers_where(|unit| unit.is_pinned() && test(unit))
        {
            let unit = self.battle.units[number].id();
            self.emit(Event::Parted { unit });
        }
    }

    /// Rolls `count` dice. The first three arguments make the label that the dice are drawn under.
    pub fn roll(
        &mut self,
        step: &str,
        roller: impl std::fmt::Display,
        purpose: &str,
        count: u32,
        sides: u8,
    ) -> Roll {
        let label = format!("{step}/{roller}/{purpose}");
        let dice = self.dice.roll(&label, count as usize, sides);
        Roll { dice, label, sides }
    }
}
