//! The players' pages as plain forms, and who may open what.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::fog::{MIST, masked};
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::language::BROOK;
use crate::night::{Night, words};
use crate::served::Line;

const OF_PLAYER: [&str; 9] = [
    "",
    "?turn=0",
    "check",
    "sent",
    "tap",
    "replay",
    "export",
    "live.js",
    "player.js",
];
const OF_DESK: [&str; 5] = [
    "",
    "backup",
    "desk.js",
    "map?scenario=ford",
    "new?scenario=ford",
];
const OF_GAME: [&str; 9] = [
    "", "preview", "report", "sheet", "slips", "codes", "audit", "replay", "export",
];
const FORMS: &str = "own start solo mail restore accept dismiss forget g/open-to-room g/resolve g/force g/approve g/hold \
    g/release g/rollback g/move g/damage g/give-back g/remove g/add g/end g/end-campaign g/orders g/narrate g/player \
    g/resend g/sit g/extend g/pace g/pause g/resume g/recover g/read g/put-away g/bring-back g/accept g/dismiss g/forget";

#[test]
fn every_route_needs_its_own_key() {
    let night = Night::new(BROOK);
    night.desk.ok("new h --scenario s.toml");
    let (served, log) = (&night.served, night.log());
    let paths = [
        &night.links[..],
        &served.links("h"),
        std::slice::from_ref(&served.desk),
    ]
    .concat();
    let keys: Vec<&str> = paths
        .iter()
        .map(|path| path.rsplit('/').nth(1).unwrap())
        .collect();
    let umpires = OF_GAME.map(|page| format!("g/{page}")).into_iter().chain(
        OF_DESK
            .into_iter()
            .chain(FORMS.split(' '))
            .map(String::from),
    );
    let routes = (OF_PLAYER
        .map(|page| (format!("/p/g/KEY/{page}"), &keys[..2]))
        .into_iter())
    .chain(["", "projector.js"].map(|page| (format!("/r/g/KEY/{page}"), &keys[2..3])))
    .chain(umpires.map(|page| (format!("/u/KEY/{page}"), &keys[6..])));
    let nothing = served.get("/").body;
    let form = [
        ("act", "ready"),
        ("edition", "0"),
        ("sure", "yes"),
        ("round", "1"),
        ("orders", "ready"),
    ];
    for (route, own) in routes {
        let near = format!("{:.31}", own[0]);
        for key in keys
            .iter()
            .filter(|key| !own.contains(key))
            .chain(&["", "0", &near])
        {
            let path = route.replace("KEY", key);
            for answer in [
                served.get(&path),
                served.post(&path, &form),
                served.get(&path.replace("//", "/")),
            ] {
                assert!(answer.status == 404 && answer.body == nothing, "{path}");
            }
        }
        let answer = served.get(&route.replace("KEY", own[0]));
        let is_form = FORMS
            .split(' ')
            .any(|form| route == format!("/u/KEY/{form}"));
        let is_shut = is_form
            || (route.starts_with("/p")
                && OF_PLAYER[2..7].iter().any(|page| route.ends_with(page)));
        assert_eq!(answer.status, if is_shut { 404 } else { 200 }, "{route}");
        assert!(
            answer.head.contains("referrer-policy: no-referrer")
                && answer.head.contains("default-src 'none'")
        );
        assert!(
            route.starts_with("/u") || keys.iter().all(|key| !answer.body.contains(key)),
            "{route}"
        );
    }
    assert!(keys.iter().all(|key| !log.contains(key)) && night.log() == log);

    night.umpire("player", &[("commander", "prussia"), ("by", "person")]);
    assert_eq!(
        [0, 1].map(|seat| served.get(&night.links[seat]).status),
        [404, 200]
    );
    assert_eq!(served.get(&served.links("g")[0]).status, 200);
}

