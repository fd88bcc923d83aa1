//! The pages, in a real browser.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::commands::Desk;
use crate::desk::club_with_held_mail;
use crate::language::BROOK;
use crate::night::Night;
use crate::served::Served;

fn place(unit: &Value) -> [f64; 2] {
    [0, 1].map(|axis| unit["at"][axis].as_f64().unwrap())
}

fn tap(phone: &Browser, at: [f64; 2]) {
    phone.tap(phone.spot(at));
}

/// Presses again if the page stops to show its warnings.
fn send_ready(phone: &Browser) {
    phone.click("#ready");
    phone.wait_until("!document.querySelector('#suggest').disabled");
    if phone.text("#said").contains("Not sent yet") {
        phone.click("#ready");
    }
}

/// The first of a side's foot that is on the table.
fn foot(desk: &Desk, game: &str, side: &str) -> Value {
    let units = desk.json(&format!("show {game}"))["units"].take();
    let is_wanted = |unit: &&Value| {
        unit["side"] == side && unit["kind"] == "infantry" && unit["status"] == "active"
    };
    units
        .as_array()
        .unwrap()
        .iter()
        .find(is_wanted)
        .unwrap()
        .clone()
}

/// The place near this one that is farthest from every unit and label on the screen.
fn clearing(window: &Browser, near: [f64; 2]) -> [f64; 2] {
    let boxes = window.script(
        "[...document.querySelectorAll('#handles polygon, #troops rect, #plans rect')].map((shape) => shape.getBoundingClientRect()).filter((box) => box.width).map((box) => [box.left, box.top, box.right, box.bottom])",
    );
    let boxes: Vec<[i64; 4]> = serde_json::from_value::<Vec<[f64; 4]>>(boxes)
        .unwrap()
        .iter()
        .map(|sides| sides.map(|side| side as i64))
        .collect();
    let room = |at: &[f64; 2]| {
        let [x, y] = window.spot(*at);
        let gaps = boxes.iter().map(|[left, top, right, bottom]| {
            (left - x).max(x - right).max(top - y).max(y - bottom)
        });
        gaps.min()
    };
    let steps = (-3..=3)
        .flat_map(|across| (-2..=2).map(move |down| [f64::from(across * 6), f64::from(down * 4)]));
    let places = steps.map(|[x, y]| [near[0] + x, near[1] + y]);
    places
        .filter(|[x, y]| (2.0..46.0).contains(x) && (2.0..34.0).contains(y))
        .max_by_key(room)
        .unwrap()
}

