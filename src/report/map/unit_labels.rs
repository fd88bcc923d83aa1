//! Labels the units, the places where enemies were last seen, and groups of stragglers.

use std::collections::HashMap;

use super::colours::{INKS, PAPER};
use super::label::{Label, LabelBackground};
use super::label_placer::LabelPlacer;
use super::page_point::PagePoint;
use super::troops::{has_allies, has_bases, straggler_place};
use super::typeface::Typeface;
use super::viewport::{MapKind, Viewport};
use crate::geometry::INCH;
use crate::id::UnitId;
use crate::model::{Event, LastSeen, Mood, Piece};
use crate::scenario::SideIndex;
use crate::view::View;

/// The most units in a battle whose labels are large, and in one whose labels are not small.
const SMALL_BATTLE: usize = 24;
const MEDIUM_BATTLE: usize = 60;
/// How much a badge shrinks if there is no room for it.
const CRAMPED_SCALE: f64 = 0.7;

#[derive(Clone, Copy)]
pub enum BadgeStyle {
    Outlined,
    /// For the reader's own units, where there are allies to tell them from.
    Solid,
}

/// A name in a side's colour. The first side's is square, and the second's rounded.
pub fn badge(side: SideIndex, style: BadgeStyle, text: String, size: f64) -> Label {
    let corner_radius = match side {
        SideIndex::First => 0.0,
        SideIndex::Second => (size / 2.0).round(),
    };
    let ink = match style {
        BadgeStyle::Outlined => INKS[side],
        BadgeStyle::Solid => "#ffffff",
    };
    let fill = match style {
        BadgeStyle::Outlined => "#fffdf6",
        BadgeStyle::Solid => INKS[side],
    };
    let background = LabelBackground {
        fill,
        edge: Some(INKS[side]),
        corner_radius,
    };
    Label::new(text, Typeface::Bold, size, ink).on(background)
}

/// The units' badges show the losses that are among `events`.
pub fn place(viewport: &Viewport, view: &View, events: &[Event], placer: &mut LabelPlacer) {
    let size = badge_size(viewport, view.units.len());
    label_units(viewport, view, events, size, placer);
    label_last_seen(viewport, view, size * 0.75, placer);
    if view.units.len() <= MEDIUM_BATTLE || viewport.is_close_up() {
        for piece in view.pieces().filter(|piece| piece.is_on_table()) {
            label_stragglers(viewport, view, piece, placer);
        }
    }
}

fn badge_size(viewport: &Viewport, units: usize) -> f64 {
    if viewport.is_close_up() || (viewport.kind == MapKind::Titled && units <= SMALL_BATTLE) {
        22.0
    } else if units <= MEDIUM_BATTLE {
        19.0
    } else {
        13.0
    }
}

fn label_units(
    viewport: &Viewport,
    view: &View,
    events: &[Event],
    size: f64,
    placer: &mut LabelPlacer,
) {
    let losses = losses_by_unit(events);
    let has_allies = has_allies(view);
    // A unit that left play this turn is named once more, where it fell.
    let has_just_gone = |piece: &Piece| {
        !piece.is_on_table() && piece.status.is_gone() && losses.contains_key(&piece.id())
    };
    let present = view.units.iter().filter(|unit| unit.piece.is_on_table());
    let gone = view.units.iter().filter(|unit| has_just_gone(&unit.piece));
    for unit in present.chain(gone) {
        let piece = &unit.piece;
        let Some(target) = BadgeTarget::of(viewport, piece) else {
            continue;
        };
        let side = view.settings.index_of(piece.side());
        let style = if has_allies && unit.command.is_some() {
            BadgeStyle::Solid
        } else {
            BadgeStyle::Outlined
        };
        for size in [size, (size * CRAMPED_SCALE).round()] {
            let label = badge(side, style, badge_text(piece, &losses), size);
            let edge = |direction| target.edge_toward(direction);
            if placer.place_beside(label, target.preferred_side(), edge) {
                break;
            }
        }
    }
}

