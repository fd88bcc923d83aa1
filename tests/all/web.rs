//! The players' pages, used as plain forms with no browser, and who may open what.

use std::io::{Read, Write};
use std::net::TcpStream;

use galloper::game::Record;
use galloper::store::GameDir;
use serde_json::json;

use crate::battles::seeds;
use crate::fog::{self, MIST, masked};
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::language::BROOK;
use crate::night::{Night, PROJECTOR, value, words};
use crate::served::{Line, Served};

const PLAYER_PAGES: [&str; 4] = ["", "?turn=0", "live.js", "player.js"];
/// These take only a POST, or open only once the game is over.
const CLOSED_PLAYER_PAGES: [&str; 5] = ["check", "sent", "tap", "replay", "export"];
const ROOM_PAGES: [&str; 2] = ["", "projector.js"];
const UMPIRE_PAGES: [&str; 14] = [
    "g/",
    "g/preview",
    "g/report",
    "g/sheet",
    "g/slips",
    "g/codes",
    "g/audit",
    "g/replay",
    "g/export",
    "",
    "backup",
    "desk.js",
    "map?scenario=ford",
    "new?scenario=ford",
];
const UMPIRE_FORMS: &str = "own start solo mail restore accept dismiss forget g/open-to-room \
    g/resolve g/force g/approve g/hold g/release g/rollback g/move g/damage g/give-back g/remove \
    g/add g/end g/end-campaign g/orders g/narrate g/player g/resend g/sit g/extend g/pace g/pause \
    g/resume g/recover g/read g/put-away g/bring-back g/accept g/dismiss g/forget";

struct Route<'a> {
    /// With `KEY` where the key goes.
    path: String,
    own_keys: &'a [&'a str],
    /// The status of a GET with one of its own keys.
    status: u16,
}

/// Every route of the game `g` and of the desk.
fn routes<'a>(
    player_keys: &'a [&str],
    room_keys: &'a [&str],
    umpire_keys: &'a [&str],
) -> Vec<Route<'a>> {
    let forms: Vec<&str> = UMPIRE_FORMS.split(' ').collect();
    let mut routes = Vec::new();
    for (prefix, own_keys, pages, status) in [
        ("/p/g", player_keys, &PLAYER_PAGES[..], 200),
        ("/p/g", player_keys, &CLOSED_PLAYER_PAGES, 404),
        ("/r/g", room_keys, &ROOM_PAGES, 200),
        ("/u", umpire_keys, &UMPIRE_PAGES, 200),
        ("/u", umpire_keys, &forms, 404),
    ] {
        for page in pages {
            let path = format!("{prefix}/KEY/{page}");
            routes.push(Route {
                path,
                own_keys,
                status,
            });
        }
    }
    routes
}

fn assert_other_keys_fail(served: &Served, route: &Route, keys: &[&str], not_found: &str) {
    let form = [
        ("act", "ready"),
        ("edition", "0"),
        ("sure", "yes"),
        ("round", "1"),
        ("orders", "ready"),
    ];
    let cut_short = format!("{:.31}", route.own_keys[0]);
    let others_keys = keys.iter().filter(|key| !route.own_keys.contains(key));
    for key in others_keys.chain(&["", "0", &cut_short]) {
        let path = route.path.replace("KEY", key);
        for answer in [
            served.get(&path),
            served.post(&path, &form),
            served.get(&path.replace("//", "/")),
        ] {
            assert!(answer.status == 404 && answer.body == not_found, "{path}");
        }
    }
}

/// Also checks that only the umpire's pages give any key away.
fn assert_own_key_works(served: &Served, route: &Route, keys: &[&str]) {
    let path = &route.path;
    let answer = served.get(&path.replace("KEY", route.own_keys[0]));
    assert_eq!(answer.status, route.status, "{path}");
    assert!(answer.head.contains("referrer-policy: no-referrer"));
    assert!(answer.head.contains("default-src 'none'"));
    if !path.starts_with("/u") {
        assert!(keys.iter().all(|key| !answer.body.contains(key)), "{path}");
    }
}

