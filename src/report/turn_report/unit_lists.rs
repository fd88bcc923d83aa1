//! The lists of units in a report: where each stands, its strength, and its standing order.

use std::collections::BTreeSet;

use crate::id::UnitId;
use crate::model::{LastSeen, Mood, Piece, Status, Stragglers};
use crate::orders::{Allegiance, KnownGroup};
use crate::report::shelter;
use crate::report::text::names::Narrator;
use crate::report::text::units::{describe_standing_order, describe_strength};
use crate::scenario::{Kind, LossUnit, SideIndex};
use crate::text::{capitalised, listed};
use crate::view::{UnitAdvice, View, VisibleUnit};

pub struct UnitList {
    pub heading: String,
    pub side: SideIndex,
    /// A line on each group that these units are in.
    pub groups: Vec<String>,
    pub rows: Vec<UnitRow>,
}

pub struct UnitRow {
    pub id: UnitId,
    /// Its letter on the character map.
    pub letter: char,
    pub name: String,
    pub strength: String,
    pub percent_in_ranks: u32,
    /// A line each.
    pub facts: Vec<String>,
}

/// Leaves out any list that would be empty. `advice` has an entry for each of the view's units.
pub fn unit_lists(narrator: &Narrator, advice: &[UnitAdvice]) -> Vec<UnitList> {
    let view = narrator.view;
    let groups = view.groups();
    let list = |heading: &str, side: SideIndex, allegiance: Option<Allegiance>| {
        let rows = visible_rows(narrator, advice, side, allegiance);
        UnitList {
            heading: heading.to_owned(),
            side,
            groups: group_lines(narrator, &groups, &rows),
            rows,
        }
    };
    let mut lists = Vec::new();
    let own_side = view.side().map(|side| view.settings.index_of(side));
    if let Some(side) = own_side {
        lists.push(list("Your troops", side, Some(Allegiance::Mine)));
        lists.push(list("Your allies", side, Some(Allegiance::Allied)));
        lists.push(list("The enemy", side.other(), None));
    } else {
        for side in SideIndex::BOTH {
            lists.push(list(&view.settings.sides[side].name, side, None));
        }
    }
    lists.push(UnitList {
        heading: "Out of sight".to_owned(),
        groups: Vec::new(),
        side: own_side.map_or(SideIndex::First, SideIndex::other),
        rows: view
            .last_seen
            .iter()
            .map(|last_seen| out_of_sight_row(narrator, last_seen))
            .collect(),
    });
    lists.retain(|list| !list.rows.is_empty());
    lists
}

/// "39th Fusiliers (regiment): vanguard and fusiliers", of those among `rows` that are still in play.
fn group_lines(narrator: &Narrator, groups: &[KnownGroup], rows: &[UnitRow]) -> Vec<String> {
    let is_in_play = |id: &UnitId| {
        narrator
            .piece(*id)
            .is_some_and(|piece| !piece.status.is_gone())
    };
    let listed_units: BTreeSet<UnitId> = rows.iter().map(|row| row.id).filter(is_in_play).collect();
    let mut lines = Vec::new();
    for group in groups {
        let units: Vec<&UnitId> = group
            .units
            .iter()
            .filter(|unit| listed_units.contains(unit))
            .collect();
        let name = match group.id {
            Some(id) if !group.name.eq_ignore_ascii_case(id.as_str()) => {
                format!("{} ({id})", group.name)
            }
            _ => capitalised(&group.name),
        };
        if !units.is_empty() {
            lines.push(format!("{name}: {}.", listed(units, "and")));
        }
    }
    lines
}

/// A row for each unit of a side, or for only those that have the given allegiance.
fn visible_rows(
    narrator: &Narrator,
    advice: &[UnitAdvice],
    side: SideIndex,
    allegiance: Option<Allegiance>,
) -> Vec<UnitRow> {
    let view = narrator.view;
    let side = view.settings.sides[side].id;
    let mut rows = Vec::new();
    for ((unit, advice), letter) in view.units.iter().zip(advice).zip(view.letters()) {
        let has_allegiance =
            allegiance.is_none_or(|wanted| view.allegiance_of(&unit.piece) == wanted);
        if unit.piece.side() == side && has_allegiance {
            rows.push(visible_row(narrator, unit, advice, letter));
        }
    }
    rows
}

impl UnitRow {
    /// With no facts, and nobody in its ranks.
    fn bare(piece: &Piece, letter: char, strength: String) -> Self {
        Self {
            id: piece.id(),
            letter,
            name: piece.spec.name.clone(),
            strength,
            percent_in_ranks: 0,
            facts: Vec::new(),
        }
    }
}

