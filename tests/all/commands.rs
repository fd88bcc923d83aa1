//! The command line, as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::language::BROOK;

pub fn galloper(home: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_galloper"));
    command
        .current_dir(home)
        .env("GALLOPER_HOME", home)
        .args(arguments.split_whitespace());
    command
}

pub struct Desk(pub TempDir);

impl Desk {
    /// A home with the game `g`, played by file.
    pub fn with(scenario: &str) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.file("s.toml", scenario);
        desk.ok("new g --scenario s.toml --seed test");
        desk
    }

    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and all that it printed.
    pub fn run(&self, arguments: &str) -> (i32, String) {
        let output = galloper(self.0.path(), arguments).output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    }

    pub fn ok(&self, arguments: &str) -> String {
        let (code, text) = self.run(arguments);
        assert_eq!(code, 0, "{arguments}: {text}");
        text
    }

    pub fn refuses(&self, arguments: &str, words: &str) {
        let (code, text) = self.run(arguments);
        assert!(
            code == 1 && text.contains(words),
            "{arguments} gave {code}: {text}"
        );
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// The verdict of an audit that found no fault, but could not check everything.
    pub fn unchecked(&self, arguments: &str) -> Value {
        let (code, text) = self.run(arguments);
        assert!(
            code == 3 && text.starts_with("NOT"),
            "{arguments} gave {code}: {text}"
        );
        let (code, json) = self.run(&format!("{arguments} --json"));
        assert_eq!(code, 3);
        serde_json::from_str(&json).unwrap()
    }

    pub fn submit(&self, side: &str, orders: &str) -> (i32, String) {
        self.file("o.txt", orders);
        self.run(&format!("submit g --as {side} o.txt"))
    }

    pub fn unit(&self, arguments: &str, unit: &str) -> Value {
        self.json(arguments)["units"]
            .as_array()
            .unwrap()
            .iter()
            .find(|known| known["id"] == unit)
            .unwrap()
            .clone()
    }
}

#[test]
fn a_turn_is_played_from_files_and_reported_in_every_format() {
    let desk = Desk::with(BROOK);
    desk.refuses("resolve g", "waiting for france and prussia");
    assert_eq!(desk.submit("prussia", "hus: trot to 64,18").0, 0);
    assert_eq!(desk.json("status g")["waiting_for"], json!(["france"]));
    assert_eq!(desk.submit("france", "ready").0, 0);
    desk.refuses("resolve g --turn 2", "not open yet");
    desk.ok("resolve g --turn 1");
    desk.refuses("resolve g --turn 1 --force", "already resolved");
    assert_eq!(
        (
            desk.json("show g")["turn"].clone(),
            desk.json("show g")["over"].clone()
        ),
        (json!(1), json!(false))
    );
    let hussars = desk.unit("show g", "hus");
    assert_eq!(
        [
            &hussars["at"],
            &hussars["facing"],
            &hussars["formation"],
            &hussars["side"]
        ],
        [
            &json!([64, 12]),
            &json!(180),
            &json!("line"),
            &json!("prussia")
        ]
    );
    assert_eq!(desk.unit("show g --turn 0", "hus")["at"], json!([64, 4]));
    desk.submit("prussia", "hus: halt");
    for (seat, flag) in [
        ("prussia", "--as prussia"),
        ("france", "--as france"),
        ("umpire", ""),
    ] {
        for (format, extension) in [
            ("text", "txt"),
            ("html", "html"),
            ("svg", "svg"),
            ("png", "png"),
        ] {
            let filed = fs::read(
                desk.0
                    .path()
                    .join(format!("games/g/reports/turn-01/{seat}.{extension}")),
            )
            .unwrap();
            let again = galloper(
                desk.0.path(),
                &format!("report g {flag} --turn 1 --format {format}"),
            )
            .output()
            .unwrap()
            .stdout;
            assert!(
                filed == again,
                "{seat}.{extension} cannot be made again from the log"
            );
        }
    }
    desk.refuses("report g --turn 2", "has not been played");
}

#[test]
fn check_stores_nothing_and_submit_stores_the_good_lines() {
    let desk = Desk::with(BROOK);
    let log = desk.read("games/g/log.jsonl");
    desk.file("o.txt", "hus: walk 4\nfus1: advnace 3");
    desk.refuses(
        "check g --as prussia o.txt",
        "o.txt:2:7: \"advnace\" is not an order",
    );
    assert_eq!(desk.read("games/g/log.jsonl"), log);
    desk.refuses("submit g --as prussia o.txt", "Stored orders for 1 unit");
    desk.submit("france", "ready");
    desk.refuses("resolve g", "prussia (who has an unread line)");
    desk.ok("resolve g --force");
    assert!(
        desk.unit("show g", "hus")["at"] == json!([64, 8])
            && desk
                .ok("report g --as france")
                .contains("The umpire forced this turn")
    );
}

