//! Arrows for the moves, flights and fire of the latest turn, or for those that are planned.

use std::collections::HashMap;

use super::arrows::Arrows;
use super::colours::INKS;
use super::layer::Layer;
use super::located_events::{LocatedEvent, pieces_by_id};
use super::page_point::PagePoint;
use super::viewport::Viewport;
use crate::geometry::{Block, Length, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::{Event, Mood};
use crate::scenario::{PerSide, SideIndex};
use crate::view::{Forecast, View};

/// The tints for where a unit began its move, and for where it plans to end it.
const START_FILLS: PerSide<&str> = ["#1f3f7a22", "#a8282022"];
const PLANNED_FILLS: PerSide<&str> = ["#1f3f7a33", "#a8282033"];
/// How many pixels off the arrow from an unseen enemy starts.
const UNSEEN_FIRE_DISTANCE: f64 = 110.0;
/// How many pixels short of fleeing men their arrow stops.
const FLIGHT_GAP: f64 = 12.0;

pub fn of_turn(viewport: &Viewport, view: &View, events: &[LocatedEvent]) -> Vec<Layer> {
    let mut moves = SideIndex::BOTH.map(Arrows::for_moves);
    let mut flights = INKS.map(|ink| Arrows::new(ink, 1.2).dashed(2.0, 3.0));
    let mut fire = Arrows::for_fire();
    let squared_up = squared_up_poses(view);
    for LocatedEvent {
        event,
        piece,
        block,
        enemy,
    } in events
    {
        let side = view.settings.index_of(piece.side());
        match (*event, enemy) {
            (Event::Moved(movement), _) => {
                let end = match squared_up.get(&piece.id()) {
                    Some(&pose) if movement.charging => block.placed(pose),
                    _ => *block,
                };
                moves[side].add(
                    viewport
                        .along(&path_to_edge(&movement.path, &end))
                        .collect(),
                );
            }
            // A shot that has patches to show for itself needs no arrow.
            (Event::Acted(action), _) if !action.patches.is_empty() => {}
            (_, Some(enemy)) if event.shot().is_some() => {
                fire.add(line_to_block(viewport, block.pose.at, enemy));
            }
            (Event::FiredOn { from, .. }, _) => {
                let source = block.centre() + from.step(viewport.length(UNSEEN_FIRE_DISTANCE));
                let source = view.field.grid.bounds().clamp(source);
                fire.add(line_to_block(viewport, source, block));
            }
            (Event::Retired { from, .. }, _) => {
                flights[side].add(line_to_block(viewport, *from, block));
            }
            (Event::Regrouped { group, from, .. }, _) if group.mood == Mood::Fleeing => {
                let tip = group.at.toward(*from, viewport.length(FLIGHT_GAP));
                flights[side].add(vec![viewport.at(*from), viewport.at(tip)]);
            }
            _ => {}
        }
    }
    let mut layers = Vec::from(starting_places(viewport, view));
    layers.extend(tracks_while_asleep(viewport, view));
    layers.extend(moves.into_iter().flat_map(Arrows::into_layers));
    layers.extend(flights.into_iter().flat_map(Arrows::into_layers));
    layers.extend(fire.into_layers());
    layers
}

/// A dotted line along each move of the earlier turns that the reader slept through.
fn tracks_while_asleep(viewport: &Viewport, view: &View) -> PerSide<Layer> {
    let mut layers = INKS.map(|ink| Layer::stroked(ink, 1.4).dashed(1.5, 3.5));
    for turn in &view.turns_slept {
        let pieces = pieces_by_id(turn);
        for event in &turn.events {
            if let Event::Moved(movement) = event
                && let Some(piece) = pieces.get(&movement.unit)
            {
                layers[view.settings.index_of(piece.side())].line(viewport.along(&movement.path));
            }
        }
    }
    layers
}

fn squared_up_poses(view: &View) -> HashMap<UnitId, Pose> {
    let mut poses = HashMap::new();
    for event in &view.events {
        if let Event::SquaredUp { unit, pose, .. } = event {
            poses.insert(*unit, *pose);
        }
    }
    poses
}

/// A tint on the ground that each unit moved from.
fn starting_places(viewport: &Viewport, view: &View) -> PerSide<Layer> {
    let mut layers = START_FILLS.map(Layer::filled);
    for unit in &view.units {
        let piece = &unit.piece;
        if unit.so_far.distance > 0 && piece.is_on_table() {
            let start = piece.block_as(unit.so_far.start, piece.formation);
            layers[view.settings.index_of(piece.side())].polygon(viewport.corners(&start));
        }
    }
    layers
}

pub fn planned(viewport: &Viewport, view: &View, plans: &[Forecast]) -> Vec<Layer> {
    let pieces = pieces_by_id(view);
    let side = view
        .side()
        .map_or(SideIndex::Second, |side| view.settings.index_of(side));
    let mut destinations = Layer::filled(PLANNED_FILLS[side]).edged(INKS[side], 1.0);
    let mut moves = Arrows::new(INKS[side], 3.0);
    let mut later_moves = Arrows::new(INKS[side], 1.6).dashed(3.0, 4.0);
    let mut fire = Arrows::for_fire();
    for plan in plans {
        let after = &plan.after;
        for event in &plan.events {
            if let Event::Moved(movement) = event {
                moves.add(viewport.along(&movement.path).collect());
            }
        }
        if pieces
            .get(&after.id())
            .is_some_and(|before| before.block() != after.block())
        {
            destinations.polygon(viewport.corners(&after.block()));
        }
        let mut later_path = vec![viewport.at(after.pose.at)];
        later_path.extend(viewport.along(&plan.later_path));
        later_moves.add(later_path);
        if let Some(target) = plan.fire.target().and_then(|target| pieces.get(&target)) {
            fire.add(line_to_block(viewport, after.pose.at, &target.block()));
        }
    }
    let mut layers = vec![destinations];
    layers.extend(later_moves.into_layers());
    layers.extend(moves.into_layers());
    layers.extend(fire.into_layers());
    layers
}

/// From a point to the near side of a unit.
fn line_to_block(viewport: &Viewport, from: Point, target: &Block) -> Vec<PagePoint> {
    let line = Segment::new(from, target.nearest(from).midway(target.centre()));
    let edges = target.edges();
    let crossings = edges.iter().filter_map(|edge| line.meeting(*edge));
    let tip = crossings
        .min_by_key(|crossing| crossing.distance(from))
        .unwrap_or(line.to);
    vec![viewport.at(from), viewport.at(tip)]
}

/// The way along `path` to where a unit ended. It stops at the unit's edge, so that the arrow's
/// head is not hidden under the bases.
fn path_to_edge(path: &[Point], end: &Block) -> Vec<Point> {
    const PRECISION: Length = 20;
    let mut route = path.to_vec();
    route.pop();
    route.push(end.pose.at);
    let is_outside = |point: &Point| !end.contains(*point);
    let samples = route
        .windows(2)
        .flat_map(|leg| Segment::new(leg[0], leg[1]).samples(PRECISION));
    let tip = samples.take_while(is_outside).last();
    route
        .into_iter()
        .take_while(is_outside)
        .chain(tip)
        .collect()
}
