//! What a later order keeps of an earlier one.

use super::{Drill, FAR_ENEMY, STREAM, assert_says};

fn under_way() -> Drill {
    let mut drill = Drill::new(STREAM, &[("bert", "at = [20, 4]"), FAR_ENEMY]);
    drill.order(
        "north",
        "bert advance 21, but do not cross the stream\nbert if enemy within 5: retire 3",
    );
    drill.play(1);
    drill
}

#[test]
fn a_pace_a_target_an_if_or_a_limit_keeps_the_destination() {
    for amendment in [
        "hurry up",
        "carry on",
        "as before",
        "hold fire",
        "if charged: hold",
        "do not charge",
        "cancel ifs",
    ] {
        let mut drill = under_way();
        drill.order("north", &format!("bert {amendment}"));
        drill.play(10);
        assert_eq!(drill.at("bert").y, 2500, "{amendment}");
    }
}

#[test]
fn hurrying_is_faster() {
    let mut drill = under_way();
    drill.order("north", "bert hurry up");
    drill.play(1);
    // R2: a quick march is 4".
    assert_eq!(drill.at("bert").y, 400 + 300 + 400);
}

#[test]
fn the_read_back_gives_the_whole_order_and_names_what_is_dropped() {
    let drill = under_way();
    let amended = drill.read_back("bert hold fire");
    assert_says(&amended, "do not cross the stream");
    assert_says(&amended, "But if any enemy is within 5");
    let replaced = drill.read_back("bert retire 2");
    assert_says(&replaced, "This cancels");
    assert!(!replaced.contains("But if"), "{replaced}");
}
