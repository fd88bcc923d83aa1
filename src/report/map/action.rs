//! Moves, fire and melees.

use std::collections::HashMap;

use super::INKS;
use super::labels::Labels;
use super::svg::{Dot, Frame, Layer, dot};
use crate::geometry::{Block, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Event, Mood, Piece};
use crate::view::{Forecast, PatchStyle, View};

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

fn pieces(view: &View) -> HashMap<UnitId, &Piece> {
    view.pieces().map(|piece| (piece.id(), piece)).collect()
}

/// From one unit to the near side of another.
fn shot(frame: &Frame, from: Point, target: &Block) -> Vec<Dot> {
    let line = Segment::new(from, target.nearest(from).midway(target.centre()));
    let edge = target.edges().iter().filter_map(|edge| line.meeting(*edge)).min_by_key(|cut| cut.distance(from));
    vec![frame.at(from), frame.at(edge.unwrap_or(line.to))]
}

/// Each event of the turn, with the ground that the unit it is about, and its enemy, covered at that moment.
fn scenes(view: &View) -> Vec<(&Event, &Piece, Block, Option<Block>)> {
    let pieces = pieces(view);
    let mut poses: HashMap<UnitId, Pose> =
        view.units.iter().map(|known| (known.piece.id(), known.so_far.start)).collect();
    let mut scenes = Vec::new();
    for event in &view.events {
        let (unit, enemy) = match event {
            Event::Contact(contact) => (Some(contact.attacker), Some(contact.defender)),
            Event::Fought { sides, .. } => {
                (sides[0].first().map(|fighter| fighter.unit), sides[1].first().map(|fighter| fighter.unit))
            }
            Event::Fired { target, .. } | Event::Overrun { by: target, .. } => (event.unit(), Some(*target)),
            Event::Acted(action) => (event.unit(), action.target),
            _ => (event.unit(), None),
        };
        let Some((piece, pose)) = unit.and_then(|unit| pieces.get(&unit).zip(poses.get_mut(&unit))) else { continue };
        *pose = match event {
            Event::Moved(movement) => {
                Pose { at: movement.path.last().copied().unwrap_or(pose.at), facing: movement.facing }
            }
            Event::DroppedBack { to, .. } => Pose { at: *to, ..*pose },
            Event::Turned { facing, .. } => Pose { facing: *facing, ..*pose },
            Event::Retired { pose, .. } | Event::Placed { pose, .. } | Event::Arrived { pose, .. } => *pose,
            Event::SquaredUp { pose, .. } | Event::Reformed { pose, .. } => *pose,
            Event::Sighted { at, .. } => Pose { at: *at, ..*pose },
            _ => *pose,
        };
        let block = |unit: UnitId| Some(pieces.get(&unit)?.block_as(*poses.get(&unit)?, pieces[&unit].formation));
        scenes.extend(block(piece.id()).map(|own| (event, *piece, own, enemy.and_then(block))));
    }
    scenes
}

/// The way along `path` to where a unit ended. It stops at the unit's edge, so that its head is not hidden under the bases.
fn arrow_to(end: &Block, path: &[Point]) -> Vec<Point> {
    let way: Vec<Point> = path[..path.len().saturating_sub(1)].iter().copied().chain([end.pose.at]).collect();
    let points = way.windows(2).flat_map(|leg| Segment::new(leg[0], leg[1]).samples(20));
    let mut arrow: Vec<Point> = way.iter().copied().take_while(|&point| !end.contains(point)).collect();
    arrow.extend(points.take_while(|&point| !end.contains(point)).last());
    arrow
}

