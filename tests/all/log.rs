//! A game's log and dice: dice are promised before they are shown, and damage to a log is found.

use std::fs;

use galloper::dice::{Dice, Digest};
use galloper::game::Record;
use galloper::store::Home;
use rand::RngExt;
use serde_json::{Value, json};

use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::rng;
use crate::language::BROOK;
use galloper::history::Entry;
use galloper::model::Event;

const LOG: &str = "games/g/log.jsonl";

/// A game with two turns played.
fn played() -> Desk {
    let desk = Desk::with(BROOK);
    desk.submit("prussia", "all: advance 9");
    desk.ok("resolve g --force");
    desk.ok("resolve g --force");
    desk
}

fn read(desk: &Desk) -> galloper::error::Result<Record> {
    Record::read(&Home::new(Some(desk.0.path().to_owned())).unwrap(), "g")
}

#[test]
fn dice_match_those_worked_out_with_pythons_hmac() {
    let expected = [
        2, 4, 5, 6, 2, 4, 1, 1, 6, 3, 2, 3, 1, 3, 2, 3, 2, 6, 5, 2, 1, 6, 2, 4, 4, 1, 3, 2, 5, 2,
        1, 5, 2, 5, 6, 6, 6, 5, 2, 1,
    ];
    assert_eq!(Digest([7; 32]).roll("fire/a/hit-1", 40, 6), expected);
    assert_eq!(
        Digest([7; 32]).roll("melee/a/climb", 8, 3),
        [1, 2, 1, 2, 2, 2, 2, 3]
    );
}

