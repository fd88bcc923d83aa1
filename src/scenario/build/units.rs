//! Checks the units against their rule set, and against each other.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use toml::Spanned;

use super::sides::{name_or_id, side_of};
use super::{at_most, choose, ground, id, within};
use crate::error::Mistake;
use crate::geometry::{Cell, Facing, Grid, Pose};
use crate::id::{CommanderId, SideId, UnitId, Word};
use crate::scenario::file::{self, File};
use crate::scenario::room::Footprint;
use crate::scenario::unit_type::UnitType;
use crate::scenario::{Base, Commander, Field, Kind, Scenario, Settings, UnitSpec};
use crate::text::{lexer, listed};

/// Words that would mean something else at the start of an order.
const RESERVED: &[&str] = &["all", "and", "else", "enemy", "everyone", "if", "nearest", "ready", "the", "to", "wait"];

pub fn units(
    file: &File,
    settings: &Settings,
    field: &Field,
    commanders: &[Commander],
    unit_types: &[(Kind, UnitType)],
) -> Result<Vec<Arc<UnitSpec>>, Mistake> {
    at_most(&file.unit, crate::scenario::MAX_UNITS, "units")?;
    let claims = claims(file)?;
    let mut spellings = HashSet::new();
    let mut units = Vec::new();
    for written in file.unit.iter().map(Spanned::get_ref) {
        let id = unit_id(&written.id, &mut spellings)?;
        let side = side_of(&written.side, settings)?;
        let named = written.commander.as_ref().or(claims.get(id.as_str()).copied());
        let commander = commander_of(written, named, commanders.iter().filter(|commander| commander.side == side))?;
        units.push(Arc::new(spec(written, (id, side, commander), settings, field, unit_types, Source::File)?));
    }
    if let Some(idle) = commanders.iter().find(|commander| units.iter().all(|unit| unit.commander != commander.id)) {
        let sides = file.side.iter().map(|side| &side.get_ref().id);
        let mut ids = file.commander.iter().map(|commander| &commander.get_ref().id).chain(sides);
        let span = ids.find(|id| id.get_ref() == idle.id.as_str()).map_or(0..0, Spanned::span);
        return Err(Mistake::new(span, format!("{} has no units", idle.id), "Add a [[unit]] for them."));
    }
    keep_apart(&units, file, &field.grid)?;
    Ok(units)
}

/// One more unit for a battle in progress, from the keys of a `[[unit]]` section. `taken` are the ids in use.
pub fn recruit(
    keys: &toml::Table,
    scenario: &Scenario,
    taken: impl Iterator<Item = UnitId>,
    unit_types: &[(Kind, UnitType)],
    traits: &[&str],
) -> Result<UnitSpec, Mistake> {
    let advice = "Give it as a scenario's unit would have it.";
    let written = super::traits::read_unit(&keys.to_string(), traits, advice)?;
    let id = unit_id(&written.id, &mut taken.map(|id| lexer::spelling(id.as_str())).collect())?;
    let side = side_of(&written.side, &scenario.settings)?;
    let of_side = scenario.commanders.iter().filter(|commander| commander.side == side);
    let commander = commander_of(&written, written.commander.as_ref(), of_side)?;
    spec(&written, (id, side, commander), &scenario.settings, &scenario.field, unit_types, Source::Ruling)
}

/// For each unit that a commander's `units` names, that commander.
fn claims(file: &File) -> Result<HashMap<&str, &Spanned<String>>, Mistake> {
    let mut claims = HashMap::new();
    for commander in file.commander.iter().map(Spanned::get_ref) {
        for unit in &commander.units {
            choose(unit, "unit", file.unit.iter().map(|unit| unit.get_ref().id.get_ref().as_str()))?;
            if let Some(other) = claims.insert(unit.get_ref().as_str(), &commander.id) {
                return Err(Mistake::new(unit.span(), format!("{other} already has {unit}"), "List each unit once."));
            }
        }
    }
    Ok(claims)
}

pub fn unit_id(written: &Spanned<String>, spellings: &mut HashSet<String>) -> Result<UnitId, Mistake> {
    let id = id(written)?;
    let spelling = lexer::spelling(id.as_str());
    let squashed = spelling.replace(' ', "");
    let cause = if Cell::parse(&squashed).is_some() {
        "reads as a grid square"
    } else if RESERVED.contains(&squashed.as_str()) {
        "has a meaning of its own in orders"
    } else if !spellings.insert(spelling) {
        "reads the same as an earlier unit's"
    } else {
        return Ok(id.into());
    };
    Err(Mistake::new(
        written.span(),
        format!("the id \"{id}\" {cause}"),
        "Choose another short word, such as \"guard\".",
    ))
}

fn commander_of<'a>(
    written: &file::Unit,
    named: Option<&Spanned<String>>,
    of_side: impl Iterator<Item = &'a Commander>,
) -> Result<CommanderId, Mistake> {
    let ids: Vec<CommanderId> = of_side.map(|commander| commander.id).collect();
    match (named, &ids[..]) {
        (Some(named), _) => {
            Ok(ids[choose(named, &format!("{} commander", written.side), ids.iter().map(CommanderId::as_str))?])
        }
        (None, [only]) => Ok(*only),
        (None, _) => {
            let remedy = format!("Add a line such as commander = \"{}\".", ids[0]);
            Err(Mistake::new(written.id.span(), format!("{} has no commander", written.id), remedy))
        }
    }
}

