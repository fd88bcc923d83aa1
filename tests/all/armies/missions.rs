//! Each mission does what its paragraph of the manual says.

use galloper::geometry::Point;
use galloper::model::{Event, Reason};
use galloper::scenario::Formation;

use super::{Drill, FAR_ENEMY, assert_says, targets_of};

const VILLAGE: &str = "terrain = [{ kind = 'village', name = 'Borny', outline = [[40, 40], [56, 40], [56, 50], [40, 50]] }]";
const GUNS: &str = "kind = 'artillery'; weapon = 'rifled'; formation = 'unlimbered'";

fn reasons(events: &[Event]) -> Vec<Reason> {
    let reason = |event: &Event| match event {
        Event::Decided { choice, .. } => Some(choice.reason),
        _ => None,
    };
    events.iter().filter_map(reason).collect()
}

#[test]
fn an_attack_deploys_before_it_is_under_close_fire() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [48, 10]; formation = 'column'"),
            ("rex", "at = [48, 60]"),
        ],
    );
    drill.order("north", "bert attack rex");
    drill.order("south", "rex hold fire");
    drill.play(2);
    assert_eq!(drill.piece("bert").formation, Formation::Column);
    for _ in 0..9 {
        drill.play(1);
        // R9: close range is 12".
        assert!(
            drill.gap("bert", "rex") > 1200 || drill.piece("bert").formation == Formation::Line
        );
    }
    assert!(drill.gap("bert", "rex") <= 1200);
}

#[test]
fn an_attack_charges_a_weak_enemy_and_not_a_strong_one() {
    let is_charge = |own_figures: u32, their_figures: u32| {
        let own = format!("at = [48, 40]; figures = {own_figures}");
        let theirs = format!("at = [48, 44]; figures = {their_figures}");
        let mut drill = Drill::new("", &[("bert", &own), ("rex", &theirs)]);
        drill.order("north", "bert attack rex");
        matches!(reasons(&drill.play(1))[..], [Reason::Charging { .. }])
    };
    assert!(is_charge(18, 6));
    assert!(!is_charge(6, 18));
}

#[test]
fn an_attack_from_the_east_comes_in_from_the_east_and_holds_the_place() {
    let mut drill = Drill::new(
        VILLAGE,
        &[("bert", "kind = 'infantry'; at = [48, 10]"), FAR_ENEMY],
    );
    drill.order("north", "bert attack Borny from the east");
    let is_inside = |at: Point| (4000..=5600).contains(&at.x) && (4000..=5000).contains(&at.y);
    let mut last_outside = drill.at("bert");
    for _ in 0..35 {
        drill.play(1);
        if !is_inside(drill.at("bert")) {
            last_outside = drill.at("bert");
        }
    }
    assert!(is_inside(drill.at("bert")), "{}", drill.at("bert"));
    assert!(last_outside.x > 5600, "{last_outside}");
}

#[test]
fn a_defender_lines_the_side_that_faces_the_enemy() {
    let mut drill = Drill::new(VILLAGE, &[("bert", "at = [48, 34]"), FAR_ENEMY]);
    drill.order("north", "bert defend Borny");
    drill.play(15);
    assert!(
        (4900..=5000).contains(&drill.at("bert").y),
        "{}",
        drill.at("bert")
    );
    assert_eq!(drill.piece("bert").pose.facing.degrees(), 180);
}

#[test]
fn a_unit_that_forms_on_another_keeps_level_on_that_hand() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [48, 10]"),
            ("bill", "at = [62, 6]"),
            FAR_ENEMY,
        ],
    );
    // Facing south, the left hand is the east.
    drill.order("north", "bert advance 18\nbill form on the left of bert");
    drill.play(10);
    assert_eq!(drill.at("bert"), Point::new(4800, 2800));
    assert!(
        drill.at("bill").x > 4800 && (drill.at("bill").y - 2800).abs() <= 100,
        "{}",
        drill.at("bill")
    );
    assert!(drill.gap("bert", "bill") <= 200);
}

#[test]
fn a_support_stands_off_the_line_of_fire_and_shoots_at_its_friends_enemy() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [48, 30]"),
            ("bill", "at = [52, 22]"),
            ("rex", "at = [48, 46]"),
        ],
    );
    drill.order("north", "bill support bert");
    drill.play(6);
    let events = drill.play(1);
    assert!(drill.gap("bert", "bill") <= 300);
    assert_eq!(targets_of("bert", &events), ["rex"]);
    assert_eq!(targets_of("bill", &events), ["rex"]);
}

