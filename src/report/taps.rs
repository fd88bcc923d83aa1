//! The orders that a tap on the map might mean, for the buttons on a player's page.

use crate::geometry::{Facing, Grid, INCH, Length, Point};
use crate::model::Piece;
use crate::orders::{Allegiance, KnownGroup};
use crate::scenario::{Feature, Kind, Shape};
use crate::view::{Capabilities, View};

/// Each order that changes formation, with the name of the formation that it gives.
const FORMATION_ORDERS: [(&str, &str); 7] = [
    ("form line", "line"),
    ("form column", "column"),
    ("form double line", "double line"),
    ("skirmish", "skirmish"),
    ("form foragers", "foragers"),
    ("limber", "limbered"),
    ("unlimber", "unlimbered"),
];

/// What was tapped once a unit had been chosen.
pub enum Mark<'a> {
    Nothing,
    Place(Point),
    Unit(&'a Piece),
}

/// An order to fire each kind of ammunition, under rules that give guns the choice.
pub fn loads(view: &View) -> Vec<String> {
    view.ammunition
        .iter()
        .map(|(_, name)| format!("fire {name}"))
        .collect()
}

/// Some clauses for the chosen unit, the likeliest first. The rules have still to be asked which
/// of them they allow.
pub fn offers(view: &View, piece: &Piece, capabilities: &Capabilities, mark: &Mark) -> Vec<String> {
    match *mark {
        Mark::Nothing => orders_on_the_spot(view, piece, capabilities),
        Mark::Unit(other) if view.allegiance_of(other) == Allegiance::Enemy => {
            orders_against(view, piece, other)
        }
        Mark::Unit(friend) => {
            let verbs = [
                "follow",
                "support",
                "form on the left of",
                "form on the right of",
                "screen",
                "relieve",
            ];
            verbs.map(|verb| format!("{verb} {}", friend.id())).into()
        }
        Mark::Place(at) => orders_to_place(view, piece, capabilities, at),
    }
}

fn ammunition_orders(view: &View, piece: &Piece) -> Vec<String> {
    if piece.kind() == Kind::Artillery {
        loads(view)
    } else {
        Vec::new()
    }
}

/// Leaves out those that would change nothing.
fn orders_on_the_spot(view: &View, piece: &Piece, capabilities: &Capabilities) -> Vec<String> {
    let mut orders = ammunition_orders(view, piece);
    for (order, formation) in FORMATION_ORDERS {
        if formation != piece.formation.name() {
            orders.push(order.to_owned());
        }
    }
    orders.push("hold".to_owned());
    if !capabilities.bands.is_empty() {
        orders.push("hold fire".to_owned());
    }
    let change_of_posture = if piece.prone { "rise" } else { "lie down" };
    orders.push(change_of_posture.to_owned());
    if capabilities.can_rally {
        orders.push("rally".to_owned());
    }
    orders.extend(["take cover", "fall back out of range", "rejoin"].map(str::to_owned));
    orders
}

fn orders_against(view: &View, piece: &Piece, enemy: &Piece) -> Vec<String> {
    let enemy = enemy.id();
    let charge = format!("charge {enemy}");
    let fire = format!("fire at {enemy}");
    let mut orders = if piece.kind() == Kind::Cavalry {
        vec![charge, fire]
    } else {
        vec![fire, charge]
    };
    for order in ammunition_orders(view, piece) {
        orders.push(format!("{order} at {enemy}"));
    }
    orders.push(format!("attack {enemy}"));
    orders.push(format!("face {enemy}"));
    orders
}

fn orders_to_place(
    view: &View,
    piece: &Piece,
    capabilities: &Capabilities,
    tapped: Point,
) -> Vec<String> {
    let grid = &view.field.grid;
    let (at, place) = place_tapped(grid, tapped);
    let face = format!("face {}", Facing::of(at - piece.pose.at).degrees());
    if view.track.is_deploying() {
        return vec![format!("deploy at {place}"), face];
    }
    let mut orders = Vec::new();
    for verb in move_verbs(capabilities) {
        orders.push(format!("{verb} to {place}"));
    }
    for feature in &view.field.terrain {
        if can_occupy_at(feature, at)
            && let Some(name) = &feature.name
        {
            orders.push(format!("occupy {name}"));
        }
    }
    orders.push(face);
    let ground = name_of_ground(view, at).unwrap_or(place);
    let verbs = if piece.kind() == Kind::Artillery {
        ["bombard", "defend"].as_slice()
    } else {
        &["attack", "defend", "scout toward"]
    };
    orders.extend(verbs.iter().map(|verb| format!("{verb} {ground}")));
    orders
}

/// The point that a tap stands for, and how an order names it.
fn place_tapped(grid: &Grid, tapped: Point) -> (Point, String) {
    let rounded = Point::new(nearest_half_inch(tapped.x), nearest_half_inch(tapped.y));
    let at = grid.snap(grid.bounds().clamp(rounded));
    let place = if grid.is_board() {
        grid.cell(at).to_string()
    } else {
        at.to_string()
    };
    (at, place)
}

fn name_of_ground(view: &View, at: Point) -> Option<String> {
    let features = view.field.terrain.iter();
    features
        .filter(|feature| can_occupy_at(feature, at))
        .find_map(|feature| feature.name.clone())
}

/// The groups that a unit is in, the smallest first, each with the clauses that the tap might mean
/// for it.
pub fn group_offers(view: &View, piece: &Piece, mark: &Mark) -> Vec<(KnownGroup, Vec<String>)> {
    let clauses = match *mark {
        _ if view.track.is_deploying() => Vec::new(),
        Mark::Nothing => vec!["hold".to_owned(), "form line".to_owned()],
        Mark::Unit(other) if view.allegiance_of(other) == Allegiance::Enemy => {
            vec![format!("attack {}", other.id())]
        }
        Mark::Unit(friend) => vec![format!("support {}", friend.id())],
        Mark::Place(tapped) => {
            let (at, place) = place_tapped(&view.field.grid, tapped);
            let ground = name_of_ground(view, at).unwrap_or_else(|| place.clone());
            vec![
                format!("move to {place}"),
                format!("move to {place} in line"),
                format!("attack {ground}"),
                format!("defend {ground}"),
            ]
        }
    };
    let mut groups = view.groups();
    groups.retain(|group| group.units.contains(&piece.id()) && group.units.len() > 1);
    groups.sort_by_key(|group| group.units.len());
    groups
        .into_iter()
        .map(|group| (group, clauses.clone()))
        .collect()
}

fn nearest_half_inch(length: Length) -> Length {
    const HALF_INCH: Length = INCH / 2;
    (length + HALF_INCH / 2) / HALF_INCH * HALF_INCH
}

fn move_verbs(capabilities: &Capabilities) -> Vec<&'static str> {
    let speeds = [
        capabilities.steady,
        Some(capabilities.brisk),
        capabilities.in_column,
    ];
    let mut verbs: Vec<&str> = speeds.into_iter().flatten().map(|(verb, _)| verb).collect();
    verbs.extend(capabilities.other_paces);
    verbs.push("retire");
    verbs.dedup();
    verbs
}

/// Whether a tap there may mean to occupy the feature. Of the lines, only a barrier can be held.
fn can_occupy_at(feature: &Feature, at: Point) -> bool {
    if matches!(feature.shape, Shape::Path(_)) && !feature.kind.is_barrier() {
        return false;
    }
    feature.nearest(at).distance(at) <= INCH
}
