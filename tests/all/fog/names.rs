//! Finds the units that an event names by searching its JSON, and so without `Event::parties`.

use galloper::engine::{Battle, Unit};
use galloper::id::UnitId;
use galloper::model::Event;
use serde_json::{Value, json};

/// Every string in `value`, keys included.
pub fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(fields) => {
            let keys = fields.keys().map(String::as_str);
            keys.chain(fields.values().flat_map(strings_in)).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

pub fn unit_with_id(battle: &Battle, text: &str) -> Option<UnitId> {
    battle
        .units
        .iter()
        .map(Unit::id)
        .find(|unit| unit.as_str() == text)
}

/// The units that an event names anywhere, even inside a longer string such as a die's label.
pub fn units_named(event: &Event, battle: &Battle) -> Vec<UnitId> {
    let json = json!(event).to_string();
    let words = json.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter_map(|word| unit_with_id(battle, word))
        .collect()
}
