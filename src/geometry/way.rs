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

struct Node {
    at: Point,
    /// As the crow flies, to the goal.
    left: Length,
    /// Where it lies off the straight line. Of ways that are as long, the one to the right is taken.
    rank: (i64, i64),
    /// Once it is reached: the length of the way to it, and the node before.
    reached: Option<(Length, usize)>,
}

/// The turning points of the shortest clear way, ending with `to`; `None` if it is longer than `most`, or `tries`
/// lines find none.
///
/// This is A* on a visibility graph that is built only as far as it is needed: an obstacle's corners join the graph
/// when a line first runs into it, so far-off obstacles cost nothing.
pub fn find_way(from: Point, to: Point, obstacles: &impl Obstacles, most: Length, tries: usize) -> Option<Vec<Point>> {
    const GOAL: usize = 1;
    let rank = |at: Point| (-(to - from).cross(at - from), (to - from).dot(at - from));
    let node = |at: Point| Node { at, left: at.distance(to), rank: rank(at), reached: None };
    let mut nodes = vec![Node { reached: Some((0, 0)), ..node(from) }, node(to)];
    let (mut met, mut lines) = (Vec::new(), BinaryHeap::new());
    let line = |nodes: &[Node], start: usize, end: usize| {
        let length =
            nodes[start].reached.filter(|_| nodes[end].reached.is_none())?.0 + nodes[start].at.distance(nodes[end].at);
        let least = length + nodes[end].left;
        (least <= most).then_some(Reverse((least, (nodes[end].rank, nodes[start].rank), end, start)))
    };
    lines.extend(line(&nodes, 0, GOAL));
    for _ in 0..tries {
        let Reverse((least, _, end, start)) =
            std::iter::from_fn(|| lines.pop()).find(|Reverse((_, _, end, _))| nodes[*end].reached.is_none())?;
        let known = nodes.len();
        // A point inside an obstacle can never be reached, but the way may lie round that obstacle too.
        let mut found: Vec<usize> =
            obstacles.barring(Segment::new(nodes[start].at, nodes[end].at)).into_iter().collect();
        if found.is_empty() && end == GOAL {
            let back = std::iter::successors(Some(start), |&node| nodes[node].reached.map(|(_, before)| before));
            let mut way: Vec<Point> =
                [GOAL].into_iter().chain(back.take_while(|&node| node != 0)).map(|node| nodes[node].at).collect();
            way.reverse();
            return Some(way);
        } else if found.is_empty() {
            nodes[end].reached = Some((least - nodes[end].left, start));
            lines.extend((0..known).filter_map(|next| line(&nodes, end, next)));
        }
        while let Some(obstacle) = found.pop() {
            if !met.contains(&obstacle) {
                met.push(obstacle);
                for at in obstacles.ways_past(obstacle).into_iter().filter(|&at| at != from) {
                    match obstacles.barring(Segment::new(at, at)) {
                        Some(other) => found.push(other),
                        None => nodes.push(node(at)),
                    }
                }
            }
        }
        for start in (0..known).filter(|&start| nodes[start].reached.is_some()) {
            lines.extend((known..nodes.len()).filter_map(|next| line(&nodes, start, next)));
        }
    }
    None
}