fn spec(
    written: &file::Unit,
    (id, side, commander): (UnitId, SideId, CommanderId),
    settings: &Settings,
    field: &Field,
    unit_types: &[(Kind, UnitType)],
    source: Source,
) -> Result<UnitSpec, Mistake> {
    let kind = *written.kind.get_ref();
    let Some(unit_type) = UnitType::find(unit_types, kind) else {
        let remedy = format!("Use {}.", listed(unit_types.iter().map(|(kind, _)| kind), "or"));
        return Err(Mistake::new(written.kind.span(), format!("the {} rules have no {kind}", settings.rules), remedy));
    };
    let mut formation = unit_type.formations[0];
    if let Some(written) = &written.formation {
        formation = *written.get_ref();
        if let Err(allowed) = UnitType::check_formation(unit_types, kind, formation, "or") {
            let cause = format!("{kind} cannot be {}", formation.phrase());
            return Err(Mistake::new(written.span(), cause, format!("Use {allowed}.")));
        }
    }
    let weapon = match &written.weapon {
        Some(weapon) if unit_type.weapons.is_empty() => {
            return Err(Mistake::new(
                weapon.span(),
                format!("{kind} have no choice of weapon"),
                source.advice_to_remove(),
            ));
        }
        Some(weapon) => Some(unit_type.weapons[choose(weapon, "weapon", unit_type.weapons.iter().copied())?]),
        None => unit_type.weapons.first().copied(),
    };
    let allow = |key: &str, span| match unit_type.options.contains(&key) {
        true => Ok(()),
        false => Err(Mistake::new(
            span,
            format!("\"{key}\" means nothing for {kind} under the {} rules", settings.rules),
            source.advice_to_remove(),
        )),
    };
    let flag = |flag: &Option<Spanned<bool>>, key: &str| {
        flag.as_ref().filter(|flag| *flag.get_ref()).map_or(Ok(false), |flag| allow(key, flag.span()).map(|()| true))
    };
    let grade =
        written.grade.as_ref().map(|grade| allow("grade", grade.span()).and_then(|()| within(grade, 1..=3, "a grade")));
    let arrives = written.arrives.as_ref().map(|turn| within(turn, 1..=settings.turns, "the turn of arrival"));
    let bases =
        written.bases.as_ref().map(|bases| within(bases, unit_type.bases.clone(), &format!("the bases of {kind}")));
    let full = bases.transpose()?.unwrap_or(*unit_type.bases.end()) * unit_type.base.figures;
    let figures = written.figures.as_ref().map(|figures| within(figures, 1..=full, "this unit's figures"));
    let facing = written.facing.as_ref().map(|facing| within(facing, 0..=360, "a facing")).transpose()?;
    let mut traits = Vec::new();
    for written in written.traits.iter().filter(|written| *written.is_set.get_ref()) {
        allow(&written.name, written.is_set.span())?;
        traits.extend(Word::new(&written.name));
    }
    Ok(UnitSpec {
        id,
        side,
        commander,
        name: name_or_id(written.name.as_ref(), id.word())?,
        kind,
        weapon: weapon.map(Word::from),
        traits,
        grade: grade.transpose()?.unwrap_or(if unit_type.options.contains(&"grade") { 2 } else { 0 }),
        arrives: arrives.transpose()?.unwrap_or(0),
        figures: figures.transpose()?.unwrap_or(full),
        base: Base { is_centred: field.grid.is_board(), ..unit_type.base },
        start: Pose {
            at: field.grid.set_down(ground::point(&written.at, &field.grid)?),
            facing: facing.map_or(settings.side(side).edge.forward(), Facing::from),
        },
        formation,
        prone: flag(&written.prone, "prone")? && kind == Kind::Infantry,
    })
}

fn keep_apart(units: &[Arc<UnitSpec>], file: &File, grid: &Grid) -> Result<(), Mistake> {
    let mut placed: Vec<(Footprint, usize)> = Vec::new();
    for (number, unit) in units.iter().enumerate().filter(|(_, unit)| unit.arrives == 0) {
        let block = unit.base.block(unit.start, unit.formation, unit.base.needed_for(unit.figures));
        placed.push((Footprint { block, side: unit.side, formation: unit.formation }, number));
    }
    placed.sort_by_key(|(footprint, _)| footprint.block.bounds.min.x);
    for (place, (footprint, number)) in placed.iter().enumerate() {
        let east_edge = footprint.block.bounds.max.x;
        let mut near = placed[place + 1..].iter().take_while(|(other, _)| other.block.bounds.min.x <= east_edge);
        if let Some((_, other)) = near.find(|(other, _)| footprint.crowds(other, grid)) {
            let earlier = *number.min(other);
            let later = *number.max(other);
            let cause = format!("{} stands on top of {}", units[later].id, units[earlier].id);
            let remedy = "Move one of them. \"at\" is the centre of the front edge, and the bases lie behind it.";
            return Err(Mistake::new(file.unit[later].get_ref().at.span(), cause, remedy));
        }
    }
    Ok(())
}

/// Where a unit's keys were written.
#[derive(Clone, Copy)]
enum Source {
    File,
    Ruling,
}

impl Source {
    fn advice_to_remove(self) -> &'static str {
        match self {
            Self::File => "Remove this line.",
            Self::Ruling => "Remove that option.",
        }
    }
}
