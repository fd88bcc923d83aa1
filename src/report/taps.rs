//! The orders that a tap on the map might mean.

use serde::Serialize;

use crate::geometry::{Facing, INCH, Point};
use crate::orders::Standing;
use crate::scenario::{Feature, Kind, Shape};
use crate::view::{Arms, Piece, View};

/// What was tapped once a unit had been chosen.
pub enum Mark<'a> {
    Nothing,
    Place(Point),
    Unit(&'a Piece),
}

#[derive(Serialize)]
pub struct Offer {
    pub clause: String,
    pub line: String,
    /// A unit's later tap replaces an earlier one of the same kind.
    pub kind: &'static str,
}

/// The likeliest comes first. The rules have still to be asked which of them they allow.
pub fn offers(view: &View, piece: &Piece, arms: &Arms, mark: &Mark) -> Vec<Offer> {
    let clauses: Vec<(&str, String)> = match *mark {
        Mark::Nothing => {
            let forms = ["form line", "form column", "form double line", "skirmish", "form foragers"];
            let forms = forms.into_iter().chain(["limber", "unlimber"]).map(|clause| ("form", clause));
            let rest =
                [("move", "hold"), ("fire", "hold fire"), ("pose", "lie down"), ("pose", "rise"), ("move", "rally")];
            let is_news = |(_, clause): &(&str, &str)| match *clause {
                "lie down" => !piece.prone,
                "rise" => piece.prone,
                "rally" => arms.can_rally,
                "hold fire" => !arms.bands.is_empty(),
                clause => {
                    ![clause.trim_start_matches("form "), &format!("{clause}ed")].contains(&piece.formation.name())
                }
            };
            forms.chain(rest).filter(is_news).map(|(kind, clause)| (kind, clause.to_owned())).collect()
        }
        Mark::Unit(other) if view.standing_of(other) == Standing::Enemy => {
            let (fire, charge) = (("fire", format!("fire at {}", other.id)), ("move", format!("charge {}", other.id)));
            let attacks = if piece.kind == Kind::Cavalry { [charge, fire] } else { [fire, charge] };
            attacks.into_iter().chain([("face", format!("face {}", other.id))]).collect()
        }
        Mark::Unit(other) => vec![("move", format!("follow {}", other.id))],
        Mark::Place(at) => to_place(view, piece, arms, at),
    };
    let offer =
        |(kind, clause): (&'static str, String)| Offer { line: format!("{}: {clause}", piece.id), clause, kind };
    clauses.into_iter().map(offer).collect()
}

fn to_place(view: &View, piece: &Piece, arms: &Arms, at: Point) -> Vec<(&'static str, String)> {
    let grid = &view.field.grid;
    let halves = |length| (length + INCH / 4) / (INCH / 2) * (INCH / 2);
    let at = grid.snap(grid.bounds().clamp(Point::new(halves(at.x), halves(at.y))));
    let place = if grid.is_board() { grid.cell(at).to_string() } else { at.to_string() };
    let facing = ("face", format!("face {}", Facing::of(at - piece.pose.at).degrees()));
    if view.is_deploying {
        return vec![("move", format!("deploy at {place}")), facing];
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
    moves.map(|clause| ("move", clause)).chain([facing]).collect()
}
