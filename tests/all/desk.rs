//! The umpire's pages, used as plain forms with no browser.

use std::io::Write;

use serde_json::json;

use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;
use crate::language::BROOK;
use crate::night::{Night, PROJECTOR, each, value, words};
use crate::rogues::Rogues;
use crate::served::{Line, Served, encoded};

/// A form's names and values.
type Fields<'a> = &'a [(&'a str, &'a str)];

/// Waits for up to half a minute.
pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    for _ in 0..600 {
        if is_so() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("never: {what}");
}

/// A club where Ann's orders have come from another address, and are held.
pub fn club_with_held_mail() -> Club {
    let club = Club::today();
    club.receive(
        club.reply(ANN, "gmail", "hus: walk 2\n<i>x</i>")
            .replacen("ann@", "anne@", 1),
    );
    club
}

/// Uploads a backup, and gives what the desk says of it.
fn restore(served: &Served, backup: &[u8]) -> String {
    let head = "--edge\r\n\
                Content-Disposition: form-data; name=\"backup\"; filename=\"b.zip\"\r\n\r\n";
    let body = [head.as_bytes(), backup, b"\r\n--edge--\r\n"].concat();
    let kind = "Content-Type: multipart/form-data; boundary=edge\r\n";
    let answer =
        Line::new(served.port).send("POST", &format!("{}restore", served.desk), kind, &body);
    words(&served.follow(&served.desk, answer).body, "#news")
}

#[test]
fn the_desk_rules_rolls_back_and_does_nothing_twice() {
    let night = Night::new(BROOK);
    let said = night.umpire(
        "orders",
        &[("commander", "prussia"), ("text", "hus: walk 2")],
    );
    assert!(said.contains("hus: walk 2"));
    night.send(1, "send", "all: hold fire");
    night.umpire("force", &[]);
    let again = night.served.post(
        &format!("{}g/force", night.served.desk),
        &[("sure", "yes"), ("edition", "0")],
    );
    assert_eq!(again.status, 409);
    assert_eq!(night.desk.json("show g")["turn"], 1);

    let said = night.umpire("damage", &[("unit", "fus1"), ("losses", "4")]);
    assert!(said.contains("took 4 figures from fus1"));
    night.umpire("give-back", &[("unit", "fus1"), ("losses", "1")]);
    assert_eq!(night.desk.unit("show g", "fus1")["casualties"], json!(3));
    let uhlans = [
        ("id", "uhlans"),
        ("commander", "prussia"),
        ("kind", "cavalry"),
        ("at", "10,30"),
        ("more", "bases=4, facing=east"),
    ];
    night.umpire("add", &uhlans);
    assert_eq!(night.desk.unit("show g", "uhlans")["facing"], json!(90));
    let refused = night.served.submit(
        "g/move",
        &[
            ("form", "move"),
            ("unit", "hus"),
            ("to", "Z99"),
            ("reason", "a <long> story"),
        ],
    );
    assert!(refused.body.contains("not a place on this table"));
    assert!(refused.body.contains("a &#60;long&#62; story"));

    night.umpire("rollback", &[("then", "keep")]);
    assert_eq!(night.desk.unit("show g", "fus1")["casualties"], json!(0));
    let stale = night.post(
        0,
        "",
        &[("act", "send"), ("round", "1"), ("orders", "hus: halt")],
    );
    assert_eq!(stale.status, 409);
    night.umpire("resolve", &[]);
    night.umpire("end", &[("winner", "france")]);
    assert!(night.page(PROJECTOR).contains("victory to the French"));
    assert_eq!(night.get(0, "replay").status, 200);
    night.desk.file("x.jsonl", night.get(1, "export").body);
    night.desk.ok("audit x.jsonl");
}

