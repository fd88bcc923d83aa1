//! `galloper simulate`: plays a scenario many times, deputy against deputy, and prints how it is
//! balanced.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::output::{print_json, print_line, write_file};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::{Format, load_scenario, opening};
use crate::report::{heat_chart, map};
use crate::scenario::{Scenario, SideIndex};
use crate::simulation::{SimulationTotals, interval, simulate};
use crate::text::count;
use crate::view::View;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper simulate mine.toml --games 500 --map losses.png")]
pub struct Args {
    #[arg(value_name = "NAME|FILE")]
    scenario: String,
    #[arg(
        long,
        value_name = "N",
        default_value_t = 200,
        value_parser = clap::value_parser!(u32).range(1..=1_000_000)
    )]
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
    let seed = args.seed.map_or_else(Digest::random, Digest::of);
    let totals = simulate_with_progress_bar(scenario, args.games, seed)?;
    if let Some(file) = args.map {
        write_loss_map(&file, &view, &totals)?;
    }
    if args.json {
        print_json(&to_json(&view, &totals))
    } else {
        print_line(to_text(&view, &totals))
    }
}

fn simulate_with_progress_bar(
    scenario: Scenario,
    games: u32,
    seed: Digest,
) -> Result<SimulationTotals> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} battles, {eta} to go")
        .map_err(Error::internal)?;
    let bar = ProgressBar::new(games.into()).with_style(style);
    let totals = simulate(scenario, games, seed, || bar.inc(1));
    bar.finish_and_clear();
    totals
}

fn write_loss_map(file: &Path, view: &View, totals: &SimulationTotals) -> Result<()> {
    let svg = map::heat_svg(view, &totals.losses_by_cell)?;
    if Format::of_file(file) == Some(Format::Svg) {
        write_file(file, svg)
    } else {
        write_file(file, map::png(&svg)?)
    }
}

fn to_text(view: &View, totals: &SimulationTotals) -> String {
    let battles = count(totals.games, "battle");
    let mut lines = vec![
        format!(
            "{}: {battles}, deputy against deputy.\n",
            view.settings.title
        ),
        format!(
            "{:<18} {:>5}  {:>12}  {:>6}  {:>6}",
            "", "Wins", "95% interval", "Losses", "Broken"
        ),
    ];
    for side in SideIndex::BOTH {
        let name = &view.settings.sides[side].name;
        let wins = wins_columns(name, totals.wins[side], totals.games);
        let losses = 100.0 * totals.loss_rate(side);
        let broken = percentage(totals.broken[side], totals.games);
        lines.push(format!("{wins}  {losses:>5.0}%  {broken:>5.0}%"));
    }
    lines.push(wins_columns("Drawn", totals.draws, totals.games));

    let mean = totals.mean_turns();
    let shortest = totals.lengths.keys().next().unwrap_or(&0);
    let longest = totals.lengths.keys().next_back().unwrap_or(&0);
    lines.push(format!(
        "\nBattles lasted {mean:.1} turns on average, from {shortest} to {longest}.\n"
    ));
    lines.push(heat_chart(view, &totals.losses_by_cell));
    lines.join("\n")
}

fn wins_columns(name: &str, wins: u32, games: u32) -> String {
    let [low, high] = interval(wins, games).map(|end| 100.0 * end);
    let range = format!("{low:.0} to {high:.0}%");
    format!(
        "{name:<18.18} {:>4.0}%  {range:>12}",
        percentage(wins, games)
    )
}

fn percentage(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole)
}

fn to_json(view: &View, totals: &SimulationTotals) -> Value {
    let mut sides = Vec::new();
    for side in SideIndex::BOTH {
        let mut object = wins_json(totals.wins[side], totals.games);
        object["id"] = json!(view.settings.sides[side].id);
        object["losses"] = json!(totals.loss_rate(side));
        object["broken"] = json!(totals.broken[side]);
        sides.push(object);
    }
    let mut losses_by_square = Map::new();
    for (&centre, losses) in &totals.losses_by_cell {
        losses_by_square.insert(view.field.grid.cell(centre).to_string(), json!(losses));
    }
    json!({
        "title": view.settings.title,
        "games": totals.games,
        "sides": sides,
        "draws": wins_json(totals.draws, totals.games),
        "mean_turns": totals.mean_turns(),
        "turns": totals.lengths,
        "losses_by_square": losses_by_square,
    })
}

fn wins_json(wins: u32, games: u32) -> Value {
    json!({
        "wins": wins,
        "rate": f64::from(wins) / f64::from(games),
        "interval": interval(wins, games),
    })
}
