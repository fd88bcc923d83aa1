//! Many games by mail for a long time, with everything going wrong that can.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use galloper::email::{Config, ReplyKey, Schedule};
use galloper::game::{Game, GameSource, Record, Setup};
use galloper::history::Entry;
use galloper::store::{Home, write_file};
use galloper::tick::TickRunner;
use jiff::{SignedDuration, Timestamp};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::clients::{self, CLIENTS, Sent};
use crate::generate::{self, GAMES, rng};

/// `GALLOPER_ENDURANCE=1` runs the tests of endurance at their full length.
pub fn is_full() -> bool {
    std::env::var_os("GALLOPER_ENDURANCE").is_some()
}

/// One SMTP session, which may turn a mail away, or take it and hang up without saying so.
fn converse(
    stream: &TcpStream,
    mut fails: impl FnMut() -> bool,
    delivered: &mpsc::Sender<Vec<u8>>,
) -> std::io::Result<()> {
    let (mut reader, say) = (BufReader::new(stream), |line: &str| {
        { stream }.write_all(format!("{line}\r\n").as_bytes())
    });
    let mut hear = || {
        #[cfg(target_os = "linux")]
        std::os::linux::net::TcpStreamExt::set_quickack(stream, true)?;
        let mut line = String::new();
        if reader.read_line(&mut line)? == 0 {
            Err(std::io::Error::other("hung up"))
        } else {
            Ok(line)
        }
    };
    say(if fails() { "421 busy" } else { "220 ready" })?;
    loop {
        match &hear()?[..4] {
            "RCPT" if fails() => say("452 mailbox full")?,
            "DATA" => {
                say("354 go on")?;
                let mut mail = String::new();
                while let Some(line) = Some(hear()?).filter(|line| line != ".\r\n") {
                    mail += line.strip_prefix('.').unwrap_or(&line);
                }
                delivered.send(mail.into()).unwrap();
                if fails() {
                    return Ok(());
                } else {
                    say("250 taken")?
                }
            }
            _ => say("250 ok")?,
        }
    }
}

/// What each side writes into every order, and the other must never read.
fn watchword(address: &str) -> (&'static str, u32) {
    if address.starts_with("north") {
        ("blue", 7771)
    } else {
        ("red", 3337)
    }
}

/// The players, and the mail that is on its way from them.
struct Players {
    rng: StdRng,
    /// Each with when it arrives.
    on_the_way: Vec<(Timestamp, Vec<u8>)>,
    /// The orders of each mail that arrives whole, by its Message-ID.
    written: BTreeMap<String, String>,
}

impl Players {
    fn answer(&mut self, report: &Sent, now: Timestamp) {
        let (rng, (unit, watchword)) = (&mut self.rng, watchword(&report.to));
        let mut after = |most: i64| now + SignedDuration::from_hours(rng.random_range(1..most));
        let (soon, written, late) = (after(5), after(200), after(400));
        let orders = format!(
            "{unit}0: face {}\n{unit}0 if losses {watchword}: halt",
            rng.random_range(1..360)
        );
        let typed = format!(
            "{orders}\nall: hold fire\n{}",
            ["", "ready"].choose(rng).unwrap()
        );
        let mail = clients::reply(
            report,
            &clients::body(CLIENTS.choose(rng).unwrap(), report, &typed),
            written,
        );
        match rng.random_range(0..20) {
            0 => return,
            1 => {
                return self
                    .on_the_way
                    .push((soon, format!("Auto-Submitted: auto-replied\n{mail}").into()));
            }
            2 => {
                let (cut, mut mangled) =
                    (rng.random_range(0..mail.len().min(600)), mail.into_bytes());
                mangled.drain(cut..(cut + rng.random_range(1..300)).min(mangled.len()));
                return self.on_the_way.push((written, mangled));
            }
            3 | 4 => self
                .on_the_way
                .push((late.max(written), format!("Received: again\n{mail}").into())),
            _ => {}
        }
        self.written
            .insert(Sent::parse(mail.clone().into()).id, orders);
        self.on_the_way.push((
            if rng.random_ratio(1, 10) {
                late.max(written)
            } else {
                written
            },
            mail.into(),
        ));
    }
}

/// What is kept of a mail that a player got.
struct Got {
    to: String,
    subject: String,
    answers: Option<String>,
    receipt: String,
    has_own_orders: bool,
}

