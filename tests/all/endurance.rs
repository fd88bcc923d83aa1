//! Plays many games by mail for a long time, while mail goes astray, servers fail and ticks crash.
//! Then checks that nothing was lost, done twice or shown to the wrong player.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::net::TcpListener;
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
use crate::host::FOG;
use crate::rogues::Connection;

const SIDES: [&str; 2] = ["north", "south"];
const TICKS_PER_DAY: usize = 4;
const TICK_INTERVAL: SignedDuration = SignedDuration::from_hours(24 / TICKS_PER_DAY as i64);
/// For these last days nobody writes and nothing fails, so that all mail on its way comes in.
const CALM_DAYS: usize = 20;
/// A game that is slower than this has stalled. Its deadlines are a week apart.
const MOST_DAYS_PER_ROUND: usize = 12;

/// `GALLOPER_ENDURANCE=1` runs the tests of endurance at their full length.
pub fn is_full() -> bool {
    std::env::var_os("GALLOPER_ENDURANCE").is_some()
}

/// An SMTP server that fails at random for as long as `is_flaky` is set.
struct FlakyServer {
    port: u16,
    is_flaky: Arc<AtomicBool>,
    delivered: mpsc::Receiver<Vec<u8>>,
}

impl FlakyServer {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (sender, delivered) = mpsc::channel();
        let is_flaky = Arc::new(AtomicBool::new(true));
        let server = Self {
            port: listener.local_addr().unwrap().port(),
            is_flaky: is_flaky.clone(),
            delivered,
        };
        std::thread::spawn(move || {
            let mut rng = rng(1);
            for stream in listener.incoming().flatten() {
                let fails = || is_flaky.load(Ordering::SeqCst) && rng.random_ratio(1, 40);
                let _ = serve_smtp(Connection::new(stream), fails, &sender);
            }
        });
        server
    }
}

/// One SMTP session, which may turn a mail away, or take it and hang up without saying so.
fn serve_smtp(
    mut client: Connection,
    mut fails: impl FnMut() -> bool,
    delivered: &mpsc::Sender<Vec<u8>>,
) -> std::io::Result<()> {
    client.say(if fails() { "421 busy" } else { "220 ready" })?;
    loop {
        let line = client.read_line()?;
        match &line[..4] {
            "RCPT" if fails() => client.say("452 mailbox full")?,
            "DATA" => {
                delivered.send(client.read_mail()?.into()).unwrap();
                if fails() {
                    return Ok(());
                }
                client.say("250 taken")?;
            }
            _ => client.say("250 ok")?,
        }
    }
}

fn address(side: &str, game: impl std::fmt::Display) -> String {
    format!("{side}{game}@example.org")
}

fn side_of(address: &str) -> &'static str {
    if address.starts_with("north") {
        "north"
    } else {
        "south"
    }
}

fn first_unit(side: &str) -> &'static str {
    if side == "north" { "blue0" } else { "red0" }
}

/// A number that this side writes into all its orders, and that the other must never read.
fn watchword(side: &str) -> u32 {
    if side == "north" { 7771 } else { 3337 }
}

struct MailInTransit {
    arrives: Timestamp,
    raw: Vec<u8>,
}

/// The players, and the mail that is on its way from them.
struct Players {
    rng: StdRng,
    in_transit: Vec<MailInTransit>,
    /// The orders of each mail that arrives whole, by its Message-ID.
    written: BTreeMap<String, String>,
}

impl Players {
    /// Replies with orders. The reply may be lost, mangled, repeated or late.
    fn answer(&mut self, report: &Sent, now: Timestamp) {
        let soon = now + self.random_delay(5);
        let written = now + self.random_delay(200);
        let late = written.max(now + self.random_delay(400));

        let side = side_of(&report.to);
        let unit = first_unit(side);
        let facing = self.rng.random_range(1..360);
        let orders = format!(
            "{unit}: face {facing}\n{unit} if losses {}: halt",
            watchword(side)
        );
        let signal = ["", "ready"].choose(&mut self.rng).unwrap();
        let typed = format!("{orders}\nall: hold fire\n{signal}");
        let client = CLIENTS.choose(&mut self.rng).unwrap();
        let mail = clients::reply(report, &clients::body(client, report, &typed), written);

        match self.rng.random_range(0..20) {
            0 => return,
            1 => {
                self.send(soon, format!("Auto-Submitted: auto-replied\n{mail}"));
                return;
            }
            2 => {
                let mangled = self.mangle(mail);
                self.send(written, mangled);
                return;
            }
            3 | 4 => self.send(late, format!("Received: again\n{mail}")),
            _ => {}
        }
        self.written
            .insert(Sent::parse(mail.clone().into()).id, orders);
        let arrives = if self.rng.random_ratio(1, 10) {
            late
        } else {
            written
        };
        self.send(arrives, mail);
    }

