//! The pages as plain forms, and who may open them.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::club::{ANN, Club};
use crate::commands::Desk;
use crate::fog::masked;
use crate::generate::{self, GAMES, rng};
use crate::host::FOG;
use crate::language::BROOK;
use crate::served::{Answer, Line, Served, encoded};

const OF_PLAYER: [&str; 9] =
    ["", "?turn=0", "check", "tap?unit=hus", "replay", "export", "live.js", "map.js", "player.js"];
const OF_GAME: [&str; 9] = ["", "preview", "report", "sheet", "slips", "codes", "audit", "replay", "export"];

struct Night {
    served: Served,
    desk: Desk,
    links: Vec<String>,
}

fn value<'a>(page: &'a str, name: &str) -> &'a str {
    page.split(&format!("name=\"{name}\" value=\"")).nth(1).unwrap().split('"').next().unwrap()
}

impl Served {
    fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        Line::new(self.port).request("POST", path, "", &encoded(fields))
    }
}

impl Night {
    fn new(scenario: &str) -> Self {
        let desk = Desk::with(scenario);
        let served = Served::new(desk.0.path());
        Self { links: served.links("g"), served, desk }
    }

    fn page(&self, seat: usize) -> String {
        self.served.get(&self.links[seat]).body
    }

    fn send(&self, seat: usize, act: &str, orders: &str) -> Answer {
        self.served
            .post(&self.links[seat], &[("act", act), ("round", value(&self.page(seat), "round")), ("orders", orders)])
    }

    fn try_to(&self, act: &str, fields: &[(&str, &str)]) -> Answer {
        let path = format!("{}g/", self.served.desk);
        let page = self.served.get(&path).body;
        self.served
            .post(&path, &[&[("act", act), ("edition", value(&page, "edition")), ("reason", "so")], fields].concat())
    }

    fn umpire(&self, act: &str, fields: &[(&str, &str)]) {
        let answer = self.try_to(act, fields);
        assert_eq!(
            answer.status,
            303,
            "{act}: {:.300}",
            answer.body.split("role=\"alert\">").nth(1).unwrap_or_default()
        );
    }

    fn log(&self) -> String {
        self.desk.read("games/g/log.jsonl")
    }
}

#[test]
fn every_route_needs_its_own_key() {
    let night = Night::new(BROOK);
    night.desk.ok("new h --scenario s.toml");
    let (served, log) = (&night.served, night.log());
    let paths = [&night.links[..], &served.links("h"), std::slice::from_ref(&served.desk)].concat();
    let keys: Vec<&str> = paths.iter().map(|path| path.rsplit('/').nth(1).unwrap()).collect();
    let umpires =
        OF_GAME.map(|page| format!("g/{page}")).into_iter().chain(["", "backup", "desk.js"].map(String::from));
    let routes = (OF_PLAYER.map(|page| (format!("/p/g/KEY/{page}"), &keys[..2])).into_iter())
        .chain(["", "projector.js"].map(|page| (format!("/r/g/KEY/{page}"), &keys[2..3])))
        .chain(umpires.map(|page| (format!("/u/KEY/{page}"), &keys[6..])));
    let nothing = served.get("/").body;
    let form = [("act", "force"), ("edition", "0"), ("round", "1"), ("orders", "ready")];
    for (route, own) in routes {
        let near = format!("{:.31}", own[0]);
        for key in keys.iter().filter(|key| !own.contains(key)).chain(&["", "0", &near]) {
            let path = route.replace("KEY", key);
            for answer in [served.get(&path), served.post(&path, &form), served.get(&path.replace("//", "/"))] {
                assert!(answer.status == 404 && answer.body == nothing, "{path}");
            }
        }
        let answer = served.get(&route.replace("KEY", own[0]));
        let is_shut = route.starts_with("/p") && ["check", "replay", "export"].iter().any(|page| route.ends_with(page));
        assert_eq!(answer.status, if is_shut { 404 } else { 200 }, "{route}");
        assert!(answer.head.contains("referrer-policy: no-referrer") && answer.head.contains("default-src 'none'"));
        assert!(route.starts_with("/u") || keys.iter().all(|key| !answer.body.contains(key)), "{route}");
    }
    assert!(keys.iter().all(|key| !log.contains(key)) && night.log() == log);

    night.umpire("player", &[("commander", "prussia")]);
    assert_eq!([0, 1].map(|seat| served.get(&night.links[seat]).status), [404, 200]);
    assert_eq!(served.get(&served.links("g")[0]).status, 200);
}

