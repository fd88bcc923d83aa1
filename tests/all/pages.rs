//! The umpire's pages and the projector's, and whole games, in a real browser.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::browser::Browser;
use crate::club::BOB;
use crate::commands::Desk;
use crate::desk::club_with_held_mail;
use crate::language::BROOK;
use crate::night::{Night, PROJECTOR, words};
use crate::served::Served;

// WebDriver's codes for keys.
const BACKSPACE: &str = "\u{e003}";
const CONTROL_A: &str = "\u{e009}a\u{e000}";

fn id(unit: &Value) -> &str {
    unit["id"].as_str().unwrap()
}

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
fn clearing(window: &Browser, [near_x, near_y]: [f64; 2]) -> [f64; 2] {
    let boxes = window.script(
        "[...document.querySelectorAll('#handles polygon, #troops rect, #plans rect')]
            .map((shape) => shape.getBoundingClientRect())
            .filter((box) => box.width)
            .map((box) => [box.left, box.top, box.right, box.bottom])",
    );
    let boxes: Vec<[f64; 4]> = serde_json::from_value(boxes).unwrap();
    assert!(!boxes.is_empty());
    let mut places = Vec::new();
    for across in -3..=3 {
        for down in -2..=2 {
            let x = near_x + f64::from(across * 6);
            let y = near_y + f64::from(down * 4);
            // Well within the smallest table.
            if (2.0..46.0).contains(&x) && (2.0..34.0).contains(&y) {
                places.push([x, y]);
            }
        }
    }
    let room_around = |at: &[f64; 2]| {
        let spot = window.spot(*at);
        boxes.iter().map(|sides| gap(spot, *sides)).min()
    };
    places.into_iter().max_by_key(room_around).unwrap()
}

/// How many pixels a spot is outside a box. Negative if it is inside.
fn gap([x, y]: [i64; 2], sides: [f64; 4]) -> i64 {
    let [left, top, right, bottom] = sides.map(|side| side as i64);
    (left - x).max(x - right).max(top - y).max(y - bottom)
}

/// A served home, with two players' phones, the umpire's laptop and a projector.
struct Room {
    ann: Browser,
    bob: Browser,
    umpire: Browser,
    wall: Browser,
    served: Served,
    desk: Desk,
}

impl Room {
    /// `None` if there is no browser.
    fn new() -> Option<Self> {
        let desk = Desk(TempDir::new().unwrap());
        let served = Served::new(desk.0.path());
        Some(Self {
            ann: Browser::new(390, 720)?,
            bob: Browser::new(360, 640)?,
            umpire: Browser::new(1280, 900)?,
            wall: Browser::new(1920, 1080)?,
            served,
            desk,
        })
    }

    /// Takes the umpire to a page under the desk.
    fn open_desk(&self, page: &str) {
        self.umpire
            .open(&self.served.url(&format!("{}{page}", self.served.desk)));
    }

    /// Starts a game that is named for its scenario, sets its clock, and seats everyone.
    fn start(&self, game: &str) {
        let Self {
            ann,
            bob,
            umpire,
            wall,
            served,
            desk,
        } = self;
        // The desk starts a second game. The one that is played has fixed dice, so that the taps
        // find the same troops.
        desk.ok(&format!("new {game} --scenario {game} --seed test"));
        self.open_desk("");
        umpire.photograph("desk");
        umpire.click(&format!("#scenario-{game} a"));
        umpire.click("#start button");
        umpire.wait_for("h1", &format!("{game}-2: "));
        self.open_desk(&format!("{game}/"));
        umpire.click("#sit-drawer summary");
        umpire.click("[name='prompt']");
        umpire.type_in("[name='minutes']", &format!("{BACKSPACE}10\n"));
        umpire.wait_for("#news", "Each round has 10 minutes");
        umpire.wait_for(".clock", "9:");
        for (window, link) in [ann, bob, wall].into_iter().zip(served.links(game)) {
            window.open(&served.url(&link));
        }
        wall.wait_for(".clock", "9:");
    }

    /// Ann taps a move halfway to the enemy, and fire at it. Gives the order that this writes.
    fn ann_taps_an_attack(&self, unit: &Value, enemy: &Value) -> String {
        let ann = &self.ann;
        let from = place(unit);
        let to = place(enemy);
        let halfway = [from[0].midpoint(to[0]), from[1].midpoint(to[1])];
        tap(ann, from);
        ann.wait_for("#hint", unit["name"].as_str().unwrap());
        ann.wait_for("#key", "Fire");
        tap(ann, clearing(ann, halfway));
        ann.wait_for("#orders", &format!("{}: m", id(unit)));
        tap(ann, to);
        ann.wait_for("#orders", &format!("; fire at {}", id(enemy)));
        ann.wait_for("#answer", "fire at");
        assert_eq!(ann.text("#orders").lines().count(), 1);
        ann.text("#orders").trim().to_owned()
    }

    fn bob_types_and_corrects_an_order(&self, unit: &Value) {
        let bob = &self.bob;
        let mistyped = "blunder 1";
        bob.type_in("#orders", &format!("{}: {mistyped}", id(unit)));
        bob.wait_for("#answer", "\"blunder\" is not");
        bob.type_in(
            "#orders",
            &format!("{}advance 1", BACKSPACE.repeat(mistyped.len())),
        );
        bob.wait_for("#answer", "This turn it");
    }

