use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{say, say_json};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::{Format, load_scenario, opening};
use crate::report::{heat_chart, map};
use crate::simulation::{Tally, interval, simulate};
use crate::text::count;
use crate::view::View;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper simulate mine.toml --games 500 --map losses.png")]
pub struct Args {
    #[arg(value_name = "NAME|FILE")]
    scenario: String,
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Fix the dice, to get the same figures again
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// Also draw where the losses fell to this .png or .svg file
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let scenario = load_scenario(&args.scenario)?;
    let view = opening(&args.scenario, scenario.clone())?.view(None);
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} to go").map_err(Error::internal)?;
    let bar = ProgressBar::new(args.games.into()).with_style(style);
    let tally = simulate(scenario, args.games, args.seed.map_or_else(Digest::random, Digest::of), || bar.inc(1));
    bar.finish_and_clear();
    let tally = tally?;
    if let Some(file) = args.map {
        let svg = map::heat_svg(&view, &tally.fallen)?;
        super::write_out(
            &file,
            if Format::of_file(&file) == Some(Format::Svg) { svg.into() } else { map::png(&svg)? },
        )?;
    }
    if args.json { say_json(&facts(&view, &tally)) } else { say(words(&view, &tally)) }
}

fn words(view: &View, tally: &Tally) -> String {
    let percent = |part: u32| 100.0 * f64::from(part) / f64::from(tally.games);
    let row = |name: &str, wins: u32| {
        let [low, high] = interval(wins, tally.games).map(|end| 100.0 * end);
        format!("{name:<18.18} {:>4.0}%  {:>12}", percent(wins), format!("{low:.0} to {high:.0}%"))
    };
    let mut lines =
        vec![format!("{}: {}, deputy against deputy.\n", view.settings.title, count(tally.games, "battle"))];
    lines.push(format!("{:<18} {:>5}  {:>12}  {:>6}  {:>6}", "", "Wins", "95% interval", "Losses", "Broken"));
    for (rank, side) in view.settings.sides.iter().enumerate() {
        lines.push(format!(
            "{}  {:>5.0}%  {:>5.0}%",
            row(&side.name, tally.wins[rank]),
            100.0 * tally.loss_rate(rank),
            percent(tally.broken[rank])
        ));
    }
    let (shortest, longest) =
        (tally.lengths.keys().next().unwrap_or(&0), tally.lengths.keys().next_back().unwrap_or(&0));
    lines.push(row("Drawn", tally.wins[2]));
    lines.push(format!("\nBattles lasted {:.1} turns on average, from {shortest} to {longest}.\n", tally.mean_turns()));
    lines.push(heat_chart(view, &tally.fallen));
    lines.join("\n")
}

fn facts(view: &View, tally: &Tally) -> serde_json::Value {
    let rate = |wins: u32| json!({ "wins": wins, "rate": f64::from(wins) / f64::from(tally.games), "interval": interval(wins, tally.games) });
    let sides = view.settings.sides.iter().enumerate().map(|(rank, side)| {
        let mut facts = rate(tally.wins[rank]);
        (facts["id"], facts["losses"], facts["broken"]) =
            (json!(side.id), json!(tally.loss_rate(rank)), json!(tally.broken[rank]));
        facts
    });
    let cells = tally.fallen.iter().map(|(at, losses)| (view.field.grid.cell(*at).to_string(), json!(losses)));
    json!({
        "title": view.settings.title, "games": tally.games, "sides": sides.collect::<Vec<_>>(), "draws": rate(tally.wins[2]),
        "mean_turns": tally.mean_turns(), "turns": tally.lengths, "losses_by_square": cells.collect::<serde_json::Map<_, _>>(),
    })
}
