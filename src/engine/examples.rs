//! Example orders for a report, made from the commander's own units and position, and tried out before they are shown.

use std::sync::Arc;

use super::Rules;
use super::battle::Battle;
use super::forecast::this_turn;
use super::play::Play;
use crate::dice::Digest;
use crate::geometry::{Grid, INCH};
use crate::model::{CannotFire, Event, Hindrance, Piece, StandingOrders};
use crate::orders::{Allegiance, Fire, Orders, Roster, Sheet, Target};
use crate::scenario::{Formation, Kind};
use crate::view::{FireForecast, Forecast, UnitAdvice, View};

/// A unit, and orders for it from the most instructive to the safest.
type Choices<'a> = (&'a Piece, Vec<String>);

pub fn for_position(view: &View, outlooks: &[UnitAdvice], battle: &Battle, rules: &dyn Rules) -> Vec<String> {
    let can_be_ordered = |piece: &Piece| {
        let unit = battle.unit(piece.id()).filter(|_| view.allegiance_of(piece) == Allegiance::Mine);
        unit.is_some_and(|unit| {
            if view.track.is_midway() { unit.can_counter_move() } else { unit.stands() && !unit.is_pinned() }
        })
    };
    let mut choices: Vec<Choices> = Vec::new();
    for (kind, most) in [(Kind::Infantry, 2), (Kind::Artillery, 1), (Kind::Cavalry, 1)] {
        let units = view.pieces().zip(outlooks).filter(|(piece, _)| piece.kind() == kind && can_be_ordered(piece));
        for (nth, (piece, outlook)) in units.take(most).enumerate() {
            let orders = if view.track.is_deploying() {
                deployments(view, piece)
            } else {
                orders_for(view, piece, outlook, nth)
            };
            choices.push((piece, orders));
        }
    }
    if choices.is_empty() || view.outcome.is_some() {
        return Vec::new();
    }
    first_that_work(view, battle, rules, &choices)
}

fn deployments(view: &View, piece: &Piece) -> Vec<String> {
    let (grid, facing) = (&view.field.grid, piece.pose.facing.compass());
    let Some(zone) = view.settings.side(piece.side()).zone else { return Vec::new() };
    let cell = grid.cell(piece.pose.at);
    let here = zone.contains(grid.centre(cell)).then(|| format!("deploy at {cell} facing {facing}"));
    here.into_iter().chain([format!("face {facing}")]).collect()
}

fn orders_for(view: &View, piece: &Piece, outlook: &UnitAdvice, nth: usize) -> Vec<String> {
    let grid = &view.field.grid;
    let in_range = outlook.nearest.filter(|(.., band)| band.is_some()).map(|(enemy, ..)| enemy);
    let advance = format!("advance {}", if grid.is_board() { 1 } else { 3 });
    let first = match piece.kind() {
        Kind::Artillery => {
            let lead = if piece.formation == Formation::Limbered { "unlimber; " } else { "" };
            let named = in_range.filter(|_| lead.is_empty()).map(|enemy| format!("fire at {enemy}"));
            return named.into_iter().chain([format!("{lead}fire at will")]).collect();
        }
        Kind::Infantry if nth == 0 => {
            let objectives = view.field.objectives.iter().zip(&view.holders);
            let wanted =
                objectives.filter(|(_, holder)| **holder != Some(piece.side())).map(|(objective, _)| objective.at);
            wanted.min_by_key(|at| at.distance(piece.pose.at)).map(|at| format!("move to {}", grid.cell(at)))
        }
        Kind::Infantry => in_range.map(|enemy| format!("face {enemy}; fire at {enemy}")),
        _ => {
            let onward = format!("move to {}", grid.cell(piece.pose.offset(0, Grid::CELL + 2 * INCH)));
            let reach = if grid.is_board() { 3 } else { 12 };
            return vec![format!("{onward}\n{} if enemy within {reach}: charge nearest", piece.id()), onward, advance];
        }
    };
    first.into_iter().chain([advance, "hold".to_owned()]).collect()
}

/// For each unit, the first of its orders that would be read, and would then do what it says.
fn first_that_work(view: &View, battle: &Battle, rules: &dyn Rules, choices: &[Choices]) -> Vec<String> {
    let roster: Roster = view.roster();

    let mut tried = vec![0; choices.len()];
    // All are played together, since a player may send them all. One that fails gives way to its unit's next.
    loop {
        let mut no_dice = Digest::default();
        let mut play = Play::new(battle.clone(), &mut no_dice);
        for unit in &mut play.battle.units {
            unit.command = StandingOrders::default();
        }
        let mut trials = Vec::new();
        for (place, (piece, orders)) in choices.iter().enumerate() {
            let Some((text, number)) = orders.get(tried[place]).zip(battle.find(piece.id())) else { continue };
            let text = format!("{}: {text}", piece.id());
            let mut sheet = Sheet::read((1..).zip(text.lines()), &roster, |_, order| rules.check(piece, order));
            let orders = sheet.orders.remove(&piece.id()).filter(|_| sheet.faults.is_empty()).map(Arc::new);
            play.battle.order(piece.id(), orders.clone().unwrap_or_default());
            trials.push(Trial { place, number, text, orders });
        }
        let numbers: Vec<usize> = trials.iter().map(|trial| trial.number).collect();
        let mut is_settled = true;
        for (trial, forecast) in trials.iter().zip(this_turn(&mut play, rules, &numbers)) {
            if !trial.orders.as_ref().is_some_and(|orders| works(orders, &forecast)) {
                tried[trial.place] += 1;
                is_settled = false;
            }
        }
        if is_settled {
            return trials.iter().flat_map(|trial| trial.text.lines().map(str::to_owned)).collect();
        }
    }
}

/// One example as it is tried.
struct Trial {
    /// Its place among the choices, and its unit's number in the battle.
    place: usize,
    number: usize,
    text: String,
    /// `None` if it would not be read.
    orders: Option<Arc<Orders>>,
}

fn works(orders: &Orders, forecast: &Forecast) -> bool {
    let is_trouble = |event: &Event| match event {
        Event::Hindered { by, .. } => !matches!(by, Hindrance::Slowed(_) | Hindrance::Round(_)),
        _ => matches!(event, Event::Contact(_)),
    };
    let finds_its_target = match orders.plain.fire {
        Some(Fire::At(Target::Unit(enemy))) => forecast.prospect.target() == Some(enemy),
        Some(_) => forecast.prospect != FireForecast::Balked(CannotFire::TooFewMen),
        None => true,
    };
    finds_its_target && !forecast.events.iter().any(is_trouble)
}
