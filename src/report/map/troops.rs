//! Units, base by base, and their labels.

use std::collections::HashMap;

use super::INKS;
use super::labels::{Face, Label, Labels, Plate};
use super::svg::{Dot, Frame, Layer, dot, jitter};
use crate::geometry::{Block, INCH, Point};
use crate::model::{Event, LastSeen, Mood, Piece, Stragglers};
use crate::report::shelter;
use crate::scenario::{Formation, Kind};
use crate::view::{View, VisibleUnit};

/// How a unit is told from others of its side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    Plain,
    /// The reader's, where there are allies to tell it from.
    Own,
    Allied,
}

impl Whose {
    /// Never `Own`: that depends on the whole army.
    pub fn of(view: &View, known: &VisibleUnit) -> Self {
        if view.side() == Some(known.piece.side()) && known.command.is_none() { Self::Allied } else { Self::Plain }
    }
}

/// Whether the reader shares a side with another commander's troops.
pub fn has_allies(view: &View) -> bool {
    view.units.iter().any(|known| Whose::of(view, known) == Whose::Allied)
}

/// The pens for one side's troops, or for the reader's allies.
pub struct Pens {
    last_seen: Layer,
    bands: Layer,
    ties: Layer,
    covers: Layer,
    empty: Layer,
    bases: Layer,
    marks: Layer,
    fronts: Layer,
    /// Below this many pixels to a base there is no room for marks.
    is_fine: bool,
}

impl Pens {
    pub fn new(rank: usize, whose: Whose, inch: f64) -> Self {
        let (ink, weight) = (INKS[rank], (inch / 15.0).clamp(0.4, 1.0));
        let edge = (1.8 * weight).max(1.0);
        let (bases, marks) = match (rank, whose) {
            (0, Whose::Allied) => (Layer::filled("#93a7cc").edged(ink, weight), Layer::filled(ink)),
            (0, _) => (Layer::filled(ink).edged("#f4ecd6", weight), Layer::filled("#fff")),
            (_, Whose::Allied) => (Layer::filled("#fdf3ee").edged("#c9776c", edge), Layer::filled("#c9776c")),
            _ => (Layer::filled("#f0a99a").edged(ink, edge), Layer::filled(ink)),
        };
        Self {
            last_seen: Layer::filled("#ffffff66").edged(ink, 1.8).dashed(5.0, 3.0),
            bands: Layer::filled(["#1f3f7a30", "#a8282030"][rank]).edged(ink, 0.8 * weight),
            ties: Layer::stroked(ink, 2.6 * weight),
            covers: Layer::stroked("#2f9b3a", 9.0 * weight).round(),
            empty: Layer::stroked(ink, 1.0).dashed(2.0, 2.0),
            bases,
            marks,
            fronts: Layer::filled(ink),
            is_fine: inch >= 7.0,
        }
    }

    /// A band under the bases of a unit in open order, and a line through them.
    pub fn tie(&mut self, [left, right, right_rear, left_rear]: [Dot; 4]) {
        self.bands.shape([left, right, right_rear, left_rear]);
        self.ties.line([(left + left_rear) * 0.5, (right + right_rear) * 0.5]);
    }

    /// A green border round a base.
    pub fn cover(&mut self, corners: [Dot; 4]) {
        self.covers.shape(corners);
    }

    /// `corners` run clockwise from the front left.
    pub fn base(&mut self, corners: [Dot; 4], kind: Kind, is_prone: bool) {
        self.bases.shape(corners);
        let [left, right, _, rear] = corners;
        let at = |across: f64, back: f64| left + (right - left) * across + (rear - left) * back;
        let mut patch =
            |a: (f64, f64), b: (f64, f64)| self.marks.shape([at(a.0, a.1), at(b.0, a.1), at(b.0, b.1), at(a.0, b.1)]);
        match kind {
            _ if !self.is_fine => {}
            Kind::Cavalry => self.marks.shape([at(0.88, 0.1), at(0.88, 0.9), at(0.12, 0.9)]),
            Kind::Artillery => {
                patch((0.43, 0.1), (0.57, 0.88));
                patch((0.16, 0.4), (0.28, 0.8));
                patch((0.72, 0.4), (0.84, 0.8));
                patch((0.28, 0.55), (0.72, 0.65));
            }
            Kind::Leader => self.marks.disc(at(0.5, 0.5), (right - left).length() * 0.28),
            _ if is_prone => patch((0.2, 0.42), (0.8, 0.62)),
            _ => {}
        }
    }

    /// A heavy front edge, with a point in the middle of it.
    pub fn front(&mut self, left: Dot, right: Dot, size: f64) {
        let (middle, ahead) = ((left + right) * 0.5, (left - right).unit().right());
        self.fronts.bar(middle + ahead * (size * 0.06), (right - left) * 0.5, size * 0.14);
        self.fronts.arrowhead(middle + ahead * size, ahead, size);
    }