#[test]
fn two_players_and_an_umpire_play_each_rule_set_by_tapping_and_typing() {
    let desk = Desk(TempDir::new().unwrap());
    let served = Served::new(desk.0.path());
    let windows = [(390, 720), (360, 640), (1280, 900), (1920, 1080)]
        .map(|(width, height)| Browser::new(width, height));
    let [Some(ann), Some(bob), Some(umpire), Some(wall)] = windows else {
        return;
    };
    for game in ["skirmish", "wissembourg", "edgehill"] {
        // The desk starts a second game. The one that is played has fixed dice, so that the taps find the same troops.
        desk.ok(&format!("new {game} --scenario {game} --seed test"));
        umpire.open(&served.url(&served.desk));
        umpire.photograph("desk");
        umpire.click(&format!("#scenario-{game} a"));
        umpire.click("#start button");
        umpire.wait_for("h1", &format!("{game}-2: "));
        umpire.open(&served.url(&format!("{}{game}/", served.desk)));
        umpire.click("#sit-drawer summary");
        umpire.click("[name='prompt']");
        umpire.type_in("[name='minutes']", "\u{e003}10\n");
        umpire.wait_for("#news", "Each round has 10 minutes");
        umpire.wait_for(".clock", "9:");
        let links = served.links(game);
        [&ann, &bob, &wall]
            .iter()
            .zip(&links)
            .for_each(|(window, link)| window.open(&served.url(link)));
        wall.wait_for(".clock", "9:");
        let sides = desk.json(&format!("status {game}"))["commanders"].take();
        let [ours, theirs] = [0, 1].map(|seat| sides[seat]["side"].as_str().unwrap().to_owned());

        for turn in 1..=3 {
            let (mine, enemy) = (foot(&desk, game, &ours), foot(&desk, game, &theirs));
            let (id, from, to) = (mine["id"].as_str().unwrap(), place(&mine), place(&enemy));
            tap(&ann, from);
            ann.wait_for("#hint", mine["name"].as_str().unwrap());
            ann.wait_for("#key", "Fire");
            tap(
                &ann,
                clearing(&ann, [0, 1].map(|axis| (from[axis] + to[axis]) / 2.0)),
            );
            ann.wait_for("#orders", &format!("{id}: m"));
            tap(&ann, to);
            ann.wait_for(
                "#orders",
                &format!("; fire at {}", enemy["id"].as_str().unwrap()),
            );
            ann.wait_for("#answer", "fire at");
            assert_eq!(ann.text("#orders").lines().count(), 1);
            let written = ann.text("#orders").trim().to_owned();
            ann.photograph(&format!("{game}-{turn}-phone"));
            send_ready(&ann);
            ann.wait_for("#own", "You are ready");
            wall.wait_for(".who.in", "✓");

            bob.type_in(
                "#orders",
                &format!("{}: advnace 1", enemy["id"].as_str().unwrap()),
            );
            bob.wait_for("#answer", "Did you mean \"advance\"");
            bob.type_in("#orders", &format!("{}advance 1", "\u{e003}".repeat(9)));
            bob.wait_for("#answer", "This turn it");
            // On the second turn he is in but not ready, so it is left to the umpire.
            if turn != 2 {
                send_ready(&bob);
            } else {
                bob.click("#send");
                umpire.wait_for("#turn", "Resolve the turn");
                umpire.wait_a_second();
                umpire.click("#resolve button");
            }
            [&ann, &bob, &wall]
                .iter()
                .for_each(|window| window.wait_for("#stage", &format!("Turn {turn} of")));
            assert!(
                desk.ok(&format!("log {game} --turn {turn} --kind orders"))
                    .contains(&written),
                "{game}: {written}"
            );
            assert_eq!(ann.text("#orders") + &bob.text("#orders"), "");
            wall.wait_for("#told:not([hidden])", " [");
            wall.photograph(&format!("{game}-{turn}-wall"));
        }

        umpire.wait_for("#stage", "Turn 4");
        let unit = foot(&desk, game, &theirs);
        let (from, id) = (place(&unit), unit["id"].as_str().unwrap());
        let to = clearing(&umpire, [24.0, 18.0]);
        umpire.touch("mouse", &[&[umpire.spot(from), umpire.spot(to)]]);
        umpire.type_in("#move [name='reason']", "It was knocked over");
        umpire.photograph(&format!("{game}-desk"));
        umpire.click("#move button");
        ann.wait_for("#notices", "Reason: It was knocked over");
        let moved = place(&desk.unit(&format!("show {game}"), id));
        // On a board it goes to the middle of the hex.
        let slack = if game == "wissembourg" { 3.6 } else { 0.3 };
        assert!(
            (moved[0] - to[0]).hypot(moved[1] - to[1]) < slack,
            "{game}: {moved:?} is not {to:?}"
        );
        [&ann, &bob, &umpire, &wall]
            .iter()
            .for_each(|window| window.assert_sound());
        for paper in ["sheet", "slips", "codes", "audit"] {
            umpire.open(&served.url(&format!("{}{game}/{paper}", served.desk)));
            umpire.photograph(&format!("{game}-{paper}"));
        }
        umpire.wait_for("#verdict", "no fault found");
        umpire.open(&served.url(&format!("{}{game}/replay", served.desk)));
        umpire.wait_for("#troops", id);
    }
}

#[test]
fn one_click_on_the_first_page_plays_the_computer() {
    let desk = Desk(TempDir::new().unwrap());
    let served = Served::new(desk.0.path());
    let Some(phone) = Browser::new(390, 720) else {
        return;
    };
    phone.open(&served.url(&served.desk));
    phone.wait_until("document.querySelector('#scenario-skirmish img').naturalWidth > 0");
    phone.assert_sound();
    phone.click("#scenario-skirmish form + form button");
    phone.wait_for("#stage", "French");
    phone.click("#ready");
    phone.wait_for("#stage", "Turn 1 of 5");
    phone.assert_sound();
}

