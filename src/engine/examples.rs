//! Example orders for a report. They are made from the commander's own units and position, and are
//! tried out before they are shown.

use std::sync::Arc;

use super::battle::Battle;
use super::contract::Rules;
use super::forecast::this_turn;
use super::play::Play;
use crate::dice::Digest;
use crate::geometry::{Grid, INCH, Point};
use crate::id::UnitId;
use crate::model::{CannotFire, Event, Hindrance, Piece, StandingOrders};
use crate::orders::{Allegiance, Fire, Orders, Roster, Sheet, Target};
use crate::scenario::{Formation, Kind};
use crate::view::{FireForecast, Forecast, UnitAdvice, View};

/// How many units of each kind are given an example.
const UNITS_SHOWN: [(Kind, usize); 3] = [
    (Kind::Infantry, 2),
    (Kind::Artillery, 1),
    (Kind::Cavalry, 1),
];

/// The orders that might serve as one unit's example.
struct ExampleChoices<'a> {
    piece: &'a Piece,
    /// From the most instructive to the safest.
    texts: Vec<String>,
}

/// One example as it is tried.
struct ExampleTrial {
    /// Its unit's position among the choices.
    position: usize,
    /// Its unit's number in the battle.
    number: usize,
    text: String,
    /// `None` if it would be refused.
    orders: Option<Arc<Orders>>,
}

/// The lines of the examples. `advice` has an entry for each of the view's units.
pub fn for_position(
    view: &View,
    advice: &[UnitAdvice],
    battle: &Battle,
    rules: &dyn Rules,
) -> Vec<String> {
    let mut choices = Vec::new();
    for (kind, limit) in UNITS_SHOWN {
        let is_suitable =
            |piece: &Piece| piece.kind() == kind && can_be_ordered(view, battle, piece);
        let units = view
            .pieces()
            .zip(advice)
            .filter(|(piece, _)| is_suitable(piece));
        for (nth, (piece, advice)) in units.take(limit).enumerate() {
            let texts = if view.track.is_deploying() {
                deployment_orders(view, piece)
            } else {
                turn_orders(view, piece, advice, nth)
            };
            choices.push(ExampleChoices { piece, texts });
        }
    }
    if choices.is_empty() || view.outcome.is_some() {
        return Vec::new();
    }
    first_that_work(view, battle, rules, &choices)
}

fn can_be_ordered(view: &View, battle: &Battle, piece: &Piece) -> bool {
    if view.allegiance_of(piece) != Allegiance::Mine {
        return false;
    }
    let Some(unit) = battle.unit(piece.id()) else {
        return false;
    };
    if view.track.is_midway() {
        unit.can_counter_move()
    } else {
        unit.stands() && !unit.is_pinned()
    }
}

fn deployment_orders(view: &View, piece: &Piece) -> Vec<String> {
    let Some(zone) = view.settings.side(piece.side()).zone else {
        return Vec::new();
    };
    let grid = &view.field.grid;
    let cell = grid.cell(piece.pose.at);
    let facing = piece.pose.facing.compass();
    let mut texts = Vec::new();
    if zone.contains(grid.centre(cell)) {
        texts.push(format!("deploy at {cell} facing {facing}"));
    }
    texts.push(format!("face {facing}"));
    texts
}

/// `nth` counts the units of this kind that have an example already.
fn turn_orders(view: &View, piece: &Piece, advice: &UnitAdvice, nth: usize) -> Vec<String> {
    let grid = &view.field.grid;
    let enemy_in_range = match advice.nearest {
        Some((enemy, _, Some(_band))) => Some(enemy),
        _ => None,
    };
    match piece.kind() {
        Kind::Artillery => artillery_orders(piece, enemy_in_range),
        Kind::Infantry => {
            let mut texts = Vec::new();
            // The first unit shows a move, and the second shows fire.
            if nth == 0 {
                if let Some(objective) = nearest_objective_to_take(view, piece) {
                    texts.push(format!("move to {}", grid.cell(objective)));
                }
            } else if let Some(enemy) = enemy_in_range {
                texts.push(format!("face {enemy}; fire at {enemy}"));
            }
            texts.push(short_advance(grid));
            texts.push("hold".to_owned());
            texts
        }
        _ => cavalry_orders(grid, piece),
    }
}