#[test]
fn every_route_needs_its_own_key() {
    let night = Night::new(BROOK);
    night.desk.ok("new h --scenario s.toml");
    let served = &night.served;
    let log = night.log();
    let links = [
        &night.links[..],
        &served.links("h"),
        std::slice::from_ref(&served.desk),
    ]
    .concat();
    // Two players and the room in `g`, the same in `h`, and then the umpire.
    let keys: Vec<&str> = links
        .iter()
        .map(|link| link.rsplit('/').nth(1).unwrap())
        .collect();
    assert_eq!(keys.len(), 7);
    let not_found = served.get("/").body;
    for route in routes(&keys[..2], &keys[2..3], &keys[6..]) {
        assert_other_keys_fail(served, &route, &keys, &not_found);
        assert_own_key_works(served, &route, &keys);
    }
    assert!(keys.iter().all(|key| !log.contains(key)));
    assert_eq!(night.log(), log);

    night.umpire("player", &[("commander", "prussia"), ("by", "person")]);
    assert_eq!(
        [0, 1].map(|seat| served.get(&night.links[seat]).status),
        [404, 200]
    );
    assert_eq!(served.get(&served.links("g")[0]).status, 200);
}

/// The game must be in its second round.
fn assert_late_and_forged_forms_store_nothing(night: &Night) {
    let log = night.log();
    let form = [
        ("act", "send"),
        ("round", "1"),
        ("orders", "guns: unlimber"),
    ];
    let late = night.post(0, "", &form);
    assert_eq!(late.status, 409);
    assert!(late.body.contains("has closed"));
    assert!(late.body.contains("\nguns: unlimber</textarea>"));
    for header in [
        "Origin: http://elsewhere.example\r\n",
        "Origin: null\r\nSec-Fetch-Site: cross-site\r\n",
    ] {
        let mut connection = Line::new(night.served.port);
        let forged = connection.request("POST", &night.links[0], header, "act=ready&round=2");
        assert_eq!(forged.status, 403);
    }
    assert_eq!(night.log(), log);
}

#[test]
fn plain_forms_check_and_store_orders_and_keep_whatever_is_refused() {
    let night = Night::new(BROOK);
    let log = night.log();
    let page = night.send(0, "check", "hus: trot to 64,18").body;
    assert!(page.contains("ending at K3, 64,12"));
    let draft = night.send(0, "suggest", "Hussars hold").body;
    assert!(draft.contains("\nHussars hold\n"));
    assert!(draft.contains("\nfus1: "));
    assert!(!draft.contains("\nhus: "));
    assert_eq!(night.log(), log);

    let answer = night
        .send(
            0,
            "ready",
            "hus: trot to 64,18\n</textarea><b>fus1: adv\nfus1: blunder",
        )
        .body;
    assert!(answer.contains("you are NOT in"));
    assert!(answer.contains("\nhus: trot to 64,18\n&#60;/textarea&#62;&#60;b&#62;fus1"));
    assert!(!answer.contains("<b>fus1: adv"));
    assert!(!night.page(1).contains("64,18"));
    let conditional = night
        .send(0, "ready", "if enemy within 2\nfus2 retire 3")
        .body;
    assert!(conditional.contains("You are ready"));
    assert!(conditional.contains("But if any enemy is within 2"));
    night.desk.ok("audit g");
    night.desk.submit("france", "ready");
    night.desk.ok("resolve g");
    assert_eq!(night.desk.unit("show g", "hus")["at"], json!([64, 12]));
    assert!(!night.page(1).contains("on behalf"));

    assert_late_and_forged_forms_store_nothing(&night);
    let page = night.get(0, "?turn=0").body;
    assert!(page.contains("The game on one page"));
    // A player may submit 100 times in a round.
    let statuses: Vec<u16> = (0..101)
        .map(|_| night.send(1, "send", "drag: halt").status)
        .collect();
    assert_eq!(statuses[99], 200);
    assert_eq!(statuses[100], 409);
}

