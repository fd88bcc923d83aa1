//! Steps that wait or end. Foot in line march 3" a turn, and all start at y = 10".

use super::{Drill, FAR_ENEMY, STREAM, assert_says};

fn two_battalions() -> Drill {
    Drill::new(
        STREAM,
        &[
            ("bert", "at = [20, 10]"),
            ("bill", "at = [40, 10]"),
            FAR_ENEMY,
        ],
    )
}

/// In inches: how far south bert is after each of six turns.
fn march_of_bert(orders: &str) -> Vec<i64> {
    let mut drill = two_battalions();
    drill.order("north", orders);
    let mut places = Vec::new();
    for _ in 0..6 {
        drill.play(1);
        places.push(drill.at("bert").y / 100);
    }
    places
}

#[test]
fn a_step_waits_for_its_turn_and_ends_on_time() {
    assert_eq!(
        march_of_bert("bert on turn 3 advance 6"),
        [10, 10, 13, 16, 16, 16]
    );
    assert_eq!(
        march_of_bert("bert advance 18 for two turns"),
        [13, 16, 16, 16, 16, 16]
    );
    assert_eq!(
        march_of_bert("bert hold for two turns, then advance 3"),
        [10, 10, 13, 13, 13, 13]
    );
    assert_eq!(
        march_of_bert("bert advance 18 until turn 4"),
        [13, 16, 19, 19, 19, 19]
    );
}

#[test]
fn when_fires_once_and_if_is_judged_every_turn() {
    // Bill is at the mark after one turn, and soon leaves it behind.
    let bill = "bill advance 18";
    let once = march_of_bert(&format!(
        "{bill}\nbert when bill is within 1 of 40,13: advance 15"
    ));
    assert_eq!(once[4..], [22, 25]);
    let each_turn = march_of_bert(&format!(
        "{bill}\nbert if bill is within 1 of 40,13: advance 15"
    ));
    assert!(each_turn[5] > 10 && each_turn[5] < 22, "{each_turn:?}");
}

#[test]
fn a_condition_about_an_enemy_who_is_out_of_sight_is_false() {
    let moves = |settings: &str| {
        let mut drill = Drill::new(
            settings,
            &[("bert", "at = [20, 10]"), ("rex", "at = [20, 38]")],
        );
        drill.order("south", "rex retire 20");
        drill.order("north", "bert when rex is south of 20,50: advance 3");
        drill.play(14);
        drill.at("bert").y > 1000
    };
    assert!(moves(""));
    assert!(!moves("fog = true\nsight = 30"));
}

#[test]
fn circles_and_waits_that_cannot_end_are_pointed_out() {
    let drill = two_battalions();
    assert_says(
        &drill.read_back("bert form on the left of bill\nbill form on the left of bert"),
        "go in a circle",
    );
    assert_says(
        &drill.read_back("bert advance 3 when bill crosses the stream"),
        "bill has no order to move",
    );
    assert_says(
        &drill.read_back("bert on turn 61 advance 3"),
        "the battle ends with turn 60",
    );
    let sound =
        drill.read_back("bert advance 3 when bill crosses the stream\nbill cross the stream");
    assert!(
        !sound.contains("cannot happen") && !sound.contains("circle"),
        "{sound}"
    );
}

#[test]
fn nobody_waits_for_the_arrival_of_troops_whose_orders_are_unknown() {
    let late = ("roy", "at = [20, 94]; arrives = 3");
    let mut drill = Drill::new("", &[("bert", "at = [20, 10]"), FAR_ENEMY, late]);
    for troops in ["rex", "enemy"] {
        let refusal = drill.read_back(&format!("bert: when {troops} arrives, advance 3"));
        assert_says(&refusal, "on the table already");
    }

    drill.order("north", "bert: when roy arrives, advance 3");
    drill.play(2);
    assert_eq!(drill.at("bert").y, 1000);
    drill.play(3);
    assert_eq!(drill.at("bert").y, 1300);
}
