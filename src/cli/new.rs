//! `galloper new`: starts a game and writes its briefings. `campaign new` shares this code.

use jiff::Timestamp;

use super::output::print_line;
use crate::email::{Config, Schedule};
use crate::error::Result;
use crate::game::{Game, GameSource, Setup};
use crate::scenario::CounterMoves;
use crate::store::Home;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  galloper new ford --scenario ford --player prussia=ann@example.org \
        --player france=bob@example.org"
)]
pub struct Args {
    /// A built-in scenario, or a scenario file
    #[arg(long, value_name = "NAME|FILE")]
    scenario: String,
    #[command(flatten)]
    options: NewGameOptions,
}

#[derive(clap::Args)]
pub struct NewGameOptions {
    /// A name for the game
    game: String,
    /// A commander's email address, or the word computer; repeat it for each
    #[arg(long = "player", value_name = "SIDE=ADDRESS", value_parser = parse_side_and_value)]
    players: Vec<(String, String)>,
    /// How often turns fall due by mail [default: "every 3 days at 20:00", in your time zone]
    #[arg(long, requires = "players")]
    pace: Option<String>,
    /// A commander's own time zone, such as france=Europe/Paris
    #[arg(long = "zone", value_name = "SIDE=ZONE", value_parser = parse_side_and_value)]
    zones: Vec<(String, String)>,
    /// Fix the dice, for tests and demonstrations; every report says so
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// How counter-moves are played [default: as the scenario says]
    #[arg(long, value_name = "HOW")]
    counter_moves: Option<CounterMoves>,
    /// Hide what a side cannot see [default: as the scenario says]
    #[arg(
        long,
        value_name = "true|false",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true"
    )]
    fog: Option<bool>,
    /// Have each turn's reports wait until you approve them
    #[arg(long)]
    hold_reports: bool,
}

fn parse_side_and_value(text: &str) -> Result<(String, String), &'static str> {
    let Some((side, value)) = text.split_once('=') else {
        return Err("write the side, then =, as in prussia=ann@example.org");
    };
    Ok((side.trim().to_owned(), value.trim().to_owned()))
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    start(home, GameSource::load(&args.scenario)?, args.options)
}

pub fn start(home: &Home, mut source: GameSource, options: NewGameOptions) -> Result<()> {
    source.vary(options.counter_moves, options.fog);
    let schedule = Schedule::parse(options.pace.as_deref(), &Config::read(home)?)?;
    let setup = Setup {
        name: options.game,
        plan: source,
        players: options.players,
        zones: options.zones,
        pace: schedule,
        seed: options.seed,
    };
    let mut game = Game::create(home, setup, Timestamp::now())?;
    if options.hold_reports {
        game.set_needs_approval(true, Timestamp::now())?;
    }
    let briefings = game.record().write_reports()?;
    print_line(format_args!(
        "Started \"{}\": {}.\nThe briefings are in {}",
        game.record().dir.name,
        game.state().scenario().settings.title,
        briefings.display()
    ))?;
    print_next_steps(&game)
}

fn print_next_steps(game: &Game) -> Result<()> {
    let name = &game.record().dir.name;
    let state = game.state();
    if let Some(schedule) = &state.clock.schedule {
        print_line(format_args!(
            "Turns fall due {schedule}. The next `galloper tick` sends the briefings."
        ))?;
    }
    for commander in &state.scenario().commanders {
        let player = state.player(commander.id);
        let plays_by_file = player.address.is_none() && !player.is_computer;
        if plays_by_file {
            print_line(format_args!(
                "Give orders with: galloper submit {name} --as {} FILE",
                commander.id
            ))?;
        }
    }
    Ok(())
}