#[test]
fn a_turn_that_is_held_for_the_umpire_shows_nowhere_else() {
    let night = Night::new(BROOK);
    night.umpire("hold", &[]);
    night.umpire("sit", &[("prompt", "on")]);
    let sheet = words(&night.paper("sheet"), "table, h1");
    assert!(!sheet.is_empty());
    night.send(0, "ready", "hus: trot to 64,18");
    let answer = night.send(1, "ready", "").body;
    assert_eq!(night.desk.json("show g")["turn"], json!(1));
    let probe = [("act", "send"), ("round", "2"), ("orders", "hus: halt")];
    let early = night.post(0, "", &probe);
    let check = night.post(0, "check", &probe);
    assert_eq!(early.status, 409);
    assert!(check.body.contains("64,4"));
    assert_eq!(night.get(0, "?turn=1").status, 404);
    for page in [answer, early.body, night.page(0), night.page(PROJECTOR)] {
        assert!(page.contains("Briefing: "));
        assert!(!page.contains("64,12"));
    }
    assert_eq!(words(&night.paper("sheet"), "table, h1"), sheet);
    assert!(!night.paper("slips").contains("hus"));
    night.umpire("approve", &[]);
    assert!(words(&night.paper("sheet"), "[data-unit=hus]").contains("12\" from north"));
    assert!(night.page(1).contains("64,12"));
}

/// Sends just this text, and leaves the connection open.
fn send_raw(port: u16, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

/// The status of the answer. `None` if the server hangs up without one.
fn status_of(mut stream: TcpStream) -> Option<u16> {
    let mut start = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut start).ok()?;
    let status = String::from_utf8_lossy(&start["HTTP/1.1 ".len()..]);
    Some(status.parse().unwrap())
}

#[test]
fn large_and_slow_requests_are_refused_and_hold_nobody_up() {
    let night = Night::new(BROOK);
    let port = night.served.port;
    let log = night.log();
    let stalled = |text: String| send_raw(port, &text);
    let post = |length: usize| {
        format!(
            "POST {} HTTP/1.1\r\nHost: x\r\n\
             Content-Length: {length}\r\n\r\nact=ready&round=1",
            night.links[0]
        )
    };
    let mut slow = Vec::new();
    for _ in 0..50 {
        slow.push(stalled("GET / HT".to_owned()));
        slow.push(stalled(post(99)));
    }
    assert_eq!(status_of(stalled(post(1 << 30))), Some(413));
    assert_eq!(
        night.send(0, "send", &"hus: hold\n".repeat(110_000)).status,
        413
    );
    let huge_header = format!("GET / HTTP/1.1\r\nX: {}\r\n\r\n", "x".repeat(20_000));
    assert_eq!(status_of(stalled(huge_header)), Some(431));
    assert!(night.page(1).contains("Briefing"));
    let unfinished_body = slow.pop().unwrap();
    let unfinished_head = slow.pop().unwrap();
    assert_eq!(status_of(unfinished_body), Some(408));
    assert_eq!(status_of(unfinished_head), None);
    assert_eq!(night.log(), log);
}

/// Random orders for north and for south, leaving out the hidden unit `ghost`.
fn random_orders(night: &Night, seed: u64) -> [String; 2] {
    let log = night.desk.0.path().join("games/g/log.jsonl");
    let state = Record::at(GameDir::lone(&log)).unwrap().state;
    let north = state.view(Some("north".into()));
    let mut south = state.view(Some("south".into()));
    south
        .units
        .retain(|unit| unit.piece.id().as_str() != "ghost");
    [north, south].map(|view| generate::orders(&mut rng(seed), &view, 100))
}