pub fn of_turn(frame: &Frame, view: &View) -> Vec<Layer> {
    let (mut moves, mut fire) = ([0, 1].map(Arrows::for_moves), Arrows::for_fire());
    let mut flights = [0, 1].map(|rank| Arrows::new(Layer::stroked(INKS[rank], 1.2).dashed(2.0, 3.0)));
    let mut ghosts = [Layer::filled("#1f3f7a22"), Layer::filled("#a8282022")];
    let squared_up = view.events.iter().filter_map(|event| match event {
        Event::SquaredUp { unit, pose, .. } => Some((*unit, *pose)),
        _ => None,
    });
    let squared_up: HashMap<UnitId, Pose> = squared_up.collect();
    for (event, piece, block, enemy) in scenes(view) {
        let rank = view.settings.rank(piece.side());
        match (event, enemy) {
            (Event::Moved(movement), _) => {
                let end =
                    squared_up.get(&piece.id()).filter(|_| movement.charging).map_or(block, |&pose| block.placed(pose));
                moves[rank].add(frame.along(&arrow_to(&end, &movement.path)).collect());
            }
            // A shot that has patches to show for itself needs no arrow.
            (Event::Acted(action), _) if !action.patches.is_empty() => {}
            (_, Some(enemy)) if event.shot().is_some() => {
                fire.add(shot(frame, block.pose.at, &enemy));
            }
            (Event::FiredOn { from, .. }, _) => {
                fire.add(shot(
                    frame,
                    view.field.grid.bounds().clamp(block.centre() + from.step(frame.length(110.0))),
                    &block,
                ));
            }
            (Event::Retired { from, .. }, _) => flights[rank].add(shot(frame, *from, &block)),
            (Event::Regrouped { group, from, .. }, _) if group.mood == Mood::Fleeing => {
                flights[rank].add(vec![frame.at(*from), frame.at(group.at.toward(*from, frame.length(12.0)))]);
            }
            _ => {}
        }
    }
    for known in view.units.iter().filter(|known| known.so_far.distance > 0 && known.piece.is_on_table()) {
        let ghost = known.piece.block_as(known.so_far.start, known.piece.formation);
        ghosts[view.settings.rank(known.piece.side())].shape(frame.corners(&ghost));
    }
    ghosts.into_iter().chain(moves.into_iter().chain(flights).chain([fire]).flat_map(Arrows::layers)).collect()
}

pub fn planned(frame: &Frame, view: &View, plans: &[Forecast]) -> Vec<Layer> {
    let (pieces, rank) = (pieces(view), view.side().map_or(1, |side| view.settings.rank(side)));
    let (mut moves, mut fire) = (Arrows::new(Layer::stroked(INKS[rank], 3.0)), Arrows::for_fire());
    let mut later = Arrows::new(Layer::stroked(INKS[rank], 1.6).dashed(3.0, 4.0));
    let mut ghosts = Layer::filled(["#1f3f7a33", "#a8282033"][rank]).edged(INKS[rank], 1.0);
    for plan in plans {
        for event in &plan.events {
            if let Event::Moved(movement) = event {
                moves.add(frame.along(&movement.path).collect());
            }
        }
        if pieces.get(&plan.after.id()).is_some_and(|before| before.block() != plan.after.block()) {
            ghosts.shape(frame.corners(&plan.after.block()));
        }
        later.add([frame.at(plan.after.pose.at)].into_iter().chain(frame.along(&plan.onward)).collect());
        if let Some(target) = plan.prospect.target().and_then(|target| pieces.get(&target)) {
            fire.add(shot(frame, plan.after.pose.at, &target.block()));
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

/// Marks every melee that goes on, and with `shows_past` those that were fought this turn.
pub fn melees(frame: &Frame, view: &View, labels: &mut Labels, shows_past: bool) -> [Layer; 2] {
    let pieces = pieces(view);
    let block = |unit: UnitId| pieces.get(&unit).map(|piece| piece.block());
    let present = view.contacts.iter().filter_map(|contact| block(contact.attacker).zip(block(contact.defender)));
    let past = scenes(view)
        .into_iter()
        .filter(|(event, ..)| shows_past && event.is_melee())
        .filter_map(|(_, _, own, enemy)| Some((own, enemy?)));
    let (mut swords, size, mut marked) = (Swords::new(), frame.inch.clamp(5.0, 12.0), Vec::<Dot>::new());
    for (a, b) in present.chain(past) {
        let middle = a.centre().midway(b.centre());
        let between = a.nearest(middle).midway(b.nearest(middle));
        let centre = frame.at(between);
        if frame.shows(between) && marked.iter().all(|&other| (other - centre).length() > 2.0 * size) {
            marked.push(centre);
            swords.add(centre, size);
            labels.reserve(centre, dot(size, size));
        }
    }
    swords.layers()
}

/// The ground that this turn's actions covered, in the rule set's styles.
pub fn templates(frame: &Frame, view: &View) -> Vec<Layer> {
    let styles = view.wording.patch_styles();
    let layer_for =
        |style: &PatchStyle| Layer::filled(style.fill).edged(style.edge, f64::from(style.edge_width) / 10.0);
    let mut layers: Vec<Layer> = styles.iter().map(layer_for).collect();
    let table = view.field.grid.bounds();
    for event in &view.events {
        let Event::Acted(action) = event else { continue };
        for patch in &action.patches {
            let Some(place) = styles.iter().position(|style| patch.style == style.name) else { continue };
            if styles[place].may_overhang || patch.corners.iter().all(|&corner| table.contains(corner)) {
                layers[place].shape(frame.along(&patch.corners));
            }
        }
    }
    layers
}
