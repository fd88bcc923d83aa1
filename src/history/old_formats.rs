//! Brings the lines of formats 1 to 3 up to date as they are read. The log itself is never
//! rewritten.
//!
//! Those formats had events and keys for one rule set alone. So this is the only code outside a
//! rule set's folder that names its things, and it does so only as JSON.

use serde_json::{Map, Value, json};

use super::entry::Entry;
use crate::store::chain::Upgrade;

impl Upgrade for Entry {
    fn upgrade(entry: &mut Value) {
        upgrade_within(entry);
    }
}

/// Units and events turn up at many depths: in scenarios, campaigns, rulings and rounds.
fn upgrade_within(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                upgrade_within(item);
            }
        }
        Value::Object(fields) => {
            // Orders are filed by unit, and a unit may be called "commander". Its orders are no string.
            if fields.get("commander").is_some_and(Value::is_string) && fields.contains_key("base")
            {
                upgrade_unit(fields);
            }
            if let Some(Value::Array(events)) = fields.get_mut("events") {
                *events = std::mem::take(events)
                    .into_iter()
                    .flat_map(upgrade_event)
                    .collect();
            }
            for field in fields.values_mut() {
                upgrade_within(field);
            }
        }
        _ => {}
    }
}

fn upgrade_unit(unit: &mut Map<String, Value>) {
    let mut traits = Vec::new();
    for name in ["marksmen", "heavy"] {
        if unit.remove(name) == Some(Value::Bool(true)) {
            traits.push(name);
        }
    }
    unit.insert("traits".to_owned(), json!(traits));
    if let Some(noun) = unit["base"].get_mut("wound")
        && noun == "disruption"
    {
        *noun = json!("DP");
    }
}

/// The events that stand for an old one. One that makes no sense is left for the reader to refuse.
fn upgrade_event(mut event: Value) -> Vec<Value> {
    let Some((name, old)) = event
        .as_object_mut()
        .and_then(|event| event.iter_mut().next())
    else {
        return vec![event];
    };
    match name.as_str() {
        "phase" => upgrade_phase(old),
        "hindered" if old["by"] == "checked" => old["by"] = json!("forced_formation"),
        "balked" => upgrade_reason(old),
        "removed" | "rejoined" if old["rule"] == "" => old["rule"] = Value::Null,
        "resting" | "silenced" => {
            return vec![json!({ "marked": { "unit": old["unit"], "marker": { "name": name } } })];
        }
        "tested" => return test(old),
        "climbed" => return vec![climb(old)],
        "cornered" => return vec![cornered(old)],
        "struck" => return vec![blows(old)],
        "cannonade" => return vec![cannonade(old)],
        _ => {}
    }
    vec![event]
}

/// Why a unit did not fire.
fn upgrade_reason(balked: &mut Value) {
    let Some(why) = balked.get_mut("why") else {
        return;
    };
    if matches!(why.as_str(), Some("checked" | "silenced")) {
        *why = json!({ "special": { "reason": why } });
    }
    for reason in ["unharmed", "friends_at_risk"] {
        if let Some(enemy) = why.get(reason) {
            *why = json!({ "special": { "reason": reason, "enemy": enemy } });
        }
    }
}

fn upgrade_phase(phase: &mut Value) {
    if matches!(
        phase.as_str(),
        Some("fire" | "melee" | "morale" | "rallying")
    ) {
        *phase = json!({ "named": phase });
    }
    for (old, name) in [
        ("cannon", "cannon"),
        ("moves", "moves"),
        ("combat", "melee and fire"),
        ("nerve", "morale"),
    ] {
        if let Some(side) = phase.get(old) {
            *phase = json!({ "of_side": [side, name] });
        }
    }
}

