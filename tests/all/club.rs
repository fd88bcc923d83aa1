//! A home with one game played by mail, an outbox, and a clock that the test moves. Most tests of
//! mail start from here.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use galloper::email::{Config, Schedule};
use galloper::game::{Game, GameSource, Record, Setup};
use galloper::history::State;
use galloper::store::Home;
use galloper::tick::{TickRunner, TickSummary};
use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

use crate::clients::{self, Sent};
use crate::language::BROOK;
use crate::table::id;

pub const ANN: &str = "ann@example.org";
pub const BOB: &str = "bob@example.org";
pub const UMPIRE: &str = "umpire@galloper.invalid";

/// A day, in the minutes that [`Club::wait`] takes.
pub const DAY: i64 = 24 * 60;

pub struct Club {
    pub folder: TempDir,
    pub home: Home,
    pub now: Cell<Timestamp>,
    /// The files of the outbox that are already in `sent`.
    seen: RefCell<BTreeSet<PathBuf>>,
    pub sent: RefCell<Vec<Sent>>,
}

impl Club {
    /// It is noon on Monday 4 January 2027, and the game `brook` has not sent its briefings yet.
    pub fn unopened(scenario: &str) -> Self {
        Self::unopened_at("2027-01-04T12:00Z".parse().unwrap(), scenario)
    }

    /// By the true clock, for `serve`, which would otherwise find the deadline past.
    pub fn today() -> Self {
        let club = Self::unopened_at(Timestamp::now() - SignedDuration::from_mins(10), BROOK);
        club.tick();
        club
    }

    fn unopened_at(now: Timestamp, scenario: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let home = Home::new(Some(folder.path().to_owned())).unwrap();
        let club = Self {
            folder,
            home,
            now: Cell::new(now),
            seen: RefCell::default(),
            sent: RefCell::default(),
        };
        club.start("brook", scenario);
        club
    }

    /// The game `brook`, with its briefings sent.
    pub fn new() -> Self {
        let club = Self::unopened(BROOK);
        club.tick();
        club
    }

    /// Ann plays the first commander, and Bob the last.
    pub fn start(&self, name: &str, scenario: &str) {
        let source = match scenario {
            "august-1870" => GameSource::load(scenario).unwrap(),
            text => GameSource::Battle(galloper::rules::read_scenario(text, Some("test")).unwrap()),
        };
        let commanders = &source.first().commanders;
        let players = vec![
            (commanders.first().unwrap().id.to_string(), ANN.to_owned()),
            (commanders.last().unwrap().id.to_string(), BOB.to_owned()),
        ];
        let schedule = Some("every 3 days at 20:00 Europe/London");
        let setup = Setup {
            name: name.to_owned(),
            plan: source,
            players,
            zones: Vec::new(),
            pace: Schedule::parse(schedule, &Config::default()).unwrap(),
            seed: Some("test".to_owned()),
        };
        Game::create(&self.home, setup, self.now.get()).unwrap();
    }

    pub fn wait(&self, minutes: i64) {
        self.now
            .set(self.now.get() + SignedDuration::from_mins(minutes));
    }

    /// Runs a tick that may have troubles.
    pub fn try_tick(&self) -> TickSummary {
        TickRunner::open(&self.home, &|| self.now.get())
            .unwrap()
            .tick()
            .unwrap()
    }

    /// Runs a tick that must go well, and returns the mail that it sent.
    pub fn tick(&self) -> Vec<Sent> {
        assert_eq!(self.try_tick().troubles, []);
        let mut fresh = Vec::new();
        for file in self.outbox_files() {
            let is_new = self.seen.borrow_mut().insert(file.clone());
            if is_new {
                fresh.push(Sent::parse(fs::read(file).unwrap()));
            }
        }
        self.sent.borrow_mut().extend(fresh.clone());
        fresh
    }

