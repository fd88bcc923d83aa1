//! Checks the units against each other: their ids, who commands them, and where they stand.
//! `unit_spec` checks each against its rule set.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use toml::Spanned;

use super::groups::Groups;
use super::parse::parse_unit;
use super::sides::side_of;
use super::unit_spec::{UnitIdentity, UnitOrigin, unit_spec};
use super::values::{self, START_OF_FILE, at_most, choose};
use crate::error::Mistake;
use crate::geometry::{Cell, Grid};
use crate::id::{CommanderId, SideId, UnitId};
use crate::scenario::definition::Scenario;
use crate::scenario::file::{self, ScenarioFile};
use crate::scenario::limits::MAX_UNITS;
use crate::scenario::room::Footprint;
use crate::scenario::side::Commander;
use crate::scenario::troops::{Kind, UnitSpec};
use crate::scenario::unit_type::UnitType;
use crate::text::lexer::spelling;

/// Words that would mean something else at the start of an order.
const RESERVED_UNIT_IDS: &[&str] = &[
    "all", "and", "else", "enemy", "everyone", "if", "nearest", "ready", "the", "to", "wait",
];

/// The units of a scenario that has everything else.
pub fn units(
    file: &ScenarioFile,
    scenario: &Scenario,
    unit_types: &[(Kind, UnitType)],
) -> Result<Vec<Arc<UnitSpec>>, Mistake> {
    at_most(&file.unit, MAX_UNITS, "units")?;
    let groups = Groups::read(file)?;
    let listed_under = commanders_by_unit(file, &groups)?;
    let mut spellings = HashSet::new();
    let mut units = Vec::new();
    for (position, written) in file.unit.iter().map(Spanned::get_ref).enumerate() {
        let listing_commander = listed_under.get(written.id.get_ref().as_str()).copied();
        let commander = written.commander.as_ref().or(listing_commander);
        let identity = identity(written, commander, scenario, &mut spellings)?;
        let unit = unit_spec(
            written,
            identity,
            scenario,
            unit_types,
            UnitOrigin::ScenarioFile,
        )?;
        units.push(Arc::new(UnitSpec {
            groups: groups.of_unit(position),
            ..unit
        }));
    }
    // Orders name a group as they do a unit.
    for group in &file.group {
        unit_id(&group.get_ref().id, &mut spellings)?;
    }
    check_commanders_have_units(&scenario.commanders, &units, file)?;
    check_none_overlap(&units, file, &scenario.field.grid)?;
    Ok(units)
}

/// One more unit for a battle in progress, from the keys of a `[[unit]]` section. `taken` are the
/// ids in use.
pub fn recruit(
    keys: &toml::Table,
    scenario: &Scenario,
    taken: impl Iterator<Item = UnitId>,
    unit_types: &[(Kind, UnitType)],
    traits: &[&str],
) -> Result<UnitSpec, Mistake> {
    let advice = "Give it as a scenario's unit would have it.";
    let written =
        parse_unit(&keys.to_string(), traits).map_err(|error| error.into_mistake(advice))?;
    let mut spellings = taken.map(|id| spelling(id.as_str())).collect();
    let identity = identity(
        &written,
        written.commander.as_ref(),
        scenario,
        &mut spellings,
    )?;
    unit_spec(&written, identity, scenario, unit_types, UnitOrigin::Ruling)
}

/// For each unit that a commander's `units` names, alone or in a group, that commander's id.
fn commanders_by_unit<'a>(
    file: &'a ScenarioFile,
    groups: &Groups<'a>,
) -> Result<HashMap<&'a str, &'a Spanned<String>>, Mistake> {
    let mut commanders = HashMap::new();
    for commander in file.commander.iter().map(Spanned::get_ref) {
        for written in &commander.units {
            for unit in groups.units_called(written)? {
                if let Some(other) = commanders.insert(unit, &commander.id) {
                    let cause = format!("{other} already has {unit}");
                    return Err(Mistake::new(written.span(), cause, "List each unit once."));
                }
            }
        }
    }
    Ok(commanders)
}

fn identity(
    written: &file::UnitSection,
    named_commander: Option<&Spanned<String>>,
    scenario: &Scenario,
    spellings: &mut HashSet<String>,
) -> Result<UnitIdentity, Mistake> {
    let id = unit_id(&written.id, spellings)?;
    let side = side_of(&written.side, &scenario.settings)?;
    let commander = commander_of(written, named_commander, side, &scenario.commanders)?;
    Ok(UnitIdentity {
        id,
        side,
        commander,
    })
}

