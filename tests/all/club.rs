//! A home with one game played by mail, an outbox, and a clock that the test moves.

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

pub struct Club {
    pub folder: TempDir,
    pub home: Home,
    pub now: Cell<Timestamp>,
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
        let (home, now) = (
            Home::new(Some(folder.path().to_owned())).unwrap(),
            Cell::new(now),
        );
        let club = Self {
            folder,
            home,
            now,
            seen: RefCell::default(),
            sent: RefCell::default(),
        };
        club.start("brook", scenario);
        club
    }

    pub fn new() -> Self {
        let club = Self::unopened(BROOK);
        club.tick();
        club
    }

    /// Ann plays the first commander, and Bob the last.
    pub fn start(&self, name: &str, scenario: &str) {
        let plan = match scenario {
            "august-1870" => GameSource::load(scenario).unwrap(),
            text => GameSource::Battle(galloper::rules::read_scenario(text, Some("test")).unwrap()),
        };
        let scenario = plan.first();
        let seats = [
            (scenario.commanders.first(), ANN),
            (scenario.commanders.last(), BOB),
        ];
        let players = seats
            .map(|(commander, address)| (commander.unwrap().id.to_string(), address.to_owned()))
            .into();
        let pace = Schedule::parse(
            Some("every 3 days at 20:00 Europe/London"),
            &Config::default(),
        )
        .unwrap();
        Game::create(
            &self.home,
            Setup {
                name: name.to_owned(),
                plan,
                players,
                zones: Vec::new(),
                pace,
                seed: Some("test".to_owned()),
            },
            self.now.get(),
        )
        .unwrap();
    }

    pub fn wait(&self, minutes: i64) {
        self.now
            .set(self.now.get() + SignedDuration::from_mins(minutes));
    }

    pub fn try_tick(&self) -> TickSummary {
        TickRunner::open(&self.home, &|| self.now.get())
            .unwrap()
            .tick()
            .unwrap()
    }

    /// Runs a pass, and returns the mail that it sent.
    pub fn tick(&self) -> Vec<Sent> {
        assert_eq!(self.try_tick().troubles, []);
        let mut files: Vec<PathBuf> = fs::read_dir(self.home.path("outbox"))
            .into_iter()
            .flatten()
            .map(|file| file.unwrap().path())
            .collect();
        files.sort();
        files.retain(|file| {
            file.extension().is_some() && self.seen.borrow_mut().insert(file.clone())
        });
        let fresh: Vec<Sent> = files
            .iter()
            .map(|file| Sent::parse(fs::read(file).unwrap()))
            .collect();
        self.sent.borrow_mut().extend(fresh.clone());
        fresh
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

    /// Writes a file that is dated by the test's clock.
    pub fn drop_file(&self, name: &str, raw: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home.path(name);
        galloper::store::write_file(&path, raw).unwrap();
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(self.now.get().try_into().unwrap())
            .unwrap();
        path
    }

    pub fn receive(&self, raw: impl AsRef<[u8]>) -> TickSummary {
        let tally = TickRunner::open(&self.home, &|| self.now.get())
            .unwrap()
            .receive(&[self.drop_file("in.eml", raw)])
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

    pub fn write(&self, address: &str, typed: &str) -> Sent {
        self.exchange(address, self.reply(address, "gmail", typed))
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

    pub fn is_in(&self, commander: &str) -> bool {
        self.state().round.unwrap().desk(id(commander)).is_in()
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