    /// Men out of the ranks: dashes where they lie, and dots where they are on their feet.
    pub fn men(&mut self, centre: Dot, figures: u32, is_down: bool) {
        for man in 0..figures.min(12) {
            let seed = Point::new(man.into(), 7);
            let (angle, radius) = (f64::from(man) * 2.4, 5.2 * f64::from(man).sqrt());
            let at = centre + dot(angle.cos() * 1.3 + jitter(seed, 1) * 0.1, angle.sin() * 0.8) * radius;
            if is_down { self.bases.bar(at, dot(4.2, 0.0), 1.8) } else { self.bases.disc(at, 3.3) }
        }
    }

    pub fn layers(self) -> [Layer; 8] {
        [self.last_seen, self.bands, self.ties, self.covers, self.empty, self.bases, self.marks, self.fronts]
    }
}

/// Where a group is drawn: behind its unit if it would otherwise be hidden by it.
pub fn group_place(piece: &Piece, group: &Stragglers) -> Point {
    let block = piece.block();
    match piece.stands() && block.grown(INCH / 2).contains(group.at) {
        true => piece.pose.offset(i64::from(group.number % 3) * 2 * INCH - 2 * INCH, -block.depth - INCH),
        false => group.at,
    }
}

pub fn layers(frame: &Frame, view: &View, labels: &mut Labels) -> Vec<Layer> {
    let mut pens = [0, 1].map(|rank| [Whose::Plain, Whose::Allied].map(|whose| Pens::new(rank, whose, frame.inch)));
    for known in view.units.iter().filter(|known| known.piece.is_on_table()) {
        let piece = &known.piece;
        let pens = &mut pens[view.settings.rank(piece.side())][usize::from(Whose::of(view, known) == Whose::Allied)];
        for group in piece.stragglers.iter().filter(|group| frame.shows(group.at)) {
            let centre = frame.at(group_place(piece, group));
            pens.men(centre, if pens.is_fine { group.figures } else { 1 }, group.mood.is_down());
            labels.reserve(centre, dot(6.5, 4.5) * f64::from(group.figures.min(12)).sqrt());
        }
        if has_bases(piece) && frame.shows_any(piece.block().bounds) {
            draw_bases(frame, view, piece, pens, labels);
        }
    }
    for LastSeen { piece, .. } in &view.last_seen {
        pens[view.settings.rank(piece.side())][0].last_seen.shape(frame.corners(&piece.block()));
    }
    pens.into_iter().flatten().flat_map(Pens::layers).collect()
}

/// A scattered unit is only its men, but guns stay where they were left.
fn has_bases(piece: &Piece) -> bool {
    piece.stands() || piece.is_unmanned()
}

fn draw_bases(frame: &Frame, view: &View, piece: &Piece, pens: &mut Pens, labels: &mut Labels) {
    let (block, shelters) = (piece.block(), shelter::of_bases(view, piece));
    let is_spread = piece.formation.is_open() && piece.bases() > 1;
    if is_spread {
        pens.tie(frame.corners(&block));
    }
    let manned = if piece.is_unmanned() { piece.bases() } else { piece.spec.base.needed_for(piece.present) } as usize;
    for (number, front) in piece.fronts().enumerate() {
        let base = Block::new(front, piece.spec.base.width, piece.spec.base.depth);
        if shelters.get(number).is_some_and(Option::is_some) {
            pens.cover(frame.corners(&base));
        }
        if number < manned {
            pens.base(frame.corners(&base), piece.kind(), piece.prone)
        } else {
            pens.empty.shape(frame.corners(&base))
        }
        let size = base.bounds.max - base.bounds.min;
        labels.reserve(frame.at(base.centre()), dot(frame.span(size.x), frame.span(size.y)) * 0.5);
    }
    if piece.is_unmanned() {
        return;
    }
    let ([left, right, ..], size) = (frame.corners(&block), (frame.inch * 0.6).clamp(3.0, 10.0));
    let inset = if piece.formation.is_open() || piece.formation == Formation::Limbered {
        (right - left) * 0.5 - (right - left).unit()
    } else {
        Dot::default()
    };
    pens.front(left + inset, right - inset, size);
    labels.reserve((left + right) * 0.5 + Dot::heading(piece.pose.facing) * (size / 2.0), dot(size, size) * 0.5);
}

pub fn badge(rank: usize, whose: Whose, text: String, size: f64) -> Label {
    let rounding = if rank == 0 { 0.0 } else { (size / 2.0).round() };
    let (ink, fill) = if whose == Whose::Own { ("#ffffff", INKS[rank]) } else { (INKS[rank], "#fffdf6") };
    Label::new(text, Face::Bold, size, ink).on(Plate { fill, edge: Some(INKS[rank]), rounding })
}