#[test]
fn each_secret_is_promised_a_report_before_it_is_shown() {
    let desk = played();
    let record = read(&desk).unwrap();
    let round = &record.state.table.current().latest_rounds[0];
    let secret = round.record.resolution.secret.unwrap();
    let earlier = desk.ok("report g --as france --turn 1");
    assert!(earlier.contains(&Digest::of(secret.0).to_string()));
    assert!(!earlier.contains(&secret.to_string()));
    assert!(
        desk.ok("report g --as france --turn 2")
            .contains(&secret.to_string())
    );
    assert!(
        !desk
            .read(LOG)
            .contains(&record.dir.secrets().unwrap().dice.to_string())
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let metadata = record.dir.path.join("secret").metadata().unwrap();
        assert_eq!(metadata.permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_seed_fixes_the_dice_and_without_one_they_differ() {
    let desk = Desk::with(BROOK);
    let promise = |name: &str, seed: &str| {
        desk.ok(&format!("new {name} --scenario s.toml {seed}"));
        desk.ok(&format!("report {name}"))
            .lines()
            .nth_back(2)
            .unwrap()
            .to_owned()
    };
    assert_eq!(promise("a", "--seed x"), promise("b", "--seed x"));
    assert_ne!(promise("c", ""), promise("d", ""));
    assert!(desk.ok("report a").contains("chosen seed"));
    assert!(!desk.ok("report c").contains("chosen seed"));
}

#[test]
fn any_flipped_bit_is_an_error_that_names_its_line() {
    let desk = played();
    let log = desk.read(LOG).into_bytes();
    for seed in seeds(400) {
        let mut bytes = log.clone();
        let mut rng = rng(seed);
        let at = rng.random_range(0..log.len());
        bytes[at] ^= 1 << rng.random_range(0..8);
        desk.file(LOG, bytes);
        let line = log[..at].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let Err(error) = read(&desk) else {
            panic!("seed {seed}: damage at byte {at} went unseen");
        };
        assert!(
            error.cause.contains(&format!("log.jsonl:{line}:")),
            "seed {seed}: {error}"
        );
    }
}

#[test]
fn a_missing_or_moved_line_is_an_error_and_nothing_is_written() {
    let desk = played();
    let log = desk.read(LOG);
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    for (order, line) in [
        ([0, 2, 3].as_slice(), 2),
        (&[0, 1, 3, 2], 3),
        (&[1, 2, 3], 1),
        (&[], 1),
    ] {
        let damaged: String = order.iter().map(|&n| lines[n]).collect();
        desk.file(LOG, &damaged);
        desk.refuses("resolve g --force", &format!("log.jsonl:{line}:"));
        assert_eq!(desk.read(LOG), damaged);
    }
}

#[test]
fn a_torn_last_line_is_set_aside_on_the_next_write() {
    let desk = played();
    let log = desk.read(LOG);
    let table = desk.ok("show g --json");
    let start = log.trim_end().rfind('\n').unwrap() + 1;
    for end in start + 1..log.len() - 1 {
        desk.file(LOG, &log.as_bytes()[..end]);
        let record = read(&desk).unwrap_or_else(|error| panic!("cut at {end}: {error}"));
        assert_eq!(record.state.battle().track.turn, 1);
    }
    desk.ok("resolve g --force");
    assert_eq!(
        desk.ok("show g --json"),
        table,
        "the same round gives the same dice"
    );
    let mut files = fs::read_dir(desk.0.path().join("games/g"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let set_aside = files
        .find(|file| file.to_string_lossy().contains("torn"))
        .unwrap();
    assert_eq!(
        fs::read_to_string(set_aside).unwrap(),
        log[start..log.len() - 2]
    );
}

#[test]
fn a_log_whose_line_ends_an_editor_changed_still_opens() {
    let desk = played();
    desk.file(LOG, desk.read(LOG).replace('\n', "\r\n").trim_end());
    desk.ok("resolve g --force");
    assert_eq!(read(&desk).unwrap().state.battle().track.turn, 3);
}

#[test]
fn editing_the_scenario_file_does_not_change_a_running_game() {
    let desk = Desk::with(&format!("{BROOK}\n[house]\nlimbered_move = 5"));
    desk.file("s.toml", "");
    desk.submit("prussia", "guns: advance 20");
    desk.submit("france", "all: hold fire");
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "guns")["at"], json!([54, 10]));
}

fn frozen_logs() -> Vec<std::path::PathBuf> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs");
    let logs: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().unwrap() == "jsonl")
        .collect();
    assert!(!logs.is_empty());
    logs
}

/// Formats 1 to 3 had events of their own for each rule set. The text of the logs says what each
/// should come to.
#[test]
fn old_events_keep_their_dice_and_are_still_told() {
    // Each old event, and what a listing says of it.
    const TOLD_AS: [(&str, &str); 7] = [
        ("{\"long_range\":", "long-range fire from"),
        ("{\"hits\":{", "after losing"),
        ("{\"nerve\":{", "or less ("),
        ("{\"climbed\":", "reaching rung"),
        ("{\"struck\":{", "[P7]"),
        ("{\"roundshot\":", "fired roundshot at"),
        ("{\"canister\":", "fired canister at"),
    ];
    let desk = Desk::with(BROOK);
    let mut totals = [0; TOLD_AS.len()];
    for path in frozen_logs() {
        let text = fs::read_to_string(&path).unwrap();
        desk.file(LOG, &text);
        let mut rolls = 0;
        for entry in read(&desk)
            .unwrap()
            .commits
            .iter()
            .flat_map(|commit| &commit.entries)
        {
            if let Entry::Resolved(resolution) = entry {
                rolls += resolution.events.iter().flat_map(Event::rolls).count();
            }
        }
        assert_eq!(rolls, text.matches("\"label\":").count(), "{path:?}");

        let rows = desk.json("log g");
        let rows = rows.as_array().unwrap().iter();
        let told: Vec<String> = rows
            .filter(|row| row["kind"] != "result")
            .map(Value::to_string)
            .collect();
        for ((stored, words), total) in TOLD_AS.into_iter().zip(&mut totals) {
            let times = text.matches(stored).count();
            assert_eq!(
                told.iter().filter(|row| row.contains(words)).count(),
                times,
                "{path:?}: {words}"
            );
            *total += times;
        }
    }
    assert!(!totals.contains(&0), "{totals:?}");
}

/// Each log in `tests/logs` was written in an earlier format, and has its final table beside it.
#[test]
fn frozen_logs_open_whole() {
    let desk = Desk::with(BROOK);
    for path in frozen_logs() {
        desk.file(LOG, fs::read(&path).unwrap());
        let shown = desk.json("show g");
        let frozen = fs::read(path.with_extension("json")).unwrap();
        let frozen: Value = serde_json::from_slice(&frozen).unwrap();
        for key in ["turn", "score", "winner"] {
            assert_eq!(shown[key], frozen[key], "{path:?}: {key}");
        }
        let units = frozen["units"].as_array().unwrap();
        assert!(!units.is_empty(), "{path:?}");
        for (index, unit) in units.iter().enumerate() {
            for (key, value) in unit.as_object().unwrap() {
                assert_eq!(&shown["units"][index][key], value, "{path:?}: {key}");
            }
        }
        for turn in 0..=shown["turn"].as_u64().unwrap() {
            desk.ok(&format!("report g --turn {turn}"));
        }
    }
}

#[test]
fn old_orders_for_units_called_commander_and_base_are_left_alone() {
    let orders = json!({ "submitted": { "orders": { "commander": { "plain": {} }, "base": { "plain": {} } } } });
    let mut upgraded = orders.clone();
    <Entry as galloper::store::chain::Upgrade>::upgrade(&mut upgraded);
    assert_eq!(upgraded, orders);
}