fn artillery_orders(piece: &Piece, enemy_in_range: Option<UnitId>) -> Vec<String> {
    if piece.formation == Formation::Limbered {
        return vec!["unlimber; fire at will".to_owned()];
    }
    let mut texts = Vec::new();
    if let Some(enemy) = enemy_in_range {
        texts.push(format!("fire at {enemy}"));
    }
    texts.push("fire at will".to_owned());
    texts
}

fn cavalry_orders(grid: &Grid, piece: &Piece) -> Vec<String> {
    let cell_ahead = grid.cell(piece.pose.offset(0, Grid::CELL + 2 * INCH));
    let plain = format!("move to {cell_ahead}");
    let reach = if grid.is_board() { "3" } else { "12" };
    let with_if = format!(
        "{plain}\n{} if enemy within {reach}: charge nearest",
        piece.id()
    );
    vec![with_if, plain, short_advance(grid)]
}

/// A board counts distance in cells, and a table in inches.
fn short_advance(grid: &Grid) -> String {
    let text = if grid.is_board() {
        "advance 1"
    } else {
        "advance 3"
    };
    text.to_owned()
}

fn nearest_objective_to_take(view: &View, piece: &Piece) -> Option<Point> {
    let objectives = view.field.objectives.iter().zip(&view.holders);
    objectives
        .filter(|(_, holder)| **holder != Some(piece.side()))
        .map(|(objective, _)| objective.at)
        .min_by_key(|at| at.distance(piece.pose.at))
}

/// For each unit, the first of its orders that would be accepted, and would then do what it says.
fn first_that_work(
    view: &View,
    battle: &Battle,
    rules: &dyn Rules,
    choices: &[ExampleChoices],
) -> Vec<String> {
    let roster = view.roster();
    let mut failures = vec![0; choices.len()];
    // All are played together, since a player may send them all. One that fails gives way to its
    // unit's next.
    loop {
        let mut no_dice = Digest::default();
        let mut play = Play::new(battle.clone(), &mut no_dice);
        for unit in &mut play.battle.units {
            unit.command = StandingOrders::default();
        }
        let mut trials = Vec::new();
        for (position, ExampleChoices { piece, texts }) in choices.iter().enumerate() {
            let Some(text) = texts.get(failures[position]) else {
                continue;
            };
            let Some(number) = battle.find(piece.id()) else {
                continue;
            };
            let text = format!("{}: {text}", piece.id());
            let orders = read_example(&text, piece, &roster, rules);
            play.battle
                .order(piece.id(), orders.clone().unwrap_or_default());
            trials.push(ExampleTrial {
                position,
                number,
                text,
                orders,
            });
        }
        let numbers: Vec<usize> = trials.iter().map(|trial| trial.number).collect();
        let forecasts = this_turn(&mut play, rules, &numbers);
        let mut all_work = true;
        for (trial, forecast) in trials.iter().zip(&forecasts) {
            if !trial.works(forecast) {
                failures[trial.position] += 1;
                all_work = false;
            }
        }
        if all_work {
            let lines = trials.iter().flat_map(|trial| trial.text.lines());
            return lines.map(str::to_owned).collect();
        }
    }
}

fn read_example(
    text: &str,
    piece: &Piece,
    roster: &Roster,
    rules: &dyn Rules,
) -> Option<Arc<Orders>> {
    let lines = (1..).zip(text.lines());
    let mut sheet = Sheet::read(lines, roster, |_, order| rules.check(piece, order));
    if !sheet.faults.is_empty() {
        return None;
    }
    sheet.orders.remove(&piece.id()).map(Arc::new)
}

impl ExampleTrial {
    fn works(&self, forecast: &Forecast) -> bool {
        let Some(orders) = &self.orders else {
            return false;
        };
        let finds_its_target = match orders.plain.fire {
            Some(Fire::At(Target::Unit(enemy))) => forecast.fire.target() == Some(enemy),
            Some(_) => forecast.fire != FireForecast::Balked(CannotFire::TooFewMen),
            None => true,
        };
        finds_its_target && !forecast.events.iter().any(spoils_example)
    }
}

fn spoils_example(event: &Event) -> bool {
    match event {
        Event::Hindered { by, .. } => !matches!(by, Hindrance::Slowed(_) | Hindrance::Round(_)),
        Event::Contact(_) => true,
        _ => false,
    }
}