pub fn name(frame: &Frame, view: &View, labels: &mut Labels, shows_losses: bool) {
    let mut losses: HashMap<_, u32> = HashMap::new();
    for event in view.events.iter().filter(|_| shows_losses) {
        match event {
            Event::Lost { unit, figures, .. } => *losses.entry(*unit).or_default() += figures,
            Event::Removed { unit, .. } => drop(losses.entry(*unit).or_default()),
            _ => {}
        }
    }
    let size: f64 = match view.units.len() {
        _ if frame.is_close_up => 22.0,
        ..=24 if frame.is_dressed => 22.0,
        ..=60 => 19.0,
        _ => 13.0,
    };
    // A unit that left play this turn is named once more, where it fell.
    let is_named = |piece: &Piece| piece.is_on_table() || (piece.status.is_gone() && losses.contains_key(&piece.id()));
    let mut units: Vec<&VisibleUnit> = view.units.iter().filter(|known| is_named(&known.piece)).collect();
    units.sort_by_key(|known| !known.piece.is_on_table());
    let has_allies = has_allies(view);
    for known in &units {
        let piece = &known.piece;
        let (rank, block) = (view.settings.rank(piece.side()), piece.block());
        // Of a unit that runs out of a close-up, the part that is in it.
        let anchor = block.nearest(frame.window.grown(-INCH).clamp(block.centre()));
        if !frame.shows(anchor) {
            continue;
        }
        let whose = if has_allies && known.command.is_some() { Whose::Own } else { Whose::Plain };
        let text = match losses.get(&piece.id()) {
            _ if !piece.is_on_table() => format!("† {}", piece.id()),
            Some(lost) => format!("{} −{lost}", piece.id()),
            None => piece.id().to_string(),
        };
        let ahead = Dot::heading(piece.pose.facing);
        let (centre, half_width, half_depth) = match has_bases(piece) {
            true if !frame.shows(block.centre()) => (frame.at(anchor), 14.0, 12.0),
            true => (frame.at(block.centre()), frame.span(block.width) / 2.0, frame.span(block.depth) / 2.0),
            false => (frame.at(piece.pose.at), 14.0, 12.0),
        };
        let edge = |way: Dot| {
            let (aside, along) = (way.x * ahead.right().x + way.y * ahead.right().y, way.x * ahead.x + way.y * ahead.y);
            centre + way * (half_width / aside.abs()).min(half_depth / along.abs())
        };
        let liked = if half_depth > half_width * 1.5 { ahead.right() } else { ahead * -1.0 };
        let _ = (labels.place_beside(badge(rank, whose, text.clone(), size), liked, edge))
            .or_else(|_| labels.place_beside(badge(rank, whose, text, (size * 0.7).round()), liked, edge));
    }
    for LastSeen { piece, turn } in view.last_seen.iter().filter(|trace| frame.shows(trace.piece.pose.at)) {
        let label = Label::new(
            format!("{}? turn {turn}", piece.id()),
            Face::Italic,
            size * 0.75,
            INKS[view.settings.rank(piece.side())],
        );
        let (label, centre) =
            (label.on(Plate { fill: "#f4ecd6", edge: None, rounding: 4.0 }), frame.at(piece.block().centre()));
        let _ = labels.place_beside(label, dot(0.0, 1.0), |way| centre + way * 14.0);
    }
    let pieces = units.into_iter().map(|known| &known.piece);
    for piece in pieces.filter(|piece| piece.is_on_table() && (view.units.len() <= 60 || frame.is_close_up)) {
        let is_apart = |group: &&Stragglers| (piece.stands() || group.at != piece.pose.at) && frame.shows(group.at);
        for group in piece.stragglers.iter().filter(is_apart) {
            let centre = frame.at(group_place(piece, group));
            let mood = if group.mood == Mood::Fleeing { "!" } else { "" };
            let label = Label::new(
                format!("{} of {}{mood}", group.figures, piece.id()),
                Face::Italic,
                if frame.is_close_up { 17.0 } else { 14.0 },
                INKS[view.settings.rank(piece.side())],
            );
            let _ = labels.place_beside(
                label.on(Plate { fill: "#f4ecd6", edge: None, rounding: 4.0 }),
                dot(1.0, 0.0),
                |way| centre + way * 10.0,
            );
        }
    }
}

/// Where each side may deploy, while it may.
pub fn zones(frame: &Frame, view: &View) -> Vec<Layer> {
    let sides = view
        .settings
        .sides
        .iter()
        .enumerate()
        .filter(|(_, side)| view.track.is_deploying() && view.side().map_or(!view.is_fogged, |own| own == side.id));
    let shaded = sides.filter_map(|(rank, side)| {
        let (near, far) = side.zone.map(|zone| (frame.at(zone.min), frame.at(zone.max)))?;
        let mut layer = Layer::filled(["#1f3f7a1c", "#a828201c"][rank]).edged(INKS[rank], 2.0).dashed(10.0, 6.0);
        layer.shape([near, dot(far.x, near.y), far, dot(near.x, far.y)]);
        Some(layer)
    });
    shaded.collect()
}
