//! Checks the zones that sides deploy in, whether a scenario or a campaign gives them.

use std::sync::Arc;

use super::places::point;
use crate::error::Mistake;
use crate::geometry::{Bounds, Grid};
use crate::scenario::definition::Scenario;
use crate::scenario::file::{Spot, Zone};
use crate::scenario::side::Side;
use crate::scenario::side_index::SideIndex;

/// Gives a side a zone to deploy in, which must be clear of the enemy's units and zone.
pub fn add_zone(scenario: &mut Scenario, side: SideIndex, written: &Zone) -> Result<(), Mistake> {
    let zone = zone_bounds(written, &scenario.field.grid)?;
    let enemy = &scenario.settings.sides[side.other()];
    if let Some(what) = enemy_inside(zone, enemy, scenario) {
        let cause = format!("this zone takes in {what}");
        return Err(Mistake::new(written.span(), cause, "Make it smaller."));
    }
    Arc::make_mut(&mut scenario.settings).sides[side].zone = Some(zone);
    Ok(())
}

fn zone_bounds(written: &Zone, grid: &Grid) -> Result<Bounds, Mistake> {
    let mut corners = Vec::new();
    for spot in written.get_ref() {
        // A square is meant whole, and on a board so are the half rows of its hexes.
        let is_whole_cell = grid.is_board() || matches!(spot.get_ref(), Spot::Cell(_));
        let margin = if is_whole_cell { Grid::CELL / 2 } else { 0 };
        let covered = Bounds::around([point(spot, grid)?]).grown(margin);
        corners.push(grid.bounds().clamp(covered.min));
        corners.push(grid.bounds().clamp(covered.max));
    }
    Ok(Bounds::around(corners))
}

/// Whatever of the enemy's is in `zone`, in words.
fn enemy_inside(zone: Bounds, enemy: &Side, scenario: &Scenario) -> Option<String> {
    for unit in &scenario.units {
        if unit.side == enemy.id && unit.starts_on_table() && zone.contains(unit.start.at) {
            return Some(format!("the enemy's {}", unit.id));
        }
    }
    // Two zones may share an edge.
    if enemy
        .zone
        .is_some_and(|theirs| theirs.grown(-1).meets(&zone))
    {
        return Some("the enemy's zone".to_owned());
    }
    None
}