fn visible_row(
    narrator: &Narrator,
    unit: &VisibleUnit,
    advice: &UnitAdvice,
    letter: char,
) -> UnitRow {
    let piece = &unit.piece;
    if piece.is_on_table() {
        UnitRow {
            percent_in_ranks: piece.present * 100 / piece.spec.figures.max(1),
            facts: facts(narrator, unit, advice),
            ..UnitRow::bare(piece, letter, describe_strength(narrator, piece))
        }
    } else if piece.status == Status::Waiting {
        let cell = narrator.view.field.grid.cell(piece.pose.at);
        let arrival = format!("due on turn {} at {cell}", piece.spec.arrives);
        UnitRow {
            facts: describe_standing_order(narrator, unit)
                .into_iter()
                .collect(),
            ..UnitRow::bare(piece, letter, arrival)
        }
    } else {
        UnitRow::bare(piece, letter, piece.status_name().to_owned())
    }
}

fn out_of_sight_row(narrator: &Narrator, last_seen: &LastSeen) -> UnitRow {
    let LastSeen { piece, turn } = last_seen;
    let when = if *turn == 0 {
        "at the outset".to_owned()
    } else {
        format!("on turn {turn}")
    };
    let place = narrator.exact_place(piece.pose.at);
    let formation = piece.formation.phrase();
    UnitRow {
        facts: vec![format!("Last seen {when} at {place}, {formation}.")],
        ..UnitRow::bare(piece, '?', describe_strength(narrator, piece))
    }
}

/// For a unit that is on the table.
fn facts(narrator: &Narrator, unit: &VisibleUnit, advice: &UnitAdvice) -> Vec<String> {
    let view = narrator.view;
    let mut facts = vec![describe_position(narrator, &unit.piece)];
    facts.extend(describe_condition(view, unit));
    if let Some(standing_order) = describe_standing_order(narrator, unit) {
        facts.push(standing_order);
        let when = when_it_moves(view, &unit.piece, advice);
        facts.push(match nearest_enemy(narrator, &unit.piece, advice) {
            Some(nearest) => format!("{when} {nearest}"),
            None => when.to_owned(),
        });
    }
    facts
}

/// "6 bases of infantry, in line, in cover. At G5, facing north."
fn describe_position(narrator: &Narrator, piece: &Piece) -> String {
    let view = narrator.view;
    let formation = if piece.present > 0 {
        piece.formation.phrase()
    } else if piece.is_unmanned() {
        "unmanned".to_owned()
    } else {
        "scattered".to_owned()
    };
    let mut parts = vec![view.wording.troops(piece), formation];
    if piece.prone && piece.stands() {
        parts.push("prone".to_owned());
    }
    parts.extend(shelter::words(view, piece));
    let place = narrator.exact_place(piece.pose.at);
    format!(
        "{}. At {place}, facing {}.",
        parts.join(", "),
        piece.pose.facing
    )
}

/// Its melees, stragglers, losses and markers. `None` if it has none.
fn describe_condition(view: &View, unit: &VisibleUnit) -> Option<String> {
    let piece = &unit.piece;
    let mut parts = Vec::new();
    for enemy in opponents(view, piece.id()) {
        parts.push(format!("in a melee with {enemy}"));
    }
    for stragglers in &piece.stragglers {
        parts.push(describe_stragglers(view, stragglers));
    }
    if piece.lost > 0 && piece.spec.base.loss_unit == LossUnit::Figure {
        parts.push(format!("{} lost", piece.lost));
    }
    for marker in &unit.so_far.markers {
        parts.extend(view.wording.marker(*marker));
    }
    if parts.is_empty() {
        None
    } else {
        Some(capitalised(&parts.join("; ")) + ".")
    }
}

fn opponents(view: &View, unit: UnitId) -> BTreeSet<UnitId> {
    view.contacts
        .iter()
        .filter_map(|contact| contact.opponent_of(unit))
        .collect()
}

fn describe_stragglers(view: &View, stragglers: &Stragglers) -> String {
    let mood = match stragglers.mood {
        Mood::GoneToGround => "gone to ground",
        Mood::Heartened => "about to rejoin",
        Mood::Fleeing => "in flight",
        Mood::Rallied => "rallied and returning",
    };
    let cell = view.field.grid.cell(stragglers.at);
    format!("{} {mood} in {cell}", stragglers.figures)
}

fn when_it_moves(view: &View, piece: &Piece, advice: &UnitAdvice) -> &'static str {
    if view.track.is_midway() {
        let is_free = piece.stands() && opponents(view, piece.id()).is_empty();
        if advice.moves_second && is_free {
            "May counter-move now."
        } else {
            "Cannot counter-move."
        }
    } else if advice.moves_second {
        "Moves second."
    } else {
        "Moves first."
    }
}

fn nearest_enemy(narrator: &Narrator, piece: &Piece, advice: &UnitAdvice) -> Option<String> {
    let (enemy, range, band) = advice.nearest?;
    let is_expected_to_fire = !matches!(piece.kind(), Kind::Cavalry | Kind::Leader);
    let band = match band {
        Some(band) => format!(" ({band} range)"),
        None if is_expected_to_fire => " (out of range)".to_owned(),
        None => String::new(),
    };
    Some(format!(
        "Nearest enemy: {enemy}, {}{band}.",
        narrator.range(range)
    ))
}
