//! The orders that a tap on the map might mean.

use crate::geometry::{Facing, INCH, Point};
use crate::model::Piece;
use crate::orders::Allegiance;
use crate::scenario::{Feature, Kind, Shape};
use crate::view::{Capabilities, View};

/// What a gun may be loaded with, under rules that give it the choice.
pub fn loads(view: &View) -> Vec<String> {
    view.ammunition.iter().map(|(_, name)| format!("fire {name}")).collect()
}

/// What was tapped once a unit had been chosen.
pub enum Mark<'a> {
    Nothing,
    Place(Point),
    Unit(&'a Piece),
}

/// Some clauses, the likeliest first. The rules have still to be asked which of them they allow.
pub fn offers(view: &View, piece: &Piece, arms: &Capabilities, mark: &Mark) -> Vec<String> {
    let loads = if piece.kind() == Kind::Artillery { loads(view) } else { Vec::new() };
    match *mark {
        Mark::Nothing => {
            let forms = ["form line", "form column", "form double line", "skirmish", "form foragers"];
            let rest = ["limber", "unlimber", "hold", "hold fire", "lie down", "rise", "rally"];
            let is_news = |clause: &&str| match *clause {
                "lie down" => !piece.prone,
                "rise" => piece.prone,
                "rally" => arms.can_rally,
                "hold fire" => !arms.bands.is_empty(),
                clause => {
                    ![clause.trim_start_matches("form "), &format!("{clause}ed")].contains(&piece.formation.name())
                }
            };
            loads.iter().map(String::as_str).chain(forms).chain(rest).filter(is_news).map(str::to_owned).collect()
        }
        Mark::Unit(other) if view.allegiance_of(other) == Allegiance::Enemy => {
            let attacks = if piece.kind() == Kind::Cavalry { ["charge", "fire at"] } else { ["fire at", "charge"] };
            let attacks = attacks.map(|verb| format!("{verb} {}", other.id()));
            let loaded = loads.iter().map(|load| format!("{load} at {}", other.id()));
            attacks.into_iter().chain(loaded).chain([format!("face {}", other.id())]).collect()
        }
        Mark::Unit(other) => vec![format!("follow {}", other.id())],
        Mark::Place(at) => to_place(view, piece, arms, at),
    }
}

fn to_place(view: &View, piece: &Piece, arms: &Capabilities, at: Point) -> Vec<String> {
    let grid = &view.field.grid;
    let halves = |length| (length + INCH / 4) / (INCH / 2) * (INCH / 2);
    let at = grid.snap(grid.bounds().clamp(Point::new(halves(at.x), halves(at.y))));
    let place = if grid.is_board() { grid.cell(at).to_string() } else { at.to_string() };
    let facing = format!("face {}", Facing::of(at - piece.pose.at).degrees());
    if view.track.is_deploying() {
        return vec![format!("deploy at {place}"), facing];
    }
    let mut verbs: Vec<&str> =
        [arms.steady, Some(arms.brisk), arms.in_column].iter().flatten().map(|gait| gait.0).collect();
    verbs.extend(["walk", "gallop"].into_iter().filter(|_| arms.brisk.0 == "trot").chain(["retire"]));
    verbs.dedup();
    let is_there = |feature: &&Feature| match &feature.shape {
        Shape::Path(_) => feature.kind.is_barrier() && feature.nearest(at).distance(at) <= INCH,
        _ => feature.nearest(at).distance(at) <= INCH,
    };
    let named = view.field.terrain.iter().filter(is_there).filter_map(|feature| feature.name.as_ref());
    let moves = verbs.iter().map(|verb| format!("{verb} to {place}")).chain(named.map(|name| format!("occupy {name}")));
    moves.chain([facing]).collect()
}