fn inspect(sent: &Sent) -> Got {
    let (token, side) = (ReplyKey::in_subject(&sent.subject).unwrap(), &sent.to[..5]);
    assert_eq!(sent.to, format!("{side}{}@example.org", &token.game[1..]));
    let enemy = if side == "north" { "south" } else { "north" };
    let has_orders_of = |side: &str| {
        [&sent.text, &sent.html]
            .iter()
            .any(|text| text.contains(&format!(" {} ", watchword(side).1)))
    };
    let is_read_by = |side: &str| sent.html.to_lowercase().contains(&format!("· {side}</p>"));
    assert!(
        is_read_by(side) && !is_read_by(enemy) && !has_orders_of(enemy),
        "{}: {}",
        sent.to,
        sent.text
    );
    let whole = mail_parser::MessageParser::default()
        .parse(&sent.raw)
        .unwrap();
    Got {
        to: sent.to.clone(),
        subject: sent.subject.clone(),
        answers: whole
            .in_reply_to()
            .and_then(|ids| ids.iter().last())
            .map(str::to_owned),
        receipt: sent
            .text
            .rsplit_once("Receipt")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .to_owned(),
        has_own_orders: has_orders_of(side),
    }
}

#[test]
fn games_by_mail_outlast_bad_mail_failing_servers_and_crashes() {
    let (games, days) = if is_full() { (100, 365) } else { (5, 60) };
    let folder = tempfile::TempDir::new().unwrap();
    let (home, mut now) = (
        Home::new(Some(folder.path().to_owned())).unwrap(),
        "2027-01-04T12:00Z".parse::<Timestamp>().unwrap(),
    );
    let (listener, (delivered, inbox)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let (port, is_stormy) = (
        listener.local_addr().unwrap().port(),
        Arc::new(AtomicBool::new(true)),
    );
    let weather = is_stormy.clone();
    std::thread::spawn(move || {
        let mut rng = rng(1);
        for stream in listener.incoming().flatten() {
            let _ = converse(
                &stream,
                || weather.load(Ordering::SeqCst) && rng.random_ratio(1, 40),
                &delivered,
            );
        }
    });
    let settings = format!(
        "[mail]\naddress = 'games@example.org'\nmaildir = 'Maildir'\n[mail.smtp]\nhost = '127.0.0.1'\nport = {port}\nsecurity = 'none'"
    );
    write_file(&home.path("galloper.toml"), settings).unwrap();
    fs::create_dir_all(home.path("Maildir/new")).unwrap();
    let start = |game: u64, now: Timestamp| {
        let text =
            generate::scenario(&mut rng(game), GAMES[game as usize % GAMES.len()], 2, 200).text();
        let fog = if game.is_multiple_of(2) {
            crate::host::FOG
        } else {
            ""
        };
        let plan = GameSource::pasted(&format!("{fog}{}", text.replace("\"live\"", "\"sealed\"")))
            .unwrap();
        let players = ["north", "south"]
            .map(|side| (side.to_owned(), format!("{side}{game}@example.org")))
            .into();
        let pace = Schedule::parse(
            Some("every 7 days at 20:00 Europe/London"),
            &Config::default(),
        )
        .unwrap();
        let setup = Setup {
            name: format!("g{game}"),
            plan,
            players,
            zones: Vec::new(),
            pace,
            seed: Some(game.to_string()),
        };
        Game::create(&home, setup, now).unwrap();
    };
    (0..games).for_each(|game| start(game, now));
    // The day on which each game began. Whenever one ends, another takes its place.
    let mut begun = vec![0; games as usize];

    let mut players = Players {
        rng: rng(2),
        on_the_way: Vec::new(),
        written: BTreeMap::new(),
    };
    let (mut got, mut known, mut chance) = (Vec::new(), BTreeSet::new(), rng(3));
    let (mut arrivals, mut crashes, mut troubles) = (0, 0, 0);
    // For the last twenty days nobody writes and nothing fails, so that all that is on its way comes in.
    for step in 0..(days + 20) * 4 {
        let is_calm = step >= days * 4;
        is_stormy.store(!is_calm, Ordering::SeqCst);
        now += SignedDuration::from_hours(6);
        for (time, mail) in players.on_the_way.extract_if(.., |(time, _)| *time <= now) {
            arrivals += 1;
            let path = home.path(format!("Maildir/new/{arrivals:06}"));
            fs::write(&path, mail)
                .and_then(|()| {
                    fs::File::options()
                        .write(true)
                        .open(&path)?
                        .set_modified(time.try_into().unwrap())
                })
                .unwrap();
        }
        let is_cut_off = !is_calm && chance.random_ratio(1, 15);
        let places = if is_cut_off {
            [home.path("Maildir"), home.path("away")]
        } else {
            [0, 1].map(|_| home.path("Maildir"))
        };
        fs::rename(&places[0], &places[1]).unwrap();
        if !is_calm && chance.random_ratio(1, 30) {
            let _ = fs::write(home.path("index/db"), [7; 999]);
        }
        // A pass asks the time between each of its steps, so a clock that panics is a crash at any of them.
        let fuse = Cell::new(if !is_calm && chance.random_ratio(1, 3) {
            chance.random_range(0..8 + games / 2)
        } else {
            u64::MAX
        });
        let clock = || {
            if fuse.replace(fuse.get().wrapping_sub(1)) == 0 {
                resume_unwind(Box::new(()))
            } else {
                now
            }
        };
        match catch_unwind(AssertUnwindSafe(|| TickRunner::open(&home, &clock)?.tick())) {
            Ok(tally) => {
                let found = tally.unwrap().troubles;
                assert!(!is_calm || found.is_empty(), "{found:?}");
                troubles += found.len();
            }
            Err(cause) if cause.is::<()>() => crashes += 1,
            Err(cause) => resume_unwind(cause),
        }
        fs::rename(&places[1], &places[0]).unwrap();
        for sent in inbox
            .try_iter()
            .map(Sent::parse)
            .filter(|sent| sent.to != "games@example.org" && known.insert(sent.id.clone()))
        {
            got.push(inspect(&sent));
            if !is_calm && sent.to.starts_with("north") && sent.subject.contains(": the end [") {
                start(begun.len() as u64, now);
                begun.push(step / 4);
            }
            if !is_calm && (sent.subject.contains(" of 200") || sent.subject.contains("briefing")) {
                players.answer(&sent, now);
            }
        }
    }

    let (mut rounds, mut stored, mut receipts) = (0, BTreeMap::new(), BTreeSet::new());
    let keys: BTreeSet<_> = got
        .iter()
        .map(|got| (ReplyKey::in_subject(&got.subject).unwrap().key, &got.to))
        .collect();
    assert_eq!(
        keys.len(),
        keys.iter()
            .map(|(key, _)| key)
            .collect::<BTreeSet<_>>()
            .len(),
        "a key went to two players"
    );
    for (game, day) in begun.iter().enumerate() {
        let record = Record::read(&home, &format!("g{game}")).unwrap();
        let entries = record
            .commits
            .iter()
            .flat_map(|commit| commit.entries.iter().map(move |entry| (commit, entry)));
        let mut resolved = Vec::new();
        for (commit, entry) in entries {
            receipts.insert(commit.hash.to_string());
            match (
                entry,
                commit
                    .private
                    .as_ref()
                    .and_then(|private| private.mail.as_ref()?.message_id.clone()),
            ) {
                (Entry::Resolved(resolution), _) => resolved.push(resolution.round),
                (Entry::Submitted(submission), Some(id)) => {
                    let is_first = stored
                        .insert(id.clone(), submission.text.replace('\u{a0}', " "))
                        .is_none();
                    assert!(
                        is_first || !players.written.contains_key(&id),
                        "{id} was taken twice"
                    );
                }
                _ => {}
            }
        }
        assert_eq!(
            resolved,
            (1..=resolved.len() as u32).collect::<Vec<_>>(),
            "g{game}"
        );
        assert_eq!(
            galloper::audit::audit(&record.dir, &record.commits)
                .unwrap()
                .verified_rounds,
            resolved.len()
        );
        assert!(
            resolved.len() >= (days - day) / 12 || record.state.table.is_over(),
            "g{game} stalled at round {}",
            resolved.len()
        );
        for to in ["north", "south"].map(|side| format!("{side}{game}@example.org")) {
            let is_report = |got: &&Got| {
                got.to == to
                    && [" of 200 [", ": the end ["]
                        .iter()
                        .any(|words| got.subject.contains(words))
            };
            assert_eq!(got.iter().filter(is_report).count(), resolved.len(), "{to}");
        }
        rounds += resolved.len();
    }
    assert!(
        got.iter().all(|got| receipts.contains(&got.receipt))
            && got.iter().any(|got| got.has_own_orders)
    );
    let answers: BTreeMap<&str, &Got> = got
        .iter()
        .filter_map(|got| Some((got.answers.as_deref()?, got)))
        .collect();
    let mut acknowledged = 0;
    for (id, orders) in &players.written {
        let answer = answers
            .get(id.as_str())
            .unwrap_or_else(|| panic!("{id} was never answered"));
        // An order to a unit that has since been destroyed is refused, and the answer says so.
        if answer.subject.contains("a line was NOT read") {
            assert!(stored.contains_key(id), "{}", answer.subject);
            continue;
        }
        let is_taken = answer.subject.contains("orders received");
        assert!(
            is_taken
                || ["no orders taken", "is over"]
                    .iter()
                    .any(|words| answer.subject.contains(words)),
            "{}",
            answer.subject
        );
        assert_eq!(
            stored.get(id).is_some_and(|text| text.contains(orders)),
            is_taken,
            "{}: {orders}, {:?}",
            answer.subject,
            stored.get(id)
        );
        acknowledged += usize::from(is_taken);
    }
    assert!(
        acknowledged > rounds / 2 && crashes > 3 && troubles > 10,
        "too little happened: {acknowledged}, {crashes}, {troubles}"
    );
    eprintln!(
        "{} games, {rounds} rounds, {arrivals} mails in, {} out, {acknowledged} orders acknowledged, {crashes} crashes, {troubles} troubles",
        begun.len(),
        got.len()
    );
}
