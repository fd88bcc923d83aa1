//! `galloper show`: prints the table as it stands or stood, as text or JSON. `scenario show` prints
//! a scenario's opening position in the same way.

use serde_json::{Map, Value, json};

use super::lookup::seat;
use super::output::{print, print_json};
use crate::error::Result;
use crate::game::Record;
use crate::geometry::{Grid, Inches, Point};
use crate::model::{LastSeen, Piece, Stragglers};
use crate::store::Home;
use crate::view::View;
use crate::{report, rules};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper show ford --as prussia --turn 2")]
pub struct Args {
    game: String,
    /// Show only what this commander knows
    #[arg(long = "as", value_name = "SIDE")]
    commander: Option<String>,
    /// As it stood after this turn
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// In this battle of a campaign, from 1
    #[arg(long, value_name = "N")]
    battle: Option<usize>,
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let record = Record::read(home, &args.game)?;
    let state = if args.turn.is_some() || args.battle.is_some() {
        record.state_after(args.battle, args.turn)?
    } else {
        record.state
    };
    let view = state.view(seat(&state, args.commander.as_deref())?);
    if args.json {
        print_json(&to_json(&view))
    } else {
        print(to_text(&view)?)
    }
}

pub fn to_text(view: &View) -> Result<String> {
    report::position(view, &rules::advise(view)?)
}

pub fn to_json(view: &View) -> Value {
    let mut score = Map::new();
    for (side, points) in view.settings.sides.iter().zip(view.score) {
        score.insert(side.id.to_string(), json!(points.total()));
    }
    let last_seen: Vec<Value> = view.last_seen.iter().map(last_seen_json).collect();
    let units: Vec<Value> = view
        .pieces()
        .map(|piece| unit_json(piece, &view.field.grid))
        .collect();
    json!({
        "game": view.game,
        "title": view.settings.title,
        "rules": view.settings.rules,
        "turn": view.track.turn,
        "turns": view.settings.turns,
        "awaiting_counter_moves": view.track.is_midway(),
        "deploying": view.track.is_deploying(),
        "over": view.outcome.is_some(),
        "winner": view.outcome.as_ref().and_then(|outcome| outcome.winner),
        "score": score,
        "last_seen": last_seen,
        "objectives": objectives_json(view),
        "units": units,
    })
}

fn objectives_json(view: &View) -> Vec<Value> {
    let mut objectives = Vec::new();
    for (objective, holder) in view.field.objectives.iter().zip(&view.holders) {
        objectives.push(json!({
            "name": objective.name,
            "at": point_json(objective.at),
            "points": objective.points,
            "held_by": holder,
        }));
    }
    objectives
}

fn unit_json(piece: &Piece, grid: &Grid) -> Value {
    let stragglers: Vec<Value> = piece.stragglers.iter().map(stragglers_json).collect();
    json!({
        "id": piece.id(),
        "side": piece.side(),
        "commander": piece.spec.commander,
        "name": piece.spec.name,
        "kind": piece.kind(),
        "status": piece.status_name(),
        "at": point_json(piece.pose.at),
        "square": grid.cell(piece.pose.at).to_string(),
        "facing": piece.pose.facing,
        "formation": piece.formation,
        "prone": piece.prone,
        "bases": piece.bases(),
        "figures": piece.survivors(),
        "present": piece.present,
        "casualties": piece.lost,
        "groups": stragglers,
    })
}

fn stragglers_json(stragglers: &Stragglers) -> Value {
    json!({
        "figures": stragglers.figures,
        "at": point_json(stragglers.at),
        "state": stragglers.mood,
    })
}

fn last_seen_json(last_seen: &LastSeen) -> Value {
    json!({
        "id": last_seen.piece.id(),
        "at": point_json(last_seen.piece.pose.at),
        "turn": last_seen.turn,
    })
}

fn point_json(point: Point) -> Value {
    json!([Inches(point.x), Inches(point.y)])
}