/// Plays a round in which north probes for the hidden units. Gives every answer that north or the
/// room got.
fn probe_round(night: &Night, game: &str, north: &str, south: &str) -> Vec<String> {
    let link = &night.links[0];
    let probe = format!("{north}\nblue0: charge wraith\nblue1: face ghost");
    let mut seen = Vec::new();
    for act in ["check", "suggest", "send"] {
        seen.push(night.send(0, act, &probe).body);
    }
    seen.push(
        night
            .served
            .post(&format!("{link}check"), &[("orders", &probe)])
            .body,
    );

    night.send(1, "ready", "");
    let before = [night.page(0), night.page(PROJECTOR)];
    night.send(1, "send", south);
    night.send(1, "ready", "");
    night.served.submit(
        "g/damage",
        &[("unit", "wraith"), ("losses", "1"), ("reason", "so")],
    );
    let after = [night.page(0), night.page(PROJECTOR)];
    assert!(
        before == after,
        "{game}: a page showed that something was done unseen"
    );

    night.send(0, "ready", "");
    night.umpire("resolve", &[]);
    for tap in [
        "blue0",
        "red0",
        "ghost",
        "wraith",
        "blue0&on=wraith",
        "blue0&on=red1",
        "blue1&x=3000&y=16500",
    ] {
        let mut connection = Line::new(night.served.port);
        let answer = connection.request("POST", &format!("{link}tap"), "", &format!("unit={tap}"));
        seen.push(answer.body);
    }
    for page in ["", "?turn=0", "?turn=1", "replay", "export"] {
        seen.push(night.served.get(&format!("{link}{page}")).body);
    }
    seen.extend([night.page(PROJECTOR), night.paper("sheet")]);
    seen
}

fn compare_twins(game: &str, seed: u64) {
    let [first, second] =
        fog::twins(game, seed).map(|scenario| Night::new(&format!("{FOG}{scenario}")));
    let mut seen_in_first = Vec::new();
    let mut seen_in_second = Vec::new();
    for round in 0..4 {
        let [north, south] = random_orders(&first, seed + round);
        let holding = format!("{south}\nghost: hold fire");
        let moving = format!("{south}\nghost: move to 30,151");
        seen_in_first.extend(probe_round(&first, game, &north, &holding));
        seen_in_second.extend(probe_round(&second, game, &north, &moving));
    }
    assert!(second.log().contains("\"ruled\""));
    assert!(!first.log().contains("\"ruled\""));
    for (one, other) in seen_in_first.iter().zip(&seen_in_second) {
        let one = masked(one);
        let other = masked(other);
        let difference = one
            .lines()
            .zip(other.lines())
            .find(|(one, other)| one != other);
        let difference = format!("{difference:?}");
        assert!(one == other, "{game}, seed {seed}: {difference:.900}");
    }
}

/// Twin games that differ only far behind the southern lines, as in the test of the mail.
#[test]
fn every_answer_to_a_player_or_the_room_is_the_same_in_twin_games() {
    for game in GAMES {
        for seed in seeds(1) {
            compare_twins(game, seed);
        }
    }
}

struct GuardsAdvance {
    /// All that was shown to the guard's side and to the room.
    shown: String,
    is_seen_by_enemy: bool,
}

/// Plays four turns in which blue's guard advances. `blue` and `red` are the sides' seats.
fn advance_guard(scenario: &str, [blue, red]: [usize; 2], red_orders: &str) -> GuardsAdvance {
    let night = Night::new(scenario);
    let mut shown = Vec::new();
    night.send(red, "send", &format!("lurkers: hold fire\n{red_orders}"));
    for _ in 0..4 {
        night.send(blue, "ready", "guard: advance 1");
        night.umpire("force", &[]);
        shown.extend([night.page(PROJECTOR), night.paper("sheet")]);
        night.umpire("damage", &[("unit", "guard"), ("losses", "1")]);
        shown.extend([
            night.page(blue),
            night.page(PROJECTOR),
            night.paper("sheet"),
        ]);
    }
    GuardsAdvance {
        shown: masked(&shown.concat()),
        is_seen_by_enemy: night.page(red).contains("data-unit=\"guard\""),
    }
}