#[test]
fn plain_forms_check_and_store_orders_and_keep_whatever_is_refused() {
    let night = Night::new(BROOK);
    let log = night.log();
    assert!(
        night
            .send(0, "check", "hus: trot to 64,18")
            .body
            .contains("ending at K3, 64,12")
    );
    let draft = night.send(0, "suggest", "Hussars hold").body;
    assert!(
        draft.contains("\nHussars hold\n")
            && draft.contains("\nfus1: ")
            && !draft.contains("\nhus: ")
            && night.log() == log
    );

    let answer = night
        .send(
            0,
            "ready",
            "hus: trot to 64,18\n</textarea><b>fus1: advnace",
        )
        .body;
    assert!(
        answer.contains("you are NOT in")
            && answer.contains("\nhus: trot to 64,18\n&#60;/textarea&#62;&#60;b&#62;fus1")
    );
    assert!(!answer.contains("<b>fus1: adv") && !night.page(1).contains("64,18"));
    let conditional = night
        .send(0, "ready", "if enemy within 2\nfus2 retire 3")
        .body;
    assert!(
        conditional.contains("You are ready")
            && conditional.contains("But if any enemy is within 2")
    );
    night.desk.ok("audit g");
    night.desk.submit("france", "ready");
    night.desk.ok("resolve g");
    assert_eq!(night.desk.unit("show g", "hus")["at"], json!([64, 12]));
    assert!(!night.page(1).contains("on behalf"));

    let log = night.log();
    let late = night.served.post(
        &night.links[0],
        &[
            ("act", "send"),
            ("round", "1"),
            ("orders", "guns: unlimber"),
        ],
    );
    assert!(
        late.status == 409
            && late.body.contains("has closed")
            && late.body.contains("\nguns: unlimber</textarea>")
    );
    for header in [
        "Origin: http://elsewhere.example\r\n",
        "Origin: null\r\nSec-Fetch-Site: cross-site\r\n",
    ] {
        let forged = Line::new(night.served.port).request(
            "POST",
            &night.links[0],
            header,
            "act=ready&round=2",
        );
        assert_eq!(forged.status, 403);
    }
    assert_eq!(night.log(), log);
    assert!(
        night
            .served
            .get(&format!("{}?turn=0", night.links[0]))
            .body
            .contains("The game on one page")
    );
    let statuses: Vec<u16> = (0..101)
        .map(|_| night.send(1, "send", "drag: halt").status)
        .collect();
    assert_eq!((statuses[99], statuses[100]), (200, 409));
}

#[test]
fn a_turn_that_is_held_for_the_umpire_shows_nowhere_else() {
    let night = Night::new(BROOK);
    night.umpire("hold", &[]);
    night.umpire("sit", &[("prompt", "on")]);
    let sheet = words(&night.paper("sheet"), "table, h1");
    night.send(0, "ready", "hus: trot to 64,18");
    let answer = night.send(1, "ready", "").body;
    assert_eq!(night.desk.json("show g")["turn"], json!(1));
    let probe = [("act", "send"), ("round", "2"), ("orders", "hus: halt")];
    let (early, check) = (
        night.served.post(&night.links[0], &probe),
        night
            .served
            .post(&format!("{}check", night.links[0]), &probe),
    );
    assert!(
        early.status == 409
            && check.body.contains("64,4")
            && night
                .served
                .get(&format!("{}?turn=1", night.links[0]))
                .status
                == 404
    );
    for page in [answer, early.body, night.page(0), night.page(2)] {
        assert!(page.contains("Briefing: ") && !page.contains("64,12"));
    }
    assert_eq!(words(&night.paper("sheet"), "table, h1"), sheet);
    assert!(!night.paper("slips").contains("hus"));
    night.umpire("approve", &[]);
    assert!(words(&night.paper("sheet"), "[data-unit=hus]").contains("12\" from north"));
    assert!(night.page(1).contains("64,12"));
}