#[test]
fn plain_forms_check_and_store_orders_and_keep_whatever_is_refused() {
    let night = Night::new(BROOK);
    let log = night.log();
    assert!(night.send(0, "check", "hus: trot to 64,18").body.contains("ending at K3, 64,12"));
    let draft = night.send(0, "suggest", "Hussars hold").body;
    assert!(
        draft.contains("\nHussars hold\n")
            && draft.contains("\nfus1: ")
            && !draft.contains("\nhus: ")
            && night.log() == log
    );

    let answer = night.send(0, "ready", "hus: trot to 64,18\n</textarea><b>fus1: advnace").body;
    assert!(
        answer.contains("you are NOT in")
            && answer.contains("\nhus: trot to 64,18\n&#60;/textarea&#62;&#60;b&#62;fus1")
    );
    assert!(!answer.contains("<b>fus1: adv") && !night.page(1).contains("64,18"));
    let conditional = night.send(0, "ready", "if enemy within 2\nfus2 retire 3").body;
    assert!(conditional.contains("You are ready") && conditional.contains("But if any enemy is within 2"));
    night.desk.ok("audit g");
    night.desk.submit("france", "ready");
    night.desk.ok("resolve g");
    assert_eq!(night.desk.unit("show g", "hus")["at"], json!([64, 12]));
    assert!(!night.page(1).contains("on behalf"));

    let log = night.log();
    let late = night.served.post(&night.links[0], &[("act", "send"), ("round", "1"), ("orders", "guns: unlimber")]);
    assert!(
        late.status == 409 && late.body.contains("has closed") && late.body.contains("\nguns: unlimber</textarea>")
    );
    for header in ["Origin: http://elsewhere.example\r\n", "Origin: null\r\nSec-Fetch-Site: cross-site\r\n"] {
        let forged = Line::new(night.served.port).request("POST", &night.links[0], header, "act=ready&round=2");
        assert_eq!(forged.status, 403);
    }
    assert_eq!(night.log(), log);
    assert!(night.served.get(&format!("{}?turn=0", night.links[0])).body.contains("The game on one page"));
    let statuses: Vec<u16> = (0..101).map(|_| night.send(1, "send", "drag: halt").status).collect();
    assert_eq!((statuses[99], statuses[100]), (200, 409));
}

#[test]
fn the_desk_rules_rolls_back_and_does_nothing_twice() {
    let night = Night::new(BROOK);
    night.umpire("orders", &[("commander", "prussia"), ("text", "hus: walk 2")]);
    night.send(1, "send", "all: hold fire");
    night.umpire("force", &[]);
    let again = night.served.post(&format!("{}g/", night.served.desk), &[("act", "force"), ("edition", "0")]);
    assert!(again.status == 409 && night.desk.json("show g")["turn"] == 1);

    night.umpire("damage", &[("unit", "fus1"), ("losses", "4")]);
    night.umpire("remove", &[("unit", "guns")]);
    night.umpire(
        "add",
        &[
            ("id", "uhlans"),
            ("side", "prussia"),
            ("kind", "cavalry"),
            ("at", "10,30"),
            ("more", "bases=4, facing=east"),
        ],
    );
    let sheet = night.served.get(&format!("{}g/sheet", night.served.desk)).body;
    // The hussars walked 2" south from 64,4, on a table 72" by 48".
    for words in [
        "8&#34; from east, 6&#34; from north",
        "Take off 4 men",
        "Take the unit off",
        "10&#34; from west, 18&#34; from south",
    ] {
        assert!(sheet.contains(words), "{words}");
    }
    let refused =
        night.try_to("move", &[("form", "unit"), ("unit", "hus"), ("to", "Z99"), ("reason", "a <long> story")]);
    assert!(refused.body.contains("not a place on this table") && refused.body.contains("a &#60;long&#62; story"));

    night.umpire("rollback", &[]);
    assert_eq!(night.desk.unit("show g", "fus1")["casualties"], json!(0));
    assert_eq!(
        night.served.post(&night.links[0], &[("act", "send"), ("round", "1"), ("orders", "hus: halt")]).status,
        409
    );
    night.umpire("resolve", &[]);
    night.umpire("end", &[("winner", "france")]);
    assert!(
        night.page(2).contains("victory to the French")
            && night.served.get(&format!("{}replay", night.links[0])).status == 200
    );
    night.desk.file("x.jsonl", night.served.get(&format!("{}export", night.links[1])).body);
    night.desk.ok("audit x.jsonl");
}