/// The other side's lurkers watch the guard take the farm in one game, and are far off in its
/// twin, where their lancers take the mill. The guard's side can know none of that.
#[test]
fn the_wall_and_the_shared_sheet_tell_neither_side_that_it_is_seen() {
    let farm = MIST.replace(
        "objective = [",
        "objective = [{ name = 'the farm', at = [58, 12], points = 7 }, ",
    );
    let sides = r#"{ id = "blue", edge = "north" }, { id = "red", edge = "south" }"#;
    let swapped = farm.replace(
        sides,
        r#"{ id = "red", edge = "south" }, { id = "blue", edge = "north" }"#,
    );
    assert_ne!(farm, MIST);
    assert_ne!(swapped, farm);
    for (scenario, seats) in [(farm, [0, 1]), (swapped, [1, 0])] {
        let watched = advance_guard(&scenario, seats, "");
        let far_off = scenario.replace("[58, 26.5]", "[48, 58]");
        let unwatched = advance_guard(&far_off, seats, "lancers: trot to the mill");
        assert!(watched.is_seen_by_enemy);
        assert!(!unwatched.is_seen_by_enemy);
        assert!(
            watched.shown == unwatched.shown,
            "blue is side {}",
            seats[0]
        );
    }
}

#[test]
fn under_fog_only_its_own_side_hears_why_orders_were_entered() {
    let night = Night::new(MIST);
    night.served.done(
        "g/orders",
        &[
            ("commander", "red"),
            ("text", "lancers: retire 4"),
            ("reason", "phoned in a feint"),
        ],
    );
    night.served.done("g/force", &[]);
    assert_eq!(
        [0, 1, 2].map(|seat| night.page(seat).contains("a feint")),
        [false, true, false]
    );
    assert!(night.page(0).contains("on behalf of Red"));
    night.umpire("end", &[]);
    assert!(night.desk.ok("audit g").contains("a feint"));
}

#[test]
fn a_tap_keeps_what_is_left_of_a_standing_order() {
    let night = Night::new(BROOK);
    night.send(
        0,
        "send",
        "fus1: form double line; march to the ford\nfus1 if charged: halt\n\
         jag and gren1: advance 9\nguns: fire at mit\n\
         fus2: march to 44,30 via 44,8\nhus: walk 19; form column",
    );
    night.umpire("force", &[]);
    let tap = |unit: &str, on: &str| {
        let fields = [("unit", unit), ("on", on), ("x", "3600"), ("y", "1200")];
        let answer = night.post(0, "tap", &fields).body;
        serde_json::from_str::<serde_json::Value>(&answer).unwrap()["offers"][0]["with"].take()
    };
    assert_eq!(
        tap("fus1", "line1"),
        "fus1: march to the ford; fire at line1\nfus1 if charged: halt\n"
    );
    // It was to go 9" from 26,3, and a march is 3".
    assert_eq!(night.desk.unit("show g", "gren1")["at"], json!([26, 6]));
    assert_eq!(
        tap("gren1", "line1"),
        "gren1: move 6\" forward; fire at line1\n"
    );
    assert_eq!(
        tap("fus2", "line1"),
        "fus2: march to 44,30; fire at line1\n"
    );
    assert_eq!(tap("hus", "line1"), "hus: charge line1; form column\n");
    assert_eq!(tap("guns", ""), "guns: fire at mit; move to 36,12\n");
}

#[test]
fn under_fog_the_wall_shows_no_deployment_zone() {
    let zones = MIST
        .replace(
            r#"edge = "north""#,
            r#"edge = "north", zone = [[0, 0], [72, 18]]"#,
        )
        .replace(
            r#"edge = "south""#,
            r#"edge = "south", zone = [[0, 25], [72, 60]]"#,
        );
    let night = Night::new(&zones);
    let shades = |page: &str| ["#1f3f7a1c", "#a828201c"].map(|shade| page.contains(shade));
    assert_eq!(
        [0, 1, 2].map(|seat| shades(&night.page(seat))),
        [[true, false], [false, true], [false, false]]
    );
    assert_eq!(shades(&night.paper("sheet")), [false, false]);
    assert_eq!(shades(&night.paper("sheet?table=umpire")), [true, true]);
}