#[test]
fn a_form_that_is_blank_or_doubtful_does_nothing() {
    let club = Club::today();
    let served = Served::new(club.folder.path());
    served.done("brook/pause", &[]);
    let settled = || club.state().unsent().next().is_none();
    wait_until("the notices go", settled);
    let commits = club.state().commits;
    let refusals: [(&str, Fields, &str); 13] = [
        ("extend", &[("days", "0")], "from 1 to 365"),
        ("extend", &[("days", "")], "needs the number of days"),
        ("extend", &[("days", "two")], "will not do"),
        ("pace", &[("pace", " ")], "needs a pace"),
        ("damage", &[("unit", "hus"), ("losses", "0")], "from 1"),
        ("damage", &[("losses", "2")], "needs a unit"),
        (
            "damage",
            &[("unit", "hus"), ("losses", "900")],
            "or remove the unit",
        ),
        ("give-back", &[("unit", "hus")], "needs the number"),
        ("player", &[("by", "person")], "needs a commander"),
        (
            "player",
            &[("commander", "france"), ("by", "person"), ("address", BOB)],
            "only someone who plays by mail",
        ),
        ("recover", &[], "has not come from a backup"),
        ("resolve", &[], "Resolve without waiting"),
        ("end-campaign", &[], "not a campaign"),
    ];
    for (form, fields, why) in refusals {
        let fields = [fields, &[("reason", "so")]].concat();
        let said = served
            .refused(&format!("brook/{form}"), &fields)
            .to_lowercase();
        assert!(said.contains(&why.to_lowercase()), "{form}: {said}");
    }
    let page = served.get(&format!("{}brook/", served.desk));
    assert_eq!(page.status, 200);
    assert!(!page.body.contains("Go on from"));
    assert_eq!(club.state().commits, commits);
    assert!(words(&served.get(&served.desk).body, "#games").contains("Paused"));
}

#[test]
fn what_cannot_be_undone_is_asked_about_first() {
    let night = Night::new(BROOK);
    night.umpire("force", &[]);
    let log = night.log();
    let questions: [(&str, Fields, &str); 6] = [
        ("remove", &[("unit", "hus")], "the whole of hus"),
        (
            "player",
            &[("commander", "france"), ("by", "computer")],
            "French to the computer",
        ),
        ("rollback", &[("turn", "1"), ("then", "reopen")], "turn 1"),
        ("end", &[("winner", "draw")], "as a draw"),
        ("force", &[], "without waiting for French and Prussians"),
        ("open-to-room", &[], "other devices"),
    ];
    for (form, fields, question) in questions {
        let fields = [fields, &[("reason", "so")]].concat();
        let page = night.served.submit(&format!("g/{form}"), &fields).body;
        assert!(
            words(&page, "#question").contains(question),
            "{form}: {}",
            words(&page, "main")
        );
        assert_eq!(value(&page, "sure"), "yes");
        assert_eq!(value(&page, "reason"), "so");
    }
    let by_mail = [("commander", "france"), ("by", "mail"), ("address", BOB)];
    let said = night.served.refused("g/player", &by_mail);
    assert!(said.contains("no mail account"));
    night
        .desk
        .file("galloper.toml", Rogues::start().settings(5));
    let page = night.served.submit("g/player", &by_mail).body;
    assert!(page.contains("a game by mail for good"));
    assert_eq!(night.log(), log);
}

#[test]
fn the_desk_starts_games_from_the_list_or_a_file_but_never_both() {
    let club = Club::today();
    let served = Served::new(club.folder.path());
    let start = |fields: &[(&str, &str)]| {
        served.submit(
            "start",
            &[&[("form", "start"), ("name", "solo")], fields].concat(),
        )
    };
    let mailed = start(&[("scenario", "ford"), ("address-france", ANN)]).body;
    assert!(mailed.contains("no mail account"));
    assert!(mailed.contains(ANN));
    let file = club.drop_file("s.toml", BROOK);
    let campaign = format!(
        "title = 'x'\nside = [{{ id = 'prussia' }}, {{ id = 'france' }}]\n\
         battle = [{{ id = 'a', scenario = '{}' }}]",
        file.display()
    );
    for fields in [
        &[("scenario", file.to_str().unwrap())][..],
        &[("source", &campaign)],
        &[("scenario", "ford"), ("source", BROOK)],
    ] {
        assert_eq!(start(fields).status, 400, "{fields:?}");
    }
    let said = served.refused("own", &[("source", "title = ")]);
    assert!(said.contains("Line 1"));
    assert_eq!(club.home.games().unwrap(), ["brook"]);
    let started = start(&[
        ("source", BROOK),
        ("computer-france", "on"),
        ("prompt", "on"),
        ("live", "on"),
    ]);
    assert!(started.body.contains("has begun"));
    let links = served.links("solo");
    for round in ["1", "2"] {
        served.post(&links[0], &[("act", "ready"), ("round", round)]);
    }
    assert_eq!(links.len(), 2);
    assert!(served.get(&links[0]).body.contains("Turn 1 of 18 ·"));
}

