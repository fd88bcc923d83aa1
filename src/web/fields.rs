//! The kinds of field that a form has, and the checks on what was typed in them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::history::RoomClock;

/// Every field of a form, by its name.
#[derive(Default, Clone)]
pub struct FormFields(pub BTreeMap<String, String>);

impl FormFields {
    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// A field that was not sent reads as a blank one.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

/// What was typed in a box, or chosen from a list.
#[derive(Default, Clone, Deserialize)]
#[serde(from = "String")]
pub struct TextField(String);

impl From<String> for TextField {
    fn from(text: String) -> Self {
        Self(text.replace("\r\n", "\n"))
    }
}

impl TextField {
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The text, trimmed, unless it was left blank.
    pub fn non_blank(&self) -> Option<&str> {
        let text = self.0.trim();
        if text.is_empty() { None } else { Some(text) }
    }

    pub fn non_blank_owned(&self) -> Option<String> {
        self.non_blank().map(str::to_owned)
    }

    /// `what` names it, as in "a unit".
    pub fn required(&self, what: &str) -> Result<&str> {
        self.non_blank().ok_or_else(|| {
            Error::new(
                format!("this needs {what}"),
                "Nothing was done. Give it, and try again.",
            )
        })
    }

    pub fn number<T>(&self, what: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let text = self.required(what)?;
        if let Ok(number) = text.parse()
            && range.contains(&number)
        {
            return Ok(number);
        }
        let cause = format!("\"{text:.40}\" will not do for {what}");
        let remedy = format!(
            "Nothing was done. Give a whole number from {} to {}.",
            range.start(),
            range.end()
        );
        Err(Error::new(cause, remedy))
    }

    /// `None` if it was left blank.
    pub fn optional_number<T>(&self, what: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        if self.non_blank().is_none() {
            return Ok(None);
        }
        self.number(what, range).map(Some)
    }

    /// The items of a list, with commas or line breaks between them.
    pub fn items(&self) -> Vec<String> {
        self.0
            .split([',', '\n'])
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect()
    }
}

/// A browser sends a checkbox only if it is checked.
#[derive(Default, Clone, Copy, Deserialize)]
#[serde(from = "String")]
pub struct Checkbox {
    pub is_checked: bool,
}

impl From<String> for Checkbox {
    fn from(_: String) -> Self {
        Self { is_checked: true }
    }
}

/// Reads the two fields of a room's clock. With no minutes there is no countdown.
pub fn room_clock(minutes: &TextField, prompt: Checkbox) -> Result<RoomClock> {
    let minutes = minutes.optional_number("the minutes", 0..=RoomClock::MAX_MINUTES)?;
    RoomClock::new(minutes.unwrap_or(0), prompt.is_checked)
}