#[test]
fn a_screen_stands_between_and_gives_ground_to_a_stronger_enemy() {
    let screen = ("jag", "at = [30, 20]; bases = 4; formation = 'skirmish'");
    let mut drill = Drill::new(
        "",
        &[("bert", "at = [48, 20]"), screen, ("rex", "at = [48, 60]")],
    );
    drill.order("north", "jag screen bert");
    drill.play(8);
    let post = drill.at("jag");
    assert!((post.x - 4800).abs() <= 150 && post.y > 2400, "{post}");
    drill.order("south", "rex advance 27; hold fire");
    drill.play(10);
    // R4: foot charge 6".
    assert!(
        drill.at("jag").y < post.y && drill.gap("jag", "rex") > 600,
        "{}",
        drill.at("jag")
    );
}

#[test]
fn guns_bombard_whoever_is_there_and_do_not_wander_when_out_of_range() {
    let guns = format!("{GUNS}; at = [48, 10]");
    let mut drill = Drill::new(
        VILLAGE,
        &[
            ("guns", &guns),
            ("rex", "at = [48, 40.5]"),
            ("roy", "at = [36, 34]"),
        ],
    );
    drill.order("north", "guns bombard Borny");
    assert_eq!(targets_of("guns", &drill.play(2)), ["rex", "rex"]);

    let guns = format!("{GUNS}; at = [4, 4]");
    let mut drill = Drill::new("", &[("guns", &guns), ("rex", "at = [90, 94]")]);
    assert_says(&drill.read_back("guns bombard rex"), "out of range");
    drill.order("north", "guns bombard rex");
    drill.play(3);
    assert_eq!(drill.at("guns"), Point::new(400, 400));
}

#[test]
fn a_scout_stops_with_the_enemy_in_sight() {
    let mut drill = Drill::new(
        "fog = true\nsight = 30",
        &[
            ("hus", "kind = 'cavalry'; at = [48, 6]"),
            ("rex", "at = [48, 70]"),
        ],
    );
    drill.order("north", "hus scout toward 48,90");
    drill.play(15);
    assert!(
        (2000..=3000).contains(&drill.gap("hus", "rex")),
        "{}",
        drill.gap("hus", "rex")
    );
}

#[test]
fn falling_back_ends_just_out_of_range() {
    let mut drill = Drill::new(
        "",
        &[
            ("hus", "kind = 'cavalry'; at = [48, 60]"),
            ("rex", "at = [48, 80]"),
        ],
    );
    drill.order("north", "hus fall back out of range");
    drill.play(8);
    // R9: the line's longest range is 36".
    assert!(
        (3600..4200).contains(&drill.gap("hus", "rex")),
        "{}",
        drill.gap("hus", "rex")
    );
}

#[test]
fn taking_cover_goes_to_the_nearest() {
    let mut drill = Drill::new(VILLAGE, &[("bert", "at = [48, 34]"), FAR_ENEMY]);
    drill.order("north", "bert take cover");
    drill.play(12);
    assert!((4000..=5000).contains(&drill.at("bert").y));
}

#[test]
fn a_relief_takes_the_place_of_its_friend_who_retires() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [48, 30]"),
            ("bill", "at = [60, 18]"),
            FAR_ENEMY,
        ],
    );
    drill.order("north", "bill relieve bert");
    drill.play(16);
    assert!(
        drill.at("bill").distance(Point::new(4800, 3000)) <= 100,
        "{}",
        drill.at("bill")
    );
    assert!(drill.at("bert").y < 2800);
}

#[test]
fn a_unit_keeps_its_order_until_its_relief_is_due() {
    let mut drill = Drill::new(
        "",
        &[
            ("bert", "at = [48, 10]"),
            ("bill", "at = [60, 10]"),
            FAR_ENEMY,
        ],
    );
    drill.order("north", "bert advance 30");
    drill.order("north", "bill relieve bert on turn 4");
    drill.play(4);
    assert_eq!(drill.at("bert").y, 1000 + 3 * 300);
}

#[test]
fn guns_that_support_come_into_action() {
    let guns = (
        "guns",
        "kind = 'artillery'; formation = 'limbered'; at = [66, 6]",
    );
    let mut drill = Drill::new("", &[("bert", "at = [48, 10]"), guns, FAR_ENEMY]);
    drill.order("north", "guns support bert");
    drill.play(5);
    assert_eq!(drill.piece("guns").formation, Formation::Unlimbered);
}
