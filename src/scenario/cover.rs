//! Which bases are in or behind cover (R10, R18). The rules, the reports and the map all ask here.

use serde::Deserialize;

use super::{Feature, Field, Kind, Settings, Shape, Terrain};
use crate::geometry::{Block, Facing, INCH, Inches, Length, Path, Point, Segment};

/// Fire that crosses a wall farther off than this has cleared it.
const LEE: Length = 6 * INCH;

/// The woods, villages, walls, hedges and trenches that one unit is in or lines.
pub struct Cover<'a> {
    features: Vec<&'a Feature>,
    lining: Length,
}

impl Settings {
    /// How near a wall troops must be to line it. `None` where terrain gives no cover.
    pub fn lining(&self) -> Option<Length> {
        if self.house.get("terrain") == Some(&false.into()) {
            return None;
        }
        let lining = self.house.get("lining_within").and_then(|value| Inches::deserialize(value).ok());
        Some(lining.map_or(0, |inches| inches.0))
    }
}

impl Field {
    /// On a board: what gives cover in this point's cell.
    pub fn cover_in_cell(&self, at: Point) -> Option<Terrain> {
        self.in_cell(at, |kind| kind.is_close() || kind.is_barrier())
    }
}

fn is_within(reach: Length, path: &Path, block: &Block) -> bool {
    let is_near = |leg: Segment| {
        block.is_cut_by(leg)
            || block.corners.iter().any(|&corner| leg.nearest(corner).distance(corner) <= reach)
            || [leg.from, leg.to].iter().any(|&end| block.nearest(end).distance(end) <= reach)
    };
    let around = block.bounds.grown(reach);
    path.bounds().meets(&around) && path.legs().filter(|leg| leg.bounds().meets(&around)).any(is_near)
}

impl<'a> Cover<'a> {
    /// For a unit that stands on `unit`, on a measured table.
    pub fn at(field: &'a Field, lining: Length, unit: &Block) -> Self {
        let is_at_hand = |feature: &&Feature| match &feature.shape {
            Shape::Outline(area) if feature.kind.is_close() => {
                area.edge().bounds().meets(&unit.bounds)
                    && (area.contains(unit.centre()) || is_within(0, area.edge(), unit))
            }
            Shape::Path(path) if feature.kind.is_barrier() => is_within(lining, path, unit),
            _ => false,
        };
        Self { features: field.terrain.iter().filter(is_at_hand).collect(), lining }
    }

    /// A wall, hedge or trench is no help to men on horseback, or to those who are attacking across it.
    pub fn for_troops(mut self, kind: Kind, is_attacking: bool) -> Self {
        if kind == Kind::Cavalry || is_attacking {
            self.features.retain(|feature| !feature.kind.is_barrier());
        }
        self
    }

    pub fn is_none(&self) -> bool {
        self.features.is_empty()
    }

    /// What shelters one of the unit's bases from fire that comes from `firer`.
    pub fn shelter(&self, base: &Block, firer: Point) -> Option<&'a Feature> {
        let centre = base.centre();
        let shelters = |feature: &&Feature| match &feature.shape {
            Shape::Outline(area) => area.contains(centre) || area.contains(base.nearest(firer)),
            Shape::Path(trench) if feature.kind == Terrain::Trench => is_within(self.lining, trench, base),
            Shape::Path(wall) => {
                let mut crossings = wall.legs().filter_map(|leg| Segment::new(firer, centre).meeting(leg));
                crossings.any(|crossing| crossing.distance(centre) <= LEE)
            }
            Shape::At(_) => false,
        };
        self.features.iter().copied().find(shelters)
    }

    /// The same, for fire from far off in that direction.
    pub fn shelter_toward(&self, base: &Block, direction: Facing) -> Option<&'a Feature> {
        self.shelter(base, base.centre() + direction.step(4 * LEE))
    }

    /// A wall or hedge that the unit lines. It shelters one side only.
    pub fn wall(&self) -> Option<Terrain> {
        let mut kinds = self.features.iter().map(|feature| feature.kind);
        kinds.find(|kind| matches!(kind, Terrain::Wall | Terrain::Hedge))
    }
}
