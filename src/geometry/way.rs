//! The shortest way between two points, round whatever turns out to be in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Length, Point, Segment};

pub trait Obstacles {
    /// The number of something that bars `line`.
    fn barring(&self, line: Segment) -> Option<usize>;

    /// Points from which that obstacle may be passed.
    fn ways_past(&self, obstacle: usize) -> Vec<Point>;
}

/// The turning points of the shortest clear way, ending with `to`; `None` if it is longer than `most`, or `tries`
/// lines find none.
///
/// This is A* on a visibility graph that is built only as far as it is needed: an obstacle's corners join the graph
/// when a line first runs into it, so far-off obstacles cost nothing.
pub fn find_way(from: Point, to: Point, obstacles: &impl Obstacles, most: Length, tries: usize) -> Option<Vec<Point>> {
    const GOAL: usize = 1;
    let mut points = vec![from, to];
    // For each point reached: the length of the way to it, and the point before.
    let mut reached: Vec<Option<(Length, usize)>> = vec![Some((0, 0)), None];
    let mut met = Vec::new();
    let mut lines = BinaryHeap::from([Reverse((0, GOAL, 0, 0))]);
    let line = |points: &[Point], start: usize, so_far: Length, end: usize| {
        let length = so_far + points[start].distance(points[end]);
        Reverse((length + points[end].distance(to), end, start, length))
    };
    for _ in 0..tries {
        let Reverse((least, end, start, length)) =
            std::iter::from_fn(|| lines.pop()).find(|Reverse((_, end, ..))| reached[*end].is_none())?;
        if least > most {
            return None;
        }
        match obstacles.barring(Segment::new(points[start], points[end])) {
            None if end == GOAL => {
                let back = std::iter::successors(Some(start), |&point| reached[point].map(|(_, before)| before));
                let mut way: Vec<Point> = back.take_while(|&point| point != 0).map(|point| points[point]).collect();
                way.reverse();
                way.push(to);
                return Some(way);
            }
            None => {
                reached[end] = Some((length, start));
                let open = (0..points.len()).filter(|&next| reached[next].is_none());
                lines.extend(open.map(|next| line(&points, end, length, next)));
            }
            Some(obstacle) if !met.contains(&obstacle) => {
                met.push(obstacle);
                let known = points.len();
                points.extend(obstacles.ways_past(obstacle).into_iter().filter(|&point| point != from));
                reached.resize(points.len(), None);
                for (start, (so_far, _)) in reached.iter().enumerate().filter_map(|(n, how)| Some((n, (*how)?))) {
                    lines.extend((known..points.len()).map(|next| line(&points, start, so_far, next)));
                }
            }
            Some(_) => {}
        }
    }
    None
}