    fn random_delay(&mut self, limit_in_hours: i64) -> SignedDuration {
        SignedDuration::from_hours(self.rng.random_range(1..limit_in_hours))
    }

    /// Cuts some bytes out of a mail, in or near its headers.
    fn mangle(&mut self, mail: String) -> Vec<u8> {
        let mut bytes = mail.into_bytes();
        let start = self.rng.random_range(0..bytes.len().min(600));
        let end = bytes.len().min(start + self.rng.random_range(1..300));
        bytes.drain(start..end);
        bytes
    }

    fn send(&mut self, arrives: Timestamp, raw: impl Into<Vec<u8>>) {
        self.in_transit.push(MailInTransit {
            arrives,
            raw: raw.into(),
        });
    }
}

/// What is kept of a mail that a player received.
struct Received {
    to: String,
    subject: String,
    in_reply_to: Option<String>,
    receipt: String,
    has_own_orders: bool,
}

impl Received {
    /// Checks that the mail went to the right player, and shows nothing of the enemy's orders.
    fn inspect(sent: &Sent) -> Self {
        let reply_key = ReplyKey::in_subject(&sent.subject).unwrap();
        let side = side_of(&sent.to);
        let enemy = if side == "north" { "south" } else { "north" };
        assert_eq!(sent.to, address(side, &reply_key.game[1..]));

        let has_orders_of = |side: &str| {
            let watchword = format!(" {} ", watchword(side));
            sent.text.contains(&watchword) || sent.html.contains(&watchword)
        };
        let is_headed_for =
            |side: &str| sent.html.to_lowercase().contains(&format!("· {side}</p>"));
        assert!(is_headed_for(side), "{}: {}", sent.to, sent.text);
        assert!(!is_headed_for(enemy), "{}: {}", sent.to, sent.text);
        assert!(!has_orders_of(enemy), "{}: {}", sent.to, sent.text);

        let mail = mail_parser::MessageParser::default()
            .parse(&sent.raw)
            .unwrap();
        Self {
            to: sent.to.clone(),
            subject: sent.subject.clone(),
            in_reply_to: mail
                .in_reply_to()
                .and_then(|ids| ids.iter().last())
                .map(str::to_owned),
            receipt: sent.receipt().to_owned(),
            has_own_orders: has_orders_of(side),
        }
    }

    fn is_report(&self) -> bool {
        self.subject.contains(" of 200 [") || self.subject.contains(": the end [")
    }
}

/// What a crashing tick unwinds with, to tell it from a real panic.
struct Crash;

/// A home with its games, its mail server and its players.
struct Simulation {
    home: Home,
    now: Timestamp,
    server: FlakyServer,
    players: Players,
    /// Decides what breaks on the host.
    rng: StdRng,
    games_at_once: u64,
    /// The day on which each game began. Whenever one ends, another takes its place.
    start_days: Vec<usize>,
    received: Vec<Received>,
    /// The Message-IDs of `received`. A mail may be sent twice, but is read once.
    received_ids: BTreeSet<String>,
    arrivals: usize,
    crashes: usize,
    troubles: usize,
}

impl Simulation {
    fn new(home: Home, games_at_once: u64) -> Self {
        let server = FlakyServer::start();
        let port = server.port;
        let settings = format!(
            "[mail]\naddress = 'games@example.org'\nmaildir = 'Maildir'\n[mail.smtp]\n\
             host = '127.0.0.1'\nport = {port}\nsecurity = 'none'"
        );
        write_file(&home.path("galloper.toml"), settings).unwrap();
        fs::create_dir_all(home.path("Maildir/new")).unwrap();
        let mut simulation = Self {
            home,
            now: "2027-01-04T12:00Z".parse().unwrap(),
            server,
            players: Players {
                rng: rng(2),
                in_transit: Vec::new(),
                written: BTreeMap::new(),
            },
            rng: rng(3),
            games_at_once,
            start_days: Vec::new(),
            received: Vec::new(),
            received_ids: BTreeSet::new(),
            arrivals: 0,
            crashes: 0,
            troubles: 0,
        };
        for _ in 0..games_at_once {
            simulation.start_game(0);
        }
        simulation
    }

    fn start_game(&mut self, day: usize) {
        let game = self.start_days.len() as u64;
        let rules = GAMES[game as usize % GAMES.len()];
        let scenario = generate::scenario(&mut rng(game), rules, 2, 200)
            .text()
            .replace("\"live\"", "\"sealed\"");
        let fog = if game.is_multiple_of(2) { FOG } else { "" };
        let schedule = Some("every 7 days at 20:00 Europe/London");
        let setup = Setup {
            name: format!("g{game}"),
            plan: GameSource::pasted(&format!("{fog}{scenario}")).unwrap(),
            players: SIDES
                .map(|side| (side.to_owned(), address(side, game)))
                .into(),
            zones: Vec::new(),
            pace: Schedule::parse(schedule, &Config::default()).unwrap(),
            seed: Some(game.to_string()),
        };
        Game::create(&self.home, setup, self.now).unwrap();
        self.start_days.push(day);
    }