    fn outbox_files(&self) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(self.home.path("outbox")) else {
            return Vec::new();
        };
        let mut files: Vec<PathBuf> = entries
            .map(|entry| entry.unwrap().path())
            .filter(|file| file.extension().is_some())
            .collect();
        files.sort();
        files
    }

    pub fn tick_at(&self, time: &str) -> Vec<Sent> {
        self.now.set(time.parse().unwrap());
        self.tick()
    }

    pub fn last_to(&self, address: &str) -> Sent {
        self.sent
            .borrow()
            .iter()
            .rfind(|sent| sent.to == address)
            .unwrap()
            .clone()
    }

    /// Every mail that has gone to that address, oldest first.
    pub fn mail_to(&self, address: &str) -> Vec<Sent> {
        self.sent
            .borrow()
            .iter()
            .filter(|sent| sent.to == address)
            .cloned()
            .collect()
    }

    /// Writes a file that is dated by the test's clock.
    pub fn drop_file(&self, name: &str, raw: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home.path(name);
        galloper::store::write_file(&path, raw).unwrap();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(self.now.get().try_into().unwrap())
            .unwrap();
        path
    }

    pub fn receive(&self, raw: impl AsRef<[u8]>) -> TickSummary {
        let file = self.drop_file("in.eml", raw);
        let tally = TickRunner::open(&self.home, &|| self.now.get())
            .unwrap()
            .receive(&[file])
            .unwrap();
        assert_eq!(tally.troubles, []);
        tally
    }

    /// That player's reply to the last mail they had, a minute from now.
    pub fn reply(&self, address: &str, client: &str, typed: &str) -> String {
        self.wait(1);
        let sent = self.last_to(address);
        clients::reply(&sent, &clients::body(client, &sent, typed), self.now.get())
    }

    /// Delivers a reply, and returns the answer to it.
    pub fn exchange(&self, address: &str, raw: impl AsRef<[u8]>) -> Sent {
        self.receive(raw);
        self.tick()
            .into_iter()
            .find(|sent| sent.to == address)
            .expect("an answer")
    }

    /// Sends that player's reply from Gmail, and returns the answer to it.
    pub fn write(&self, address: &str, typed: &str) -> Sent {
        self.write_with(address, "gmail", typed)
    }

    /// Like `write`, from any of [`clients::CLIENTS`].
    pub fn write_with(&self, address: &str, client: &str, typed: &str) -> Sent {
        self.exchange(address, self.reply(address, client, typed))
    }

    /// Sends that player's reply with this MIME body, and returns the answer to it.
    pub fn write_body(&self, address: &str, body: &str) -> Sent {
        let reply = clients::reply(&self.last_to(address), body, self.now.get());
        self.exchange(address, reply)
    }

    pub fn record(&self) -> Record {
        Record::read(&self.home, "brook").unwrap()
    }

    pub fn state(&self) -> State {
        self.record().state
    }

    pub fn game(&self) -> Game {
        Game::open(&self.home, "brook").unwrap()
    }

    /// Resolves the round without waiting for anyone.
    pub fn force_round(&self) {
        self.game().resolve(None, true, self.now.get()).unwrap();
    }

    #[track_caller]
    pub fn assert_audit_passes(&self) {
        let record = self.record();
        galloper::audit::audit(&record.dir, &record.commits).unwrap();
    }

    /// How many turns have been played.
    pub fn turn(&self) -> u32 {
        self.state().battle().track.turn
    }

    /// The y coordinate of that unit, in hundredths of an inch.
    pub fn y_of(&self, unit: &str) -> i64 {
        self.state()
            .battle()
            .unit(id(unit))
            .unwrap()
            .piece
            .pose
            .at
            .y
    }

    pub fn is_in(&self, commander: &str) -> bool {
        self.state().round.unwrap().status_of(id(commander)).is_in()
    }

    /// How many steps that unit has been ordered to take.
    pub fn steps(&self, unit: &str) -> usize {
        self.state()
            .battle()
            .unit(id(unit))
            .unwrap()
            .command
            .orders
            .plain
            .steps
            .len()
    }
}
