//! Names for units, sides and places, as one view knows them.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use crate::geometry::{Grid, INCH, Inches, Length, Point};
use crate::id::{SideId, UnitId};
use crate::model::{Movement, Piece};
use crate::scenario::{Feature, Kind, LossUnit, Settings, Shape, Terrain};
use crate::text::count;
use crate::view::{Naming, View, VisibleUnit};

pub struct Narrator<'a> {
    pub view: &'a View,
    units: HashMap<UnitId, &'a VisibleUnit>,
    /// The units whose long names have been given.
    introduced: RefCell<HashSet<UnitId>>,
}

impl<'a> Narrator<'a> {
    pub fn new(view: &'a View) -> Self {
        let units = view.units.iter().map(|known| (known.piece.id(), known)).collect();
        Self { view, units, introduced: RefCell::default() }
    }

    pub fn known(&self, unit: UnitId) -> Option<&'a VisibleUnit> {
        self.units.get(&unit).copied()
    }

    pub fn piece(&self, unit: UnitId) -> Option<&'a Piece> {
        let lost_from_sight = || self.view.traces.iter().map(|trace| &trace.piece).find(|piece| piece.id() == unit);
        self.known(unit).map(|known| &known.piece).or_else(lost_from_sight)
    }

    /// "15th Hussars (hus)": the name for the story, and the id that the map shows.
    pub fn name(&self, unit: UnitId) -> String {
        match self.piece(unit) {
            Some(piece) if piece.spec.name.to_lowercase() != unit.as_str().to_lowercase() => {
                format!("{} ({unit})", piece.spec.name)
            }
            Some(piece) => piece.spec.name.clone(),
            None => unit.to_string(),
        }
    }

    /// The same the first time, and after that just "hus".
    pub fn mention(&self, unit: UnitId) -> String {
        if self.introduced.borrow_mut().insert(unit) { self.name(unit) } else { unit.to_string() }
    }

    /// "the Prussians".
    pub fn side(&self, side: SideId) -> String {
        let name = &self.view.settings.side(side).name;
        let is_plural = ["s", "ch", "sh", "ese", "army", "Army", "Guard"].iter().any(|ending| name.ends_with(ending));
        if is_plural && !name.to_lowercase().starts_with("the ") { format!("the {name}") } else { name.clone() }
    }

    /// "3 men", in the word that suits the unit.
    pub fn men(&self, unit: UnitId, figures: u32) -> String {
        if let Some(wound) =
            self.piece(unit).map(|piece| piece.spec.base.wound).filter(|&wound| wound != LossUnit::Figure)
        {
            return count(figures, wound.noun());
        }
        match self.piece(unit).map(|piece| piece.kind()) {
            Some(Kind::Cavalry) => count(figures, "trooper"),
            Some(Kind::Artillery) => count(figures, "gunner"),
            _ if figures == 1 => "1 man".to_owned(),
            _ => format!("{figures} men"),
        }
    }

    pub fn length(&self, length: Length) -> String {
        self.view.field.grid.span(length)
    }

    /// A measured range, to a tenth of an inch.
    pub fn range(&self, length: Length) -> String {
        self.length(Inches::rough(length).0)
    }

    /// How far a move went: in cells, or to the nearest tenth of an inch.
    pub fn distance(&self, movement: &Movement) -> String {
        let cells = (movement.path.len() as Length - 1) * Grid::CELL;
        self.length(if self.view.field.grid.is_board() {
            cells
        } else {
            Inches::nearest_tenth(movement.distance).max(10)
        })
    }

    /// "G5 (at the ford)", or just "G5".
    pub fn place(&self, at: Point) -> String {
        let cell = self.view.field.grid.cell(at);
        self.landmark(at).map_or(cell.to_string(), |landmark| format!("{cell} ({landmark})"))
    }

    /// "in Grimont Wood", or where there is no landmark "at G5".
    pub fn whereabouts(&self, at: Point) -> String {
        self.landmark(at).unwrap_or_else(|| format!("at {}", self.view.field.grid.cell(at)))
    }

    /// "in Grimont Wood".
    pub fn landmark(&self, at: Point) -> Option<String> {
        let telling = |feature: &Feature| match (&feature.shape, feature.kind) {
            (Shape::At(point), _) if point.distance(at) <= 2 * INCH => Some((0, "at")),
            (Shape::Outline(area), Terrain::Hill) if area.contains(at) => Some((3, "on")),
            (Shape::Outline(area), _) if area.contains(at) => Some((1, "in")),
            (Shape::Path(path), kind) if kind != Terrain::Road && path.is_within(INCH, at) => Some((2, "at")),
            _ => None,
        };
        let near = self.view.field.terrain.iter().filter_map(|feature| Some((telling(feature)?, feature)));
        near.min_by_key(|((rank, _), _)| *rank).map(|((_, word), feature)| format!("{word} {}", feature.title()))
    }

    /// "G5 (at the ford), 36,24": exact enough to put the figures down by.
    pub fn spot(&self, at: Point) -> String {
        if self.view.field.grid.is_board() {
            return self.place(at);
        }
        let tenths = Inches::nearest_tenth;
        format!("{}, {}", self.place(at), Point::new(tenths(at.x), tenths(at.y)))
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
        self.men(unit, figures)
    }

    fn length(&self, length: Length) -> String {
        Narrator::length(self, length)
    }
}