#[test]
fn files_from_notepad_and_word_read_the_same_as_clean_ones() {
    let desk = Desk::with(BROOK);
    let orders = "7th Jäger: advance 3\"\nhus: walk to K2\n";
    let curly = |text: &str| {
        text.split('"')
            .enumerate()
            .map(|(n, piece)| {
                [
                    if n == 0 {
                        ""
                    } else if n % 2 == 1 {
                        "“"
                    } else {
                        "”"
                    },
                    piece,
                ]
                .concat()
            })
            .collect::<String>()
    };
    type Saving<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Saving; 5] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        &|text| {
            format!("\u{feff}{}", text.replace('\n', "\r"))
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        &|text| curly(text).replace(" = ", "\u{a0}= ").into(),
    ];
    let results = forms.map(|form| {
        desk.file("o.txt", form(orders));
        desk.file("t.toml", form(BROOK));
        (
            desk.ok("check g --as prussia o.txt"),
            desk.ok("scenario show t.toml"),
        )
    });
    assert!(results.iter().all(|result| *result == results[0]));
    desk.file("o.txt", b"hus: walk 2\n7th J\xe4ger: hold");
    desk.refuses(
        "submit g --as prussia o.txt",
        "o.txt:2: this is not plain Unicode text",
    );
}

#[test]
fn mistakes_are_refused_with_what_to_do_and_change_nothing() {
    let desk = Desk::with(BROOK);
    let log = desk.read("games/g/log.jsonl");
    desk.file("empty.txt", "# nothing\n");
    desk.file("huge.txt", "hus: hold\n".repeat(110_000));
    desk.refuses("new g --scenario ford", "already a game");
    desk.refuses("new ../h --scenario ford", "cannot be a game's name");
    desk.refuses("new h --scenario frod", "Did you mean \"ford\"?");
    desk.refuses(
        "new h --scenario ford --player prussia=ann",
        "not an email address",
    );
    desk.refuses("show gg", "no game called");
    desk.refuses("scenario show s.toml --map s.toml", "holds something else");
    desk.refuses("report g --out games/g/log.jsonl", "holds something else");
    desk.refuses(
        "submit g --as prusia empty.txt",
        "Did you mean \"prussia\"?",
    );
    desk.refuses("submit g --as prussia empty.txt", "holds no orders");
    desk.refuses(
        "submit g --as prussia missing.txt",
        "cannot read missing.txt",
    );
    desk.refuses("submit g --as prussia huge.txt", "limit of 1 MB");
    assert_eq!(
        (
            desk.run("resolve").0,
            desk.read("games/g/log.jsonl"),
            desk.json("status")["games"].as_array().unwrap().len()
        ),
        (2, log, 1)
    );
}

#[test]
fn each_commander_orders_and_sees_the_orders_of_only_their_own_units() {
    let commanders = "[[commander]]\nid = \"horse\"\nside = \"prussia\"\nunits = [\"hus\"]\n\
        [[commander]]\nid = \"foot\"\nside = \"prussia\"\nunits = [\"fus1\", \"fus2\", \"gren1\", \"gren2\", \"jag\", \"guns\"]\n";
    let desk = Desk::with(&format!("{BROOK}\n{commanders}"));
    assert!(
        desk.submit("foot", "hus: walk 2")
            .1
            .contains("another commander's")
    );
    desk.submit("horse", "all: walk to L8");
    assert_eq!(
        desk.json("status g")["waiting_for"],
        json!(["foot", "france"])
    );
    desk.ok("resolve g --force");
    assert_eq!(
        ["horse", "foot", "france"].map(|seat| desk
            .ok(&format!("report g --as {seat}"))
            .contains("walk to L8")),
        [true, false, false]
    );
}

#[test]
fn many_submissions_and_resolutions_at_once_each_land_once() {
    let desk = Desk::with(BROOK);
    desk.file("o.txt", "ready");
    let all = |arguments: &str| {
        let running: Vec<_> = (0..8)
            .map(|_| {
                galloper(desk.0.path(), arguments)
                    .stdout(std::process::Stdio::null())
                    .stderr(std::process::Stdio::null())
                    .spawn()
                    .unwrap()
            })
            .collect();
        running
            .into_iter()
            .map(|mut child| child.wait().unwrap())
            .filter(|status| status.success())
            .count()
    };
    assert_eq!(
        (
            all("submit g --as france o.txt"),
            all("resolve g --force --turn 1")
        ),
        (8, 1)
    );
    assert_eq!(desk.read("games/g/log.jsonl").lines().count(), 10);
}

#[test]
fn the_demo_plays_each_scenario_to_its_end_by_mail() {
    let desk = Desk(TempDir::new().unwrap());
    for scenario in desk.json("scenario list").as_array().unwrap() {
        let name = scenario["name"].as_str().unwrap();
        let printed = desk.ok(&format!("demo {name} --out {name}"));
        assert!(
            desk.read(
                printed
                    .lines()
                    .find(|line| line.ends_with("umpire.html"))
                    .unwrap()
                    .trim()
            )
            .contains("victory to"),
            "{name}"
        );
        let log = desk.read(&format!("{name}/games/{name}/log.jsonl"));
        assert!(
            !log.contains("\"unread\"") && !log.contains("\"missing\""),
            "{name}: a scripted line was not read"
        );
        assert!(
            desk.0
                .path()
                .join(name)
                .join("outbox")
                .read_dir()
                .unwrap()
                .count()
                > 10
        );
        desk.refuses(&format!("demo {name} --out {name}"), "not empty");
    }
}