#[test]
fn a_turn_that_is_held_for_the_umpire_shows_nowhere_else() {
    let night = Night::new(BROOK);
    night.umpire("hold", &[]);
    night.umpire("sit", &[("prompt", "on")]);
    night.send(0, "ready", "hus: trot to 64,18");
    let answer = night.send(1, "ready", "").body;
    assert_eq!(night.desk.json("show g")["turn"], json!(1));
    let probe = [("act", "send"), ("round", "2"), ("orders", "hus: halt")];
    let (early, check) =
        (night.served.post(&night.links[0], &probe), night.served.post(&format!("{}check", night.links[0]), &probe));
    assert!(
        early.status == 409
            && check.body.contains("64,4")
            && night.served.get(&format!("{}?turn=1", night.links[0])).status == 404
    );
    for page in [answer, early.body, night.page(0), night.page(2)] {
        assert!(page.contains("Briefing: ") && !page.contains("64,12"));
    }
    night.umpire("approve", &[]);
    assert!(night.page(1).contains("64,12"));
}

#[test]
fn the_desk_starts_games_and_deals_with_held_mail() {
    let club = Club::new();
    club.receive(club.reply(ANN, "gmail", "hus: walk 2\n<i>x</i>").replacen("ann@", "anne@", 1));
    let served = Served::new(club.folder.path());
    let page = served.get(&served.desk).body;
    assert!(page.contains("anne@example.org") && page.contains("hus: walk 2"));
    assert_eq!(served.post(&served.desk, &[("act", "accept"), ("id", value(&page, "id"))]).status, 303);
    assert_eq!(club.steps("hus"), 1);

    let start = |fields: &[(&str, &str)]| {
        served.post(&served.desk, &[&[("act", "start"), ("form", "start"), ("name", "solo")], fields].concat())
    };
    let mailed = start(&[("scenario", "ford"), ("address-france", ANN)]).body;
    assert!(mailed.contains("no mail account") && mailed.contains(ANN));
    let file = club.drop_file("s.toml", BROOK);
    let campaign = format!(
        "title = 'x'\nside = [{{ id = 'prussia' }}, {{ id = 'france' }}]\nbattle = [{{ id = 'a', scenario = '{}' }}]",
        file.display()
    );
    assert!(
        [start(&[("scenario", file.to_str().unwrap())]), start(&[("source", &campaign)])]
            .iter()
            .all(|answer| answer.status == 409)
    );
    assert_eq!(start(&[("source", BROOK), ("computer-france", "on"), ("prompt", "on"), ("live", "on")]).status, 303);
    let links = served.links("solo");
    for round in ["1", "2"] {
        served.post(&links[0], &[("act", "ready"), ("round", round)]);
    }
    assert!(links.len() == 2 && served.get(&links[0]).body.contains("Turn 1 of 18 ·"));
}

