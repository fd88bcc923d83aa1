//! Finds the shortest way between two points, round whatever turns out to be in it.
//!
//! This is A* on a visibility graph that is built only as far as it is needed: an obstacle's
//! corners join the graph when a line first runs into it, so far-off obstacles cost nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::length::Length;
use super::point::Point;
use super::segment::Segment;

/// What a search must go round. Each obstacle is known by an index.
pub trait Obstacles {
    /// The index of something that blocks `line`.
    fn blocking(&self, line: Segment) -> Option<usize>;

    /// Points from which that obstacle may be passed.
    fn ways_past(&self, obstacle: usize) -> Vec<Point>;
}

/// The turning points of the shortest clear way, ending with `to`. It is `None` if that is longer
/// than `max_length`, or is not found by trying `max_tries` lines.
pub fn find_way(
    from: Point,
    to: Point,
    obstacles: &impl Obstacles,
    max_length: Length,
    max_tries: usize,
) -> Option<Vec<Point>> {
    let mut search = WaySearch::new(Segment::new(from, to), max_length);
    for _ in 0..max_tries {
        let edge = search.most_promising_edge()?;
        let line = Segment::new(search.nodes[edge.start].at, search.nodes[edge.end].at);
        if let Some(obstacle) = obstacles.blocking(line) {
            search.add_obstacle(obstacle, obstacles);
        } else if edge.end == GOAL {
            return Some(search.way_to_goal_from(edge.start));
        } else {
            search.follow(&edge);
        }
    }
    None
}

/// The indices of the first two nodes.
const START: usize = 0;
const GOAL: usize = 1;

/// A point at which a way may turn.
struct Node {
    at: Point,
    /// In a straight line.
    distance_to_goal: Length,
    tie_break: TieBreak,
    reached: Option<Reached>,
}

/// Where a node lies beside the direct line. Of ways that are equally long, the one to the right is
/// taken, so that the choice is the same from either side of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TieBreak {
    leftward: i64,
    forward: i64,
}

/// The shortest way to a node.
#[derive(Clone, Copy)]
struct Reached {
    length: Length,
    /// The node before. The start has none.
    previous: Option<usize>,
}

/// An untried line from a node that has been reached. The order of the fields is the order in which
/// lines are tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UntriedEdge {
    /// The least that a whole way by this line can measure.
    estimate: Length,
    end_tie_break: TieBreak,
    start_tie_break: TieBreak,
    end: usize,
    start: usize,
}

struct WaySearch {
    /// From the start to the goal.
    direct: Segment,
    max_length: Length,
    nodes: Vec<Node>,
    /// Those whose corners are among the nodes.
    known_obstacles: Vec<usize>,
    queue: BinaryHeap<Reverse<UntriedEdge>>,
}

impl WaySearch {
    fn new(direct: Segment, max_length: Length) -> Self {
        let mut search = Self {
            direct,
            max_length,
            nodes: Vec::new(),
            known_obstacles: Vec::new(),
            queue: BinaryHeap::new(),
        };
        search.add_node(direct.from);
        search.add_node(direct.to);
        search.nodes[START].reached = Some(Reached {
            length: 0,
            previous: None,
        });
        search.queue_edge(START, GOAL);
        search
    }

    fn add_node(&mut self, at: Point) {
        let tie_break = TieBreak {
            leftward: -self.direct.side(at),
            forward: self.direct.way().dot(at - self.direct.from),
        };
        self.nodes.push(Node {
            at,
            distance_to_goal: at.distance(self.direct.to),
            tie_break,
            reached: None,
        });
    }

    /// Queues the line between two nodes, if it leads somewhere new and may be short enough.
    fn queue_edge(&mut self, start: usize, end: usize) {
        let from = &self.nodes[start];
        let to = &self.nodes[end];
        let Some(reached) = from.reached else { return };
        if to.reached.is_some() {
            return;
        }
        let estimate = reached.length + from.at.distance(to.at) + to.distance_to_goal;
        if estimate <= self.max_length {
            self.queue.push(Reverse(UntriedEdge {
                estimate,
                end_tie_break: to.tie_break,
                start_tie_break: from.tie_break,
                end,
                start,
            }));
        }
    }

    fn most_promising_edge(&mut self) -> Option<UntriedEdge> {
        loop {
            let Reverse(edge) = self.queue.pop()?;
            if self.nodes[edge.end].reached.is_none() {
                return Some(edge);
            }
        }
    }

    /// Reaches the end of an edge that is clear, and queues the lines onward from there.
    fn follow(&mut self, edge: &UntriedEdge) {
        let end = &mut self.nodes[edge.end];
        end.reached = Some(Reached {
            length: edge.estimate - end.distance_to_goal,
            previous: Some(edge.start),
        });
        for next in 0..self.nodes.len() {
            self.queue_edge(edge.end, next);
        }
    }

    /// Adds the points that lead past an obstacle, and queues the lines to them.
    fn add_obstacle(&mut self, obstacle: usize, obstacles: &impl Obstacles) {
        let first_new = self.nodes.len();
        let mut waiting = vec![obstacle];
        while let Some(obstacle) = waiting.pop() {
            if self.known_obstacles.contains(&obstacle) {
                continue;
            }
            self.known_obstacles.push(obstacle);
            for at in obstacles.ways_past(obstacle) {
                if at == self.direct.from {
                    continue;
                }
                // A point inside another obstacle is of no use, but the way may lie round that too.
                match obstacles.blocking(Segment::new(at, at)) {
                    Some(other) => waiting.push(other),
                    None => self.add_node(at),
                }
            }
        }
        for start in 0..first_new {
            if self.nodes[start].reached.is_some() {
                for end in first_new..self.nodes.len() {
                    self.queue_edge(start, end);
                }
            }
        }
    }

    /// The points after the start on the way to the node `last`, and then the goal.
    fn way_to_goal_from(&self, last: usize) -> Vec<Point> {
        let mut way = vec![self.direct.to];
        let mut node = &self.nodes[last];
        while let Some(previous) = node.reached.and_then(|reached| reached.previous) {
            way.push(node.at);
            node = &self.nodes[previous];
        }
        way.reverse();
        way
    }
}
