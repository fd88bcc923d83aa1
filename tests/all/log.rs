//! The log and the dice.

use std::fs;

use galloper::dice::{Dice, Digest};
use galloper::game::Record;
use galloper::store::Home;
use rand::RngExt;

use crate::battles::seeds;
use crate::commands::Desk;
use crate::generate::rng;
use crate::language::BROOK;

const LOG: &str = "games/g/log.jsonl";

fn played() -> Desk {
    let desk = Desk::with(BROOK);
    desk.submit("prussia", "all: advance 9");
    (0..2).for_each(|_| drop(desk.ok("resolve g --force")));
    desk
}

fn read(desk: &Desk) -> galloper::error::Result<Record> {
    Record::read(&Home::new(Some(desk.0.path().to_owned())).unwrap(), "g")
}

#[test]
fn dice_match_those_worked_out_with_pythons_hmac() {
    assert_eq!(
        Digest([7; 32]).roll("fire/a/hit-1", 40, 6),
        [
            2, 4, 5, 6, 2, 4, 1, 1, 6, 3, 2, 3, 1, 3, 2, 3, 2, 6, 5, 2, 1, 6, 2, 4, 4, 1, 3, 2, 5,
            2, 1, 5, 2, 5, 6, 6, 6, 5, 2, 1
        ]
    );
    assert_eq!(
        Digest([7; 32]).roll("melee/a/climb", 8, 3),
        [1, 2, 1, 2, 2, 2, 2, 3]
    );
}

#[test]
fn each_secret_is_promised_a_report_before_it_is_shown() {
    let desk = played();
    let record = read(&desk).unwrap();
    let secret = record.state.table.current().latest_rounds[0]
        .record
        .resolution
        .secret
        .unwrap();
    let earlier = desk.ok("report g --as france --turn 1");
    assert!(
        earlier.contains(&Digest::of(secret.0).to_string())
            && !earlier.contains(&secret.to_string())
    );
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
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(
            &record
                .dir
                .path
                .join("secret")
                .metadata()
                .unwrap()
                .permissions()
        ) & 0o777,
        0o600
    );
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
    assert_eq!(
        ["a", "c"].map(|game| desk.ok(&format!("report {game}")).contains("chosen seed")),
        [true, false]
    );
}

#[test]
fn any_flipped_bit_is_an_error_that_names_its_line() {
    let desk = played();
    let log = desk.read(LOG).into_bytes();
    for seed in seeds(400) {
        let (mut bytes, mut rng) = (log.clone(), rng(seed));
        let at = rng.random_range(0..log.len());
        bytes[at] ^= 1 << rng.random_range(0..8);
        desk.file(LOG, bytes);
        let line = log[..at].iter().filter(|&&byte| byte == b'\n').count() + 1;
        let error = read(&desk)
            .err()
            .unwrap_or_else(|| panic!("seed {seed}: damage at byte {at} went unseen"));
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
    let (log, table) = (desk.read(LOG), desk.ok("show g --json"));
    let start = log.trim_end().rfind('\n').unwrap() + 1;
    for end in start + 1..log.len() - 1 {
        desk.file(LOG, &log.as_bytes()[..end]);
        assert_eq!(
            read(&desk)
                .unwrap_or_else(|error| panic!("cut at {end}: {error}"))
                .state
                .battle()
                .track
                .turn,
            1
        );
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
    assert_eq!(
        fs::read_to_string(
            files
                .find(|file| file.to_string_lossy().contains("torn"))
                .unwrap()
        )
        .unwrap(),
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
    assert_eq!(
        desk.unit("show g", "guns")["at"],
        serde_json::json!([54, 10])
    );
}

/// Each log in `tests/logs` was written by a release, and has beside it the table that it ended with.
#[test]
fn frozen_logs_open_whole() {
    let desk = Desk::with(BROOK);
    let logs = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logs"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let logs: Vec<_> = logs
        .filter(|path| path.extension().unwrap() == "jsonl")
        .collect();
    assert!(!logs.is_empty());
    for path in logs {
        desk.file(LOG, fs::read(&path).unwrap());
        let (now, then) = (
            desk.json("show g"),
            serde_json::from_slice::<serde_json::Value>(
                &fs::read(path.with_extension("json")).unwrap(),
            )
            .unwrap(),
        );
        assert_eq!(
            [&now["turn"], &now["score"], &now["winner"]],
            [&then["turn"], &then["score"], &then["winner"]],
            "{path:?}"
        );
        for (place, unit) in then["units"].as_array().unwrap().iter().enumerate() {
            unit.as_object().unwrap().iter().for_each(|(key, value)| {
                assert_eq!(&now["units"][place][key], value, "{path:?}: {key}")
            });
        }
        (0..=now["turn"].as_u64().unwrap())
            .for_each(|turn| drop(desk.ok(&format!("report g --turn {turn}"))));
    }
}
