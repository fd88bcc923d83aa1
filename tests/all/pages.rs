//! The pages, in a real browser.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::commands::Desk;
use crate::served::Served;

fn url(served: &Served, path: &str) -> String {
    format!("http://127.0.0.1:{}{path}", served.port)
}

fn place(unit: &Value) -> [f64; 2] {
    [0, 1].map(|axis| unit["at"][axis].as_f64().unwrap())
}

fn tap(phone: &Browser, at: [f64; 2]) {
    phone.touch("touch", &[&[phone.spot(at)]]);
}

/// The first of a side's foot that is on the table.
fn foot(desk: &Desk, game: &str, side: &str) -> Value {
    let units = desk.json(&format!("show {game}"))["units"].take();
    let is_wanted = |unit: &&Value| unit["side"] == side && unit["kind"] == "infantry" && unit["status"] == "active";
    units.as_array().unwrap().iter().find(is_wanted).unwrap().clone()
}

/// A place near this one that is well away from every unit and its label.
fn clearing(desk: &Desk, game: &str, [x, y]: [f64; 2]) -> [f64; 2] {
    let units: Vec<[f64; 2]> =
        desk.json(&format!("show {game}"))["units"].as_array().unwrap().iter().map(place).collect();
    let room =
        |[x, y]: &[f64; 2]| units.iter().map(|unit| ((unit[0] - x) / 2.0).hypot(unit[1] - y)).fold(f64::MAX, f64::min);
    let near =
        (-4..=4).flat_map(|across| (-2..=2).map(move |down| [x + f64::from(across * 3), y + f64::from(down * 3)]));
    near.filter(|at| at.iter().all(|length| *length > 2.0))
        .max_by(|one, other| room(one).total_cmp(&room(other)))
        .unwrap()
}

#[test]
fn two_players_and_an_umpire_play_each_rule_set_by_tapping_and_typing() {
    let desk = Desk(TempDir::new().unwrap());
    let served = Served::new(desk.0.path());
    let windows =
        [(390, 844), (360, 740), (1280, 900), (1920, 1080)].map(|(width, height)| Browser::new(width, height));
    let [Some(ann), Some(bob), Some(umpire), Some(wall)] = windows else { return };
    for game in ["skirmish", "wissembourg", "edgehill"] {
        // The desk starts a second game. The one that is played has fixed dice, so that the taps find the same troops.
        desk.ok(&format!("new {game} --scenario {game} --seed test"));
        umpire.open(&url(&served, &served.desk));
        umpire.click(&format!("option[value='{game}']"));
        umpire.click("[value='choose'][name='act']");

        umpire.photograph(&format!("{game}-start"));
        umpire.click("[value='start'][name='act']");
        umpire.wait_for("h1", &format!("{game}-2: "));
        umpire.open(&url(&served, &format!("{}{game}/", served.desk)));
        umpire.click("details:has(#clock) summary");
        umpire.type_in("[name='minutes']", "\u{e003}10");
        umpire.click("[name='prompt']");
        umpire.click("[value='sit']");
        umpire.wait_for(".clock", "9:");
        let links = served.links(game);
        [&ann, &bob, &wall].iter().zip(&links).for_each(|(window, link)| window.open(&url(&served, link)));
        wall.wait_for(".clock", "9:");
        let sides = desk.json(&format!("status {game}"))["commanders"].take();
        let [ours, theirs] = [0, 1].map(|seat| sides[seat]["side"].as_str().unwrap().to_owned());

        for turn in 1..=3 {
            let (mine, enemy) = (foot(&desk, game, &ours), foot(&desk, game, &theirs));
            let (id, from, to) = (mine["id"].as_str().unwrap(), place(&mine), place(&enemy));
            tap(&ann, from);
            ann.wait_for("#hint", mine["name"].as_str().unwrap());
            ann.wait_for("#key", "Fire");
            tap(&ann, clearing(&desk, game, [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0)));
            ann.wait_for("#orders", &format!("{id}: m"));
            tap(&ann, to);
            ann.wait_for("#orders", &format!("{id}: fire at {}", enemy["id"].as_str().unwrap()));
            ann.wait_for("#answer", "fire at");
            assert_eq!(ann.text("#orders").lines().count(), 2);
            let written = ann.text("#orders").trim().replace('\n', " / ");
            ann.photograph(&format!("{game}-{turn}-phone"));
            ann.click("#ready");
            ann.wait_for("#own", "You are ready");
            wall.wait_for(".who.in", "✓");

            bob.type_in("#orders", &format!("{}: advnace 1", enemy["id"].as_str().unwrap()));
            bob.wait_for("#answer", "Did you mean \"advance\"");
            bob.type_in("#orders", &format!("{}advance 1", "\u{e003}".repeat(9)));
            bob.wait_for("#answer", "This turn it");
            // On the second turn he is in but not ready, so it is left to the umpire.
            bob.click(if turn == 2 { "#send" } else { "#ready" });
            if turn == 2 {
                umpire.wait_for("#turn", "Resolve the turn");
                umpire.wait_a_second();
                umpire.click("[value='resolve']");
            }
            [&ann, &bob, &wall].iter().for_each(|window| window.wait_for("#stage", &format!("Turn {turn} of")));
            assert!(
                desk.ok(&format!("log {game} --turn {turn} --kind orders")).contains(&written),
                "{game}: {written}"
            );
            assert_eq!(ann.text("#orders") + &bob.text("#orders"), "");
            wall.wait_for("#told:not([hidden])", " [");
            wall.photograph(&format!("{game}-{turn}-wall"));
        }

        umpire.wait_for("#stage", "Turn 4");
        let unit = foot(&desk, game, &theirs);
        let (from, id) = (place(&unit), unit["id"].as_str().unwrap());
        let to = clearing(&desk, game, [24.0, 18.0]);
        umpire.touch("mouse", &[&[umpire.spot(from), umpire.spot(to)]]);
        umpire.type_in("#unit [name='reason']", "It was knocked over");
        umpire.photograph(&format!("{game}-desk"));
        umpire.wait_a_second();
        umpire.click("[value='move']");
        ann.wait_for("#report", "Reason: It was knocked over");
        let moved = place(&desk.unit(&format!("show {game}"), id));
        // On a board it goes to the middle of the hex.
        let slack = if game == "wissembourg" { 3.6 } else { 0.3 };
        assert!((moved[0] - to[0]).hypot(moved[1] - to[1]) < slack, "{game}: {moved:?} is not {to:?}");
        [&ann, &bob, &umpire, &wall].iter().for_each(|window| window.assert_sound());
        for paper in ["sheet", "slips", "codes", "audit"] {
            umpire.open(&url(&served, &format!("{}{game}/{paper}", served.desk)));
            umpire.photograph(&format!("{game}-{paper}"));
        }
        umpire.wait_for("#verdict", "no fault found");
        umpire.open(&url(&served, &format!("{}{game}/replay", served.desk)));
        umpire.wait_for("#troops", id);
    }
}