fn test(old: &Value) -> Vec<Value> {
    let mut action = json!({
        "kind": "morale",
        "unit": old["unit"],
        "rolls": [old["roll"]],
        "passed": old["passed"],
    });
    let mut marker = None;
    if let Some(test) = old["trial"].get("long_range") {
        action["name"] = json!("long_range");
        action["rule"] = json!("R12");
        action["provoked_by"] = test["from"].clone();
        if old["passed"] == false {
            marker = Some(json!({ "name": "checked", "provoked_by": test["from"] }));
        }
    } else if let Some(test) = old["trial"].get("hits") {
        action["name"] = json!("hits");
        action["rule"] = json!("R13");
        action["factors"] = json!([["figures", test["casualties"]]]);
    } else if let Some(test) = old["trial"].get("charge") {
        action["name"] = json!("charge");
        action["rule"] = json!("R15");
        action["provoked_by"] = test["by"].clone();
        action["factors"] = json!([["figures", test["figures"]]]);
    } else if let Some(test) = old["trial"].get("nerve") {
        action["name"] = json!("nerve");
        action["rule"] = json!("P8");
        action["factors"] = nerve_factors(test);
    }
    let mut events = vec![json!({ "acted": action })];
    if let Some(marker) = marker {
        events.push(json!({ "marked": { "unit": old["unit"], "marker": marker } }));
    }
    events
}

fn nerve_factors(test: &Value) -> Value {
    let mut factors = vec![
        ("bases", test["bases"].as_i64()),
        ("leader", test["is_led"].as_bool().map(i64::from)),
        (
            "long melee",
            test["weariness"].as_i64().map(i64::saturating_neg),
        ),
        ("experience", test["experience"].as_i64()),
    ];
    factors.retain(|(_, value)| *value != Some(0));
    json!(factors)
}

fn climb(old: &Value) -> Value {
    let attempt = &old["attempt"];
    let kind = match attempt["deed"].as_str() {
        Some("shooting") => "fire",
        Some("melee") => "melee",
        _ => "morale",
    };
    json!({ "acted": {
        "name": attempt["deed"],
        "kind": kind,
        "unit": attempt["unit"],
        "target": attempt["target"],
        "factors": attempt["factors"],
        "rolls": [old["own"], old["opposing"]],
        "rule": old["rule"],
    } })
}

fn cornered(old: &Value) -> Value {
    json!({ "acted": { "name": "cornered", "kind": "melee", "unit": old["unit"], "rule": "L6" } })
}

fn blows(old: &Value) -> Value {
    json!({ "acted": {
        "name": "blows",
        "kind": "melee",
        "unit": old["unit"],
        "target": old["target"],
        "rolls": [old["roll"]],
        "victims": [{ "unit": old["target"], "hits": old["hits"] }],
        "rule": old["rule"],
    } })
}

fn cannonade(old: &Value) -> Value {
    let patches: Vec<Value> = items(&old["template"]).iter().map(patch).collect();
    let mut action = json!({
        "kind": "fire",
        "unit": old["unit"],
        "target": old["target"],
        "patches": patches,
        "rule": old["rule"],
    });
    if let Some(shot) = old["load"].get("roundshot") {
        let victim = |struck: &Value| json!({ "unit": struck[0], "hits": struck[1] });
        action["name"] = json!("roundshot");
        action["factors"] = json!([["aside", shot["aside"]]]);
        action["rolls"] = json!([shot["swing"], shot["die"]]);
        action["victims"] = items(&old["struck"]).iter().map(victim).collect();
    } else {
        action["name"] = json!("canister");
        action["victims"] =
            canister_victims(items(&old["load"]["canister"]), items(&old["struck"]));
    }
    json!({ "acted": action })
}

/// Each of `rolls` was a unit, the score needed and the roll. Each of `struck` was a unit and its
/// hits.
fn canister_victims(rolls: &[Value], struck: &[Value]) -> Value {
    let mut victims = Vec::new();
    for own in rolls.chunk_by(|one, next| one[0] == next[0]) {
        let unit = &own[0][0];
        let hits = struck
            .iter()
            .find(|struck| struck[0] == *unit)
            .map_or(json!(0), |struck| struck[1].clone());
        let rolls: Vec<Value> = own
            .iter()
            .map(|roll| json!({ "needs": roll[1], "roll": roll[2] }))
            .collect();
        victims.push(json!({ "unit": unit, "hits": hits, "rolls": rolls }));
    }
    json!(victims)
}

fn patch(old: &Value) -> Value {
    let style = match old["colour"].as_str() {
        None => "cone",
        Some(colour) if old["strikes"] == true => colour,
        Some(_) => "missed",
    };
    json!({ "style": style, "corners": old["corners"] })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
