//! No mail or turn is lost or done twice when the host breaks: a damaged index, a missing mailbox,
//! a killed process or a full disk.

use std::fs;
use std::path::Path;
use std::time::Duration;

use galloper::tick::{TickRunner, held_mail};
use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::clients::Sent;
use crate::club::{ANN, BOB, Club, DAY, UMPIRE};
use crate::commands::galloper;
use crate::endurance::is_full;
use crate::generate::rng;
use crate::language::BROOK;
use crate::table::id;

/// Replaces `to` with a copy of `from`.
fn copy_folder(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(from).unwrap().map(|file| file.unwrap().path()) {
        let target = to.join(file.file_name().unwrap());
        if file.is_dir() {
            copy_folder(&file, &target);
        } else {
            fs::copy(&file, target).unwrap();
        }
    }
}

fn with_maildir() -> Club {
    give_maildir(Club::unopened(BROOK))
}

fn give_maildir(club: Club) -> Club {
    club.drop_file("galloper.toml", "[mail]\nmaildir = \"Maildir\"");
    fs::create_dir_all(club.home.path("Maildir/new")).unwrap();
    club.tick();
    club
}

/// Damages a file near its start.
fn flip_three_bits(path: &Path, rng: &mut StdRng) {
    let mut bytes = fs::read(path).unwrap();
    let length = bytes.len().min(2000);
    for _ in 0..3 {
        bytes[rng.random_range(0..length)] ^= 1 << rng.random_range(0..8);
    }
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_deleted_stale_or_garbled_index_changes_nothing() {
    for damage in 0..8 {
        let club = with_maildir();
        let mut rng = rng(damage);
        let index = club.home.path("index");
        let stale = club.home.path("stale");
        copy_folder(&index, &stale);
        club.drop_file("Maildir/new/1", club.reply(ANN, "gmail", "fus1: advance 3"));
        let mut sent = Vec::new();
        for time in [
            "2027-01-04T13:00Z",
            "2027-01-04T13:05Z",
            "2027-01-06T20:00Z",
            "2027-01-06T20:05Z",
            "2027-01-07T20:30Z",
            "2027-01-07T20:35Z",
        ] {
            match damage {
                0 => fs::remove_dir_all(&index).unwrap(),
                1 => copy_folder(&stale, &index),
                2 => fs::write(index.join("conf"), "nonsense").unwrap(),
                _ => flip_three_bits(&index.join("db"), &mut rng),
            }
            sent.push(club.tick_at(time).len());
        }
        // An answer; a reminder; two reports and a digest.
        assert_eq!(sent, [1, 0, 1, 0, 3, 0], "damage {damage}");
        assert_eq!(club.turn(), 1, "damage {damage}");
    }
}

#[test]
fn an_index_that_is_cut_short_is_rebuilt_without_a_word() {
    let club = by_the_real_clock();
    let tick = || galloper(club.folder.path(), "tick -q").output().unwrap();
    // Enough hints to fill several of sled's segments, and a snapshot that points into them.
    for number in 0..1500 {
        club.drop_file(
            &format!("Maildir/new/{number:0>100}"),
            "From: cat@example.org\n\nHello",
        );
    }
    tick();
    tick();
    fs::write(club.home.path("index/db"), [7; 999]).unwrap();
    let output = tick();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn a_turn_is_not_resolved_until_the_mailbox_can_be_read() {
    let club = with_maildir();
    club.drop_file("Maildir/new/1", club.reply(ANN, "gmail", "hus: walk 4"));
    fs::rename(club.home.path("Maildir"), club.home.path("away")).unwrap();
    club.wait(10 * DAY);
    assert_eq!(club.try_tick().troubles.len(), 1);
    assert_eq!(club.turn(), 0);
    fs::rename(club.home.path("away"), club.home.path("Maildir")).unwrap();
    assert!(
        club.tick()
            .iter()
            .any(|sent| sent.to == UMPIRE && sent.says("its mail cannot be fetched"))
    );
    assert_eq!(club.turn(), 1);
    assert_eq!(club.y_of("hus"), 800);
}

#[test]
fn only_game_mail_is_kept_from_a_shared_mailbox_and_the_junk_folder_is_read() {
    let club = with_maildir();
    club.drop_file(
        "Maildir/new/1",
        format!("From: {ANN}\nSubject: dinner\n\nShall we meet at the ford on Friday?\n"),
    );
    club.drop_file(
        "Maildir/.Junk/cur/2:2,S",
        club.reply(ANN, "gmail", "hus: walk 4"),
    );
    assert_eq!(club.tick().len(), 1);
    assert_eq!(club.steps("hus"), 1);
    assert_eq!(club.home.path("mail/read").read_dir().unwrap().count(), 1);
    assert!(held_mail(&club.home).unwrap().is_empty());
    assert!(club.home.path("Maildir/new/1").exists());
}

#[test]
fn new_mail_is_found_in_a_large_maildir_that_was_at_rest() {
    let club = with_maildir();
    let new = club.home.path("Maildir/new");
    for number in 0..600 {
        fs::write(
            new.join(format!("old{number}")),
            "From: cat@example.org\n\nHello",
        )
        .unwrap();
    }
    // Not every system lets a folder be dated.
    let _ = fs::File::open(&new).and_then(|folder| folder.set_modified(std::time::UNIX_EPOCH));
    for unit in ["hus", "fus1"] {
        club.tick();
        club.drop_file(
            &format!("Maildir/new/{unit}"),
            club.reply(ANN, "gmail", &format!("{unit}: advance 2")),
        );
        assert_eq!(club.tick().len(), 1);
        assert_eq!(club.steps(unit), 1);
    }
}

#[test]
fn new_mail_is_found_in_an_mbox_that_has_grown_or_been_rewritten() {
    let club = Club::new();
    club.drop_file("galloper.toml", "[mail]\nmbox = \"mbox\"");
    let enveloped = |mail: &str| format!("From someone Mon Jan  4 12:05:00 2027\n{mail}\n");
    let order = |unit: &str| enveloped(&club.reply(ANN, "mailto", &format!("{unit}: advance 2")));
    let other = |length: usize| {
        enveloped(&format!(
            "From: cat@example.org\n\n{}\n",
            "x".repeat(length)
        ))
    };
    let first = order("hus");
    let second = order("fus1");
    let third = order("fus2");
    let begun = other(5000) + &first;
    let grown = begun.clone() + &second + &other(9);
    // A mail client has deleted an early message, so the new mail stands before where reading had
    // got to.
    let rewritten = first + &third + &other(9000);
    for mbox in [begun, grown, rewritten] {
        club.drop_file("mbox", mbox);
        assert_eq!(club.tick().len(), 1);
    }
    assert_eq!(
        ["hus", "fus1", "fus2"].map(|unit| club.steps(unit)),
        [1, 1, 1]
    );
}

#[test]
fn an_mbox_is_split_only_at_envelopes_and_bad_mail_does_not_block_the_rest() {
    let club = Club::new();
    let huge = club.reply(
        BOB,
        "mailto",
        &"a very long line of padding\n".repeat(1_000_000),
    );
    let orders = club.reply(
        ANN,
        "mailto",
        "fus1: advance 3\n\nFrom here on, good luck\n\nguns: unlimber",
    );
    let mbox = ["\u{1}\u{2} not mail\n", &huge, &orders]
        .map(|mail| format!("From someone Mon Jan  4 12:05:00 2027\n{mail}\n"))
        .concat();
    assert_eq!(club.receive(mbox).held, 2);
    assert_eq!(club.steps("fus1"), 1);
    assert_eq!(club.steps("guns"), 1);
    club.tick();
    club.last_to(BOB).assert_says("too large");
    club.last_to(UMPIRE).assert_says("cannot be read as a mail");
}

#[test]
fn a_crash_before_a_mail_is_shelved_or_marked_sent_repeats_only_the_letter() {
    let club = Club::new();
    let answer = club.write(ANN, "fus1: advance 3");
    fs::remove_dir(club.home.path("mail/waiting")).unwrap();
    fs::rename(club.home.path("mail/read"), club.home.path("mail/waiting")).unwrap();
    let path = club.game().record().dir.log();
    let log = fs::read_to_string(&path).unwrap();
    fs::write(&path, &log[..log.len() - 40]).unwrap();
    fs::remove_dir_all(club.home.path("outbox")).unwrap();
    let tally = club.try_tick();
    let mut outbox = club.home.path("outbox").read_dir().unwrap();
    let again = fs::read(outbox.next().unwrap().unwrap().path()).unwrap();
    assert_eq!(tally.read, 0);
    assert_eq!(tally.sent, 1);
    assert_eq!(Sent::parse(again).id, answer.id);
}

/// Puts both players' orders for that turn in the Maildir.
fn deliver_orders(club: &Club, turn: u32) {
    club.drop_file(
        &format!("Maildir/new/a{turn}"),
        club.reply(
            ANN,
            "gmail",
            "hus: walk 1; hold fire\nall infantry hold fire\nguns: hold fire\nready",
        ),
    );
    club.drop_file(
        &format!("Maildir/new/b{turn}"),
        club.reply(BOB, "gmail", "all: hold fire\nready"),
    );
}

/// A club with a Maildir, for tests that start processes: those go by the real clock.
fn by_the_real_clock() -> Club {
    let club = Club::unopened(BROOK);
    club.now.set(Timestamp::now());
    give_maildir(club)
}

/// Runs one more tick. Each turn must then have been played once with the orders of
/// `deliver_orders`, and each mail written once.
fn assert_recovers(club: &Club, turn: u32, mishap: &str) {
    club.now.set(Timestamp::now());
    club.tick();
    let record = club.game().release();
    let battle = record.state.battle();
    assert_eq!(battle.track.turn, turn, "{mishap}");
    let hussars = battle.unit(id("hus")).unwrap();
    assert_eq!(
        hussars.piece.pose.at.y,
        400 + 100 * i64::from(turn),
        "{mishap}"
    );
    // Two briefings, and in each turn two answers and two reports.
    let sent = club
        .sent
        .borrow()
        .iter()
        .filter(|sent| sent.to != UMPIRE)
        .count();
    assert_eq!(sent as u32, 2 + 4 * turn, "{mishap}");
    let findings = galloper::audit::audit(&record.dir, &record.commits).unwrap();
    assert_eq!(findings.verified_rounds as u32, turn, "{mishap}");
}

/// Starts eight ticks, kills each after a moment, and returns how many had not ended by then.
fn kill_eight_ticks(club: &Club, rng: &mut StdRng) -> u32 {
    let mut ticks = Vec::new();
    for _ in 0..8 {
        ticks.push(galloper(club.folder.path(), "tick -q").spawn().unwrap());
    }
    let mut kills = 0;
    for mut tick in ticks {
        std::thread::sleep(Duration::from_millis(rng.random_range(0..25)));
        tick.kill().unwrap();
        let status = tick.wait().unwrap();
        // One that has ended already was not killed, but it must have ended well.
        assert!(cfg!(windows) || status.code().is_none_or(|code| code == 0));
        if !status.success() {
            kills += 1;
        }
    }
    kills
}

#[test]
fn eight_ticks_at_once_that_are_killed_at_random_lose_and_repeat_nothing() {
    let mut kills = 0;
    let mut rng = rng(1);
    let enough_kills = if is_full() { 1000 } else { 60 };
    while kills < enough_kills {
        let club = by_the_real_clock();
        for turn in 1..=3 {
            deliver_orders(&club, turn);
            for _ in 0..3 {
                kills += kill_eight_ticks(&club, &mut rng);
            }
            assert_recovers(&club, turn, "killed");
        }
    }
}

/// Plays a turn of a new game, with strace injecting `mishap` into those system calls of its first
/// tick. Returns whether the tick got as far as the mishap.
#[cfg(target_os = "linux")]
fn assert_recovers_from_strace(calls: &str, mishap: &str) -> bool {
    let club = by_the_real_clock();
    deliver_orders(&club, 1);
    let output = std::process::Command::new("strace")
        .arg("-o")
        .arg(club.home.path("trace"))
        .args(["-e", &format!("trace={calls}"), "-e", mishap])
        .args([env!("CARGO_BIN_EXE_galloper"), "tick", "-q", "--home"])
        .arg(club.folder.path())
        .output()
        .unwrap();
    assert_ne!(output.status.code(), Some(101), "{mishap} made it panic");
    assert_recovers(&club, 1, mishap);
    let trace = fs::read_to_string(club.home.path("trace")).unwrap();
    trace.contains("INJECTED") || trace.contains("killed by")
}

/// strace stops a tick at each of its system calls that change a file: by killing it, or by filling
/// the disk from then on.
#[cfg(target_os = "linux")]
#[test]
fn a_crash_or_a_full_disk_at_any_write_between_receiving_and_sending_loses_nothing() {
    let probe = std::process::Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status();
    if !probe.is_ok_and(|status| status.success()) {
        crate::browser::skip("strace");
        return;
    }
    let stride = if is_full() { 1 } else { 5 };
    let mut mishaps = 0;
    for (fault, onward) in [("signal=KILL", ""), ("error=ENOSPC", "+")] {
        for calls in [
            "write",
            "pwrite64",
            "ftruncate",
            "fsync",
            "fdatasync",
            "?rename,?renameat,?renameat2",
            "?mkdir,?mkdirat",
        ] {
            for nth in (1..).step_by(stride) {
                let mishap = format!("inject={calls}:{fault}:when={nth}{onward}");
                let was_stopped = assert_recovers_from_strace(calls, &mishap);
                if !was_stopped {
                    // A tick makes fewer of these calls than that.
                    break;
                }
                mishaps += 1;
            }
        }
    }
    assert!(mishaps > 20, "only {mishaps} ticks were stopped");
    eprintln!("{mishaps} ticks were stopped");
}

#[test]
fn a_reply_to_a_round_that_the_log_lacks_pauses_the_game_until_it_is_resumed_with_new_dice() {
    let club = Club::new();
    let game = club.home.path("games/brook");
    let backup = club.home.path("backup");
    copy_folder(&game, &backup);
    club.force_round();
    club.tick();
    let reply = club.reply(ANN, "gmail", "fus1: advance 3");
    copy_folder(&backup, &game);
    // The whole machine was put back, so only the players know better.
    fs::remove_dir_all(club.home.path("marks")).unwrap();
    let promised = club.state().round.unwrap().opening.commitment;
    club.receive(&reply);
    club.tick_at("2027-02-01T12:00Z");
    club.last_to(UMPIRE).assert_says("the game is paused");
    assert_eq!(club.turn(), 0);
    assert_eq!(club.steps("fus1"), 0);
    club.game().resume(None, club.now.get()).unwrap();
    let opening = club.state().round.unwrap().opening;
    assert!(opening.round > 2);
    assert_ne!(opening.commitment, promised);
}

#[test]
fn a_damaged_game_holds_up_no_other_and_its_mail_waits() {
    let club = Club::new();
    let reply = club.reply(ANN, "gmail", "fus1: advance 3");
    let path = club.game().record().dir.log();
    let log = fs::read_to_string(&path).unwrap();
    fs::write(&path, log.replacen("Hussars", "Hussarz", 1)).unwrap();
    club.start("other", BROOK);
    TickRunner::open(&club.home, &|| club.now.get())
        .unwrap()
        .receive(&[club.drop_file("in.eml", reply)])
        .unwrap();
    let tally = club.try_tick();
    assert!(
        tally.troubles[0].cause.contains("log.jsonl:1:"),
        "{tally:?}"
    );
    assert_eq!(tally.sent, 3, "{tally:?}");
    fs::write(&path, log).unwrap();
    club.tick();
    assert_eq!(club.steps("fus1"), 1);
}

#[cfg(unix)]
#[test]
fn mail_goes_through_sendmail_and_is_kept_while_that_fails() {
    use std::os::unix::fs::PermissionsExt;
    let club = Club::unopened(BROOK);
    let program = club.home.path("sendmail");
    let spool = club.home.path("spool");
    club.drop_file(
        "galloper.toml",
        format!("[mail]\naddress = \"games@example.org\"\nsendmail = {program:?}"),
    );
    assert_eq!(club.try_tick().sent, 0);
    assert_eq!(club.state().deadline(), None);
    fs::write(
        &program,
        format!("#!/bin/sh\necho \"$@\" >> {spool:?}; cat > /dev/null"),
    )
    .unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(
        galloper(club.folder.path(), "tick -q")
            .status()
            .unwrap()
            .success()
    );
    let spool = fs::read_to_string(spool).unwrap();
    assert_eq!(spool.matches(ANN).count(), 1);
    assert_eq!(spool.matches(BOB).count(), 1);
}

#[test]
fn a_password_never_crosses_the_network_in_clear_or_reaches_an_error() {
    let club = Club::unopened(BROOK);
    let server = "[mail]\naddress = \"games@example.org\"\n[mail.smtp]\n\
        host = \"mail.invalid\"\nport = 25\nsecurity = \"none\"\n";
    for (line, cause) in [
        ("password_command = \"echo hunter2\"", "unencrypted"),
        ("password = \"hunter2\"", "cannot be kept in this file"),
        ("password_env = hunter2", "galloper.toml:7"),
    ] {
        club.drop_file("galloper.toml", format!("{server}{line}"));
        let output = galloper(club.folder.path(), "tick").output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains(cause), "{error}");
        assert!(!error.contains("hunter2"), "{error}");
    }
}
