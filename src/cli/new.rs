use jiff::Timestamp;

use super::say;
use crate::email::{Config, Schedule};
use crate::error::Result;
use crate::game::{Game, GameSource, Setup};
use crate::scenario::CounterMoves;
use crate::store::Home;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper new ford --scenario ford --player prussia=ann@example.org --player france=bob@example.org"
)]
pub struct Args {
    /// A built-in scenario, or a scenario file
    #[arg(long, value_name = "NAME|FILE")]
    scenario: String,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// A name for the game
    game: String,
    /// A commander's email address, or the word computer; repeat it for each
    #[arg(long = "player", value_name = "SIDE=ADDRESS", value_parser = pair)]
    players: Vec<(String, String)>,
    /// How often turns fall due by mail [default: "every 3 days at 20:00", in your time zone]
    #[arg(long, requires = "players")]
    pace: Option<String>,
    /// A commander's own time zone, such as france=Europe/Paris
    #[arg(long = "zone", value_name = "SIDE=ZONE", value_parser = pair)]
    zones: Vec<(String, String)>,
    /// Fix the dice, for tests and demonstrations; every report says so
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// How counter-moves are played [default: as the scenario says]
    #[arg(long, value_name = "HOW")]
    counter_moves: Option<CounterMoves>,
    /// Hide what a side cannot see [default: as the scenario says]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    fog: Option<bool>,
    /// Have each turn's reports wait until you approve them
    #[arg(long)]
    hold_reports: bool,
}

fn pair(text: &str) -> Result<(String, String), String> {
    let (commander, value) = text.split_once('=').ok_or("write the side, then =, as in prussia=ann@example.org")?;
    Ok((commander.trim().to_owned(), value.trim().to_owned()))
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    start(home, GameSource::load(&args.scenario)?, args.options)
}

pub fn start(home: &Home, mut plan: GameSource, args: Options) -> Result<()> {
    plan.vary(args.counter_moves, args.fog);
    let pace = Schedule::parse(args.pace.as_deref(), &Config::read(home)?)?;
    let setup = Setup { name: args.game, plan, players: args.players, zones: args.zones, pace, seed: args.seed };
    let mut game = Game::create(home, setup, Timestamp::now())?;
    if args.hold_reports {
        game.set_vetting(true, Timestamp::now())?;
    }
    let (name, scenario) = (&game.record().dir.name, game.state().scenario());
    say(format_args!(
        "Started \"{name}\": {}.\nThe briefings are in {}",
        scenario.settings.title,
        game.record().write_reports()?.display()
    ))?;
    if let Some(pace) = &game.state().clock.schedule {
        say(format_args!("Turns fall due {pace}. The next `galloper tick` sends the briefings."))?;
    }
    let mut by_file = scenario.commanders.iter().filter(|commander| {
        let player = game.state().player(commander.id);
        player.address.is_none() && !player.is_computer
    });
    by_file.try_for_each(|commander| {
        say(format_args!("Give orders with: galloper submit {name} --as {} FILE", commander.id))
    })
}