    /// Runs a tick in which anything may fail, and has the players answer their reports.
    fn rough_step(&mut self, day: usize) {
        self.advance_clock();
        self.tick_with_mishaps();
        for sent in self.collect_sent_mail() {
            if side_of(&sent.to) == "north" && sent.subject.contains(": the end [") {
                self.start_game(day);
            }
            if sent.subject.contains(" of 200") || sent.subject.contains("briefing") {
                self.players.answer(&sent, self.now);
            }
        }
    }

    /// Runs a tick in which nothing fails, and after which nobody writes.
    fn calm_step(&mut self) {
        self.server.is_flaky.store(false, Ordering::SeqCst);
        self.advance_clock();
        let tally = TickRunner::open(&self.home, &|| self.now)
            .unwrap()
            .tick()
            .unwrap();
        assert_eq!(tally.troubles, []);
        self.collect_sent_mail();
    }

    /// Moves on to the next tick, and puts the mail that has arrived by then in the Maildir.
    fn advance_clock(&mut self) {
        self.now += TICK_INTERVAL;
        let now = self.now;
        for mail in self
            .players
            .in_transit
            .extract_if(.., |mail| mail.arrives <= now)
        {
            self.arrivals += 1;
            let path = self.home.path(format!("Maildir/new/{:06}", self.arrivals));
            fs::write(&path, mail.raw).unwrap();
            let file = fs::File::options().write(true).open(&path).unwrap();
            file.set_modified(mail.arrives.try_into().unwrap()).unwrap();
        }
    }

    fn tick_with_mishaps(&mut self) {
        let maildir = self.home.path("Maildir");
        let elsewhere = self.home.path("away");
        let is_mailbox_away = self.rng.random_ratio(1, 15);
        if is_mailbox_away {
            fs::rename(&maildir, &elsewhere).unwrap();
        }
        if self.rng.random_ratio(1, 30) {
            // There may be no index yet.
            let _ = fs::write(self.home.path("index/db"), [7; 999]);
        }
        let crash_at = if self.rng.random_ratio(1, 3) {
            Some(self.rng.random_range(0..8 + self.games_at_once / 2))
        } else {
            None
        };
        self.tick(crash_at);
        if is_mailbox_away {
            fs::rename(&elsewhere, &maildir).unwrap();
        }
    }

    /// A tick reads the clock between its steps, so a clock that panics at the reading `crash_at`
    /// is a crash at any of them.
    fn tick(&mut self, crash_at: Option<u64>) {
        let readings = Cell::new(0);
        let now = self.now;
        let clock = || {
            let reading = readings.get();
            readings.set(reading + 1);
            if crash_at == Some(reading) {
                resume_unwind(Box::new(Crash));
            }
            now
        };
        match catch_unwind(AssertUnwindSafe(|| {
            TickRunner::open(&self.home, &clock)?.tick()
        })) {
            Ok(tally) => self.troubles += tally.unwrap().troubles.len(),
            Err(cause) if cause.is::<Crash>() => self.crashes += 1,
            Err(cause) => resume_unwind(cause),
        }
    }

    /// Inspects and returns the mail that has newly reached the players.
    fn collect_sent_mail(&mut self) -> Vec<Sent> {
        let mut fresh = Vec::new();
        for sent in self.server.delivered.try_iter().map(Sent::parse) {
            if sent.to != "games@example.org" && self.received_ids.insert(sent.id.clone()) {
                self.received.push(Received::inspect(&sent));
                fresh.push(sent);
            }
        }
        fresh
    }
}

/// What the logs of all the games hold.
#[derive(Default)]
struct Logged {
    rounds: usize,
    /// The text of each submission, by the Message-ID of its mail.
    submissions: BTreeMap<String, String>,
    receipts: BTreeSet<String>,
}