#[test]
fn large_and_slow_requests_are_refused_and_hold_nobody_up() {
    let night = Night::new(BROOK);
    let (port, log) = (night.served.port, night.log());
    let stalled = |text: String| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    };
    let post = |length: usize| {
        format!(
            "POST {} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\nact=ready&round=1",
            night.links[0]
        )
    };
    let mut slow: Vec<TcpStream> = (0..50)
        .flat_map(|_| [stalled("GET / HT".to_owned()), stalled(post(99))])
        .collect();
    let heard = |mut stream: TcpStream| {
        let mut start = [0; 12];
        stream.read_exact(&mut start).map_or(String::new(), |()| {
            String::from_utf8_lossy(&start[9..]).into_owned()
        })
    };
    assert_eq!(heard(stalled(post(1 << 30))), "413");
    assert_eq!(
        night.send(0, "send", &"hus: hold\n".repeat(110_000)).status,
        413
    );
    assert_eq!(
        heard(stalled(format!(
            "GET / HTTP/1.1\r\nX: {}\r\n\r\n",
            "x".repeat(20_000)
        ))),
        "431"
    );
    assert!(night.page(1).contains("Briefing"));
    assert_eq!(
        [slow.pop().unwrap(), slow.pop().unwrap()].map(heard),
        ["408", ""]
    );
    assert_eq!(night.log(), log);
}

/// Twin games that differ only far behind the southern lines, as in the test of the mail.
#[test]
fn every_answer_to_a_player_or_the_room_is_the_same_in_twin_games() {
    for (game, seed) in GAMES
        .into_iter()
        .flat_map(|game| crate::battles::seeds(1).map(move |seed| (game, seed)))
    {
        let twins =
            crate::fog::twins(game, seed).map(|scenario| Night::new(&format!("{FOG}{scenario}")));
        let mut seen = [Vec::new(), Vec::new()];
        for round in 0..4 {
            let record = galloper::game::Record::at(galloper::store::GameDir::lone(
                &twins[0].desk.0.path().join("games/g/log.jsonl"),
            ));
            let [north, mut south] = ["north", "south"]
                .map(|side| record.as_ref().unwrap().state.view(Some(side.into())));
            south
                .units
                .retain(|known| known.piece.id().as_str() != "ghost");
            let [north, south] =
                [north, south].map(|view| generate::orders(&mut rng(seed + round), &view, 100));
            for ((night, seen), own) in twins
                .iter()
                .zip(&mut seen)
                .zip(["ghost: hold fire", "ghost: move to 30,151"])
            {
                let probe = format!("{north}\nblue0: charge wraith\nblue1: face ghost");
                seen.extend(
                    ["check", "suggest", "send"].map(|act| night.send(0, act, &probe).body),
                );
                seen.push(
                    night
                        .served
                        .post(&format!("{}check", night.links[0]), &[("orders", &probe)])
                        .body,
                );
                night.send(1, "ready", "");
                let before = [night.page(0), night.page(2)];
                night.send(1, "send", &format!("{south}\n{own}"));
                night.send(1, "ready", "");
                night.served.submit(
                    "g/damage",
                    &[("unit", "wraith"), ("losses", "1"), ("reason", "so")],
                );
                assert!(
                    before == [night.page(0), night.page(2)],
                    "{game}: a page showed that something was done unseen"
                );
                night.send(0, "ready", "");
                night.umpire("resolve", &[]);
                let taps = [
                    "blue0",
                    "red0",
                    "ghost",
                    "wraith",
                    "blue0&on=wraith",
                    "blue0&on=red1",
                    "blue1&x=3000&y=16500",
                ];
                let pages = ["", "?turn=0", "?turn=1", "replay", "export"]
                    .map(String::from)
                    .into_iter();
                let tap = |tap| {
                    Line::new(night.served.port).request(
                        "POST",
                        &format!("{}tap", night.links[0]),
                        "",
                        &format!("unit={tap}"),
                    )
                };
                seen.extend(taps.map(|fields| tap(fields).body));
                seen.extend(
                    pages.map(|page| night.served.get(&format!("{}{page}", night.links[0])).body),
                );
                seen.extend([night.page(2), night.paper("sheet")]);
            }
        }
        assert!(twins[1].log().contains("\"ruled\"") && !twins[0].log().contains("\"ruled\""));
        for (one, other) in seen[0].iter().zip(&seen[1]) {
            let difference = masked(one)
                .lines()
                .zip(masked(other).lines())
                .find(|(one, other)| one != other)
                .map(|pair| format!("{pair:?}"));
            assert!(
                masked(one) == masked(other),
                "{game}, seed {seed}: {difference:.900?}"
            );
        }
    }
}

