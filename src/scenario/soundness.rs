//! What the rest of Galloper takes for granted of a scenario. One that was read from a file always passes; one that
//! was read from a log may have been made up by anyone.

use std::collections::BTreeSet;

use super::{Campaign, Field, MAX_UNITS, Scenario, Shape, Terrain, UnitSpec};
use crate::geometry::{Bounds, Grid, GridKind, INCH};

impl Field {
    fn is_sound(&self) -> bool {
        let Grid { width, depth, lattice } = self.grid;
        let is_sized = [width, depth].iter().all(|length| (Grid::CELL..=2000 * INCH).contains(length));
        let is_whole = || {
            let last = self.grid.last();
            lattice == GridKind::Measured
                || (last.column.min(last.row) >= 0 && Grid::board(lattice, last.column + 1, last.row + 1) == self.grid)
        };
        let is_on = |bounds: Bounds| {
            [bounds.min, bounds.max].iter().all(|&at| self.grid.bounds().grown(Grid::CELL).contains(at))
        };
        let is_shaped = |feature: &super::Feature| match (&feature.shape, feature.kind) {
            (Shape::Outline(area), kind) => (kind == Terrain::Hill || kind.is_close()) && is_on(area.edge().bounds()),
            (Shape::Path(path), kind) => {
                (kind == Terrain::Road || kind.is_water() || kind.is_barrier()) && is_on(path.bounds())
            }
            (Shape::At(at), kind) => matches!(kind, Terrain::Ford | Terrain::Bridge) && is_on(Bounds::around([*at])),
        };
        is_sized
            && is_whole()
            && self.terrain.len() <= 1000
            && self.terrain.iter().all(is_shaped)
            && self.objectives.len() <= 100
            && self
                .objectives
                .iter()
                .all(|objective| objective.points <= 1_000_000 && is_on(Bounds::around([objective.at])))
    }
}

impl Scenario {
    pub fn is_sound(&self) -> bool {
        let (settings, ids) = (&self.settings, self.units.iter().map(|unit| unit.id).collect::<BTreeSet<_>>());
        let is_side = |side| settings.sides.iter().any(|known| known.id == side);
        self.field.is_sound()
            && settings.turns <= 1000
            && settings.sides[0].id != settings.sides[1].id
            && [settings.sight, settings.cover_sight].iter().all(|length| (0..=3000 * INCH).contains(length))
            && settings.courier.is_none_or(|ride| ride > 0)
            && settings
                .sides
                .iter()
                .filter_map(|side| side.zone)
                .all(|zone| zone.min.x <= zone.max.x && zone.min.y <= zone.max.y)
            && self.commanders.iter().all(|seat| is_side(seat.side))
            && (1..=MAX_UNITS).contains(&ids.len())
            && ids.len() == self.units.len()
            && self.units.iter().all(|unit| self.admits(unit))
    }

    pub fn admits(&self, unit: &UnitSpec) -> bool {
        let base = &unit.base;
        self.commanders.iter().any(|seat| (seat.id, seat.side) == (unit.commander, unit.side))
            && [unit.figures, base.figures, base.files.unwrap_or(1)].iter().all(|figures| (1..=1000).contains(figures))
            && [base.width, base.depth].iter().all(|length| (1..=50 * INCH).contains(length))
            && (0..=50 * INCH).contains(&base.gap)
            && unit.grade <= 3
            && self.field.grid.bounds().contains(unit.start.at)
    }
}

impl Campaign {
    pub fn is_sound(&self) -> bool {
        let is_sound = |leg: &super::CampaignBattle| {
            leg.scenario.is_sound()
                && leg.scenario.commanders.len() == 2
                && leg.points <= 1000
                && leg.drafts.iter().all(|&draft| draft <= 100)
                && leg.next.iter().flatten().all(|&next| next < self.legs.len())
        };
        !self.legs.is_empty()
            && self.recovery.max(self.rout_recovery) <= 100
            && self.legs.iter().all(is_sound)
            && self.units.iter().all(|unit| self.sides().contains(&unit.side))
    }
}
