//! Reads the keys of a `[[unit]]` section that belong to a rule set, and so cannot be fields of
//! `file::Unit`.

use serde::Deserialize;
use serde::de::{Error as _, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::toml_mistake;
use crate::error::Mistake;
use crate::scenario::file::{File, Unit, WrittenTrait};

/// The fields of `file::Unit`.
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

/// A whole scenario. `known` are the traits of every rule set.
pub fn read_file(text: &str, known: &[&str], advice: &str) -> Result<File, Mistake> {
    let mistake = |error| toml_mistake(error, advice);
    let document = DeTable::parse(text).map_err(mistake)?;
    let mut traits = Vec::new();
    if let Some(DeValue::Array(units)) = document.get_ref().get("unit").map(Spanned::get_ref) {
        for unit in units.iter().filter_map(|unit| unit.get_ref().as_table()) {
            traits.push(traits_of(unit, known, advice)?);
        }
    }
    let mut file = File::deserialize(document.into_deserializer()).map_err(mistake)?;
    for (unit, traits) in file.unit.iter_mut().zip(traits) {
        unit.get_mut().traits = traits;
    }
    Ok(file)
}

/// The keys of one unit alone.
pub fn read_unit(text: &str, known: &[&str], advice: &str) -> Result<Unit, Mistake> {
    let mistake = |error| toml_mistake(error, advice);
    let keys = DeTable::parse(text).map_err(mistake)?;
    let traits = traits_of(keys.get_ref(), known, advice)?;
    let unit = Unit::deserialize(keys.into_deserializer()).map_err(mistake)?;
    Ok(Unit { traits, ..unit })
}

/// Refuses any key that is neither a field nor a trait.
fn traits_of(unit: &DeTable, known: &[&str], advice: &str) -> Result<Vec<WrittenTrait>, Mistake> {
    let mut traits = Vec::new();
    for (key, value) in unit {
        let name: &str = key.get_ref();
        if UNIT_KEYS.contains(&name) {
            continue;
        }
        if !known.contains(&name) {
            let expected: Vec<String> = UNIT_KEYS.iter().chain(known).map(|key| format!("`{key}`")).collect();
            let error =
                toml::de::Error::custom(format!("unknown field `{name}`, expected one of {}", expected.join(", ")));
            return Err(Mistake { span: key.span(), ..toml_mistake(error, advice) });
        }
        let is_set = Spanned::<bool>::deserialize(value.clone().into_deserializer())
            .map_err(|error| toml_mistake(error, advice))?;
        traits.push(WrittenTrait { name: name.to_owned(), is_set });
    }
    Ok(traits)
}