/// The other side's lurkers watch the guard take the farm in one game, and are far off in its twin, where their lancers
/// take the mill. The guard's side can know none of that.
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
    for (scenario, blue) in [(farm, 0), (swapped, 1)] {
        let twins = [
            (scenario.clone(), ""),
            (
                scenario.replace("[58, 26.5]", "[48, 58]"),
                "lancers: trot to the mill",
            ),
        ];
        let [watched, unwatched] = twins.map(|(scenario, orders)| {
            let night = Night::new(&scenario);
            let mut shown = Vec::new();
            night.send(1 - blue, "send", &format!("lurkers: hold fire\n{orders}"));
            for _ in 0..4 {
                night.send(blue, "ready", "guard: advance 1");
                night.umpire("force", &[]);
                shown.extend([night.page(2), night.paper("sheet")]);
                night.umpire("damage", &[("unit", "guard"), ("losses", "1")]);
                shown.extend([night.page(blue), night.page(2), night.paper("sheet")]);
            }
            (
                masked(&shown.concat()),
                night.page(1 - blue).contains("data-unit=\"guard\""),
            )
        });
        assert!(watched.1 && !unwatched.1);
        assert!(watched.0 == unwatched.0, "blue is side {blue}");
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
        "fus1: form double line; march to the ford\nfus1 if charged: halt\njag and gren1: advance 9\nguns: fire at mit\nfus2: march to 44,30 via 44,8\nhus: walk 19; form column",
    );
    night.umpire("force", &[]);
    let tap = |unit: &str, on: &str| {
        let fields = [("unit", unit), ("on", on), ("x", "3600"), ("y", "1200")];
        let meanings = night
            .served
            .post(&format!("{}tap", night.links[0]), &fields)
            .body;
        serde_json::from_str::<serde_json::Value>(&meanings).unwrap()["offers"][0]["with"].take()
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
    let post = |page: &str| {
        night
            .served
            .post(&format!("{}{page}", night.links[0]), &form)
    };
    assert_eq!(post("sent").status, 204);
    assert!(words(&post("").body, "#stored").contains("has been played"));
    let log = night.log();
    for answer in [post(""), post("sent")] {
        assert!(answer.status == 200 && words(&answer.body, "#stored").contains("did arrive"));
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
        night.served.post(
            &night.links[0],
            &[
                ("act", "send"),
                ("round", "1"),
                ("after", "0"),
                ("orders", orders),
            ],
        )
    };
    assert_eq!(crate::night::value(&night.page(0), "after"), "0");
    assert_eq!(post("hus: walk 2").status, 200);
    let log = night.log();
    let late = post("hus: walk 1");
    assert!(
        late.status == 409 && words(&late.body, "#orders") == "hus: walk 1" && night.log() == log
    );
    assert_eq!(crate::night::value(&late.body, "after"), "1");
}

#[test]
fn mending_a_line_does_not_send_its_messages_again() {
    let night = Night::new(BROOK);
    let messages = "to france: Surrender!\nto umpire: Is the brook deep?";
    assert!(
        night
            .send(0, "send", &format!("{messages}\nhus: wlak 2"))
            .body
            .contains("you are NOT in")
    );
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
    assert!(draft.contains(": ") && !draft.contains("suggest"));
    assert_eq!(night.log(), log);
    assert!(answer("to\u{a0}General\u{a0}Woyna: Come on").contains("General von Woyna"));
    assert!(answer("to General: Come on").contains("nobody called \"General\""));
    assert!(answer("to all: advance 3").contains("an order or a message"));
}