#[test]
fn a_campaign_is_ended_and_put_away() {
    let night = Night::of("august-1870");
    night.umpire("end", &[("winner", "france")]);
    assert!(words(&night.page(0), "#notices").contains("won by the French"));
    assert!(night.served.refused("g/put-away", &[]).contains("not over"));
    night.umpire("end-campaign", &[("winner", "draw")]);
    let status = night.desk.json("campaign status g");
    assert_eq!(status["over"], json!(true));
    assert_eq!(status["leader"], json!("france"));
    assert_eq!(status["current"], json!(null));
    assert!(words(&night.page(0), "#top").contains("The campaign is over: victory to the French"));
    night.desk.ok("audit g");

    let put_away = || words(&night.served.get(&night.served.desk).body, "#put-away a");
    night.umpire("put-away", &[]);
    assert_eq!(put_away(), "g");
    night.umpire("rollback", &[("then", "reopen")]);
    assert!(put_away().is_empty());
    assert_eq!(night.desk.json("campaign status g")["over"], false);
}

#[test]
fn a_games_page_shows_its_held_mail_and_the_messages_to_the_umpire() {
    let club = club_with_held_mail();
    club.write(BOB, "to umpire: May I <b>dig</b> in?");
    let served = Served::new(club.folder.path());
    let page = || served.get(&format!("{}brook/", served.desk)).body;
    assert_eq!(
        each(&page(), "#top td + td", |cell| cell.inner_html()),
        ["not in: their mail is held", "owes orders"]
    );
    assert!(words(&page(), "#held").contains("hus: walk 2\n<i>x</i>"));
    assert_eq!(
        words(&page(), "#held option[selected]"),
        "Prussians, in brook"
    );
    let mistaken = served
        .submit(
            "brook/accept",
            &[("id", value(&page(), "id")), ("seat", "brook/france")],
        )
        .body;
    assert!(words(&mistaken, "#question").contains("will be sent its orders"));
    served.done(
        "brook/accept",
        &[("id", value(&page(), "id")), ("seat", "brook/prussia")],
    );
    assert_eq!(club.steps("hus"), 1);

    assert!(words(&page(), "#messages").contains("May I <b>dig</b> in?"));
    assert!(served.get(&served.desk).body.contains("1 new message"));
    served.done("brook/read", &[("until", value(&page(), "until"))]);
    assert!(words(&page(), "#messages").is_empty());
    assert!(words(&page(), "#read-drawer").contains("dig"));
}

#[test]
fn the_desk_works_while_the_mail_server_hangs() {
    let club = club_with_held_mail();
    let rogues = Rogues::start();
    club.receive(
        club.reply(BOB, "gmail", "drag: walk 2")
            .replacen("bob@", "bobby@", 1),
    );
    rogues.script().stalls_at = Some("EXAMINE");
    club.drop_file("galloper.toml", rogues.settings(600));
    let served = Served::new(club.folder.path());
    let is_ticking = || club.home.is_locked();
    wait_until("a tick begins", is_ticking);
    let held = || served.get(&served.desk).body;
    assert!(held().contains("Held mail"));
    served.done(
        "accept",
        &[("id", value(&held(), "id")), ("seat", "brook/prussia")],
    );
    served.done("dismiss", &[("id", value(&held(), "id"))]);
    assert_eq!(served.get(&format!("{}backup", served.desk)).status, 200);
    assert!(is_ticking());
    assert_eq!(club.steps("hus"), 1);
    assert_eq!(club.steps("drag"), 0);
    assert!(!held().contains("Held mail"));
}

#[test]
fn an_error_in_the_post_stays_until_it_is_cleared() {
    let club = Club::today();
    let rogues = Rogues::start();
    rogues.script().login_refusal = Some("No such user");
    club.drop_file("galloper.toml", rogues.settings(5));
    let served = Served::new(club.folder.path());
    let troubles = || words(&served.get(&served.desk).body, "#troubles");
    wait_until("the error shows", || {
        troubles().contains("refused the login")
    });
    rogues.script().login_refusal = None;
    served.done("brook/pause", &[]);
    wait_until("a tick goes well", || troubles().contains("Earlier"));
    assert!(troubles().contains("refused the login"));
    served.done("forget", &[]);
    assert_eq!(troubles(), "");
}

