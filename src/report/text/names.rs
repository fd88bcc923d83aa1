//! Names for units, sides, lengths and places, as one view knows them. Every other file here
//! writes its sentences with these.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::geometry::{Grid, INCH, Inches, Length, Point};
use crate::id::{SideId, UnitId};
use crate::model::{Movement, Piece};
use crate::scenario::{Feature, Kind, LossUnit, Settings, Shape, Terrain};
use crate::text::count;
use crate::view::{Naming, View, VisibleUnit};

/// A side's name that ends in one of these takes "the".
const ENDINGS_THAT_TAKE_THE: [&str; 7] = ["s", "ch", "sh", "ese", "army", "Army", "Guard"];

/// A move is never said to be shorter than this, so that none reads as zero.
const SHORTEST_MOVE: Length = INCH / 10;

/// Names things for the reader of one view.
pub struct Narrator<'a> {
    pub view: &'a View,
    units: HashMap<UnitId, &'a VisibleUnit>,
    /// The units whose full names have been given.
    introduced: Rc<RefCell<HashSet<UnitId>>>,
}

impl<'a> Narrator<'a> {
    pub fn new(view: &'a View) -> Self {
        let units = view
            .units
            .iter()
            .map(|unit| (unit.piece.id(), unit))
            .collect();
        Self {
            view,
            units,
            introduced: Rc::default(),
        }
    }

    /// A narrator of another turn of the same report, which does not introduce any unit again.
    pub fn of_other_view(&self, view: &'a View) -> Self {
        Self {
            introduced: self.introduced.clone(),
            ..Self::new(view)
        }
    }

    pub fn visible_unit(&self, unit: UnitId) -> Option<&'a VisibleUnit> {
        self.units.get(&unit).copied()
    }

    /// The unit as it is, or as it was last seen if it is out of sight.
    pub fn piece(&self, unit: UnitId) -> Option<&'a Piece> {
        if let Some(visible) = self.visible_unit(unit) {
            return Some(&visible.piece);
        }
        let mut out_of_sight = self.view.last_seen.iter().map(|last_seen| &last_seen.piece);
        out_of_sight.find(|piece| piece.id() == unit)
    }

    /// "15th Hussars (hus)": the name for the story, and the id that the map shows.
    pub fn full_name(&self, unit: UnitId) -> String {
        let Some(piece) = self.piece(unit) else {
            return unit.to_string();
        };
        let name = &piece.spec.name;
        if name.to_lowercase() == unit.as_str().to_lowercase() {
            name.clone()
        } else {
            format!("{name} ({unit})")
        }
    }

    /// The full name the first time that this narrator mentions the unit, and after that its id.
    pub fn mention(&self, unit: UnitId) -> String {
        let is_first_time = self.introduced.borrow_mut().insert(unit);
        if is_first_time {
            self.full_name(unit)
        } else {
            unit.to_string()
        }
    }

    /// "the Prussians".
    pub fn side_name(&self, side: SideId) -> String {
        let name = &self.view.settings.side(side).name;
        let takes_the = ENDINGS_THAT_TAKE_THE
            .iter()
            .any(|ending| name.ends_with(ending));
        if takes_the && !name.to_lowercase().starts_with("the ") {
            format!("the {name}")
        } else {
            name.clone()
        }
    }

    /// "3 men", "3 gunners" or "3 hits": a number with the noun that suits the unit.
    pub fn figure_count(&self, unit: UnitId, figures: u32) -> String {
        let piece = self.piece(unit);
        if let Some(piece) = piece
            && piece.spec.base.loss_unit != LossUnit::Figure
        {
            return count(figures, piece.spec.base.loss_unit.noun());
        }
        match piece.map(Piece::kind) {
            Some(Kind::Cavalry) => count(figures, "trooper"),
            Some(Kind::Artillery) => count(figures, "gunner"),
            _ => men(figures),
        }
    }

    /// In inches, or in cells.
    pub fn length(&self, length: Length) -> String {
        self.view.field.grid.span(length)
    }

    /// A measured range, to a tenth of an inch.
    pub fn range(&self, length: Length) -> String {
        self.length(Inches::rough(length).0)
    }

    /// How far a move went: in cells, or to the nearest tenth of an inch.
    pub fn distance_moved(&self, movement: &Movement) -> String {
        if self.view.field.grid.is_board() {
            let cells = movement.path.len() as Length - 1;
            self.length(cells * Grid::CELL)
        } else {
            self.length(Inches::nearest_tenth(movement.distance).max(SHORTEST_MOVE))
        }
    }

    /// "G5 (at the ford)", or just "G5".
    pub fn place(&self, at: Point) -> String {
        let cell = self.view.field.grid.cell(at);
        match self.landmark(at) {
            Some(landmark) => format!("{cell} ({landmark})"),
            None => cell.to_string(),
        }
    }

    /// "G5 (at the ford), 36,24": exact enough to put the figures down by.
    pub fn exact_place(&self, at: Point) -> String {
        if self.view.field.grid.is_board() {
            return self.place(at);
        }
        let rounded = Point::new(Inches::nearest_tenth(at.x), Inches::nearest_tenth(at.y));
        format!("{}, {rounded}", self.place(at))
    }

    /// "in Grimont Wood", or where there is no landmark "at G5".
    pub fn whereabouts(&self, at: Point) -> String {
        self.landmark(at)
            .unwrap_or_else(|| format!("at {}", self.view.field.grid.cell(at)))
    }

    /// "in Grimont Wood".
    fn landmark(&self, at: Point) -> Option<String> {
        let features = self.view.field.terrain.iter();
        let near = features.filter_map(|feature| Some((Proximity::of(at, feature)?, feature)));
        let (proximity, feature) = near.min_by_key(|(proximity, _)| *proximity)?;
        Some(format!("{} {}", proximity.preposition(), feature.title()))
    }
}