    fn play_turn(&self, game: &str, turn: u32, anns_unit: &Value, bobs_unit: &Value) {
        let Self {
            ann,
            bob,
            umpire,
            wall,
            desk,
            ..
        } = self;
        let written = self.ann_taps_an_attack(anns_unit, bobs_unit);
        ann.photograph(&format!("{game}-{turn}-phone"));
        send_ready(ann);
        ann.wait_for("#own", "You are ready");
        wall.wait_for(".who.in", "✓");

        self.bob_types_and_corrects_an_order(bobs_unit);
        // On the second turn he is in but not ready, so it is left to the umpire.
        if turn == 2 {
            bob.click("#send");
            umpire.wait_for("#turn", "Resolve the turn");
            umpire.wait_a_second();
            umpire.click("#resolve button");
        } else {
            send_ready(bob);
        }

        for window in [ann, bob, wall] {
            window.wait_for("#stage", &format!("Turn {turn} of"));
        }
        let logged = desk.ok(&format!("log {game} --turn {turn} --kind orders"));
        assert!(logged.contains(&written), "{game}: {written}");
        assert_eq!(ann.text("#orders"), "");
        assert_eq!(bob.text("#orders"), "");
        wall.wait_for("#told:not([hidden])", " [");
        wall.photograph(&format!("{game}-{turn}-wall"));
    }

    fn umpire_drags(&self, game: &str, unit: &Value) {
        let Self {
            ann, umpire, desk, ..
        } = self;
        let to = clearing(umpire, [24.0, 18.0]);
        umpire.touch("mouse", &[&[umpire.spot(place(unit)), umpire.spot(to)]]);
        umpire.type_in("#move [name='reason']", "It was knocked over");
        umpire.photograph(&format!("{game}-desk"));
        umpire.click("#move button");
        ann.wait_for("#notices", "Reason: It was knocked over");
        let moved = place(&desk.unit(&format!("show {game}"), id(unit)));
        // On a board it goes to the middle of the hex.
        let slack = if game == "wissembourg" { 3.6 } else { 0.3 };
        let miss = (moved[0] - to[0]).hypot(moved[1] - to[1]);
        assert!(miss < slack, "{game}: {moved:?} is not {to:?}");
    }

    /// The replay must show that unit.
    fn umpire_opens_papers(&self, game: &str, unit: &Value) {
        for paper in ["sheet", "slips", "codes", "audit"] {
            self.open_desk(&format!("{game}/{paper}"));
            self.umpire.photograph(&format!("{game}-{paper}"));
        }
        self.umpire.wait_for("#verdict", "no fault found");
        self.open_desk(&format!("{game}/replay"));
        self.umpire.wait_for("#troops", id(unit));
    }
}

#[test]
fn two_players_and_an_umpire_play_each_rule_set_by_tapping_and_typing() {
    let Some(room) = Room::new() else { return };
    for game in ["skirmish", "wissembourg", "edgehill"] {
        room.start(game);
        let commanders = room.desk.json(&format!("status {game}"))["commanders"].take();
        let anns_side = commanders[0]["side"].as_str().unwrap();
        let bobs_side = commanders[1]["side"].as_str().unwrap();
        for turn in 1..=3 {
            let anns_unit = foot(&room.desk, game, anns_side);
            let bobs_unit = foot(&room.desk, game, bobs_side);
            room.play_turn(game, turn, &anns_unit, &bobs_unit);
        }

        room.umpire.wait_for("#stage", "Turn 4");
        let unit = foot(&room.desk, game, bobs_side);
        room.umpire_drags(game, &unit);
        for window in [&room.ann, &room.bob, &room.umpire, &room.wall] {
            window.assert_sound();
        }
        room.umpire_opens_papers(game, &unit);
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
        club.reply(BOB, "gmail", "drag: walk 2")
            .replacen("bob@", "bobby@", 1),
    );
    umpire.wait_for("#held", "bobby@");
    assert_eq!(
        umpire.script("document.activeElement.value"),
        "Her work addr"
    );

    let deadline = club.state().deadline();
    umpire.click("#pace-drawer summary");
    umpire.type_in("#pace [name='pace']", &format!("{CONTROL_A}every 5 days\n"));
    umpire.wait_for("#news", "turns fall due every 5 days");
    assert!(umpire.shows("#news p"));
    assert_eq!(club.state().deadline(), deadline);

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
    let stage = words(&night.page(PROJECTOR), "#stage");
    let turns: u32 = stage.split(' ').find_map(|word| word.parse().ok()).unwrap();
    for _ in 0..turns {
        night.desk.ok("resolve g --force");
    }
    night.send(0, "send", "all: advance 1");
    wall.open(&night.served.url(&night.links[PROJECTOR]));
    let score = wall.script("document.querySelector('#score').innerText");
    // The page's timers are recorded, and never run out.
    wall.script(
        "(window.waits = [], window.realTimeout = setTimeout, \
         window.setTimeout = (work, wait) => \
         wait > 2500 ? waits.push(wait) : realTimeout(work, wait), 0)",
    );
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
    let told = wall.script("document.querySelector('#told').innerText");
    let word_count = told.as_str().unwrap().split_whitespace().count();
    let wait_ms = wall.script("waits[0]").as_f64().unwrap();
    let ms_per_word = 60_000.0 / 200.0;
    assert!(wait_ms > ms_per_word * word_count as f64);
    assert!(word_count > 10);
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
        let tables = printer.script(
            "[...document.querySelectorAll('table')].map((table) => \
             table.getBoundingClientRect().right <= 642 && !!table.tHead.querySelector('h2'))",
        );
        assert_eq!(tables, json!([true, true]), "{paper}");
        printer.assert_sound();
    }
}
