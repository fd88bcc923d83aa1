//! The command line, as a user runs it. Other tests run commands through its `Desk`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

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

/// A temporary home to run commands in.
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
        let printed = [output.stdout, output.stderr].concat();
        (
            output.status.code().unwrap(),
            String::from_utf8_lossy(&printed).into_owned(),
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

    /// One unit, from the JSON that a `show` command prints.
    pub fn unit(&self, arguments: &str, unit: &str) -> Value {
        let shown = self.json(arguments);
        let units = shown["units"].as_array().unwrap();
        units
            .iter()
            .find(|listed| listed["id"] == unit)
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
    assert_eq!(desk.json("show g")["turn"], json!(1));
    assert_eq!(desk.json("show g")["over"], json!(false));
    let hussars = desk.unit("show g", "hus");
    assert_eq!(hussars["at"], json!([64, 12]));
    assert_eq!(hussars["facing"], json!(180));
    assert_eq!(hussars["formation"], json!("line"));
    assert_eq!(hussars["side"], json!("prussia"));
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
    desk.file("o.txt", "hus: walk 4\nfus1: blunder 3");
    desk.refuses(
        "check g --as prussia o.txt",
        "o.txt:2:7: \"blunder\" is not known in orders",
    );
    assert_eq!(desk.read("games/g/log.jsonl"), log);
    desk.refuses("submit g --as prussia o.txt", "Stored orders for 1 unit");
    desk.submit("france", "ready");
    desk.refuses("resolve g", "prussia (who has an unread line)");
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "hus")["at"], json!([64, 8]));
    let printed = desk.ok("report g --as france");
    assert!(printed.contains("The umpire forced this turn"));
}

fn with_curly_quotes(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    text.chars()
        .map(|letter| {
            if letter == '"' {
                quotes.next().unwrap()
            } else {
                letter
            }
        })
        .collect()
}

/// The text as it is, and then as various editors would save it.
fn saved_forms(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{text}");
    let windows = marked.replace('\n', "\r\n");
    let utf16_le = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_mac = marked.replace('\n', "\r");
    let utf16_be = old_mac.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let word = with_curly_quotes(text).replace(" = ", "\u{a0}= ");
    [text.into(), windows.into(), utf16_le, utf16_be, word.into()]
}

#[test]
fn files_from_notepad_and_word_read_the_same_as_clean_ones() {
    let desk = Desk::with(BROOK);
    let orders = "7th Jäger: advance 3\"\nhus: walk to K2\n";
    let mut results = Vec::new();
    for (orders, scenario) in saved_forms(orders).into_iter().zip(saved_forms(BROOK)) {
        desk.file("o.txt", orders);
        desk.file("t.toml", scenario);
        let read_back = desk.ok("check g --as prussia o.txt");
        let shown = desk.ok("scenario show t.toml");
        results.push((read_back, shown));
    }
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
    assert_eq!(desk.run("resolve").0, 2);
    assert_eq!(desk.read("games/g/log.jsonl"), log);
    assert_eq!(desk.json("status")["games"].as_array().unwrap().len(), 1);
}

#[test]
fn each_commander_orders_and_sees_the_orders_of_only_their_own_units() {
    let commanders = r#"[[commander]]
id = "horse"
side = "prussia"
units = ["hus"]
[[commander]]
id = "foot"
side = "prussia"
units = ["fus1", "fus2", "gren1", "gren2", "jag", "guns"]
"#;
    let desk = Desk::with(&format!("{BROOK}\n{commanders}"));
    let (_, answer) = desk.submit("foot", "hus: walk 2");
    assert!(answer.contains("another commander's"));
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

fn successes_of_eight_at_once(desk: &Desk, arguments: &str) -> usize {
    let mut command = galloper(desk.0.path(), arguments);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let running: Vec<_> = (0..8).map(|_| command.spawn().unwrap()).collect();
    running
        .into_iter()
        .map(|mut child| child.wait().unwrap())
        .filter(|status| status.success())
        .count()
}

#[test]
fn many_submissions_and_resolutions_at_once_each_land_once() {
    let desk = Desk::with(BROOK);
    desk.file("o.txt", "ready");
    assert_eq!(
        successes_of_eight_at_once(&desk, "submit g --as france o.txt"),
        8
    );
    assert_eq!(
        successes_of_eight_at_once(&desk, "resolve g --force --turn 1"),
        1
    );
    assert_eq!(desk.read("games/g/log.jsonl").lines().count(), 10);
}

#[test]
fn the_demo_plays_each_scenario_to_its_end_by_mail() {
    let desk = Desk(TempDir::new().unwrap());
    let list = desk.json("scenario list");
    let scenarios = list.as_array().unwrap();
    assert!(!scenarios.is_empty());
    for scenario in scenarios {
        let name = scenario["name"].as_str().unwrap();
        let printed = desk.ok(&format!("demo {name} --out {name}"));
        let report = printed
            .lines()
            .find(|line| line.ends_with("umpire.html"))
            .unwrap();
        assert!(desk.read(report.trim()).contains("victory to"), "{name}");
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