#[test]
fn the_desk_restores_a_home_or_mends_a_game() {
    let club = Club::today();
    let old = Desk(club.folder);
    old.ok("new room --scenario skirmish");
    let server = "host = '127.0.0.1'\nport = 9\npassword_command = 'touch ran'";
    old.file(
        "galloper.toml",
        format!(
            "[mail]\naddress = 'games@example.org'\n\
             [mail.imap]\n{server}\n[mail.smtp]\n{server}"
        ),
    );
    old.ok("backup b.zip");
    let backup = std::fs::read(old.0.path().join("b.zip")).unwrap();

    let new = Desk(tempfile::TempDir::new().unwrap());
    let served = Served::new(new.0.path());
    assert!(restore(&served, b"not a zip").contains("That file cannot be restored"));
    let said = restore(&served, &backup);
    assert!(
        said.contains("Restored 2 games") && said.contains("from its own page: brook."),
        "{said}"
    );
    let desk = || served.follow("", served.get(&served.desk)).body;
    wait_until("the password is missed", || {
        words(&desk(), "#troubles").contains("set up the mail account again")
    });
    assert_eq!(value(&desk(), "imap"), "127.0.0.1:9");
    assert!(!new.read("galloper.toml").contains("touch"));
    let page = served.submit("brook/recover", &[]).body;
    assert!(page.contains("given up for good"));
    assert!(served.done("brook/resume", &[]).contains("goes on"));

    new.file(
        "games/room/log.jsonl",
        new.read("games/room/log.jsonl")
            .replacen("hussars", "uhlans", 1),
    );
    assert!(words(&desk(), "#games").contains("restore your latest backup"));
    let said = restore(&served, &backup);
    assert!(
        said.contains("Left brook as it is") && !said.contains("Left room"),
        "{said}"
    );
    new.ok("resolve room --force");
}

#[test]
fn the_desk_saves_no_account_that_fails_and_takes_secrets_only_from_this_computer() {
    let night = Night::new(BROOK);
    let served = &night.served;
    // The pages' own port is no mail server.
    let server = format!("127.0.0.1:{}", night.served.port);
    let form = [
        ("form", "mail"),
        ("address", ANN),
        ("password", "hunter2"),
        ("imap", &server),
        ("smtp", &server),
    ];
    let failed = served.submit("mail", &form);
    assert_eq!(failed.status, 409);
    assert_eq!(value(&failed.body, "address"), ANN);
    assert!(failed.body.contains("Check the"));
    assert!(!failed.body.contains("hunter2"));
    for file in ["galloper.toml", "password", "password.new"] {
        assert!(!night.desk.0.path().join(file).exists(), "{file}");
    }

    let headers = "X-Forwarded-For: 192.0.2.1\r\n\
                   Content-Type: multipart/form-data; boundary=edge\r\n";
    for (method, page, body) in [
        ("POST", "mail", encoded(&form)),
        ("GET", "backup", String::new()),
        ("POST", "restore", String::new()),
    ] {
        let answer = Line::new(served.port).request(
            method,
            &format!("{}{page}", served.desk),
            headers,
            &body,
        );
        assert!(answer.body.contains("unencrypted"), "{page}");
    }
}

#[test]
fn the_desk_lets_phones_in() {
    let night = Night::new(BROOK);
    assert!(night.paper("codes").contains("Let phones in"));
    let answer = night.served.submit("g/open-to-room", &[("sure", "yes")]);
    if answer.body.contains("on no network") {
        assert!(
            if_addrs::get_if_addrs()
                .unwrap()
                .iter()
                .all(|own| own.is_loopback() || own.ip().is_ipv6())
        );
        return;
    }
    let link = words(&answer.body, ".card:first-child a");
    let (address, path) = link
        .strip_prefix("http://")
        .unwrap()
        .split_once('/')
        .unwrap();
    assert!(!address.starts_with("127."), "{link}");
    let mut stream = std::net::TcpStream::connect(address).unwrap();
    write!(
        stream,
        "GET /{path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n"
    )
    .unwrap();
    assert!(
        std::io::read_to_string(stream)
            .unwrap()
            .contains("Orders for turn 1")
    );
}
