//! Commanding an army: groups, missions, times, limits and sleep. The expected results are worked
//! out from `docs/command.md` and the rulebook.

mod amending;
mod bodies;
mod by_mail;
mod groups;
mod limits;
mod missions;
mod sleep;
mod timing;

use galloper::game::read_back;
use galloper::geometry::{Length, Point};
use galloper::model::{Event, Piece};
use galloper::rules::built_in_scenarios;

use crate::despatches::assert_says;
use crate::forecasts::Harmless;
use crate::table::{Table, id};

/// A table of 96" by 96" under `rifle`. Each unit is its id and its keys, divided by semicolons. It
/// is the south's if its id starts with `r`, and is foot unless it says otherwise.
fn scenario(settings: &str, units: &[(&str, &str)]) -> String {
    let mut text = format!(
        "title = 'Drill'\nturns = 60\ntable = {{ width = 96, depth = 96 }}\nhouse = {{ break_percent = 100 }}\n\
         side = [{{ id = 'north', edge = 'north' }}, {{ id = 'south', edge = 'south' }}]\n{settings}\n"
    );
    for (unit, keys) in units {
        let side = if unit.starts_with('r') {
            "south"
        } else {
            "north"
        };
        let kind = if keys.contains("kind") {
            ""
        } else {
            "kind = 'infantry'"
        };
        text += &format!(
            "[[unit]]\nid = '{unit}'\nside = '{side}'\n{kind}\n{}\n",
            keys.replace("; ", "\n")
        );
    }
    text
}

fn built_in_text(name: &str) -> &'static str {
    let mut all = built_in_scenarios().into_iter();
    all.find(|built_in| built_in.name == name).unwrap().text
}

/// An enemy who is too far off to matter.
const FAR_ENEMY: (&str, &str) = ("rex", "at = [48, 94]");
const STREAM: &str = "terrain = [{ kind = 'stream', path = [[0, 30], [96, 30]] }]";

/// A battle in memory, whose orders must all be read.
struct Drill(Table);

impl Drill {
    fn new(settings: &str, units: &[(&str, &str)]) -> Self {
        Self(Table::new(&scenario(settings, units)))
    }

    fn built_in(name: &str) -> Self {
        Self(Table::new(built_in_text(name)))
    }

    #[track_caller]
    fn order(&mut self, side: &str, orders: &str) {
        let sheet = self.0.order(side, orders);
        assert!(sheet.faults.is_empty(), "{:?}", sheet.faults);
    }

    /// The north's read-back of those orders, on one line.
    fn read_back(&self, orders: &str) -> String {
        let view = self.0.0.view(Some(id("north")));
        let text = read_back(&view, &self.0.read("north", orders))
            .unwrap()
            .text()
            .unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn play(&mut self, turns: u32) -> Vec<Event> {
        (0..turns)
            .flat_map(|_| self.0.play(&mut Harmless))
            .collect()
    }

    fn piece(&self, unit: &str) -> &Piece {
        &self.0.unit(unit).piece
    }

    /// In hundredths of an inch.
    fn at(&self, unit: &str) -> Point {
        self.piece(unit).pose.at
    }

    fn gap(&self, one: &str, other: &str) -> Length {
        let grid = self.0.0.battle().field.grid;
        grid.gap(&self.piece(one).block(), &self.piece(other).block())
    }
}

/// Whom the unit fired at in those events, in order.
fn targets_of(unit: &str, events: &[Event]) -> Vec<String> {
    let shots = events.iter().filter_map(Event::shot);
    shots
        .filter(|&(firer, _)| firer == id(unit))
        .map(|(_, target)| target.to_string())
        .collect()
}
