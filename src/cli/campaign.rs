//! `galloper campaign`: the commands that only linked battles have. Once a campaign is started,
//! every other command treats it as a game.

use serde_json::{Map, Value, json};

use super::new::{self, NewGameOptions};
use super::output::{print, print_json, print_line, print_paragraph};
use super::rulings::{self, GameAndReason};
use crate::error::{Error, Result};
use crate::game::{GameSource, Record, Request, load_campaign, scenario_source};
use crate::history::TableState;
use crate::report::{self, wrapped};
use crate::scenario::{BUILT_IN_CAMPAIGNS, Campaign, CampaignBattle};
use crate::store::Home;
use crate::text::count;
use crate::view::{Standings, View};
use crate::visibility::Viewer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in campaigns
    #[command(after_help = "Example:\n  galloper campaign list")]
    List,
    /// Show a campaign's battles, and where each result leads
    #[command(after_help = "Example:\n  galloper campaign show august-1870")]
    Show {
        #[arg(value_name = "NAME|FILE")]
        campaign: String,
        /// Print the campaign's own text, to copy and change
        #[arg(long)]
        source: bool,
    },
    /// Check a campaign file, and its scenarios
    #[command(after_help = "Example:\n  galloper campaign check war.toml")]
    Check { file: String },
    /// Start a campaign; every other command then treats it as a game
    #[command(
        after_help = "Example:\n  galloper campaign new war --campaign august-1870 --player \
            prussia=ann@example.org --player france=computer"
    )]
    New {
        #[arg(long, value_name = "NAME|FILE")]
        campaign: String,
        #[command(flatten)]
        options: NewGameOptions,
    },
    /// Show the standings
    #[command(after_help = "Example:\n  galloper campaign status war")]
    Status {
        game: String,
        #[arg(long)]
        json: bool,
    },
    /// Enter the result of the present battle, when it was fought on a real table
    #[command(
        after_help = "Example:\n  galloper campaign result war --winner france --loss \
            grenadiers=40% --loss uhlans=all"
    )]
    Result {
        game: String,
        #[arg(long, value_name = "SIDE|draw")]
        winner: String,
        /// What a unit lost: a number of figures, hits or DPs, a share, or all
        #[arg(long = "loss", value_name = "UNIT=LOSS")]
        losses: Vec<String>,
        #[arg(long, default_value = "It was fought on a real table.")]
        reason: String,
    },
    /// End the present battle, and the campaign with it; the points so far decide who has won
    #[command(
        after_help = "Example:\n  galloper campaign end war --reason \"The club is closing for \
            the summer\""
    )]
    End {
        #[command(flatten)]
        target: GameAndReason,
        /// Who wins the present battle [default: the side that is ahead]
        #[arg(long, value_name = "SIDE|draw")]
        winner: Option<String>,
    },
}

pub fn run(home: Result<Home>, command: Command) -> Result<()> {
    match command {
        Command::List => list(),
        Command::Show { campaign, source } => {
            if source {
                print(scenario_source(&campaign)?)
            } else {
                show(&load_campaign(&campaign)?)
            }
        }
        Command::Check { file } => {
            let campaign = load_campaign(&file)?;
            print_line(format_args!("{file} is good: {}.", outline(&campaign)))
        }
        Command::New { campaign, options } => new::start(
            &home?,
            GameSource::Campaign(load_campaign(&campaign)?),
            options,
        ),
        Command::Status { game, json } => {
            let table = Record::read(&home?, &game)?.state.table;
            let standings = standings_of(&game, &table)?;
            let view = table.view_from(Viewer::Room);
            if json {
                print_json(&status_json(&table, &view, &standings))
            } else {
                print_status(&view)
            }
        }
        Command::Result {
            game,
            winner,
            losses,
            reason,
        } => {
            let request = Request::End {
                winner: Some(winner),
                losses,
            };
            rulings::make(&home?, &GameAndReason { game, reason }, &request)
        }
        Command::End { target, winner } => {
            rulings::make(&home?, &target, &Request::EndCampaign { winner })
        }
    }
}

fn outline(campaign: &Campaign) -> String {
    GameSource::Campaign(campaign.clone()).outline()
}

fn list() -> Result<()> {
    for built_in in BUILT_IN_CAMPAIGNS.iter() {
        let campaign = load_campaign(built_in.name)?;
        print_line(format_args!("{:<12} {}", built_in.name, outline(&campaign)))?;
    }
    Ok(())
}

fn show(campaign: &Campaign) -> Result<()> {
    print_line(format_args!("{}\n", outline(campaign)))?;
    print_paragraph(campaign.situation.replace('\n', " "))?;
    for battle in &campaign.battles {
        let title = &battle.scenario.settings.title;
        let points = count(battle.points, "point");
        print_line(format_args!("\n{}: {title}, for {points}", battle.id))?;
        print_line(wrapped("  ", what_follows(campaign, battle)))?;
    }
    Ok(())
}

fn what_follows(campaign: &Campaign, battle: &CampaignBattle) -> String {
    let name_of = |next: Option<usize>| match next {
        Some(next) => campaign.battles[next].id.as_str(),
        None => "the end",
    };
    let [if_first_wins, if_second_wins, if_drawn] = battle.next.map(name_of);
    if if_first_wins == if_second_wins && if_first_wins == if_drawn {
        return format!("Then {if_drawn}.");
    }
    let [first, second] = campaign.sides();
    format!(
        "Then {if_first_wins} if {first} wins, {if_second_wins} if {second} does, \
         and {if_drawn} after a draw."
    )
}

fn standings_of(game: &str, table: &TableState) -> Result<Standings> {
    table.standings(None).ok_or_else(|| {
        Error::new(
            format!("{game} is a single battle"),
            format!("Use `galloper status {game}`."),
        )
    })
}

fn print_status(view: &View) -> Result<()> {
    for line in report::standings(view) {
        print_paragraph(line)?;
    }
    Ok(())
}

fn status_json(table: &TableState, view: &View, standings: &Standings) -> Value {
    let mut battles = Vec::new();
    for (title, winner, points) in &standings.fought {
        battles.push(json!({ "title": title, "winner": winner, "points": points }));
    }
    let mut points = Map::new();
    for side in &view.settings.sides {
        points.insert(side.id.to_string(), json!(standings.points(side.id)));
    }
    let position = table.start().campaign_position.as_ref();
    json!({
        "title": standings.title,
        "over": table.is_over(),
        "leader": standings.leader(&view.settings),
        "points": points,
        "battles": battles,
        "current": standings.current.as_ref().map(|(title, _)| title),
        "strengths": position.map(|position| &position.strengths),
    })
}
