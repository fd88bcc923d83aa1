//! Several units that are sent to one place arrive there in their arrangement.

use std::collections::BTreeMap;

use galloper::geometry::{Point, Pose};
use galloper::id::UnitId;
use galloper::model::Event;
use rand::prelude::*;

use super::{Drill, FAR_ENEMY};
use crate::battles::{check_invariants, games_and_seeds, seeds};
use crate::forecasts::Harmless;
use crate::generate::{self, rng};
use crate::table::Table;

const IDS: [&str; 6] = ["albert", "bert", "carl", "dick", "eric", "fred"];

/// Open ground, a stream, or a river with one bridge, between the body and its goal.
const OBSTACLES: [&str; 4] = [
    "",
    "terrain = [{ kind = 'stream', path = [[0, 30], [96, 34]] }]",
    "terrain = [{ kind = 'wood', outline = [[30, 24], [60, 24], [60, 34], [30, 34]] }]",
    "terrain = [{ kind = 'river', path = [[0, 30], [96, 30]] }, { kind = 'bridge', at = [48, 30] }]",
];

/// These crowd the bridge, put a post at its far end, or leave a unit the last gap in a line.
const TIGHT_SEEDS: [u64; 9] = [87, 171, 220, 263, 412, 459, 1207, 2003, 2783];

