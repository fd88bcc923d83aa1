use serde_json::json;

use super::rulings::{self, Grounds};
use super::{new, print, say, say_json};
use crate::error::{Error, Result};
use crate::game::{GameSource, Record, Request, load_campaign, scenario_source};
use crate::report::{standings, wrapped};
use crate::scenario::{BUILT_IN_CAMPAIGNS, Campaign};
use crate::store::Home;
use crate::text::count;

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
        after_help = "Example:\n  galloper campaign new war --campaign august-1870 --player prussia=ann@example.org --player france=computer"
    )]
    New {
        #[arg(long, value_name = "NAME|FILE")]
        campaign: String,
        #[command(flatten)]
        options: new::Options,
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
        after_help = "Example:\n  galloper campaign result war --winner france --loss grenadiers=40% --loss uhlans=all"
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
    #[command(after_help = "Example:\n  galloper campaign end war --reason \"The club is closing for the summer\"")]
    End {
        #[command(flatten)]
        grounds: Grounds,
        /// Who wins the present battle [default: the side that is ahead]
        #[arg(long, value_name = "SIDE|draw")]
        winner: Option<String>,
    },
}

fn outline(campaign: &Campaign) -> String {
    GameSource::Campaign(campaign.clone()).outline()
}

pub fn run(home: Result<Home>, command: Command) -> Result<()> {
    match command {
        Command::List => BUILT_IN_CAMPAIGNS.iter().try_for_each(|built_in| {
            say(format_args!("{:<12} {}", built_in.name, outline(&load_campaign(built_in.name)?)))
        }),
        Command::Show { campaign, source: true } => print(scenario_source(&campaign)?),
        Command::Show { campaign, .. } => {
            let campaign = load_campaign(&campaign)?;
            say(format_args!("{}\n\n{}", outline(&campaign), wrapped("", campaign.situation.replace('\n', " "))))?;
            campaign.legs.iter().try_for_each(|leg| {
                let ([first, second], [one, other, drawn]) = (
                    campaign.sides(),
                    leg.next.map(|next| next.map_or("the end".into(), |next| campaign.legs[next].id)),
                );
                say(format_args!("\n{}: {}, for {}", leg.id, leg.scenario.settings.title, count(leg.points, "point")))?;
                say(wrapped(
                    "  ",
                    match one == other && one == drawn {
                        true => format!("Then {one}."),
                        false => {
                            format!("Then {one} if {first} wins, {other} if {second} does, and {drawn} after a draw.")
                        }
                    },
                ))
            })
        }
        Command::Check { file } => say(format_args!("{file} is good: {}.", outline(&load_campaign(&file)?))),
        Command::New { campaign, options } => {
            new::start(&home?, GameSource::Campaign(load_campaign(&campaign)?), options)
        }
        Command::Status { game, json } => {
            let state = Record::read(&home?, &game)?.state;
            let view = state.table.view_from(crate::visibility::Viewer::Room);
            let campaign = state.table.standings(None).ok_or_else(|| {
                Error::new(format!("{game} is a single battle"), format!("Use `galloper status {game}`."))
            })?;
            if !json {
                return standings(&view).iter().try_for_each(|line| say(wrapped("", line)));
            }
            let fought = campaign
                .fought
                .iter()
                .map(|(title, winner, points)| json!({ "title": title, "winner": winner, "points": points }));
            let points = view.settings.sides.iter().map(|side| (side.id.to_string(), json!(campaign.points(side.id))));
            let strengths = state.table.start().eve.as_ref().map(|eve| &eve.strengths);
            say_json(&json!({
                "title": campaign.title, "over": state.table.is_over(), "leader": campaign.leader(&view.settings), "points": points.collect::<serde_json::Map<_, _>>(),
                "battles": fought.collect::<Vec<_>>(), "current": campaign.current.as_ref().map(|(title, _)| title), "strengths": strengths,
            }))
        }
        Command::Result { game, winner, losses, reason } => {
            rulings::make(&home?, &Grounds { game, reason }, &Request::End { winner: Some(winner), losses })
        }
        Command::End { grounds, winner } => rulings::make(&home?, &grounds, &Request::EndCampaign { winner }),
    }
}