#[test]
fn a_draft_outlives_a_reload_and_a_closed_round_and_the_map_zooms() {
    let desk = Desk::with(crate::language::BROOK);
    let served = Served::new(desk.0.path());
    let Some(phone) = Browser::new(390, 844) else { return };
    let link = url(&served, &served.links("g")[0]);
    phone.open(&link);
    phone.type_in("#orders", "hus: walk 2");
    phone.open(&link);
    phone.wait_for("#answer", "15th Hussars");

    desk.ok("resolve g --force");
    phone.wait_for("#stage", "Turn 1 of");
    phone.wait_for("#stale:not([hidden])", "it was not sent");
    phone.click("#send");
    phone.wait_for("#answer", "has closed");
    assert_eq!(
        (phone.text("#orders").as_str(), &desk.json("status g")["waiting_for"]),
        ("hus: walk 2", &json!(["france", "prussia"]))
    );
    phone.click("#send");
    phone.wait_for("#own", "You are in");

    let width = || phone.script("document.querySelector('#handles').getBoundingClientRect().width").as_f64().unwrap();
    let (before, [x, y]) = (width(), phone.spot([36.0, 24.0]));
    let spreading = |way: i64| [20, 30, 45, 60].map(|gap| [x + way * gap, y]);
    phone.touch("touch", &[&spreading(-1), &spreading(1)]);
    assert!(width() > 1.4 * before, "{before} to {}", width());
    let left = || phone.script("document.querySelector('#window').scrollLeft").as_f64().unwrap();
    let before = left();
    phone.touch("touch", &[&[[x, y], [x - 40, y], [x - 80, y]]]);
    assert!(left() > before + 20.0);
    phone.assert_sound();

    phone.type_in("#orders", "guns: unlimber");
    drop(served);
    phone.click("#ready");
    phone.wait_for("#answer", "may NOT have been sent");
    assert_eq!(phone.text("#orders"), "guns: unlimber");
}