/// The same, on generated tables: posts by a river, in a village, or walled in by friends.
const TIGHT_TABLES: [(&str, u64); 7] = [
    ("rifle", 3),
    ("rifle", 117),
    ("rifle", 313),
    ("rifle", 417),
    ("rifle", 988),
    ("ladder hexes", 382),
    ("rifle hexes", 486),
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
    for seed in seeds(36).chain(TIGHT_SEEDS) {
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

/// Keeps the latest post that each unit is given in `events`.
fn note_posts(posts: &mut BTreeMap<UnitId, Pose>, events: &[Event]) {
    for event in events {
        if let Event::Staged { unit, progress, .. } = event
            && let Some(post) = progress.post
        {
            posts.insert(*unit, post);
        }
    }
}

/// A generated table with only the north's army on it. The south's one unit never comes.
fn table_with_one_army(rng: &mut StdRng, game: &str) -> Table {
    let size = rng.random_range(3..=6);
    let mut draft = generate::scenario(rng, game, size, 60);
    draft.head = draft.head.replace("\"live\"", "\"sealed\"");
    draft.units.truncate(size + 1);
    draft.units[size] += "arrives = 60\n";
    Table::new(&draft.text())
}

#[test]
fn a_body_reaches_its_posts_over_broken_ground_in_every_rule_set() {
    for (game, seed) in games_and_seeds(12).chain(TIGHT_TABLES) {
        let mut rng = rng(seed);
        let mut table = table_with_one_army(&mut rng, game);
        let grid = table.0.battle().field.grid;
        let x = rng.random_range(6..grid.width / 100 - 6);
        let y = rng.random_range(6..grid.depth / 100 - 6);
        let shape = ["", " in line", " in two lines", " in column"][seed as usize % 4];
        let order = format!("all: move to {x},{y}{shape}");
        let context = format!("{game}, seed {seed}: {order}");
        let sheet = table.order("north", &order);
        assert!(sheet.faults.is_empty(), "{context}: {:?}", sheet.faults);

        let mut posts = BTreeMap::new();
        for _ in 0..58 {
            let before = table.0.battle().clone();
            let events = table.play(&mut Harmless);
            check_invariants(&before, &events, table.0.battle(), seed);
            note_posts(&mut posts, &events);
        }

        assert!(posts.len() >= 2, "no posts. {context}");
        for (id, post) in posts {
            let battle = table.0.battle();
            let unit = battle.unit(id).unwrap();
            assert!(
                unit.command.steps_in_force().is_empty(),
                "{id} is stuck. {context}"
            );
            let mut poses = battle.units.iter().map(|unit| unit.piece.pose);
            assert!(
                poses.any(|pose| pose.at.distance(post.at) <= 150
                    && pose.facing.angle_to(post.facing) <= 20),
                "a post is empty. {context}: {post:?}"
            );
        }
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

#[test]
fn a_line_astride_a_river_advances_along_both_banks() {
    let mut drill = Drill::new(
        "terrain = [{ kind = 'river', path = [[47, 0], [47, 90]] }, { kind = 'bridge', at = [47, 80] }]",
        &[
            ("bert", "bases = 4; at = [42, 10]"),
            ("bill", "bases = 4; at = [52, 10]"),
            FAR_ENEMY,
        ],
    );
    drill.order("north", "all: advance 12");
    drill.play(4);
    assert_eq!(drill.at("bert"), Point::new(4200, 2200));
    assert_eq!(drill.at("bill"), Point::new(5200, 2200));
}

#[test]
fn nobody_keeps_a_bridge_clear_for_a_friend_who_may_not_cross() {
    let units = [
        ("albert", "at = [40, 44]"),
        ("bert", "at = [52, 20]"),
        FAR_ENEMY,
    ];
    let mut drill = Drill::new(OBSTACLES[3], &units);
    drill.order(
        "north",
        "all: move to 51,35 in line; do not cross the river",
    );
    drill.play(12);
    assert!(drill.0.unit("albert").command.steps_in_force().is_empty());
    assert!(drill.at("bert").y <= 3000);
}

#[test]
fn a_body_that_is_forbidden_to_cross_lines_the_near_bank() {
    let units = [
        ("bert", "at = [20, 18]"),
        ("bill", "at = [31, 18]"),
        FAR_ENEMY,
    ];
    let mut drill = Drill::new(OBSTACLES[3], &units);
    drill.order("north", "all: move to 25,50, but do not cross the river");
    drill.play(6);
    for unit in ["bert", "bill"] {
        let at = drill.at(unit);
        assert!(
            (2700..3000).contains(&at.y) && at.x < 3500,
            "{unit}: {at:?}"
        );
    }
}

#[test]
fn the_whole_of_a_body_crosses_at_the_ford_that_is_named() {
    let terrain = |water: &str| {
        format!(
            "terrain = [{{ kind = '{water}', path = [[0, 30], [96, 30]] }}, \
             {{ kind = 'bridge', at = [20, 30] }}, {{ kind = 'ford', at = [60, 30] }}]"
        )
    };
    let units = [
        ("albert", "bases = 4; at = [20, 20]"),
        ("bert", "bases = 4; at = [30, 20]"),
        ("carl", "bases = 4; at = [40, 20]"),
        ("dick", "bases = 4; at = [30, 14]"),
        FAR_ENEMY,
    ];
    for water in ["stream", "river"] {
        for shape in ["line", "two lines", "column"] {
            let mut drill = Drill::new(&terrain(water), &units);
            drill.order(
                "north",
                &format!("all: cross the {water} at the ford in {shape}; hold fire"),
            );
            drill.order("south", "rex: hold fire");
            drill.play(50);
            for (unit, _) in &units[..4] {
                let ground = drill.piece(unit).block().bounds;
                let context = format!("{water}, {shape}, {unit}: {ground:?}");
                assert!(
                    drill.0.unit(unit).command.steps_in_force().is_empty(),
                    "{context}"
                );
                // A line of four is 26.25" wide.
                assert!(
                    ground.min.y > 3000 && ground.min.x > 4600 && ground.max.x < 7400,
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn a_line_closes_up_for_a_unit_whose_post_is_in_front_of_the_guns() {
    let mut drill = Drill::built_in("edgehill");
    drill.order("king", "the foot advance in line");
    // The line is two moves off, and it takes one more to close up.
    drill.play(3);
    for unit in ["wentworth", "byron", "fielding", "belasyse"] {
        assert_eq!(drill.at(unit).y, drill.at("gerard").y, "{unit}");
    }
}

#[test]
fn a_body_defends_a_bridge_from_its_own_bank_with_those_who_come_late() {
    let mut drill = Drill::built_in("wissembourg");
    drill.order("germany", "kirchbach: defend J4");
    let field = drill.0.0.battle().field.clone();
    let mut posts = BTreeMap::new();
    note_posts(&mut posts, &drill.play(5));
    assert_eq!(posts.len(), 4);
    let river = &field.terrain[0];
    for post in posts.values() {
        assert!(post.at.y <= river.nearest(post.at).y, "{post:?}");
    }
    let is_on_bridge = |post: &Pose| field.crossings().any(|bridge| bridge == post.at);
    assert!(posts.values().any(is_on_bridge));
}