#[test]
fn a_form_that_is_sent_again_is_taken_once() {
    let night = Night::new(BROOK);
    night.umpire("sit", &[("prompt", "on")]);
    night.send(1, "ready", "");
    let form = [
        ("act", "ready"),
        ("round", "1"),
        ("ticket", "a"),
        ("orders", "hus: walk 2\nto france: Bonjour"),
    ];
    let post = |page: &str| night.post(0, page, &form);
    assert_eq!(post("sent").status, 204);
    assert!(words(&post("").body, "#stored").contains("has been played"));
    let log = night.log();
    for answer in [post(""), post("sent")] {
        assert_eq!(answer.status, 200);
        assert!(words(&answer.body, "#stored").contains("did arrive"));
        assert_eq!(words(&answer.body, "#orders"), "");
    }
    assert_eq!(night.log(), log);
    assert_eq!(night.desk.unit("show g", "hus")["at"], json!([64, 6]));
    night.umpire("rollback", &[("then", "reopen")]);
    assert!(words(&post("").body, "#stored").contains("taken it back"));
}

#[test]
fn a_form_that_comes_late_does_not_overwrite_a_newer_one() {
    let night = Night::new(BROOK);
    let post = |orders: &str| {
        night.post(
            0,
            "",
            &[
                ("act", "send"),
                ("round", "1"),
                ("after", "0"),
                ("orders", orders),
            ],
        )
    };
    assert_eq!(value(&night.page(0), "after"), "0");
    assert_eq!(post("hus: walk 2").status, 200);
    let log = night.log();
    let late = post("hus: walk 1");
    assert_eq!(late.status, 409);
    assert_eq!(words(&late.body, "#orders"), "hus: walk 1");
    assert_eq!(night.log(), log);
    assert_eq!(value(&late.body, "after"), "1");
}

#[test]
fn mending_a_line_does_not_send_its_messages_again() {
    let night = Night::new(BROOK);
    let messages = "to france: Surrender!\nto umpire: Is the brook deep?";
    let page = night
        .send(0, "send", &format!("{messages}\nhus: blunder 2"))
        .body;
    assert!(page.contains("you are NOT in"));
    night.send(
        0,
        "send",
        &format!("{messages}\nto france: Please.\nhus: walk 2"),
    );
    let notices = words(&night.page(1), "#notices");
    assert_eq!(
        ["Surrender!", "Please.", "deep"].map(|text| notices.matches(text).count()),
        [1, 1, 0]
    );
    assert_eq!(
        words(&night.paper(""), "#messages")
            .matches("Is the brook deep?")
            .count(),
        1
    );

    // In another round they are new.
    night.umpire("force", &[]);
    night.send(0, "send", messages);
    assert_eq!(
        words(&night.paper(""), "#messages")
            .matches("Is the brook deep?")
            .count(),
        2
    );
    night.desk.ok("audit g");
}

#[test]
fn the_box_takes_requests_and_messages_as_the_mail_does() {
    let night = Night::of("spicheren");
    let answer = |orders: &str| words(&night.send(0, "send", orders).body, "#answer");
    let log = night.log();
    assert!(answer("Help").contains("to NAME: ..."));
    night.send(0, "ready", "help");
    assert!(answer("resign").contains("tell the umpire"));
    assert!(answer("check\nall: advance 1").contains("nothing is stored"));
    let draft = words(&night.send(0, "send", "suggest").body, "#orders");
    assert!(draft.contains(": "));
    assert!(!draft.contains("suggest"));
    assert_eq!(night.log(), log);
    assert!(answer("to\u{a0}General\u{a0}Woyna: Come on").contains("General von Woyna"));
    assert!(answer("to General: Come on").contains("nobody called \"General\""));
    assert!(answer("to all: advance 3").contains("an order or a message"));
}