/// An id that orders can use. `spellings` holds how orders read each id so far, and gains this one.
pub fn unit_id(
    written: &Spanned<String>,
    spellings: &mut HashSet<String>,
) -> Result<UnitId, Mistake> {
    let id = values::id(written)?;
    let spelling = spelling(id.as_str());
    let without_spaces = spelling.replace(' ', "");
    let problem = if Cell::parse(&without_spaces).is_some() {
        "reads as a grid square"
    } else if RESERVED_UNIT_IDS.contains(&without_spaces.as_str()) {
        "has a meaning of its own in orders"
    } else if spellings.contains(&spelling) {
        "reads the same as an earlier unit's"
    } else {
        spellings.insert(spelling);
        return Ok(id.into());
    };
    let cause = format!("the id \"{id}\" {problem}");
    let remedy = "Choose another short word.";
    Err(Mistake::new(written.span(), cause, remedy))
}

/// The commander who is named, or else the side's only one.
fn commander_of(
    written: &file::UnitSection,
    named: Option<&Spanned<String>>,
    side: SideId,
    commanders: &[Commander],
) -> Result<CommanderId, Mistake> {
    let ids: Vec<CommanderId> = commanders
        .iter()
        .filter(|commander| commander.side == side)
        .map(|commander| commander.id)
        .collect();
    if let Some(named) = named {
        let what = format!("{side} commander");
        let position = choose(named, &what, ids.iter().map(CommanderId::as_str))?;
        return Ok(ids[position]);
    }
    if let [only] = ids[..] {
        return Ok(only);
    }
    let cause = format!("{} has no commander", written.id);
    let remedy = format!("Add a line such as commander = \"{}\".", ids[0]);
    Err(Mistake::new(written.id.span(), cause, remedy))
}

fn check_commanders_have_units(
    commanders: &[Commander],
    units: &[Arc<UnitSpec>],
    file: &ScenarioFile,
) -> Result<(), Mistake> {
    let has_units = |commander: &Commander| units.iter().any(|unit| unit.commander == commander.id);
    let Some(idle) = commanders.iter().find(|commander| !has_units(commander)) else {
        return Ok(());
    };
    // A side's only commander may have no section but the side's.
    let commander_ids = file
        .commander
        .iter()
        .map(|commander| &commander.get_ref().id);
    let side_ids = file.side.iter().map(|side| &side.get_ref().id);
    let written = commander_ids
        .chain(side_ids)
        .find(|id| id.get_ref() == idle.id.as_str());
    let span = written.map_or(START_OF_FILE, Spanned::span);
    let cause = format!("{} has no units", idle.id);
    Err(Mistake::new(span, cause, "Add a [[unit]] for them."))
}

fn check_none_overlap(
    units: &[Arc<UnitSpec>],
    file: &ScenarioFile,
    grid: &Grid,
) -> Result<(), Mistake> {
    let mut placed: Vec<(usize, Footprint)> = Vec::new();
    for (number, unit) in units.iter().enumerate() {
        if unit.starts_on_table() {
            placed.push((number, starting_footprint(unit)));
        }
    }
    // From west to east, so that each unit is compared with only a few others.
    placed.sort_by_key(|(_, footprint)| footprint.block.bounds.min.x);
    for (position, (number, footprint)) in placed.iter().enumerate() {
        for (other_number, other) in &placed[position + 1..] {
            if other.block.bounds.min.x > footprint.block.bounds.max.x {
                break;
            }
            if footprint.crowds(other, grid) {
                let earlier = *number.min(other_number);
                let later = *number.max(other_number);
                return Err(stands_on_top(file.unit[later].get_ref(), units[earlier].id));
            }
        }
    }
    Ok(())
}

fn starting_footprint(unit: &UnitSpec) -> Footprint {
    let bases = unit.base.needed_for(unit.figures);
    let block = unit.base.block(unit.start, unit.formation, bases);
    Footprint {
        block,
        side: unit.side,
        formation: unit.formation,
    }
}

fn stands_on_top(written: &file::UnitSection, other: UnitId) -> Mistake {
    let cause = format!("{} stands on top of {other}", written.id);
    let remedy = "Move one of them. \
        \"at\" is the centre of the front edge, and the bases lie behind it.";
    Mistake::new(written.at.span(), cause, remedy)
}
