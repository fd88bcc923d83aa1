//! Several units that are sent to one place arrive there in their arrangement.

use galloper::geometry::{Point, Pose};
use rand::prelude::*;

use super::{Drill, FAR_ENEMY};
use crate::battles::{check_invariants, seeds};
use crate::generate::rng;

const IDS: [&str; 6] = ["albert", "bert", "carl", "dick", "eric", "fred"];

/// Open ground, a stream, or a river with one bridge, between the body and its goal.
const OBSTACLES: [&str; 4] = [
    "",
    "terrain = [{ kind = 'stream', path = [[0, 30], [96, 34]] }]",
    "terrain = [{ kind = 'wood', outline = [[30, 24], [60, 24], [60, 34], [30, 34]] }]",
    "terrain = [{ kind = 'river', path = [[0, 30], [96, 30]] }, { kind = 'bridge', at = [48, 30] }]",
];

/// Two to six units, scattered along the northern edge.
fn scattered_units(rng: &mut StdRng) -> Vec<(&'static str, String)> {
    let count = rng.random_range(2..=IDS.len());
    let mut units = Vec::new();
    for (file, unit) in IDS[..count].iter().enumerate() {
        let kind = ["infantry", "infantry", "infantry", "cavalry", "artillery"]
            .choose(rng)
            .unwrap();
        let bases = match *kind {
            "artillery" => 2,
            "cavalry" => 4,
            _ => rng.random_range(4..=6),
        };
        let (x, y) = (12 + 14 * file, rng.random_range(6..18));
        units.push((
            *unit,
            format!("kind = '{kind}'; bases = {bases}; at = [{x}, {y}]"),
        ));
    }
    units
}

/// How many lines the units stand in, one behind another.
fn count_lines(poses: &[Pose]) -> usize {
    let mut depths: Vec<i64> = poses
        .iter()
        .map(|pose| poses[0].relative(pose.at).1)
        .collect();
    depths.sort();
    1 + depths
        .array_windows()
        .filter(|[back, front]| front - back > 150)
        .count()
}

#[test]
fn a_body_sent_anywhere_arrives_in_its_arrangement_with_nobody_stuck_or_overlapping() {
    for seed in seeds(36) {
        let mut rng = rng(seed);
        let units = scattered_units(&mut rng);
        let mut listed: Vec<(&str, &str)> = units
            .iter()
            .map(|(unit, keys)| (*unit, keys.as_str()))
            .collect();
        listed.push(FAR_ENEMY);
        let mut drill = Drill::new(OBSTACLES[seed as usize % OBSTACLES.len()], &listed);
        let (shape, lines) =
            [("line", 1), ("two lines", 2), ("column", units.len())][seed as usize % 3];
        let (x, y) = (rng.random_range(30..66), rng.random_range(72..80));
        drill.order(
            "north",
            &format!("all: move to {x},{y} in {shape}; hold fire"),
        );
        drill.order("south", "rex: hold fire");
        for _ in 0..58 {
            let before = drill.0.0.battle().clone();
            let events = drill.play(1);
            check_invariants(&before, &events, drill.0.0.battle(), seed);
        }

        let poses: Vec<Pose> = units
            .iter()
            .map(|(unit, _)| drill.piece(unit).pose)
            .collect();
        let context = format!("seed {seed}, {shape}: {poses:?}");
        for (unit, _) in &units {
            assert!(
                drill.0.unit(unit).command.steps_in_force().is_empty(),
                "{unit} is stuck. {context}"
            );
        }
        assert!(
            poses
                .iter()
                .all(|pose| pose.facing.angle_to(poses[0].facing) <= 20),
            "{context}"
        );
        assert_eq!(count_lines(&poses), lines, "{context}");
        let goal = Point::new(x * 100, y * 100);
        assert!(
            poses.iter().any(|pose| pose.at.distance(goal) <= 700),
            "{context}"
        );
    }
}

#[test]
fn a_body_goes_at_the_pace_of_its_slowest_and_keeps_its_order() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [40, 10]"),
            (
                "guns",
                "kind = 'artillery'; formation = 'limbered'; at = [50, 10]",
            ),
            FAR_ENEMY,
        ],
    );
    drill.order("north", "bert and guns move to 45,40");
    for _ in 0..8 {
        drill.play(1);
        assert!((drill.at("bert").y - drill.at("guns").y).abs() <= 100);
        assert!(drill.at("bert").x < drill.at("guns").x);
    }
    assert!(drill.at("bert").y >= 3300);
}

#[test]
fn a_unit_takes_the_post_that_it_is_given_in_the_line() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [40, 10]"),
            ("bill", "at = [54, 10]"),
            FAR_ENEMY,
        ],
    );
    drill.order(
        "north",
        "bert and bill move to 48,40 in line, bill on the right",
    );
    drill.play(20);
    // Facing south, the right hand is the west.
    assert!(drill.at("bill").x < drill.at("bert").x);
}
