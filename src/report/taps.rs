//! The orders that a tap on the map might mean, for the buttons on a player's page.

use crate::geometry::{Facing, INCH, Length, Point};
use crate::model::Piece;
use crate::orders::Allegiance;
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
        Mark::Unit(friend) => vec![format!("follow {}", friend.id())],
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
    let rounded = Point::new(nearest_half_inch(tapped.x), nearest_half_inch(tapped.y));
    let at = grid.snap(grid.bounds().clamp(rounded));
    let place = if grid.is_board() {
        grid.cell(at).to_string()
    } else {
        at.to_string()
    };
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
    orders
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
