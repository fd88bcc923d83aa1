//! Reads a scenario: chooses its rule set, checks its settings, and calls on the other files here
//! for the ground, the sides and the units.

use std::sync::Arc;

use toml::Spanned;

use super::parse::parse_scenario;
use super::syntax::SourceFile;
use super::values::{self, START_OF_FILE, choose, optional_within, within};
use super::{ground, sides, units, zones};
use crate::error::{Mistake, Result};
use crate::geometry::{Grid, INCH, Inches, Length};
use crate::scenario::definition::Scenario;
use crate::scenario::file::ScenarioFile;
use crate::scenario::limits::{MAX_DISTANCE, MAX_TURNS};
use crate::scenario::rulebook::Rulebook;
use crate::scenario::settings::{HouseValues, Settings};
use crate::scenario::side_index::SideIndex;
use crate::scenario::troops::Kind;
use crate::scenario::unit_type::UnitType;
use crate::text::quotes;

const DEFAULT_SIGHT: Length = 48 * INCH;
const DEFAULT_COVER_SIGHT: Length = 12 * INCH;

const EXAMPLE: &str = "`galloper scenario show ford --source` prints a scenario to compare with.";

/// Reads the text of a scenario. A file that names no rule set gets the first of `rulebooks`.
pub fn read(text: &str, file_name: Option<&str>, rulebooks: &[&dyn Rulebook]) -> Result<Scenario> {
    let text = quotes::straightened(text);
    let source = SourceFile {
        name: file_name,
        text: &text,
    };
    let traits: Vec<&str> = rulebooks
        .iter()
        .flat_map(|rulebook| rulebook.traits())
        .copied()
        .collect();
    let file = parse_scenario(&text, &traits)
        .map_err(|error| source.locate_syntax_error(error, EXAMPLE))?;
    build(&file, rulebooks).map_err(|mistake| source.locate(mistake))
}

fn build(file: &ScenarioFile, rulebooks: &[&dyn Rulebook]) -> Result<Scenario, Mistake> {
    let rulebook = chosen_rulebook(file, rulebooks)?;
    let field = ground::field(file, rulebook)?;
    let (house, unit_types) = house_values(file, rulebook, field.grid)?;
    let settings = settings(file, rulebook, house)?;
    let commanders = sides::commanders(file, &settings)?;
    let mut scenario = Scenario {
        settings: Arc::new(settings),
        field: Arc::new(field),
        commanders,
        units: Vec::new(),
    };
    scenario.units = units::units(file, &scenario, &unit_types)?;
    for (index, side) in SideIndex::BOTH.into_iter().zip(&file.side) {
        if let Some(zone) = &side.get_ref().zone {
            zones::add_zone(&mut scenario, index, zone)?;
        }
    }
    Ok(scenario)
}

fn chosen_rulebook<'a>(
    file: &ScenarioFile,
    rulebooks: &[&'a dyn Rulebook],
) -> Result<&'a dyn Rulebook, Mistake> {
    let Some(written) = &file.rules else {
        return Ok(rulebooks[0]);
    };
    let names = rulebooks.iter().map(|rulebook| rulebook.name());
    Ok(rulebooks[choose(written, "rule set", names)?])
}

fn settings(
    file: &ScenarioFile,
    rulebook: &dyn Rulebook,
    house: HouseValues,
) -> Result<Settings, Mistake> {
    Ok(Settings {
        title: values::name(&file.title)?,
        situation: values::prose(&file.situation)?,
        rules: rulebook.name().into(),
        turns: within(&file.turns, 1..=MAX_TURNS, "turns")?,
        fog: file.fog,
        sight: distance(&file.sight, "sight")?.unwrap_or(DEFAULT_SIGHT),
        cover_sight: distance(&file.cover_sight, "cover_sight")?.unwrap_or(DEFAULT_COVER_SIGHT),
        courier: distance(&file.courier, "a courier's ride")?,
        counter_moves: file.counter_moves,
        sides: sides::sides(file)?,
        house,
    })
}

fn distance(written: &Option<Spanned<Inches>>, what: &str) -> Result<Option<Length>, Mistake> {
    let inches = optional_within(written, Inches(INCH)..=Inches(MAX_DISTANCE), what)?;
    Ok(inches.map(|Inches(length)| length))
}

/// The rule set's house values with the file's overrides, and the kinds of unit under them.
/// Overrides are added one at a time, so that a bad one is blamed by its line.
fn house_values(
    file: &ScenarioFile,
    rulebook: &dyn Rulebook,
    grid: Grid,
) -> Result<(HouseValues, Vec<(Kind, UnitType)>), Mistake> {
    let mut house = rulebook.house_values();
    let mut unit_types = rulebook
        .unit_types(&house, grid)
        .map_err(|cause| Mistake::new(START_OF_FILE, cause, "Reinstall Galloper."))?;
    for (key, value) in &file.house {
        choose(key, "house value", house.keys().map(String::as_str))?;
        let usual = house
            .insert(key.get_ref().clone(), value.clone())
            .unwrap_or_default();
        unit_types = rulebook
            .unit_types(&house, grid)
            .map_err(|reason| bad_house_value(key, &reason, &usual))?;
    }
    Ok((house, unit_types))
}

fn bad_house_value(key: &Spanned<String>, reason: &str, usual: &serde_json::Value) -> Mistake {
    let usual = match toml::Value::try_from(usual) {
        Ok(as_toml) => as_toml.to_string(),
        Err(_) => usual.to_string(),
    };
    let cause = format!("{key} cannot be that: {reason}");
    Mistake::new(key.span(), cause, format!("The usual value is {usual}."))
}