#[test]
fn enter_does_what_its_form_says_and_a_refresh_keeps_what_was_typed() {
    let club = club_with_held_mail();
    let served = Served::new(club.folder.path());
    let Some(umpire) = Browser::new(1280, 720) else {
        return;
    };
    umpire.open(&served.url(&format!("{}brook/", served.desk)));
    umpire.type_in("#held [name='reason']", "Her work addr");
    club.receive(
        club.reply(crate::club::BOB, "gmail", "drag: walk 2")
            .replacen("bob@", "bobby@", 1),
    );
    umpire.wait_for("#held", "bobby@");
    assert_eq!(
        umpire.script("document.activeElement.value"),
        "Her work addr"
    );

    let deadline = club.state().deadline();
    umpire.click("#pace-drawer summary");
    umpire.type_in("#pace [name='pace']", "\u{e009}a\u{e000}every 5 days\n");
    umpire.wait_for("#news", "turns fall due every 5 days");
    assert!(umpire.shows("#news p") && club.state().deadline() == deadline);

    // Enter asks, and Enter again says no.
    umpire.click("#player-drawer summary");
    umpire.click("#player option[value='france']");
    umpire.click("#player [value='computer']");
    umpire.type_in("#player [name='reason']", "Ill\n");
    umpire.wait_for("dialog", "the seat of French");
    umpire.type_in("dialog :focus", "\n");
    umpire.wait_until("!document.querySelector('dialog')");
    assert!(club.state().deputised().is_empty());

    umpire.type_in("#held [name='reason']", "ess\n");
    umpire.wait_for("#report", "Reason: Her work address");
    umpire.click("#player button");
    umpire.click("#yes");
    umpire.wait_for("#news", "French is now played by the computer");
    umpire.assert_sound();
}

#[test]
fn the_wall_plays_a_battles_last_turn_under_its_own_title_before_it_gives_the_result() {
    let night = Night::of("august-1870");
    let Some(wall) = Browser::new(1280, 720) else {
        return;
    };
    let title = || night.desk.json("campaign status g")["current"].clone();
    let first = title();
    let turns = crate::night::words(&night.page(2), "#stage");
    let turns: u32 = turns.split(' ').find_map(|word| word.parse().ok()).unwrap();
    (0..turns).for_each(|_| drop(night.desk.ok("resolve g --force")));
    night.send(0, "send", "all: advance 1");
    wall.open(&night.served.url(&night.links[2]));
    let score = wall.script("document.querySelector('#score').innerText");
    // The page's timers are recorded, and never run out.
    wall.script("(window.waits = [], window.realTimeout = setTimeout, window.setTimeout = (work, wait) => wait > 2500 ? waits.push(wait) : realTimeout(work, wait), 0)");
    night.desk.ok("resolve g --force");
    wall.wait_for("#heading:not([hidden])", first.as_str().unwrap());
    assert_ne!(title(), first);
    assert_eq!(
        wall.script("document.querySelector('#heading .row').innerText"),
        score
    );
    assert_eq!(
        wall.script("document.querySelector('#top').checkVisibility()"),
        false
    );
    // Nobody reads more than 200 words a minute from across a room.
    let words = wall
        .script("document.querySelector('#told').innerText")
        .as_str()
        .unwrap()
        .split_whitespace()
        .count();
    assert!(wall.script("waits[0]").as_f64().unwrap() > 300.0 * words as f64 && words > 10);
    while !wall.text("#told").contains("The end of the battle") {
        assert!(
            wall.text("#heading:not([hidden])")
                .contains(first.as_str().unwrap())
        );
        wall.click("#on");
    }
    assert!(wall.text("#told").contains("victory to"));
    wall.click("#on");
    wall.wait_for("#top:not([hidden])", title().as_str().unwrap());
    wall.assert_sound();
}

#[test]
fn papers_fit_between_margins_of_two_centimetres_and_repeat_their_headings() {
    let night = Night::new(BROOK);
    // A4 is 21 cm wide, which leaves 17, at 96 pixels to the inch.
    let Some(printer) = Browser::new(642, 970) else {
        return;
    };
    printer.post(
        "/goog/cdp/execute",
        json!({ "cmd": "Emulation.setEmulatedMedia", "params": { "media": "print" } }),
    );
    for paper in ["sheet", "slips"] {
        printer.open(&night.served.url(&format!("{}g/{paper}", night.served.desk)));
        let tables = printer.script("[...document.querySelectorAll('table')].map((table) => table.getBoundingClientRect().right <= 642 && !!table.tHead.querySelector('h2'))");
        assert_eq!(tables, json!([true, true]), "{paper}");
        printer.assert_sound();
    }
}
