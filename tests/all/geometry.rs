//! Properties of the geometry, each held against floats, brute force or a symmetry, and some cases
//! worked out by hand.

use std::collections::{BTreeMap, VecDeque};

use galloper::geometry::{
    Block, Bounds, Cell, Facing, Grid, GridKind, Inches, Length, Obstacles, Outline, Path, Point,
    Pose, Segment, find_way, quads_overlap,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1815),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn points(reach: Length) -> impl Strategy<Value = Point> {
    (-reach..=reach, -reach..=reach).prop_map(|(x, y)| Point::new(x, y))
}

fn segments(reach: Length) -> impl Strategy<Value = Segment> {
    (points(reach), points(reach)).prop_map(|(from, to)| Segment::new(from, to))
}

fn facings() -> impl Strategy<Value = Facing> {
    (0..360i64).prop_map(Facing::from)
}

fn poses() -> impl Strategy<Value = Pose> {
    (points(500), facings()).prop_map(|(at, facing)| Pose { at, facing })
}

/// Close enough together that many pairs overlap.
fn blocks() -> impl Strategy<Value = Block> {
    (poses(), 25..400i64, 50..400i64)
        .prop_map(|(pose, half_width, depth)| Block::new(pose, 2 * half_width, depth))
}

/// Shapes with a corner on each of eight spokes. Most are concave, and none crosses itself.
fn outlines() -> impl Strategy<Value = Outline> {
    vec(200..1000i64, 8).prop_map(|radii| {
        let mut corners = Vec::new();
        for (spoke, radius) in (0..).zip(radii) {
            corners.push(Facing::from(45 * spoke).step(radius));
        }
        Outline::try_from(corners).unwrap()
    })
}

fn boards() -> impl Strategy<Value = Grid> {
    let kinds = prop_oneof![Just(GridKind::Squares), Just(GridKind::Hexes)];
    (kinds, 2..9i64, 2..9i64).prop_map(|(kind, columns, rows)| Grid::board(kind, columns, rows))
}

/// A point of the table. Half are on a coarse lattice, so that many lie on lines between cells.
fn boards_with_point() -> impl Strategy<Value = (Grid, Point)> {
    (
        boards(),
        0..6000i64,
        0..6000i64,
        prop_oneof![Just(1), Just(300)],
    )
        .prop_map(|(grid, x, y, spacing)| {
            let x = x % (grid.width + 1) / spacing * spacing;
            let y = y % (grid.depth + 1) / spacing * spacing;
            (grid, Point::new(x, y))
        })
}

fn exact_distance(a: Point, b: Point) -> f64 {
    ((a.x - b.x) as f64).hypot((a.y - b.y) as f64)
}

fn exact_bearing(vector: Point) -> f64 {
    (vector.x as f64).atan2(-vector.y as f64).to_degrees()
}

