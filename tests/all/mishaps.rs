//! Nothing is lost or done twice, whatever breaks.

use std::fs;
use std::path::Path;

use galloper::tick::held_mail;
use rand::RngExt;

use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::commands::galloper;
use crate::endurance::is_full;
use crate::generate::rng;
use crate::language::BROOK;

fn copy(from: &Path, to: &Path) {
    let _ = fs::remove_dir_all(to);
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(from).unwrap().map(|file| file.unwrap().path()) {
        let target = to.join(file.file_name().unwrap());
        if file.is_dir() {
            copy(&file, &target);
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

#[test]
fn a_deleted_stale_or_garbled_index_changes_nothing() {
    for damage in 0..8 {
        let (club, mut rng) = (with_maildir(), rng(damage));
        let (index, stale) = (club.home.path("index"), club.home.path("stale"));
        copy(&index, &stale);
        let spoil = |rng: &mut rand::rngs::StdRng| match damage {
            0 => fs::remove_dir_all(&index).unwrap(),
            1 => copy(&stale, &index),
            2 => fs::write(index.join("conf"), "nonsense").unwrap(),
            _ => {
                let mut bytes = fs::read(index.join("db")).unwrap();
                let length = bytes.len().min(2000);
                (0..3).for_each(|_| {
                    bytes[rng.random_range(0..length)] ^= 1 << rng.random_range(0..8)
                });
                fs::write(index.join("db"), bytes).unwrap();
            }
        };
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
            spoil(&mut rng);
            sent.push(club.tick_at(time).len());
        }
        // An answer; a reminder; two reports and a digest.
        assert_eq!(
            (sent, club.state().battle().track.turn),
            (vec![1, 0, 1, 0, 3, 0], 1),
            "damage {damage}"
        );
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
    (0..2).for_each(|_| drop(tick()));
    fs::write(club.home.path("index/db"), [7; 999]).unwrap();
    let output = tick();
    assert_eq!(
        (
            output.status.code(),
            String::from_utf8_lossy(&output.stderr).as_ref()
        ),
        (Some(0), "")
    );
}

#[test]
fn a_turn_is_not_resolved_until_the_mailbox_can_be_read() {
    let club = with_maildir();
    club.drop_file("Maildir/new/1", club.reply(ANN, "gmail", "hus: walk 4"));
    fs::rename(club.home.path("Maildir"), club.home.path("away")).unwrap();
    club.wait(10 * 24 * 60);
    assert_eq!(
        (
            club.try_tick().troubles.len(),
            club.state().battle().track.turn
        ),
        (1, 0)
    );
    fs::rename(club.home.path("away"), club.home.path("Maildir")).unwrap();
    assert!(
        club.tick()
            .iter()
            .any(|sent| sent.to == UMPIRE && sent.says("its mail cannot be fetched"))
    );
    assert_eq!(
        (
            club.state().battle().track.turn,
            club.state()
                .battle()
                .unit(crate::table::id("hus"))
                .unwrap()
                .piece
                .pose
                .at
                .y
        ),
        (1, 800)
    );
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
    assert_eq!(
        (
            club.tick().len(),
            club.steps("hus"),
            club.home.path("mail/read").read_dir().unwrap().count()
        ),
        (1, 1, 1)
    );
    assert!(held_mail(&club.home).unwrap().is_empty() && club.home.path("Maildir/new/1").exists());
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
    fs::File::open(&new)
        .and_then(|folder| folder.set_modified(std::time::UNIX_EPOCH))
        .ok();
    for unit in ["hus", "fus1"] {
        club.tick();
        club.drop_file(
            &format!("Maildir/new/{unit}"),
            club.reply(ANN, "gmail", &format!("{unit}: advance 2")),
        );
        assert_eq!((club.tick().len(), club.steps(unit)), (1, 1));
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
    let (first, second, third) = (order("hus"), order("fus1"), order("fus2"));
    // In the last, a mail client has deleted an early message, and the new mail stands before where reading had got to.
    for mbox in [
        other(5000) + &first,
        other(5000) + &first + &second + &other(9),
        first.clone() + &third + &other(9000),
    ] {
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
    assert_eq!(
        (
            club.receive(mbox).held,
            club.steps("fus1"),
            club.steps("guns")
        ),
        (2, 1, 1)
    );
    club.tick();
    assert!(
        club.last_to(BOB).says("too large")
            && club.last_to(UMPIRE).says("cannot be read as a mail")
    );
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
    let again = fs::read(
        club.home
            .path("outbox")
            .read_dir()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path(),
    )
    .unwrap();
    assert_eq!(
        (
            tally.read,
            tally.sent,
            crate::clients::Sent::parse(again).id
        ),
        (0, 1, answer.id)
    );
}

/// A game with both players' orders waiting in a Maildir. Processes go by the real clock.
fn with_orders_waiting(club: &Club, turn: u32) {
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

fn by_the_real_clock() -> Club {
    let club = Club::unopened(BROOK);
    club.now.set(jiff::Timestamp::now());
    give_maildir(club)
}

/// After one more pass, each turn has been played once with those orders, and each mail written once.
fn assert_recovers(club: &Club, turn: u32, mishap: &str) {
    club.now.set(jiff::Timestamp::now());
    club.tick();
    let record = club.game().release();
    let (battle, sent) = (
        &record.state.battle(),
        club.sent
            .borrow()
            .iter()
            .filter(|sent| sent.to != UMPIRE)
            .count() as u32,
    );
    // Two briefings, and in each turn two answers and two reports.
    let found = (
        battle.track.turn,
        battle
            .unit(crate::table::id("hus"))
            .unwrap()
            .piece
            .pose
            .at
            .y,
        sent,
    );
    assert_eq!(
        found,
        (turn, 400 + 100 * i64::from(turn), 2 + 4 * turn),
        "{mishap}"
    );
    assert_eq!(
        galloper::audit::audit(&record.dir, &record.commits)
            .unwrap()
            .verified_rounds as u32,
        turn,
        "{mishap}"
    );
}

#[test]
fn eight_ticks_at_once_that_are_killed_at_random_lose_and_repeat_nothing() {
    let (mut kills, mut rng) = (0, rng(1));
    while kills < if is_full() { 1000 } else { 60 } {
        let club = by_the_real_clock();
        for turn in 1..=3 {
            with_orders_waiting(&club, turn);
            for _ in 0..3 {
                let ticks: Vec<_> = (0..8)
                    .map(|_| galloper(club.folder.path(), "tick -q").spawn().unwrap())
                    .collect();
                for mut tick in ticks {
                    std::thread::sleep(std::time::Duration::from_millis(rng.random_range(0..25)));
                    // One that has ended already was not killed, but it must have ended well.
                    let status = tick.kill().and_then(|()| tick.wait()).unwrap();
                    assert!(cfg!(windows) || status.code().is_none_or(|code| code == 0));
                    kills += u32::from(!status.success());
                }
            }
            assert_recovers(&club, turn, "killed");
        }
    }
}

/// strace stops a pass at each of its system calls that change a file: by killing it, or by filling the disk from then on.
#[cfg(target_os = "linux")]
#[test]
fn a_crash_or_a_full_disk_at_any_write_between_receiving_and_sending_loses_nothing() {
    if !std::process::Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status()
        .is_ok_and(|status| status.success())
    {
        return crate::browser::skip("strace");
    }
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
            for nth in (1..).step_by(if is_full() { 1 } else { 5 }) {
                let (club, mishap) = (
                    by_the_real_clock(),
                    format!("inject={calls}:{fault}:when={nth}{onward}"),
                );
                with_orders_waiting(&club, 1);
                let mut strace = std::process::Command::new("strace");
                strace.arg("-o").arg(club.home.path("trace")).args([
                    "-e",
                    &format!("trace={calls}"),
                    "-e",
                    &mishap,
                ]);
                let output = strace
                    .args([env!("CARGO_BIN_EXE_galloper"), "tick", "-q", "--home"])
                    .arg(club.folder.path())
                    .output()
                    .unwrap();
                assert_ne!(output.status.code(), Some(101), "{mishap} made it panic");
                assert_recovers(&club, 1, &mishap);
                let trace = fs::read_to_string(club.home.path("trace")).unwrap();
                if !trace.contains("INJECTED") && !trace.contains("killed by") {
                    break;
                }
                mishaps += 1;
            }
        }
    }
    assert!(mishaps > 20, "only {mishaps} passes were stopped");
    eprintln!("{mishaps} passes were stopped");
}

#[test]
fn a_reply_to_a_round_that_the_log_lacks_pauses_the_game_until_it_is_resumed_with_new_dice() {
    let club = Club::new();
    let (game, backup) = (club.home.path("games/brook"), club.home.path("backup"));
    copy(&game, &backup);
    club.game().resolve(None, true, club.now.get()).unwrap();
    club.tick();
    let reply = club.reply(ANN, "gmail", "fus1: advance 3");
    copy(&backup, &game);
    // The whole machine was put back, so only the players know better.
    fs::remove_dir_all(club.home.path("marks")).unwrap();
    let promised = club.state().round.unwrap().opening.commitment;
    club.receive(&reply);
    club.tick_at("2027-02-01T12:00Z");
    assert!(
        club.last_to(UMPIRE).says("the game is paused")
            && club.state().battle().track.turn == 0
            && club.steps("fus1") == 0
    );
    club.game().resume(None, club.now.get()).unwrap();
    let opening = club.state().round.unwrap().opening;
    assert!(opening.round > 2 && opening.commitment != promised);
}

#[test]
fn a_damaged_game_holds_up_no_other_and_its_mail_waits() {
    let club = Club::new();
    let reply = club.reply(ANN, "gmail", "fus1: advance 3");
    let path = club.game().record().dir.log();
    let log = fs::read_to_string(&path).unwrap();
    fs::write(&path, log.replacen("Hussars", "Hussarz", 1)).unwrap();
    club.start("other", BROOK);
    galloper::tick::TickRunner::open(&club.home, &|| club.now.get())
        .unwrap()
        .receive(&[club.drop_file("in.eml", reply)])
        .unwrap();
    let tally = club.try_tick();
    assert!(
        tally.troubles[0].cause.contains("log.jsonl:1:") && tally.sent == 3,
        "{tally:?}"
    );
    fs::write(&path, log).unwrap();
    club.tick();
    assert_eq!(club.steps("fus1"), 1);
}

#[cfg(unix)]
#[test]
fn mail_goes_through_sendmail_and_is_kept_while_that_fails() {
    use std::os::unix::fs::PermissionsExt;
    let club = Club::unopened(BROOK);
    let (program, spool) = (club.home.path("sendmail"), club.home.path("spool"));
    club.drop_file(
        "galloper.toml",
        format!("[mail]\naddress = \"games@example.org\"\nsendmail = {program:?}"),
    );
    assert_eq!((club.try_tick().sent, club.state().deadline()), (0, None));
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
    assert_eq!(
        [ANN, BOB].map(|player| spool.matches(player).count()),
        [1, 1]
    );
}

#[test]
fn a_password_never_crosses_the_network_in_clear_or_reaches_an_error() {
    let club = Club::unopened(BROOK);
    let server = "[mail]\naddress = \"games@example.org\"\n[mail.smtp]\nhost = \"mail.invalid\"\nport = 25\nsecurity = \"none\"\n";
    for (line, cause) in [
        ("password_command = \"echo hunter2\"", "unencrypted"),
        ("password = \"hunter2\"", "cannot be kept in this file"),
        ("password_env = hunter2", "galloper.toml:7"),
    ] {
        club.drop_file("galloper.toml", format!("{server}{line}"));
        let error = String::from_utf8(
            galloper(club.folder.path(), "tick")
                .output()
                .unwrap()
                .stderr,
        )
        .unwrap();
        assert!(
            error.contains(cause) && !error.contains("hunter2"),
            "{error}"
        );
    }
}