#[test]
fn the_desk_saves_no_account_that_fails_and_takes_passwords_only_from_this_computer() {
    let night = Night::new(BROOK);
    // The pages' own port is no mail server.
    let (served, server) = (&night.served, format!("127.0.0.1:{}", night.served.port));
    let form = [
        ("act", "mail"),
        ("form", "mail"),
        ("address", ANN),
        ("password", "hunter2"),
        ("imap", &server),
        ("smtp", &server),
    ];
    let failed = served.post(&served.desk, &form);
    assert!(
        failed.status == 409 && failed.body.contains(&format!("value=\"{ANN}\"")) && failed.body.contains("Check the")
    );
    let is_kept = |name: &&str| night.desk.0.path().join(name).exists();
    assert!(!failed.body.contains("hunter2") && !["galloper.toml", "password", "password.new"].iter().any(is_kept));
    for (method, page, body) in [("POST", "", encoded(&form)), ("GET", "backup", String::new())] {
        let path = format!("{}{page}", served.desk);
        assert!(
            Line::new(served.port)
                .request(method, &path, "X-Forwarded-For: 192.0.2.1\r\n", &body)
                .body
                .contains("unencrypted")
        );
    }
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
        format!("POST {} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n\r\nact=ready&round=1", night.links[0])
    };
    let mut slow: Vec<TcpStream> = (0..50).flat_map(|_| [stalled("GET / HT".to_owned()), stalled(post(99))]).collect();
    let heard = |mut stream: TcpStream| {
        let mut start = [0; 12];
        stream.read_exact(&mut start).map_or(String::new(), |()| String::from_utf8_lossy(&start[9..]).into_owned())
    };
    assert_eq!(heard(stalled(post(1 << 30))), "413");
    assert_eq!(night.send(0, "send", &"hus: hold\n".repeat(110_000)).status, 413);
    assert_eq!(heard(stalled(format!("GET / HTTP/1.1\r\nX: {}\r\n\r\n", "x".repeat(20_000)))), "431");
    assert!(night.page(1).contains("Briefing"));
    assert_eq!([slow.pop().unwrap(), slow.pop().unwrap()].map(heard), ["408", ""]);
    assert_eq!(night.log(), log);
}

/// Twin games that differ only far behind the southern lines, as in the test of the mail.
#[test]
fn every_answer_to_a_player_or_the_room_is_the_same_in_twin_games() {
    for (game, seed) in GAMES.into_iter().flat_map(|game| crate::battles::seeds(1).map(move |seed| (game, seed))) {
        let twins = crate::fog::twins(game, seed).map(|scenario| Night::new(&format!("{FOG}{scenario}")));
        let mut seen = [Vec::new(), Vec::new()];
        for round in 0..4 {
            let record = galloper::game::Record::at(galloper::store::GameDir::lone(
                &twins[0].desk.0.path().join("games/g/log.jsonl"),
            ));
            let [north, mut south] =
                ["north", "south"].map(|side| record.as_ref().unwrap().state.view(Some(side.into())));
            south.units.retain(|known| known.piece.id.as_str() != "ghost");
            let [north, south] = [north, south].map(|view| generate::orders(&mut rng(seed + round), &view, 100));
            for ((night, seen), own) in twins.iter().zip(&mut seen).zip(["ghost: hold fire", "ghost: move to 30,151"]) {
                let probe = format!("{north}\nblue0: charge wraith\nblue1: face ghost");
                seen.extend(["check", "suggest", "send"].map(|act| night.send(0, act, &probe).body));
                seen.push(night.served.post(&format!("{}check", night.links[0]), &[("orders", &probe)]).body);
                night.send(1, "ready", "");
                let before = [night.page(0), night.page(2)];
                night.send(1, "send", &format!("{south}\n{own}"));
                night.send(1, "ready", "");
                night.try_to("damage", &[("unit", "wraith"), ("losses", "1")]);
                assert!(
                    before == [night.page(0), night.page(2)],
                    "{game}: a page showed that something was done unseen"
                );
                night.send(0, "ready", "");
                night.umpire("resolve", &[]);
                let taps =
                    ["blue0", "red0", "ghost", "wraith", "blue0&on=wraith", "blue0&on=red1", "blue1&x=3000&y=16500"];
                let pages = ["", "?turn=0", "?turn=1", "replay", "export"].map(String::from).into_iter();
                let pages = pages.chain(taps.map(|tap| format!("tap?unit={tap}")));
                seen.extend(pages.map(|page| night.served.get(&format!("{}{page}", night.links[0])).body));
                seen.extend([night.page(2), night.served.get(&format!("{}g/sheet", night.served.desk)).body]);
            }
        }
        assert!(twins[1].log().contains("\"ruled\"") && !twins[0].log().contains("\"ruled\""));
        for (one, other) in seen[0].iter().zip(&seen[1]) {
            let difference = masked(one)
                .lines()
                .zip(masked(other).lines())
                .find(|(one, other)| one != other)
                .map(|pair| format!("{pair:?}"));
            assert!(masked(one) == masked(other), "{game}, seed {seed}: {difference:.900?}");
        }
    }
}
