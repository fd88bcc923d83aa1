//! Parses a scenario's TOML. serde does most of it, but a `[[unit]]` section may also have traits:
//! keys that belong to a rule set, and so cannot be fields of `file::UnitSection`.

use serde::Deserialize;
use serde::de::{Error as _, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::SyntaxError;
use crate::scenario::file::{ScenarioFile, UnitSection, WrittenTrait};

/// The fields of `file::UnitSection`.
const UNIT_KEYS: [&str; 14] = [
    "id",
    "side",
    "commander",
    "name",
    "kind",
    "weapon",
    "grade",
    "arrives",
    "bases",
    "figures",
    "at",
    "facing",
    "formation",
    "prone",
];

/// A whole scenario. `known_traits` are those of every rule set.
pub fn parse_scenario(text: &str, known_traits: &[&str]) -> Result<ScenarioFile, SyntaxError> {
    let document = DeTable::parse(text)?;
    let mut traits_of_each_unit = Vec::new();
    if let Some(DeValue::Array(units)) = document.get_ref().get("unit").map(Spanned::get_ref) {
        for unit in units.iter().filter_map(|unit| unit.get_ref().as_table()) {
            traits_of_each_unit.push(traits_of(unit, known_traits)?);
        }
    }
    let mut file = ScenarioFile::deserialize(document.into_deserializer())?;
    for (unit, traits) in file.unit.iter_mut().zip(traits_of_each_unit) {
        unit.get_mut().traits = traits;
    }
    Ok(file)
}

/// The keys of one unit alone.
pub fn parse_unit(text: &str, known_traits: &[&str]) -> Result<UnitSection, SyntaxError> {
    let keys = DeTable::parse(text)?;
    let traits = traits_of(keys.get_ref(), known_traits)?;
    let unit = UnitSection::deserialize(keys.into_deserializer())?;
    Ok(UnitSection { traits, ..unit })
}

/// Refuses any key that is neither a field nor a trait.
fn traits_of(unit: &DeTable, known_traits: &[&str]) -> Result<Vec<WrittenTrait>, SyntaxError> {
    let mut traits = Vec::new();
    for (key, value) in unit {
        let name: &str = key.get_ref();
        if UNIT_KEYS.contains(&name) {
            continue;
        }
        if !known_traits.contains(&name) {
            let mut error = unknown_key(name, known_traits);
            error.span = key.span();
            return Err(error);
        }
        let is_set = Spanned::<bool>::deserialize(value.clone().into_deserializer())?;
        traits.push(WrittenTrait {
            name: name.to_owned(),
            is_set,
        });
    }
    Ok(traits)
}

/// Worded as serde words an unknown key in any other section.
fn unknown_key(name: &str, known_traits: &[&str]) -> SyntaxError {
    let keys = UNIT_KEYS.iter().chain(known_traits);
    let expected: Vec<String> = keys.map(|key| format!("`{key}`")).collect();
    let message = format!(
        "unknown field `{name}`, expected one of {}",
        expected.join(", ")
    );
    toml::de::Error::custom(message).into()
}
