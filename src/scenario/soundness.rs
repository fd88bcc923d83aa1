//! What the rest of Galloper takes for granted of a scenario. One that was read from a file always
//! passes; one that was read from a log may have been made up by anyone.

use std::collections::BTreeSet;

use super::base::Base;
use super::campaign::{Campaign, CampaignBattle};
use super::definition::Scenario;
use super::field::{Field, Objective};
use super::limits::{
    MAX_BATTLE_POINTS, MAX_DISTANCE, MAX_FEATURES, MAX_GRADE, MAX_GROUP_DEPTH, MAX_OBJECTIVES,
    MAX_TABLE_SIZE, MAX_TURNS, MAX_UNITS,
};
use super::settings::Settings;
use super::terrain::Feature;
use super::troops::UnitSpec;
use crate::geometry::{Bounds, Grid, GridKind, INCH, Length, Point};

const MAX_LOGGED_OBJECTIVE_POINTS: u32 = 1_000_000;
/// For a unit, or for one base.
const MAX_FIGURES: u32 = 1000;
const MAX_FILES: u32 = 1000;
const MAX_BASE_SIZE: Length = 50 * INCH;

impl Scenario {
    pub fn is_sound(&self) -> bool {
        let ids: BTreeSet<_> = self.units.iter().map(|unit| unit.id).collect();
        is_sound_field(&self.field)
            && are_sound_settings(&self.settings)
            && self
                .commanders
                .iter()
                .all(|commander| self.settings.has_side(commander.side))
            && (1..=MAX_UNITS).contains(&self.units.len())
            && ids.len() == self.units.len()
            && self.units.iter().all(|unit| self.admits(unit))
    }

    /// Whether a unit is sound, and has a commander and a place in this scenario.
    pub fn admits(&self, unit: &UnitSpec) -> bool {
        let has_commander = self
            .commanders
            .iter()
            .any(|commander| commander.id == unit.commander && commander.side == unit.side);
        has_commander
            && (1..=MAX_FIGURES).contains(&unit.figures)
            && is_sound_base(&unit.base)
            && unit.grade <= MAX_GRADE
            && unit.groups.len() <= MAX_GROUP_DEPTH
            && self.field.grid.bounds().contains(unit.start.at)
    }
}

impl Campaign {
    pub fn is_sound(&self) -> bool {
        let battles = &self.battles;
        !battles.is_empty()
            && is_percentage(self.recovery)
            && is_percentage(self.rout_recovery)
            && battles
                .iter()
                .all(|battle| is_sound_battle(battle, battles.len()))
            && self
                .units
                .iter()
                .all(|unit| self.sides().contains(&unit.side))
    }
}

fn is_sound_battle(battle: &CampaignBattle, battle_count: usize) -> bool {
    battle.scenario.is_sound()
        && battle.scenario.commanders.len() == 2
        && battle.points <= MAX_BATTLE_POINTS
        && battle.drafts.into_iter().all(is_percentage)
        && battle
            .next
            .iter()
            .flatten()
            .all(|&next| next < battle_count)
}

fn is_percentage(number: u32) -> bool {
    number <= 100
}

fn are_sound_settings(settings: &Settings) -> bool {
    let [first, second] = &settings.sides;
    settings.turns <= MAX_TURNS
        && first.id != second.id
        && (0..=MAX_DISTANCE).contains(&settings.sight)
        && (0..=MAX_DISTANCE).contains(&settings.cover_sight)
        && settings.courier.is_none_or(|ride| ride > 0)
        && first.zone.is_none_or(has_corners_in_order)
        && second.zone.is_none_or(has_corners_in_order)
}

fn has_corners_in_order(zone: Bounds) -> bool {
    zone.min.x <= zone.max.x && zone.min.y <= zone.max.y
}

fn is_sound_base(base: &Base) -> bool {
    (1..=MAX_FIGURES).contains(&base.figures)
        && base
            .files
            .is_none_or(|files| (1..=MAX_FILES).contains(&files))
        && (1..=MAX_BASE_SIZE).contains(&base.width)
        && (1..=MAX_BASE_SIZE).contains(&base.depth)
        && (0..=MAX_BASE_SIZE).contains(&base.gap)
}

fn is_sound_field(field: &Field) -> bool {
    let grid = &field.grid;
    is_sound_grid(grid)
        && field.terrain.len() <= MAX_FEATURES
        && field
            .terrain
            .iter()
            .all(|feature| is_sound_feature(feature, grid))
        && field.objectives.len() <= MAX_OBJECTIVES
        && field
            .objectives
            .iter()
            .all(|objective| is_sound_objective(objective, grid))
}

fn is_sound_grid(grid: &Grid) -> bool {
    let sizes = Grid::CELL..=MAX_TABLE_SIZE;
    if !sizes.contains(&grid.width) || !sizes.contains(&grid.depth) {
        return false;
    }
    if grid.lattice == GridKind::Measured {
        return true;
    }
    // A board is exactly as large as its cells.
    let last = grid.last();
    last.column >= 0
        && last.row >= 0
        && Grid::board(grid.lattice, last.column + 1, last.row + 1) == *grid
}

fn is_sound_feature(feature: &Feature, grid: &Grid) -> bool {
    let bounds = feature.shape.bounds();
    feature.shape.kind() == feature.kind.shape_kind()
        && is_near_table(bounds.min, grid)
        && is_near_table(bounds.max, grid)
}

fn is_sound_objective(objective: &Objective, grid: &Grid) -> bool {
    objective.points <= MAX_LOGGED_OBJECTIVE_POINTS && is_near_table(objective.at, grid)
}

/// On the table, or no more than a cell beyond its edge.
fn is_near_table(point: Point, grid: &Grid) -> bool {
    grid.bounds().grown(Grid::CELL).contains(point)
}