/// The turn from one bearing to another, from -180 to 180.
fn exact_turn(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// By Heron's formula, so that it shares no arithmetic with the code under test.
fn distance_to_segment(point: Point, segment: Segment) -> f64 {
    let base = exact_distance(segment.from, segment.to);
    let a = exact_distance(point, segment.from);
    let b = exact_distance(point, segment.to);
    if (a * a - b * b).abs() >= base * base {
        return a.min(b);
    }
    let half = (base + a + b) / 2.0;
    let area = (half * (half - base) * (half - a) * (half - b))
        .max(0.0)
        .sqrt();
    2.0 * area / base
}

fn sides(corners: &[Point]) -> impl Iterator<Item = Segment> {
    (0..corners.len()).map(|n| Segment::new(corners[n], corners[(n + 1) % corners.len()]))
}

/// How far `point` is inside a polygon, by its winding number. It is negative outside.
fn depth_inside(corners: &[Point], point: Point) -> f64 {
    let mut winding = 0.0;
    let mut distance = f64::INFINITY;
    for side in sides(corners) {
        winding += exact_turn(
            exact_bearing(side.from - point),
            exact_bearing(side.to - point),
        );
        distance = distance.min(distance_to_segment(point, side));
    }
    if winding.abs() > 180.0 {
        distance
    } else {
        -distance
    }
}

/// Points along `line`, from end to end, about two hundredths apart.
fn dense_points(line: Segment) -> impl Iterator<Item = Point> {
    let steps = (exact_distance(line.from, line.to) / 2.0).ceil().max(1.0);
    (0..=steps as i64).map(move |step| {
        let part = |size: Length| (size as f64 * step as f64 / steps).round() as Length;
        line.from + Point::new(part(line.way().x), part(line.way().y))
    })
}

/// The depth of the point of `line` that is deepest in `block`, or least far outside it.
fn deepest_on_line(block: &Block, line: Segment) -> f64 {
    let depths = dense_points(line).map(|point| depth_inside(&block.corners, point));
    depths.fold(f64::NEG_INFINITY, f64::max)
}

/// The same for the edges of two blocks. When they are apart, it is minus the gap.
fn penetration(a: &Block, b: &Block) -> f64 {
    let a_in_b = sides(&a.corners).map(|side| deepest_on_line(b, side));
    let b_in_a = sides(&b.corners).map(|side| deepest_on_line(a, side));
    a_in_b.chain(b_in_a).fold(f64::NEG_INFINITY, f64::max)
}

/// The same place as seen from the other side of the table.
fn half_turned(point: Point) -> Point {
    Point::new(-point.x, -point.y)
}

fn all_cells(grid: &Grid) -> Vec<Cell> {
    let mut cells = Vec::new();
    for row in 0..=grid.last().row {
        for column in 0..=grid.last().column {
            cells.push(Cell { column, row });
        }
    }
    cells
}

fn share_a_corner(grid: &Grid, a: Cell, b: Cell) -> bool {
    let corners = grid.corners(a);
    grid.corners(b)
        .iter()
        .any(|corner| corners.contains(corner))
}

/// The steps to every cell, by a breadth-first search through cells that touch.
fn steps_by_search(grid: &Grid, start: Cell) -> BTreeMap<Cell, i64> {
    let mut steps = BTreeMap::from([(start, 0)]);
    let mut queue = VecDeque::from([start]);
    while let Some(cell) = queue.pop_front() {
        for next in all_cells(grid) {
            if !steps.contains_key(&next) && share_a_corner(grid, cell, next) {
                steps.insert(next, steps[&cell] + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}

/// Blocks that a way must go round, turning at their corners.
#[derive(Debug)]
struct Buildings(Vec<Block>);

impl Obstacles for Buildings {
    fn blocking(&self, line: Segment) -> Option<usize> {
        self.0.iter().position(|block| block.is_cut_by(line))
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        self.0[obstacle].corners.to_vec()
    }
}

/// The length of the shortest way, by Bellman and Ford's method on the whole visibility graph.
fn shortest_by_brute_force(trip: Segment, buildings: &Buildings) -> Option<Length> {
    let mut places = vec![trip.from, trip.to];
    places.extend(buildings.0.iter().flat_map(|block| block.corners));
    let mut best = BTreeMap::from([(trip.from, 0)]);
    for _ in 0..places.len() {
        for (from, so_far) in best.clone() {
            for &to in &places {
                let length = so_far + from.distance(to);
                let is_shorter = best.get(&to).is_none_or(|&known| length < known);
                if is_shorter && buildings.blocking(Segment::new(from, to)).is_none() {
                    best.insert(to, length);
                }
            }
        }
    }
    best.get(&trip.to).copied()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_distance_is_the_true_one_rounded_up(a in points(300_000), b in points(300_000)) {
        let squared = (a.x - b.x).pow(2) + (a.y - b.y).pow(2);
        let distance = a.distance(b);
        prop_assert!(distance.pow(2) >= squared);
        prop_assert!(distance == 0 || (distance - 1).pow(2) < squared);
    }

    #[test]
    fn a_move_toward_a_goal_is_straight_and_never_too_long(
        line in segments(2000),
        length in -100..4000i64,
    ) {
        let end = line.from.toward(line.to, length);
        let wanted = exact_distance(line.from, line.to).min(length.max(0) as f64);
        let moved = exact_distance(line.from, end);
        prop_assert!(moved <= wanted && moved > wanted - 2.5);
        prop_assert!(distance_to_segment(end, line) < 1.5);
    }

    #[test]
    fn inches_read_as_a_float_would_print(length in -100_000..100_000i64) {
        prop_assert_eq!(Inches(length).to_string(), (length as f64 / 100.0).to_string());
    }

    #[test]
    fn a_bearing_is_the_nearest_degree(vector in points(5000)) {
        prop_assume!(vector != Point::default());
        let error = exact_turn(exact_bearing(vector), Facing::of(vector).degrees() as f64);
        prop_assert!(error.abs() < 0.501);
    }

    #[test]
    fn the_turn_to_a_facing_is_the_shorter_one(from in facings(), to in facings()) {
        prop_assert_eq!(from.turned(from.turn_to(to)), to);
        prop_assert!(from.turn_to(to).abs() <= 180);
    }

    #[test]
    fn offsets_are_to_the_right_and_ahead(pose in poses(), local in points(2000)) {
        let (sine, cosine) = (pose.facing.degrees() as f64).to_radians().sin_cos();
        let right = local.x as f64;
        let ahead = local.y as f64;
        let shift = pose.offset(local.x, local.y) - pose.at;
        prop_assert!((shift.x as f64 - (right * cosine + ahead * sine)).abs() < 0.51);
        prop_assert!((shift.y as f64 - (right * sine - ahead * cosine)).abs() < 0.51);
        let (found_right, found_ahead) = pose.relative(pose.at + shift);
        prop_assert!((found_right - local.x).abs() <= 1 && (found_ahead - local.y).abs() <= 1);
    }

    #[test]
    fn an_arc_covers_what_is_within_its_angle(
        pose in poses(),
        arc in 0..=90i64,
        point in points(3000),
    ) {
        let off = exact_turn(pose.facing.degrees() as f64, exact_bearing(point - pose.at)).abs();
        prop_assume!(exact_distance(pose.at, point) > 100.0 && (off - arc as f64).abs() > 0.5);
        prop_assert_eq!(pose.covers(arc, point), off < arc as f64);
    }

    #[test]
    fn no_point_of_a_segment_is_nearer_than_its_nearest(
        line in segments(1000),
        point in points(1000),
    ) {
        let nearest = line.nearest(point);
        prop_assert!(distance_to_segment(nearest, line) < 0.75);
        prop_assert!(exact_distance(nearest, point) < distance_to_segment(point, line) + 0.75);
    }

    #[test]
    fn segments_meet_where_their_equations_say(a in segments(8), b in segments(8)) {
        // Small coordinates make touching and parallel segments common, and these floats exact.
        let determinant = |u: Point, v: Point| (u.x * v.y - u.y * v.x) as f64;
        let along_a = determinant(b.from - a.from, b.way()) / determinant(a.way(), b.way());
        let along_b = determinant(b.from - a.from, a.way()) / determinant(a.way(), b.way());
        let do_meet = (0.0..=1.0).contains(&along_a) && (0.0..=1.0).contains(&along_b);
        prop_assert_eq!(a.meeting(b).is_some(), do_meet);
        if let Some(point) = a.meeting(b) {
            prop_assert!(distance_to_segment(point, a).max(distance_to_segment(point, b)) < 0.75);
        }
    }

    #[test]
    fn a_block_knows_what_is_in_it_and_how_far_the_rest_is(
        block in blocks(),
        point in points(700),
    ) {
        let depth = depth_inside(&block.corners, point);
        prop_assume!(depth.abs() > 0.01);
        prop_assert_eq!(block.contains(point), depth > 0.0);
        let distance = exact_distance(block.nearest(point), point);
        prop_assert!((distance - (-depth).max(0.0)).abs() < 2.0);
    }

    #[test]
    fn blocks_overlap_or_have_a_gap_as_their_edges_show(a in blocks(), b in blocks()) {
        let depth = penetration(&a, &b);
        prop_assume!(depth.abs() > 4.0);
        prop_assert_eq!(a.overlaps(&b), depth > 0.0);
        prop_assert_eq!(quads_overlap(&a.corners, &b.corners), depth > 0.0);
        prop_assert!((a.gap(&b) as f64 - (-depth).max(0.0)).abs() < 3.0);
    }

    #[test]
    fn a_line_cuts_a_block_when_it_passes_inside(block in blocks(), line in segments(900)) {
        let depth = deepest_on_line(&block, line);
        prop_assume!(depth.abs() > 4.0);
        prop_assert_eq!(block.is_cut_by(line), depth > 0.0);
    }

    #[test]
    fn a_sliding_block_runs_into_what_it_would_overlap_on_the_way(
        block in blocks(),
        other in blocks(),
        to in points(1500),
    ) {
        let meets_on_the_way = |target: Block| {
            let mut places = dense_points(Segment::new(block.pose.at, to));
            places.any(|at| block.moved_to(at).overlaps(&target))
        };
        if block.runs_into(to - block.pose.at, &other) {
            prop_assert!(meets_on_the_way(other.grown(4)));
        } else {
            prop_assert!(!meets_on_the_way(other.grown(-4)));
        }
    }

    #[test]
    fn a_free_run_ends_at_its_goal_or_just_short_of_a_block(block in blocks(), other in blocks()) {
        let to = other.centre();
        let block = block.moved_to(block.pose.at + Point::new(2500, 0));
        let stopped = block.moved_to(block.free_run(to, &[other]));
        prop_assert!((-8.0..4.0).contains(&penetration(&stopped, &other)));
        prop_assert_eq!(block.free_run(to, &[]), to);
    }

    #[test]
    fn nothing_in_an_arc_is_nearer_than_the_nearest(
        block in blocks(),
        viewer in poses(),
        arc in 10..=90i64,
    ) {
        let found = block.nearest_in_arc(viewer, arc);
        let inner = block.grown(-3);
        for point in sides(&inner.corners).flat_map(dense_points) {
            if viewer.covers(arc - 1, point) {
                let distance = viewer.at.distance(point);
                prop_assert!(found.is_some_and(|found| viewer.at.distance(found) <= distance + 2));
            }
        }
        if let Some(found) = found {
            prop_assert!(depth_inside(&block.corners, found) > -2.0);
            let bearing = exact_bearing(found - viewer.at);
            let off = exact_turn(viewer.facing.degrees() as f64, bearing).abs();
            prop_assert!(viewer.at.distance(found) < 100 || off < arc as f64 + 1.0);
        }
    }

    #[test]
    fn an_outline_contains_what_it_winds_round(outline in outlines(), point in points(900)) {
        let depth = depth_inside(outline.corners(), point);
        prop_assume!(depth.abs() > 0.01);
        prop_assert_eq!(outline.contains(point), depth > 0.0);
    }

    #[test]
    fn the_stretches_of_a_line_are_the_parts_inside(outline in outlines(), line in segments(1200)) {
        let stretches = outline.stretches(line);
        for point in dense_points(line).step_by(10) {
            let depth = depth_inside(outline.corners(), point);
            let is_on_one = stretches.iter().any(|&part| distance_to_segment(point, part) < 2.0);
            prop_assert!(depth.abs() < 4.0 || is_on_one == (depth > 0.0));
        }
    }

    #[test]
    fn the_centre_of_an_outline_is_inside_and_turns_with_it(outline in outlines()) {
        prop_assert!(depth_inside(outline.corners(), outline.centre()) > 10.0);
        let turned: Vec<Point> = outline.corners().iter().copied().map(half_turned).collect();
        let turned = Outline::try_from(turned).unwrap();
        prop_assert_eq!(turned.centre(), half_turned(outline.centre()));
    }

    #[test]
    fn an_outline_runs_clockwise_however_it_is_given(outline in outlines()) {
        let backward: Vec<Point> = outline.corners().iter().rev().copied().collect();
        let outline = Outline::try_from(backward).unwrap();
        prop_assert!(!outline.crosses_itself());
        for leg in outline.edge().legs() {
            let outside = leg.middle() + Outline::outward(leg).step(5);
            prop_assert!(depth_inside(outline.corners(), outside) < 0.0);
        }
    }

    #[test]
    fn a_point_is_in_the_cell_with_the_nearest_centre((grid, point) in boards_with_point()) {
        let distance = |cell: Cell| grid.centre(cell).distance_squared(point);
        let least = all_cells(&grid).into_iter().map(distance).min();
        prop_assert_eq!(Some(distance(grid.nearest_cell(point))), least);
        // The notches in the rim of a hex board are in no cell.
        for cell in all_cells(&grid) {
            if depth_inside(&grid.corners(cell), point) > 1.0 {
                prop_assert_eq!(grid.cell(point), cell);
            }
        }
    }

    #[test]
    fn snapping_favours_neither_side_of_the_table((grid, point) in boards_with_point()) {
        let opposite = |point: Point| Point::new(grid.width, grid.depth) - point;
        // Hexes look the same from both sides only in an even number of columns.
        prop_assume!(grid.lattice == GridKind::Squares || grid.last().column % 2 == 1);
        prop_assume!(point != opposite(point));
        prop_assert_eq!(grid.snap(opposite(point)), opposite(grid.snap(point)));
    }

    #[test]
    fn cells_are_as_far_apart_as_a_search_finds((grid, point) in boards_with_point()) {
        let start = grid.cell(point);
        let neighbours: Vec<Point> = grid.neighbours(point).collect();
        for (cell, steps) in steps_by_search(&grid, start) {
            prop_assert_eq!(grid.cells_apart(start, cell), steps);
            prop_assert_eq!(neighbours.contains(&grid.centre(cell)), steps == 1);
        }
    }

    #[test]
    fn a_measured_table_leaves_points_alone(a in blocks(), b in blocks(), x in 0..7000i64) {
        let grid = Grid { width: 7000, depth: 4800, lattice: GridKind::Measured };
        let point = Point::new(x, 4799);
        prop_assert_eq!(grid.snap(point), point);
        prop_assert_eq!(grid.cell(point), Cell { column: x / 600, row: 7 });
        prop_assert!(grid.bounds().contains(grid.centre(grid.cell(point))));
        prop_assert_eq!(grid.gap(&a, &b), a.gap(&b));
    }

    #[test]
    fn a_cell_is_read_back_from_its_name(column in 0..702i64, row in 0..999i64) {
        let cell = Cell { column, row };
        prop_assert_eq!(Cell::parse(&cell.to_string().to_lowercase()), Some(cell));
    }

    #[test]
    fn the_way_found_is_clear_and_as_short_as_any(
        blocks in vec(blocks(), 0..5),
        start_y in -500..500i64,
        goal_y in -500..500i64,
    ) {
        let trip = Segment::new(Point::new(-1500, start_y), Point::new(1500, goal_y));
        let buildings = Buildings(blocks);
        let way = find_way(trip.from, trip.to, &buildings, 100_000, 10_000).unwrap();
        prop_assert_eq!(way.last(), Some(&trip.to));
        let mut length = 0;
        for leg in Segment::legs(trip.from, &way) {
            prop_assert_eq!(buildings.blocking(leg), None);
            length += leg.length();
        }
        prop_assert_eq!(Some(length), shortest_by_brute_force(trip, &buildings));
        prop_assert_eq!(find_way(trip.from, trip.to, &buildings, length - 1, 10_000), None);
    }
}

fn polygon(corners: &[[Length; 2]]) -> Vec<Point> {
    corners.iter().map(|&[x, y]| Point::new(x, y)).collect()
}

fn north_facing_square(x: Length, y: Length) -> Block {
    Block::new(
        Pose {
            at: Point::new(x, y),
            facing: Facing::NORTH,
        },
        200,
        200,
    )
}

#[test]
fn every_step_follows_its_sine_and_cosine() {
    for degrees in 0..360 {
        let (sine, cosine) = (degrees as f64).to_radians().sin_cos();
        let expected = Point::new((sine * 1e6).round() as i64, (-cosine * 1e6).round() as i64);
        assert_eq!(Facing::from(degrees).step(1_000_000), expected, "{degrees}");
    }
}

#[test]
fn a_facing_is_named_for_the_nearest_compass_point() {
    let names = [22, 23, 90, 337, 338].map(|degrees| Facing::from(degrees).to_string());
    assert_eq!(
        names,
        [
            "north (22°)",
            "north-east (23°)",
            "east",
            "north-west (337°)",
            "north (338°)"
        ]
    );
}

#[test]
fn a_range_just_past_a_band_never_reads_as_inside_it() {
    let origin = Point::default();
    assert_eq!(origin.distance(Point::new(720, 960)), 1200);
    assert_eq!(origin.distance(Point::new(1200, 1)), 1201);
    assert_eq!(Inches::rough(1201).to_string(), "12.1");
}

#[test]
fn blocks_that_only_touch_do_not_overlap() {
    let block = north_facing_square(0, 0);
    assert_eq!(
        block.bounds,
        Bounds {
            min: Point::new(-100, 0),
            max: Point::new(100, 200)
        }
    );
    assert!(!block.overlaps(&north_facing_square(200, 0)));
    assert!(block.overlaps(&north_facing_square(197, 0)));
    assert_eq!(block.gap(&north_facing_square(500, 600)), 500);
}

#[test]
fn a_journey_that_pauses_on_a_line_crosses_it_once() {
    let river = Path::try_from(polygon(&[[0, -100], [0, 100]])).unwrap();
    let stops = polygon(&[[0, 0], [50, 0]]);
    let legs = Segment::legs(Point::new(-50, 0), &stops);
    let crossings: Vec<Point> = legs.flat_map(|leg| river.crossings(leg)).collect();
    assert_eq!(crossings, [Point::new(0, 0)]);
}

#[test]
fn flat_and_twisted_outlines_are_noticed() {
    assert!(Outline::try_from(polygon(&[[0, 0], [100, 0], [200, 0]])).is_err());
    let bow_tie = polygon(&[[0, 0], [300, 200], [300, 0], [0, 100]]);
    assert!(Outline::try_from(bow_tie).unwrap().crosses_itself());
}

#[test]
fn only_one_patch_without_holes_has_an_outline() {
    let corner_count = |kind: GridKind, names: &str| {
        let cells: Vec<Cell> = names
            .split(' ')
            .map(|name| Cell::parse(name).unwrap())
            .collect();
        Grid::board(kind, 6, 6)
            .outline(&cells)
            .map(|ring| ring.len())
    };
    assert_eq!(corner_count(GridKind::Squares, "A1 B1"), Some(6));
    assert_eq!(corner_count(GridKind::Hexes, "A1 B1"), Some(10));
    assert_eq!(corner_count(GridKind::Squares, "A1 B2"), None);
    assert_eq!(corner_count(GridKind::Hexes, "A1 C1"), None);
    assert_eq!(
        corner_count(GridKind::Squares, "A1 B1 C1 A2 C2 A3 B3 C3"),
        None
    );
}

#[test]
fn a_line_along_the_edge_of_two_hexes_passes_both() {
    let grid = Grid::board(GridKind::Hexes, 6, 6);
    let centre = |name: &str| grid.centre(Cell::parse(name).unwrap());
    let between: Vec<_> = grid
        .between(Segment::new(centre("A2"), centre("C2")))
        .collect();
    assert_eq!(between, [[centre("B2"), centre("B1")]]);
}

#[test]
fn of_two_equal_ways_round_the_right_hand_one_is_taken() {
    let buildings = Buildings(vec![north_facing_square(0, -100)]);
    let south = Point::new(0, 500);
    let north = Point::new(0, -500);
    let northward = find_way(south, north, &buildings, 2000, 100);
    assert_eq!(
        northward,
        Some(polygon(&[[100, 100], [100, -100], [0, -500]]))
    );
    let southward = find_way(north, south, &buildings, 2000, 100);
    assert_eq!(
        southward,
        Some(polygon(&[[-100, -100], [-100, 100], [0, 500]]))
    );
    assert_eq!(find_way(south, north, &buildings, 2000, 1), None);
}