impl Logged {
    /// Takes in one game's log, checks that it repeats nothing, and returns its number of rounds.
    fn add(&mut self, name: &str, record: &Record, players: &Players) -> usize {
        let mut resolved = Vec::new();
        for commit in &record.commits {
            let mail = commit
                .private
                .as_ref()
                .and_then(|private| private.mail.as_ref());
            let message_id = mail.and_then(|mail| mail.message_id.as_ref());
            for entry in &commit.entries {
                self.receipts.insert(commit.hash.to_string());
                if let Entry::Resolved(resolution) = entry {
                    resolved.push(resolution.round);
                }
                if let Entry::Submitted(submission) = entry
                    && let Some(id) = message_id
                {
                    let text = submission.text.replace('\u{a0}', " ");
                    let is_first = self.submissions.insert(id.clone(), text).is_none();
                    assert!(
                        is_first || !players.written.contains_key(id),
                        "{id} was taken twice"
                    );
                }
            }
        }
        let each_once: Vec<u32> = (1..=resolved.len() as u32).collect();
        assert_eq!(resolved, each_once, "{name}");
        self.rounds += resolved.len();
        resolved.len()
    }
}

fn assert_no_key_is_shared(received: &[Received]) {
    let mut owners = BTreeMap::new();
    for mail in received {
        let key = ReplyKey::in_subject(&mail.subject).unwrap().key;
        let owner = owners.entry(key).or_insert(&mail.to);
        assert_eq!(**owner, mail.to, "a key went to two players");
    }
}

/// Checks that each game passes its audit, kept going, and reported every round to both players.
fn check_games(simulation: &Simulation, days: usize) -> Logged {
    let mut logged = Logged::default();
    for (game, start_day) in simulation.start_days.iter().enumerate() {
        let name = format!("g{game}");
        let record = Record::read(&simulation.home, &name).unwrap();
        let rounds = logged.add(&name, &record, &simulation.players);
        let findings = galloper::audit::audit(&record.dir, &record.commits).unwrap();
        assert_eq!(findings.verified_rounds, rounds);
        let fewest_rounds = (days - start_day) / MOST_DAYS_PER_ROUND;
        assert!(
            rounds >= fewest_rounds || record.state.table.is_over(),
            "{name} stalled at round {rounds}"
        );
        for side in SIDES {
            let to = address(side, game);
            let reports = simulation
                .received
                .iter()
                .filter(|mail| mail.to == to && mail.is_report());
            assert_eq!(reports.count(), rounds, "{to}");
        }
    }
    logged
}

/// Checks that each whole mail was answered, and that its orders were stored just if the answer
/// says so. Returns how many were acknowledged.
fn check_answers(simulation: &Simulation, logged: &Logged) -> usize {
    let mut answers = BTreeMap::new();
    for mail in &simulation.received {
        if let Some(id) = &mail.in_reply_to {
            answers.insert(id, &mail.subject);
        }
    }
    let mut acknowledged = 0;
    for (id, orders) in &simulation.players.written {
        let Some(subject) = answers.get(id) else {
            panic!("{id} was never answered")
        };
        let stored = logged.submissions.get(id);
        // An order to a unit that has since been destroyed is refused, and the answer says so.
        if subject.contains("a line was NOT read") {
            assert!(stored.is_some(), "{subject}");
            continue;
        }
        let is_taken = subject.contains("orders received");
        let is_refused = subject.contains("no orders taken") || subject.contains("is over");
        assert!(is_taken || is_refused, "{subject}");
        let is_stored = stored.is_some_and(|text| text.contains(orders));
        assert_eq!(is_stored, is_taken, "{subject}: {orders}, {stored:?}");
        if is_taken {
            acknowledged += 1;
        }
    }
    acknowledged
}

#[test]
fn games_by_mail_outlast_bad_mail_failing_servers_and_crashes() {
    let games_at_once = if is_full() { 100 } else { 5 };
    let days = if is_full() { 365 } else { 60 };
    let folder = tempfile::TempDir::new().unwrap();
    let home = Home::new(Some(folder.path().to_owned())).unwrap();
    let mut simulation = Simulation::new(home, games_at_once);

    for step in 0..days * TICKS_PER_DAY {
        simulation.rough_step(step / TICKS_PER_DAY);
    }
    for _ in 0..CALM_DAYS * TICKS_PER_DAY {
        simulation.calm_step();
    }

    let Simulation {
        received,
        arrivals,
        crashes,
        troubles,
        ..
    } = &simulation;
    assert_no_key_is_shared(received);
    let logged = check_games(&simulation, days);
    assert!(
        received
            .iter()
            .all(|mail| logged.receipts.contains(&mail.receipt))
    );
    assert!(received.iter().any(|mail| mail.has_own_orders));
    let acknowledged = check_answers(&simulation, &logged);
    let rounds = logged.rounds;
    assert!(acknowledged > rounds / 2, "only {acknowledged} orders");
    assert!(*crashes > 3, "only {crashes} crashes");
    assert!(*troubles > 10, "only {troubles} troubles");
    eprintln!(
        "{} games, {rounds} rounds, {arrivals} mails in, {} out, {acknowledged} \
         orders acknowledged, {crashes} crashes, {troubles} troubles",
        simulation.start_days.len(),
        received.len()
    );
}
