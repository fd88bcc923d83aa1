//! A whole scenario, and how a user's word picks out its commanders.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::Field;
use super::settings::Settings;
use super::side::Commander;
use super::troops::UnitSpec;
use crate::error::{Error, Result, choose_from};
use crate::id::CommanderId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    #[serde(rename = "terms")]
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    pub commanders: Vec<Commander>,
    pub units: Vec<Arc<UnitSpec>>,
}

impl Scenario {
    pub fn are_allies(&self, one: CommanderId, other: CommanderId) -> bool {
        let side_of = |id: CommanderId| {
            self.commanders
                .iter()
                .find(|commander| commander.id == id)
                .map(|commander| commander.side)
        };
        side_of(one) == side_of(other)
    }

    /// Every commander of the side of that name, or else the one commander of that name.
    pub fn commanders_called(&self, name: &str) -> Result<Vec<CommanderId>> {
        let of_side: Vec<CommanderId> = self
            .commanders
            .iter()
            .filter(|commander| commander.side.as_str().eq_ignore_ascii_case(name))
            .map(|commander| commander.id)
            .collect();
        if !of_side.is_empty() {
            return Ok(of_side);
        }
        Ok(vec![self.commander(name)?.id])
    }

    /// The commander that a user named. A side with just one commander names them too.
    pub fn commander(&self, name: &str) -> Result<&Commander> {
        let lowercase_name = name.to_lowercase();
        let is_named = |id: &str| id.to_lowercase() == lowercase_name;

        let commanders = self.commanders.iter();
        if let Some(named) = commanders
            .clone()
            .find(|commander| is_named(commander.id.as_str()))
        {
            return Ok(named);
        }
        let of_side: Vec<&Commander> = commanders
            .clone()
            .filter(|commander| is_named(commander.side.as_str()))
            .collect();
        if let [only] = of_side[..] {
            return Ok(only);
        }
        let cause = format!("this game has no commander called \"{name}\"");
        let ids = commanders.map(|commander| commander.id.as_str());
        Err(Error::new(cause, choose_from(name, ids)))
    }
}
