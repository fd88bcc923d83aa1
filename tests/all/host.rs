//! A home with the game `g`, played through the library with random orders.

use galloper::email::{Config, Schedule};
use galloper::game::{EnteredBy, Game, GameSource, Record, Setup, numbered};
use galloper::rules::read_scenario;
use galloper::store::Home;
use galloper::view::View;
use jiff::Timestamp;
use rand::RngExt;
use rand::rngs::StdRng;
use tempfile::TempDir;

use crate::commands::Desk;
use crate::generate;
use crate::generate_missions::missions;

pub const NOW: Timestamp = Timestamp::UNIX_EPOCH;
/// Short enough that much of a generated battle is hidden.
pub const FOG: &str = "fog = true\nsight = 18\ncover_sight = 6\n";

/// Missions for every unit one time in three, and otherwise plain orders for so many in a hundred.
pub fn any_orders(rng: &mut StdRng, view: &View, percent: u32) -> String {
    if rng.random_ratio(1, 3) {
        missions(rng, view)
    } else {
        generate::orders(rng, view, percent)
    }
}

pub struct Host {
    pub desk: Desk,
    pub home: Home,
}

impl Host {
    pub fn new(scenario: &str, seed: u64) -> Self {
        let desk = Desk(TempDir::new().unwrap());
        let home = Home::new(Some(desk.0.path().to_owned())).unwrap();
        let scenario =
            read_scenario(scenario, Some("test")).unwrap_or_else(|error| panic!("{error}"));
        let schedule = Schedule::parse(None, &Config::default()).unwrap();
        let setup = Setup {
            name: "g".to_owned(),
            plan: GameSource::Battle(scenario),
            players: Vec::new(),
            zones: Vec::new(),
            pace: schedule,
            seed: Some(seed.to_string()),
        };
        Game::create(&home, setup, NOW).unwrap();
        Self { desk, home }
    }

    /// A generated battle of `each` units a side.
    pub fn generated(game: &str, each: usize, turns: u32, is_foggy: bool, seed: u64) -> Self {
        let text = generate::scenario(&mut generate::rng(seed), game, each, turns).text();
        let fog = if is_foggy { FOG } else { "" };
        Self::new(&format!("{fog}{text}"), seed)
    }

    pub fn game(&self) -> Game {
        Game::open(&self.home, "g").unwrap()
    }

    pub fn record(&self) -> Record {
        Record::read(&self.home, "g").unwrap()
    }

    /// Plays a round, and says whether there is another.
    pub fn round(&self, seed: u64) -> bool {
        let mut game = self.game();
        let mut rng = generate::rng(seed << 16 | u64::from(game.state().last_round));
        let round = game.state().round.as_ref().unwrap();
        let owing = round.opening.owing.clone();
        for commander in owing {
            let view = game.state().view(Some(commander));
            let orders = generate::accepted(&view, &any_orders(&mut rng, &view, 60));
            game.submit(commander, &numbered(&orders), EnteredBy::Own, NOW)
                .unwrap();
        }
        game.resolve(None, false, NOW).unwrap();
        game.state().round.is_some()
    }

    /// Plays to the end.
    pub fn finished(self, seed: u64) -> Self {
        while self.round(seed) {}
        self
    }
}
