//! Which bases are in or behind cover (R10, R18). The rules, the reports and the map all ask here.

use serde::Deserialize;
use serde_json::Value;

use super::field::Field;
use super::settings::Settings;
use super::terrain::{Feature, Shape, Terrain};
use super::troops::Kind;
use crate::geometry::{Block, Facing, INCH, Inches, Length, Path, Point, Segment};

/// Fire that crosses a wall farther than this from its target has cleared the wall.
const SHELTER_BEHIND_WALL: Length = 6 * INCH;
/// Far enough for a firer to be beyond any wall that could give shelter.
const FAR_OFF: Length = 4 * SHELTER_BEHIND_WALL;

/// The woods, villages, walls, hedges and trenches that one unit is in or lines.
pub struct Cover<'a> {
    features: Vec<&'a Feature>,
    /// How near a wall troops must be to line it.
    lining: Length,
}

impl<'a> Cover<'a> {
    /// For a unit that stands on `unit`, on a measured table.
    pub fn at(field: &'a Field, lining: Length, unit: &Block) -> Self {
        let features = field
            .terrain
            .iter()
            .filter(|feature| is_in_or_lining(unit, feature, lining))
            .collect();
        Self { features, lining }
    }

    /// A wall, hedge or trench is no help to men on horseback, or to those who are attacking across
    /// it.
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
        self.features
            .iter()
            .copied()
            .find(|feature| match &feature.shape {
                Shape::Outline(area) => area.contains(centre) || area.contains(base.nearest(firer)),
                Shape::Path(trench) if feature.kind == Terrain::Trench => {
                    is_within(self.lining, trench, base)
                }
                Shape::Path(wall) => is_behind_wall(centre, wall, firer),
                Shape::At(_) => false,
            })
    }

    /// The same, for fire from far off in that direction.
    pub fn shelter_toward(&self, base: &Block, direction: Facing) -> Option<&'a Feature> {
        self.shelter(base, base.centre() + direction.step(FAR_OFF))
    }

    /// A wall or hedge that the unit lines. It shelters one side only.
    pub fn wall(&self) -> Option<Terrain> {
        let mut kinds = self.features.iter().map(|feature| feature.kind);
        kinds.find(|kind| matches!(kind, Terrain::Wall | Terrain::Hedge))
    }
}

impl Settings {
    /// How near a wall troops must be to line it. `None` where terrain gives no cover.
    pub fn lining(&self) -> Option<Length> {
        if self.house.get("terrain") == Some(&Value::Bool(false)) {
            return None;
        }
        let lining = self
            .house
            .get("lining_within")
            .and_then(|value| Inches::deserialize(value).ok());
        Some(lining.map_or(0, |inches| inches.0))
    }
}

impl Field {
    /// On a board: what gives cover in this point's cell.
    pub fn cover_in_cell(&self, at: Point) -> Option<Terrain> {
        self.in_cell(at, |kind| kind.is_close() || kind.is_barrier())
    }
}

fn is_in_or_lining(unit: &Block, feature: &Feature, lining: Length) -> bool {
    match &feature.shape {
        Shape::Outline(area) if feature.kind.is_close() => {
            area.edge().bounds().meets(&unit.bounds)
                && (area.contains(unit.centre()) || is_within(0, area.edge(), unit))
        }
        Shape::Path(path) if feature.kind.is_barrier() => is_within(lining, path, unit),
        _ => false,
    }
}

/// Whether fire from `firer` crosses the wall close in front of `target`.
fn is_behind_wall(target: Point, wall: &Path, firer: Point) -> bool {
    let line_of_fire = Segment::new(firer, target);
    let mut crossings = wall.legs().filter_map(|leg| line_of_fire.meeting(leg));
    crossings.any(|crossing| crossing.distance(target) <= SHELTER_BEHIND_WALL)
}

/// Whether any part of the path is within `reach` of the block.
fn is_within(reach: Length, path: &Path, block: &Block) -> bool {
    let around = block.bounds.grown(reach);
    if !path.bounds().meets(&around) {
        return false;
    }
    path.legs()
        .any(|leg| leg.bounds().meets(&around) && is_leg_within(reach, leg, block))
}

fn is_leg_within(reach: Length, leg: Segment, block: &Block) -> bool {
    let is_near_leg = |&corner: &Point| leg.nearest(corner).distance(corner) <= reach;
    let is_near_block = |end: Point| block.nearest(end).distance(end) <= reach;
    block.is_cut_by(leg)
        || block.corners.iter().any(is_near_leg)
        || is_near_block(leg.from)
        || is_near_block(leg.to)
}
