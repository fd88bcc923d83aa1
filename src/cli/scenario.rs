use std::path::PathBuf;

use serde_json::json;

use super::{print, say, say_json, show};
use crate::error::{Error, Result};
use crate::game::{Format, load_scenario, opening, render, scenario_source};
use crate::rules::built_in_scenarios;
use crate::scenario::{STARTER, Scenario};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in scenarios
    #[command(after_help = "Example:\n  galloper scenario list")]
    List {
        #[arg(long)]
        json: bool,
    },
    /// Show a scenario's map and order of battle
    #[command(after_help = "Example:\n  galloper scenario show ford --map ford.png")]
    Show {
        #[arg(value_name = "NAME|FILE")]
        scenario: String,
        /// Print the scenario's own text, to copy and change
        #[arg(long, conflicts_with_all = ["json", "map"])]
        source: bool,
        /// Also draw the map to this .png or .svg file
        #[arg(long, value_name = "FILE")]
        map: Option<PathBuf>,
        #[arg(long)]
        json: bool,
    },
    /// Check a scenario file
    #[command(after_help = "Example:\n  galloper scenario check mine.toml")]
    Check { file: String },
    /// Write a commented scenario file to start from
    #[command(after_help = "Example:\n  galloper scenario new mine.toml")]
    New {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
}

fn outline(scenario: &Scenario) -> String {
    crate::game::GameSource::Battle(scenario.clone()).outline()
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::List { json } => {
            let scenarios = built_in_scenarios()
                .into_iter()
                .map(|built_in| Ok((built_in.name, load_scenario(built_in.name)?)))
                .collect::<Result<Vec<_>>>()?;
            if !json {
                return scenarios
                    .iter()
                    .try_for_each(|(name, scenario)| say(format_args!("{name:<12} {}", outline(scenario))));
            }
            let entry = |(name, Scenario { settings, units, .. }): &(_, Scenario)| json!({ "name": name, "title": settings.title, "rules": settings.rules, "turns": settings.turns, "units": units.len() });
            say_json(&scenarios.iter().map(entry).collect())
        }
        Command::Show { scenario, source: true, .. } => print(scenario_source(&scenario)?),
        Command::Show { scenario, map, json, .. } => {
            let view = opening(&scenario, load_scenario(&scenario)?)?.view(None);
            if let Some(map) = map {
                let format =
                    if map.extension().is_some_and(|extension| extension == "svg") { Format::Svg } else { Format::Png };
                super::write_out(&map, render(&view, format)?)?;
            }
            show::show(&view, json)
        }
        Command::New { file: None } => print(STARTER),
        Command::New { file: Some(file) } => {
            let file = if file.extension().is_none() { file.with_extension("toml") } else { file };
            if file.exists() {
                return Err(Error::new(format!("{} exists already", file.display()), "Choose another name."));
            }
            super::write_out(&file, STARTER)?;
            say(format_args!(
                "Wrote {0}. Edit it, then try `galloper scenario show {0} --map map.png` and `galloper simulate {0}`.",
                file.display()
            ))
        }
        Command::Check { file } => {
            say(format_args!("{file} is good: {}.", crate::game::GameSource::load(&file)?.outline()))
        }
    }
}