/// The figures that each unit lost. One that was removed is listed even if it lost none.
fn losses_by_unit(events: &[Event]) -> HashMap<UnitId, u32> {
    let mut losses: HashMap<UnitId, u32> = HashMap::new();
    for event in events {
        match event {
            Event::Lost { unit, figures, .. } => *losses.entry(*unit).or_default() += figures,
            Event::Removed { unit, .. } => {
                losses.entry(*unit).or_default();
            }
            _ => {}
        }
    }
    losses
}

fn badge_text(piece: &Piece, losses: &HashMap<UnitId, u32>) -> String {
    let id = piece.id();
    if !piece.is_on_table() {
        format!("† {id}")
    } else if let Some(lost) = losses.get(&id) {
        format!("{id} −{lost}")
    } else {
        id.to_string()
    }
}

/// The rectangle on the page that a unit's badge stands beside.
struct BadgeTarget {
    centre: PagePoint,
    ahead: PagePoint,
    half_width: f64,
    half_depth: f64,
}

impl BadgeTarget {
    /// `None` if the unit is out of the picture.
    fn of(viewport: &Viewport, piece: &Piece) -> Option<Self> {
        let block = piece.block();
        // Of a unit that runs out of a close-up, the part that is in it.
        let shown_part = block.nearest(viewport.window.grown(-INCH).clamp(block.centre()));
        if !viewport.shows(shown_part) {
            return None;
        }
        let ahead = PagePoint::heading(piece.pose.facing);
        let small = |at| Self {
            centre: viewport.at(at),
            ahead,
            half_width: 14.0,
            half_depth: 12.0,
        };
        if !has_bases(piece) {
            return Some(small(piece.pose.at));
        }
        if !viewport.shows(block.centre()) {
            return Some(small(shown_part));
        }
        Some(Self {
            centre: viewport.at(block.centre()),
            ahead,
            half_width: viewport.pixels(block.width) / 2.0,
            half_depth: viewport.pixels(block.depth) / 2.0,
        })
    }

    /// Beside a column, and behind anything else.
    fn preferred_side(&self) -> PagePoint {
        let is_column = self.half_depth > self.half_width * 1.5;
        if is_column {
            self.ahead.right()
        } else {
            self.ahead * -1.0
        }
    }

    fn edge_toward(&self, direction: PagePoint) -> PagePoint {
        let to_flank = self.half_width / direction.dot_product(self.ahead.right()).abs();
        let to_end = self.half_depth / direction.dot_product(self.ahead).abs();
        self.centre + direction * to_flank.min(to_end)
    }
}

fn label_last_seen(viewport: &Viewport, view: &View, size: f64, placer: &mut LabelPlacer) {
    const RADIUS: f64 = 14.0;
    for LastSeen { piece, turn } in &view.last_seen {
        if !viewport.shows(piece.pose.at) {
            continue;
        }
        let label = note(view, piece, format!("{}? turn {turn}", piece.id()), size);
        let centre = viewport.at(piece.block().centre());
        placer.place_beside(label, PagePoint::SOUTH, |direction| {
            centre + direction * RADIUS
        });
    }
}

fn label_stragglers(viewport: &Viewport, view: &View, piece: &Piece, placer: &mut LabelPlacer) {
    const RADIUS: f64 = 10.0;
    let size = if viewport.is_close_up() { 17.0 } else { 14.0 };
    for group in &piece.stragglers {
        let has_units_badge = !piece.stands() && group.at == piece.pose.at;
        if has_units_badge || !viewport.shows(group.at) {
            continue;
        }
        let alarm = if group.mood == Mood::Fleeing { "!" } else { "" };
        let label = note(
            view,
            piece,
            format!("{} of {}{alarm}", group.figures, piece.id()),
            size,
        );
        let centre = viewport.at(straggler_place(piece, group));
        placer.place_beside(label, PagePoint::EAST, |direction| {
            centre + direction * RADIUS
        });
    }
}

/// Italics in the colour of a unit's side.
fn note(view: &View, piece: &Piece, text: String, size: f64) -> Label {
    let ink = INKS[view.settings.index_of(piece.side())];
    let background = LabelBackground {
        fill: PAPER,
        edge: None,
        corner_radius: 4.0,
    };
    Label::new(text, Typeface::Italic, size, ink).on(background)
}
