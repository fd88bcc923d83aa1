//! Finds the part of the table where the fighting is thickest, for the close-up map.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::troops::is_allied;
use crate::geometry::{Bounds, INCH, Point};
use crate::id::UnitId;
use crate::model::Event;
use crate::view::View;

/// How much is shown of a measured table, and of a board.
const TABLE_WINDOW: Point = Point::new(32 * INCH, 28 * INCH);
const BOARD_WINDOW: Point = Point::new(39 * INCH, 33 * INCH);
/// How much of the window is kept as a margin around the fighting.
const PADDING: Point = Point::new(5 * INCH, 5 * INCH);
/// Only so many of the busiest units are tried as its middle.
const MAX_TRIES: usize = 20;

// How much each event adds to the interest of the units in it.
const MELEE_INTEREST: u32 = 10;
const SHOT_INTEREST: u32 = 1;
const LOSS_INTEREST: u32 = 3;
/// Each figure lost adds one more, up to this many.
const MAX_FIGURES_COUNTED: u32 = 6;
/// Every other unit counts this many times as much as one of the reader's allies.
const NON_ALLY_FACTOR: u32 = 3;

/// Where a unit was in the fighting, and how much happened to it.
struct Hotspot {
    at: Point,
    interest: u32,
}

/// Hotspots that fit in one window.
struct Cluster {
    bounds: Bounds,
    interest: u32,
}

/// `None` if nobody fought.
pub fn window(view: &View) -> Option<Bounds> {
    let grid = &view.field.grid;
    let size = grid.bounds().clamp(if grid.is_board() {
        BOARD_WINDOW
    } else {
        TABLE_WINDOW
    });
    let hotspots = hotspots(view);
    let tries = hotspots.iter().take(MAX_TRIES);
    let clusters = tries.map(|first| cluster_around(first.at, &hotspots, size - PADDING));
    // Of equals, `min_by_key` takes the first.
    let best = clusters.min_by_key(|cluster| Reverse(cluster.interest))?;

    let middle = best.bounds.min.midway(best.bounds.max);
    let allowed_corners = Bounds {
        min: Point::default(),
        max: grid.bounds().max - size,
    };
    let min = allowed_corners.clamp(middle - size.scaled(1, 2));
    Some(Bounds {
        min,
        max: min + size,
    })
}

/// Takes in as many of the busiest as will fit in `room`.
fn cluster_around(first: Point, hotspots: &[Hotspot], room: Point) -> Cluster {
    let mut cluster = Cluster {
        bounds: Bounds::around([first]),
        interest: 0,
    };
    for hotspot in hotspots {
        let wider = cluster.bounds.joined(Bounds::around([hotspot.at]));
        let size = wider.max - wider.min;
        if size.x <= room.x && size.y <= room.y {
            cluster.bounds = wider;
            cluster.interest += hotspot.interest;
        }
    }
    cluster
}

/// The busiest first.
fn hotspots(view: &View) -> Vec<Hotspot> {
    let interests = interest_by_unit(view);
    let mut hotspots = Vec::new();
    for unit in &view.units {
        let Some(&interest) = interests.get(&unit.piece.id()) else {
            continue;
        };
        let interest = if is_allied(view, unit) {
            interest
        } else {
            interest * NON_ALLY_FACTOR
        };
        let mut at = unit.piece.block().centre();
        if unit.piece.is_scattered() {
            // A unit that has run is shown with the ground that it ran from.
            at = unit.so_far.start.at.midway(at);
        }
        hotspots.push(Hotspot { at, interest });
    }
    hotspots.sort_by_key(|hotspot| Reverse(hotspot.interest));
    hotspots
}

fn interest_by_unit(view: &View) -> HashMap<UnitId, u32> {
    let mut interests: HashMap<UnitId, u32> = HashMap::new();
    for event in &view.events {
        let Some(interest) = interest_of(event) else {
            continue;
        };
        for unit in event.participants() {
            *interests.entry(unit).or_default() += interest;
        }
    }
    interests
}

/// `None` if the event is no part of the fighting.
fn interest_of(event: &Event) -> Option<u32> {
    if matches!(event, Event::Contact(_)) || event.is_melee() {
        Some(MELEE_INTEREST)
    } else if let Event::Lost { figures, .. } = *event {
        Some(LOSS_INTEREST + figures.min(MAX_FIGURES_COUNTED))
    } else if event.shot().is_some() {
        Some(SHOT_INTEREST)
    } else {
        None
    }
}
