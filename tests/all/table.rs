//! A battle played in memory, with no files. Tests of the rules use it for speed.

use std::collections::BTreeSet;
use std::sync::Arc;

use galloper::dice::{Dice, Digest};
use galloper::engine::Unit;
use galloper::game::{numbered, opening};
use galloper::history::{Opening, PlayedRound, Resolution, Round, State, TimelineEntry};
use galloper::id::Word;
use galloper::model::Event;
use galloper::orders::Sheet;
use galloper::rules;
use jiff::Timestamp;

/// The id of a unit, side or commander.
pub fn id<T: From<Word>>(text: &str) -> T {
    Word::new(text).unwrap().into()
}

pub struct Table(pub State);

impl Table {
    pub fn new(scenario: &str) -> Self {
        let scenario = rules::read_scenario(scenario, Some("test.toml"))
            .unwrap_or_else(|error| panic!("{error}"));
        Self(opening("test", scenario).unwrap())
    }

    pub fn unit(&self, unit: &str) -> &Unit {
        self.0
            .battle()
            .unit(id(unit))
            .unwrap_or_else(|| panic!("no unit {unit}"))
    }

    /// Reads the orders, but does not give them.
    pub fn read(&self, commander: &str, text: &str) -> Sheet {
        let view = self.0.view(Some(id(commander)));
        rules::read_orders(&view, &view.roster(), numbered(text)).unwrap()
    }

    /// Gives the orders that can be read, and returns the sheet.
    pub fn order(&mut self, commander: &str, text: &str) -> Sheet {
        let sheet = self.read(commander, text);
        for (unit, orders) in &sheet.orders {
            let battle = &mut self.0.table.current_mut().battle;
            battle.order(*unit, Arc::new(orders.clone())).unwrap();
        }
        sheet
    }

    /// Plays one round.
    pub fn play(&mut self, dice: &mut dyn Dice) -> Vec<Event> {
        let (battle, events) = rules::play_round(self.0.battle().clone(), dice).unwrap();
        self.0.table.current_mut().battle = battle;
        events
    }

    /// The same, keeping the events, from which a view under fog learns how the enemy moved.
    pub fn play_on_record(&mut self, dice: &mut dyn Dice) {
        let (_, events) = rules::play_round(self.0.battle().clone(), dice).unwrap();
        let opening = Opening {
            round: 1,
            nonce: String::new(),
            commitment: Digest::default(),
            owing: Vec::new(),
            continues: None,
        };
        let played = PlayedRound {
            round: Round::new(opening, Timestamp::UNIX_EPOCH, BTreeSet::new()),
            resolution: Arc::new(Resolution {
                round: 1,
                revision: 1,
                secret: None,
                missing: Vec::new(),
                forced: false,
                events,
            }),
        };
        self.0
            .table
            .advance(&TimelineEntry::Played(Arc::new(played)));
    }
}
