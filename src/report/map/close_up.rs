//! Finds the part of the table where the fighting is thickest.

use std::collections::HashMap;

use super::troops::Whose;
use crate::geometry::{Bounds, INCH, Point};
use crate::id::UnitId;
use crate::model::Event;
use crate::view::View;

/// How much is shown of a measured table, and of a board.
const TABLE: Point = Point::new(32 * INCH, 28 * INCH);
const BOARD: Point = Point::new(39 * INCH, 33 * INCH);
/// Only so many of the busiest units are tried as its middle.
const TRIED: usize = 20;

/// How much happened to each unit that was in the fighting.
fn heat(view: &View) -> HashMap<UnitId, u32> {
    let mut heat: HashMap<UnitId, u32> = HashMap::new();
    for event in &view.events {
        let weight = match event {
            Event::Contact(_) => 10,
            _ if event.is_melee() => 10,
            Event::Lost { figures, .. } => 3 + figures.min(&6),
            _ if event.shot().is_some() => 1,
            _ => continue,
        };
        for unit in event.unit().into_iter().chain(event.others()) {
            *heat.entry(unit).or_default() += weight;
        }
    }
    heat
}

/// `None` if nobody fought. A commander's own troops count for more than those of their allies.
pub fn window(view: &View) -> Option<Bounds> {
    let (heat, grid) = (heat(view), &view.field.grid);
    let mut spots: Vec<(u32, Point)> = Vec::new();
    for known in &view.units {
        let is_allied = Whose::of(view, known) == Whose::Allied;
        if let Some(heat) = heat.get(&known.piece.id()) {
            // A unit that has run is shown with the ground that it ran from.
            let now = known.piece.block().centre();
            let at = if known.piece.is_scattered() { known.so_far.start.at.midway(now) } else { now };
            spots.push((heat * if is_allied { 1 } else { 3 }, at));
        }
    }
    spots.sort_by_key(|(heat, _)| std::cmp::Reverse(*heat));

    let size = grid.bounds().clamp(if grid.is_board() { BOARD } else { TABLE });
    let around = |middle: Point| {
        let corners = Bounds { min: Point::default(), max: grid.bounds().max - size };
        let min = corners.clamp(middle - size.scaled(1, 2));
        Bounds { min, max: min + size }
    };
    // Each try takes in as many of the busiest as will fit, with a margin.
    let room = size - Point::new(5 * INCH, 5 * INCH);
    let gather = |&(_, first): &(u32, Point)| {
        let (mut taken, mut total) = (Bounds::around([first]), 0);
        for &(heat, at) in &spots {
            let wider = taken.joined(Bounds::around([at]));
            if wider.max.x - wider.min.x <= room.x && wider.max.y - wider.min.y <= room.y {
                (taken, total) = (wider, total + heat);
            }
        }
        (total, taken)
    };
    let (_, taken) = spots.iter().take(TRIED).map(gather).rev().max_by_key(|(total, _)| *total)?;
    Some(around(taken.min.midway(taken.max)))
}
