//! Groups in a scenario, and those that players make.

use galloper::rules::read_scenario;

use super::{Drill, FAR_ENEMY, assert_says, scenario};
use crate::club::{ANN, Club};
use crate::table::id;

const THREE: [(&str, &str); 4] = [
    ("bert", "at = [20, 10]"),
    ("bill", "at = [48, 10]"),
    ("bob", "at = [76, 10]"),
    FAR_ENEMY,
];

#[test]
fn a_bad_group_is_refused_with_its_line() {
    for (members, cause) in [
        ("['bert', 'nobody']", "there is no unit or group \"nobody\""),
        ("['bert', 'rex']", "has both sides' troops"),
        ("['bert', 'bert']", "twice"),
        ("['bert', 'brigade']", "holds itself"),
        ("[]", "has no units"),
    ] {
        let text =
            scenario("", &THREE) + &format!("[[group]]\nid = 'brigade'\nunits = {members}\n");
        let refusal = read_scenario(&text, Some("s.toml"))
            .unwrap_err()
            .to_string();
        assert_says(&refusal, cause);
        assert_says(&refusal, &format!("s.toml:{}:", text.lines().count()));
    }
}

#[test]
fn the_wings_are_as_the_troops_face() {
    let drill = Drill::new("", &THREE);
    // The north faces south, so its left is the east.
    for (wing, unit) in [
        ("left wing", "bob"),
        ("centre", "bill"),
        ("right wing", "bert"),
    ] {
        let sheet = drill.0.read("north", &format!("{wing}: advance 3"));
        assert_eq!(
            Vec::from_iter(sheet.orders.into_keys()),
            [id(unit)],
            "{wing}"
        );
    }
}

#[test]
fn a_name_that_a_player_gives_lasts_until_it_is_disbanded() {
    let club = Club::unopened(&scenario("", &THREE));
    club.tick();
    club.write(ANN, "call bert and bill the advance guard");
    club.force_round();
    club.tick();
    club.write(ANN, "The advance guard will advance 3");
    club.force_round();
    club.tick();
    assert_eq!(
        ["bert", "bill", "bob"].map(|unit| club.y_of(unit)),
        [1300, 1300, 1000]
    );
    club.write(ANN, "disband the advance guard");
    club.write(ANN, "advance guard: advance 3")
        .assert_says("NOT READ");
    club.assert_audit_passes();
}

#[test]
fn a_unit_leaves_its_groups_order_for_its_own_and_rejoins() {
    let brigade = "group = [{ id = 'brigade', units = ['bert', 'bill', 'bob'] }]";
    let mut drill = Drill::new(brigade, &THREE);
    drill.order("north", "brigade move to 48,40 in line");
    drill.play(1);
    drill.order("north", "bob hold");
    let halted_at = drill.at("bob");
    drill.play(3);
    assert_eq!(drill.at("bob"), halted_at);
    drill.order("north", "bob rejoin");
    drill.play(20);
    assert!(
        (drill.at("bob").y - drill.at("bill").y).abs() <= 100,
        "{}",
        drill.at("bob")
    );
    assert!(drill.gap("bob", "bill") <= 200);
}
