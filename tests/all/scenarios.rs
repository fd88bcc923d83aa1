//! Broken scenario files: each is refused with its line and cause, and none causes a panic.

use galloper::dice::Digest;
use galloper::game::{Format, opening, render, scenario_source};
use galloper::rules::{built_in_scenarios, play_round, read_scenario};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::battles::seeds;
use crate::generate::rng;
use crate::language::BROOK;

/// Replaces `good` in `text` with `bad`. The error must point at that line, and have `words` in it.
#[track_caller]
fn assert_blamed(text: &str, good: &str, bad: &str, words: &str) {
    let (before, _) = text.split_once(good).unwrap();
    let line = before.matches('\n').count() + 1;
    let broken = text.replacen(good, bad, 1);
    let error = read_scenario(&broken, Some("s.toml"))
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with(&format!("s.toml:{line}:")),
        "{bad}: {error}"
    );
    assert!(error.contains(words), "{bad}: {error}");
    assert!(error.contains('^'), "{bad}: {error}");
}

#[test]
fn a_mistake_is_blamed_on_its_own_line_with_its_cause() {
    let mistakes = [
        ("turns = 18", "turns = \"many\"", "expected a whole number"),
        ("turns = 18", "turns = 0", "from 1 to 1000"),
        ("turns = 18", "trns = 18", "Did you mean \"turns\"?"),
        (
            "rules = \"rifle\"",
            "rules = \"rifel\"",
            "Did you mean \"rifle\"?",
        ),
        ("width = 72", "width = 2001", "from 12 to 2000"),
        ("edge = \"south\"", "edge = \"east\"", "opposite edges"),
        ("id = \"france\"", "id = \"umpire\"", "is taken"),
        ("id = \"france\"", "id = \"../x\"", "cannot be an id"),
        ("id = \"jag\"", "id = \"B2\"", "reads as a grid square"),
        ("id = \"jag\"", "id = \"FUS-1\"", "reads the same"),
        ("id = \"jag\"", "id = \"all\"", "meaning of its own"),
        (
            "kind = \"cavalry\"",
            "kind = \"cavalery\"",
            "Did you mean \"cavalry\"?",
        ),
        ("bases = 4", "bases = 7", "from 4 to 6"),
        (
            "formation = \"skirmish\"",
            "formation = \"foragers\"",
            "infantry cannot be",
        ),
        (
            "weapon = \"rifled\"",
            "weapon = \"laser\"",
            "rifled, smoothbore, mitrailleuse",
        ),
        ("at = [64, 4]", "at = [74, 4]", "off the table"),
        ("at = [64, 4]", "at = [64, 4, 1]", "a place"),
        ("at = [64, 4]", "at = [nan, 4]", "a length must be"),
        ("at = [64, 4]", "at = [44, 6]", "hus stands on top of fus2"),
        ("at = [36, 24]", "at = [36, 30]", "not on a stream"),
        (
            "[[32, 37], [43, 37], [43, 44], [32, 44]]",
            "[[32, 37], [43, 45], [43, 37], [32, 44]]",
            "crosses itself",
        ),
        ("[[16, 40], [30, 40]]", "[[16, 40]]", "two different points"),
        ("name = \"7e Dragons\"", "name = \"7e Dragons", "string"),
        ("[table]", "house.confirm_on = 7\n[table]", "from 1 to 6"),
        (
            "[table]",
            "house.confim_on = 3\n[table]",
            "Did you mean \"confirm_on\"?",
        ),
    ];
    for (good, bad, words) in mistakes {
        assert_blamed(BROOK, good, bad, words);
    }
}

#[test]
fn a_bad_ladder_or_board_is_blamed_on_its_line() {
    let text = scenario_source("wissembourg").unwrap();
    let mistakes = [
        (
            "break_percent = 80",
            "shooting = [{ rung = 2 }, { rung = 1 }]",
            "rung 1 comes after rung 2",
        ),
        ("break_percent = 80", "melee = []", "1 to 20 rungs"),
        (
            "break_percent = 80",
            "rallying = [{ rung = 0, active = { heal = 1 } }]",
            "unknown field `heal`",
        ),
        ("break_percent = 80", "stick_length = 30", "no house value"),
        (
            "grid = \"hexes\"",
            "grid = \"squares\"",
            "not played on that",
        ),
        (
            "[\"J3\", \"J4\"]",
            "[\"J3\", \"J6\"]",
            "do not make one area",
        ),
        ("grade = 3", "marksmen = true", "means nothing"),
        ("arrives = 2", "arrives = 17", "from 1 to 16"),
        ("at = \"F1\"", "at = \"D1\"", "stands on top of"),
    ];
    for (good, bad, words) in mistakes {
        assert_blamed(&text, good, bad, words);
    }
}

#[test]
fn too_many_units_are_refused() {
    let unit = "[[unit]]\nid = \"x\"\nside = \"france\"\nkind = \"infantry\"\nat = [1, 1]\n";
    let text = format!("{BROOK}{}", unit.repeat(5000));
    let error = read_scenario(&text, Some("s.toml")).unwrap_err();
    assert!(error.to_string().contains("The limit is 5000"));
}

const ODD_VALUES: &[&str] = &[
    "0",
    "1",
    "12",
    "47.99",
    "2000",
    "-1",
    "1e300",
    "\"\"",
    "\"é”\"",
    "[]",
    "[0, 0]",
    "true",
    "\"A1\"",
    "\"line\"",
    "\"river\"",
    "“x”",
    "'''",
];

/// The line blanked, cut short, with other digits, or with an odd value.
fn damaged(rng: &mut StdRng, line: &str) -> String {
    let value = ODD_VALUES.choose(rng).unwrap();
    let damage = rng.random_range(0..4);
    let Some((key, _)) = line.split_once('=') else {
        return String::new();
    };
    match damage {
        0 => String::new(),
        1 => line.chars().take(rng.random_range(0..40)).collect(),
        2 => line.replacen(char::is_numeric, &rng.random_range(0..10).to_string(), 2),
        _ => format!("{key}= {value}"),
    }
}

#[test]
fn fuzzed_scenarios_are_refused_or_can_be_drawn_and_played() {
    let mut played = 0;
    for seed in seeds(300) {
        let mut rng = rng(seed);
        let text = built_in_scenarios().choose(&mut rng).unwrap().text;
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let index = rng.random_range(0..lines.len());
        lines[index] = damaged(&mut rng, &lines[index]);
        let Ok(scenario) = read_scenario(&lines.join("\n"), Some("s.toml")) else {
            continue;
        };
        let mut state = opening("g", scenario).unwrap();
        let (battle, _) = play_round(state.battle().clone(), &mut Digest::default()).unwrap();
        state.table.current_mut().battle = battle;
        assert!(render(&state.view(None), Format::Html).unwrap().len() > 1000);
        played += 1;
    }
    assert!(played > 10);
}
