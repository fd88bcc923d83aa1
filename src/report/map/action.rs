//! Moves, fire and melees.

use std::collections::HashMap;

use super::INKS;
use super::labels::Labels;
use super::pen::{Dot, Frame, Layer, dot};
use crate::geometry::{Point, Pose};
use crate::id::Id;
use crate::view::{Event, Forecast, Mood, Piece, Prospect, View};

const FLASH: &str = "#c06a00";

/// Lines that end in arrowheads.
pub struct Arrows {
    shafts: Layer,
    heads: Layer,
}

impl Arrows {
    fn new(shafts: Layer) -> Self {
        Self { heads: Layer::filled(shafts.stroke), shafts }
    }

    pub fn for_moves(rank: usize) -> Self {
        Self::new(Layer::stroked(["#6f88b5", "#d0827a"][rank], 3.0))
    }

    pub fn for_fire() -> Self {
        Self::new(Layer::stroked(FLASH, 1.8).dashed(7.0, 4.0))
    }

    pub fn add(&mut self, mut dots: Vec<Dot>) {
        dots.dedup();
        let [.., from, tip] = dots[..] else { return };
        let size = (self.shafts.width * 2.0 + 6.0).min((tip - dots[0]).length());
        dots.pop();
        self.shafts.line(dots.into_iter().chain([tip - (tip - from).unit() * (size * 0.8).min((tip - from).length())]));
        self.heads.arrowhead(tip, tip - from, size);
    }

    pub fn layers(self) -> [Layer; 2] {
        [self.shafts, self.heads]
    }
}

fn pieces(view: &View) -> HashMap<Id, &Piece> {
    view.pieces().map(|piece| (piece.id, piece)).collect()
}

/// From the front of one unit to the near side of another.
fn shot(frame: &Frame, from: Pose, target: &Piece) -> Vec<Dot> {
    let block = target.block();
    let aim = block.nearest(from.at).midway(block.centre());
    let edge = block
        .edges()
        .iter()
        .filter_map(|edge| crate::geometry::Segment::new(from.at, aim).meeting(*edge))
        .min_by_key(|cut| cut.distance(from.at));
    vec![frame.at(from.at), frame.at(edge.unwrap_or(aim))]
}

pub fn of_turn(frame: &Frame, view: &View) -> Vec<Layer> {
    let pieces = pieces(view);
    let (mut moves, mut fire) = ([0, 1].map(Arrows::for_moves), Arrows::for_fire());
    let mut flights = [0, 1].map(|rank| Arrows::new(Layer::stroked(INKS[rank], 1.2).dashed(2.0, 3.0)));
    let mut ghosts = [Layer::filled("#1f3f7a22"), Layer::filled("#a8282022")];
    for event in &view.events {
        let Some(piece) = event.unit().and_then(|unit| pieces.get(&unit)) else { continue };
        let rank = view.terms.rank(piece.side);
        match event {
            Event::Moved(movement) => {
                // The arrow stops at the unit's rear, so that its head is not hidden under the bases.
                let block = piece.block_as(
                    Pose { at: movement.path[movement.path.len() - 1], facing: movement.facing },
                    piece.formation,
                );
                let points =
                    movement.path.windows(2).flat_map(|leg| crate::geometry::Segment::new(leg[0], leg[1]).samples(20));
                let mut path: Vec<Point> =
                    movement.path.iter().copied().take_while(|&point| !block.contains(point)).collect();
                path.extend(points.take_while(|&point| !block.contains(point)).last());
                moves[rank].add(frame.along(&path).collect());
            }
            Event::Fired { target, .. } => {
                pieces.get(target).into_iter().for_each(|target| fire.add(shot(frame, piece.pose, target)))
            }
            Event::Regrouped { group, from, .. } if group.mood == Mood::Fleeing => {
                flights[rank].add(vec![frame.at(*from), frame.at(group.at.toward(*from, frame.length(12.0)))]);
            }
            _ => {}
        }
    }
    for known in view.units.iter().filter(|known| known.so_far.distance > 0 && known.piece.is_on_table()) {
        let ghost = known.piece.block_as(known.so_far.start, known.piece.formation);
        ghosts[view.terms.rank(known.piece.side)].shape(frame.corners(&ghost));
    }
    ghosts.into_iter().chain(moves.into_iter().chain(flights).chain([fire]).flat_map(Arrows::layers)).collect()
}

pub fn planned(frame: &Frame, view: &View, plans: &[Forecast]) -> Vec<Layer> {
    let (pieces, rank) = (pieces(view), view.terms.rank(view.side().unwrap_or_default()));
    let (mut moves, mut fire) = (Arrows::new(Layer::stroked(INKS[rank], 3.0)), Arrows::for_fire());
    let mut later = Arrows::new(Layer::stroked(INKS[rank], 1.6).dashed(3.0, 4.0));
    let mut ghosts = Layer::filled(["#1f3f7a33", "#a8282033"][rank]).edged(INKS[rank], 1.0);
    for plan in plans {
        for event in &plan.events {
            if let Event::Moved(movement) = event {
                moves.add(frame.along(&movement.path).collect());
            }
        }
        if pieces.get(&plan.after.id).is_some_and(|before| before.block() != plan.after.block()) {
            ghosts.shape(frame.corners(&plan.after.block()));
        }
        later.add([frame.at(plan.after.pose.at)].into_iter().chain(frame.along(&plan.onward)).collect());
        if let Prospect::Fires { target, .. } = &plan.prospect {
            pieces.get(target).into_iter().for_each(|target| fire.add(shot(frame, plan.after.pose, target)));
        }
    }
    [ghosts].into_iter().chain([later, moves, fire].into_iter().flat_map(Arrows::layers)).collect()
}

/// Crossed swords.
pub struct Swords([Layer; 2]);

impl Swords {
    pub fn new() -> Self {
        Self([Layer::filled("#f7d65a").edged("#2b2118", 1.2), Layer::stroked("#2b2118", 2.0).round()])
    }

    pub fn add(&mut self, centre: Dot, size: f64) {
        self.0[0].disc(centre, size);
        for blade in [dot(0.45, -0.45) * size, dot(-0.45, -0.45) * size] {
            self.0[1].line([centre - blade * 1.1, centre + blade * 1.1]);
            self.0[1].line([-0.4, 0.4].map(|side| centre - blade * 0.55 + blade.right() * side));
        }
    }

    pub fn layers(self) -> [Layer; 2] {
        self.0
    }
}

/// Marks every melee that goes on, and with `shows_past` those that were decided this turn.
pub fn melees(frame: &Frame, view: &View, labels: &mut Labels, shows_past: bool) -> [Layer; 2] {
    let pieces = pieces(view);
    let past = view
        .events
        .iter()
        .filter(|_| shows_past)
        .filter_map(|event| if let Event::Contact(contact) = event { Some(contact) } else { None });
    let mut pairs: Vec<_> = view
        .contacts
        .iter()
        .chain(past)
        .map(|contact| (contact.attacker.min(contact.defender), contact.attacker.max(contact.defender)))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    let (mut swords, size) = (Swords::new(), frame.inch.clamp(5.0, 12.0));
    for (a, b) in pairs.into_iter().filter_map(|(a, b)| pieces.get(&a).zip(pieces.get(&b))) {
        // The loser has run by now, so the mark goes by whoever still stands.
        let (stayer, other) = if a.stands() { (a, b) } else { (b, a) };
        let edge = stayer.block().nearest(other.block().centre());
        let centre = frame.at(edge.toward(other.block().nearest(edge), 50));
        swords.add(centre, size);
        labels.reserve(centre, dot(size, size));
    }
    swords.layers()
}
