use serde_json::{Value, json};

use super::{print, say_json, seat};
use crate::error::Result;
use crate::game::Record;
use crate::geometry::{Inches, Point};
use crate::model::Piece;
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
    show(&state.view(seat(&state, args.commander.as_deref())?), args.json)
}

pub fn show(view: &View, as_json: bool) -> Result<()> {
    if as_json { say_json(&table(view)) } else { print(report::position(view, &rules::advise(view)?)?) }
}

fn inches(point: Point) -> Value {
    json!([Inches(point.x), Inches(point.y)])
}

fn table(view: &View) -> Value {
    let unit = |piece: &Piece| {
        let stragglers = piece
            .stragglers
            .iter()
            .map(|group| json!({ "figures": group.figures, "at": inches(group.at), "state": group.mood }));
        json!({
            "id": piece.id(), "side": piece.side(), "commander": piece.spec.commander, "name": piece.spec.name, "kind": piece.kind(),
            "status": piece.status_name(), "at": inches(piece.pose.at), "square": view.field.grid.cell(piece.pose.at).to_string(),
            "facing": piece.pose.facing, "formation": piece.formation, "prone": piece.prone, "bases": piece.bases(),
            "figures": piece.survivors(), "present": piece.present, "casualties": piece.lost, "groups": stragglers.collect::<Vec<_>>(),
        })
    };
    let objectives = view.field.objectives.iter().zip(&view.holders).map(|(objective, holder)| {
        json!({ "name": objective.name, "at": inches(objective.at), "points": objective.points, "held_by": holder })
    });
    let score =
        view.settings.sides.iter().zip(view.score).map(|(side, score)| (side.id.to_string(), json!(score.total())));
    json!({
        "game": view.game, "title": view.settings.title, "rules": view.settings.rules, "turn": view.track.turn, "turns": view.settings.turns,
        "awaiting_counter_moves": view.track.is_midway(), "deploying": view.track.is_deploying(), "over": view.outcome.is_some(),
        "winner": view.outcome.as_ref().and_then(|outcome| outcome.winner), "score": score.collect::<serde_json::Map<_, _>>(),
        "last_seen": view.traces.iter().map(|trace| json!({ "id": trace.piece.id(), "at": inches(trace.piece.pose.at), "turn": trace.turn })).collect::<Vec<_>>(),
    "objectives": objectives.collect::<Vec<_>>(), "units": view.pieces().map(unit).collect::<Vec<_>>(),
    })
}