impl Naming for Narrator<'_> {
    fn settings(&self) -> &Settings {
        &self.view.settings
    }

    fn is_fogged(&self) -> bool {
        self.view.is_fogged
    }

    fn piece(&self, unit: UnitId) -> Option<&Piece> {
        Narrator::piece(self, unit)
    }

    fn amount(&self, unit: UnitId, figures: u32) -> String {
        self.figure_count(unit, figures)
    }

    fn length(&self, length: Length) -> String {
        Narrator::length(self, length)
    }
}

/// Who the view is for: a commander's name, or "Umpire".
pub fn reader_name(view: &View) -> &str {
    view.seat.as_ref().map_or("Umpire", |seat| &seat.name)
}

fn men(number: u32) -> String {
    if number == 1 {
        "1 man".to_owned()
    } else {
        format!("{number} men")
    }
}

/// How a point lies to a feature of the terrain. The earlier ones make better landmarks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proximity {
    AtPoint,
    InArea,
    AtLine,
    OnHill,
}

impl Proximity {
    /// `None` if the feature is no landmark for that point.
    fn of(at: Point, feature: &Feature) -> Option<Self> {
        match (&feature.shape, feature.kind) {
            (Shape::At(point), _) if point.distance(at) <= 2 * INCH => Some(Self::AtPoint),
            (Shape::Outline(area), Terrain::Hill) if area.contains(at) => Some(Self::OnHill),
            (Shape::Outline(area), _) if area.contains(at) => Some(Self::InArea),
            (Shape::Path(_), Terrain::Road) => None,
            (Shape::Path(path), _) if path.is_within(INCH, at) => Some(Self::AtLine),
            _ => None,
        }
    }

    fn preposition(self) -> &'static str {
        match self {
            Self::AtPoint | Self::AtLine => "at",
            Self::InArea => "in",
            Self::OnHill => "on",
        }
    }
}
