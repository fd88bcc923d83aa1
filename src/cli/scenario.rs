//! `galloper scenario`: lists, shows and checks scenarios, and writes one to start from. None of
//! this needs a home.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output::{print, print_json, print_line, write_file};
use super::show;
use crate::error::{Error, Result};
use crate::game::{Format, GameSource, load_scenario, opening, render, scenario_source};
use crate::rules::built_in_scenarios;
use crate::scenario::STARTER;
use crate::view::View;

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

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::List { json } => {
            if json {
                list_as_json()
            } else {
                list()
            }
        }
        Command::Show {
            scenario,
            source: true,
            ..
        } => print(scenario_source(&scenario)?),
        Command::Show {
            scenario,
            map,
            json,
            ..
        } => {
            let view = opening(&scenario, load_scenario(&scenario)?)?.view(None);
            if let Some(file) = map {
                write_map(&file, &view)?;
            }
            if json {
                print_json(&show::to_json(&view))
            } else {
                print(show::to_text(&view)?)
            }
        }
        Command::Check { file } => {
            let outline = GameSource::load(&file)?.outline();
            print_line(format_args!("{file} is good: {outline}."))
        }
        Command::New { file: None } => print(STARTER),
        Command::New { file: Some(file) } => write_starter(file),
    }
}

fn list() -> Result<()> {
    let mut text = String::new();
    for built_in in built_in_scenarios() {
        let outline = GameSource::Battle(load_scenario(built_in.name)?).outline();
        text.push_str(&format!("{:<12} {outline}\n", built_in.name));
    }
    print(text)
}

fn list_as_json() -> Result<()> {
    let mut entries = Vec::new();
    for built_in in built_in_scenarios() {
        let scenario = load_scenario(built_in.name)?;
        entries.push(json!({
            "name": built_in.name,
            "title": scenario.settings.title,
            "rules": scenario.settings.rules,
            "turns": scenario.settings.turns,
            "units": scenario.units.len(),
        }));
    }
    print_json(&json!(entries))
}

fn write_map(file: &Path, view: &View) -> Result<()> {
    let is_svg = file.extension().is_some_and(|extension| extension == "svg");
    let format = if is_svg { Format::Svg } else { Format::Png };
    write_file(file, render(view, format)?)
}

fn write_starter(mut file: PathBuf) -> Result<()> {
    if file.extension().is_none() {
        file = file.with_extension("toml");
    }
    let name = file.display();
    if file.exists() {
        return Err(Error::new(
            format!("{name} exists already"),
            "Choose another name.",
        ));
    }
    write_file(&file, STARTER)?;
    print_line(format_args!(
        "Wrote {name}. Edit it, then try `galloper scenario show {name} --map map.png` and \
         `galloper simulate {name}`."
    ))
}
