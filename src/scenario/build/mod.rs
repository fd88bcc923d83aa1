//! Checks a scenario file and builds the scenario from it.

mod campaign;
mod ground;
mod sides;
mod syntax;
mod traits;
mod units;

use std::ops::RangeInclusive;
use std::sync::Arc;

use toml::Spanned;

pub use campaign::read_campaign;
pub use units::recruit;

use super::file::File;
use super::{HouseValues, Kind, Scenario, Settings};
use crate::error::{Mistake, Result, choose_from};
use crate::geometry::{Grid, GridKind, INCH, Inches};
use crate::id::Word;
use crate::scenario::unit_type::UnitType;
use crate::text::quotes;

const MAX_NAME: usize = 80;
const MAX_PROSE: usize = 5_000;

/// What reading a scenario needs to know of a rule set.
pub trait Rulebook {
    fn name(&self) -> &'static str;

    /// What it can be played on. The first is the usual one.
    fn lattices(&self) -> &'static [GridKind];

    /// The keys that it lets a scenario set to `true` for some units.
    fn traits(&self) -> &'static [&'static str];

    fn house_values(&self) -> HouseValues;

    /// The kinds of unit under these house values, or what is wrong with the values.
    fn unit_types(&self, house: &HouseValues, grid: Grid) -> Result<Vec<(Kind, UnitType)>, String>;
}

/// Reads the text of a scenario. A file that names no rule set gets the first of `rulebooks`.
pub fn read(text: &str, file_name: &str, rulebooks: &[&dyn Rulebook]) -> Result<Scenario> {
    let text = quotes::straightened(text);
    let traits: Vec<&str> = rulebooks.iter().flat_map(|book| book.traits()).copied().collect();
    let advice = "Mend that line. `galloper scenario show ford --source` prints a scenario to compare with.";
    let scenario = traits::read_file(&text, &traits, advice).and_then(|file| build(&file, rulebooks));
    scenario.map_err(|mistake| mistake.locate(&text, 1).in_file(file_name))
}

fn build(file: &File, rulebooks: &[&dyn Rulebook]) -> Result<Scenario, Mistake> {
    let rulebook = match &file.rules {
        None => rulebooks[0],
        Some(name) => rulebooks[choose(name, "rule set", rulebooks.iter().map(|book| book.name()))?],
    };
    let reach = |given: &Option<Spanned<Inches>>, what: &str| {
        given.as_ref().map(|given| Ok(within(given, Inches(INCH)..=Inches(3000 * INCH), what)?.0)).transpose()
    };
    let field = ground::field(file, rulebook)?;
    let (house, unit_types) = house(file, rulebook, field.grid)?;
    let settings = Settings {
        title: name(&file.title)?,
        situation: prose(file.situation.as_ref())?,
        rules: rulebook.name().into(),
        turns: within(&file.turns, 1..=1000, "turns")?,
        fog: file.fog,
        sight: reach(&file.sight, "sight")?.unwrap_or(48 * INCH),
        cover_sight: reach(&file.cover_sight, "cover_sight")?.unwrap_or(12 * INCH),
        courier: reach(&file.courier, "a courier's ride")?,
        counter_moves: file.counter_moves,
        sides: sides::sides(file)?,
        house,
    };
    let commanders = sides::commanders(file, &settings)?;
    let units = units::units(file, &settings, &field, &commanders, &unit_types)?;
    let mut scenario = Scenario { settings: Arc::new(settings), field: Arc::new(field), commanders, units };
    for (rank, side) in file.side.iter().enumerate() {
        side.get_ref().zone.iter().try_for_each(|zone| sides::add_zone(&mut scenario, rank, zone))?;
    }
    Ok(scenario)
}

/// The rule set's house values with the file's overrides, each tried alone so that a bad one is blamed by its line.
fn house(file: &File, rulebook: &dyn Rulebook, grid: Grid) -> Result<(HouseValues, Vec<(Kind, UnitType)>), Mistake> {
    let mut house = rulebook.house_values();
    let mut unit_types =
        rulebook.unit_types(&house, grid).map_err(|cause| Mistake::new(0..0, cause, "Reinstall Galloper."))?;
    for (key, value) in &file.house {
        choose(key, "house value", house.keys().map(String::as_str))?;
        let usual = house.insert(key.get_ref().clone(), value.clone()).unwrap_or_default();
        unit_types = rulebook.unit_types(&house, grid).map_err(|cause| {
            let usual = toml::Value::try_from(&usual).map_or(usual.to_string(), |usual| usual.to_string());
            Mistake::new(key.span(), format!("{key} cannot be that: {cause}"), format!("The usual value is {usual}."))
        })?;
    }
    Ok((house, unit_types))
}

/// Which of `choices` was written.
fn choose<'a>(
    written: &Spanned<String>,
    what: &str,
    choices: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Mistake> {
    choices.clone().position(|choice| choice == written.get_ref()).ok_or_else(|| {
        Mistake::new(
            written.span(),
            format!("there is no {what} \"{written}\""),
            choose_from(written.get_ref(), choices),
        )
    })
}

fn within<T: Copy + PartialOrd + std::fmt::Display>(
    value: &Spanned<T>,
    range: RangeInclusive<T>,
    what: &str,
) -> Result<T, Mistake> {
    if range.contains(value.get_ref()) {
        return Ok(*value.get_ref());
    }
    let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
    Err(Mistake::new(value.span(), format!("{what} cannot be {value}"), remedy))
}

fn at_most<T>(items: &[Spanned<T>], limit: usize, what: &str) -> Result<(), Mistake> {
    match items.get(limit) {
        Some(extra) => Err(Mistake::new(extra.span(), format!("too many {what}"), format!("The limit is {limit}."))),
        None => Ok(()),
    }
}

fn id(written: &Spanned<String>) -> Result<Word, Mistake> {
    let text = written.get_ref();
    let is_word =
        text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    Word::new(text).filter(|_| is_word).ok_or_else(|| {
        let remedy = format!("Use one word of up to {} letters and digits, starting with a letter.", Word::MAX_BYTES);
        Mistake::new(written.span(), format!("\"{text}\" cannot be an id"), remedy)
    })
}

/// A name, on one line.
fn name(written: &Spanned<String>) -> Result<String, Mistake> {
    let name = limited(written, MAX_NAME)?.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.is_empty() {
        Err(Mistake::new(written.span(), "this name is empty", "Write a word or two."))
    } else {
        Ok(name)
    }
}

fn prose(written: Option<&Spanned<String>>) -> Result<String, Mistake> {
    written.map_or(Ok(String::new()), |written| Ok(limited(written, MAX_PROSE)?.trim().to_owned()))
}

fn limited(written: &Spanned<String>, most: usize) -> Result<&str, Mistake> {
    let text = written.get_ref();
    if text.chars().count() > most {
        Err(Mistake::new(written.span(), "this text is too long", format!("Keep it to {most} characters.")))
    } else if text.contains(|c: char| (c.is_control() && !"\n\t".contains(c)) || ('\u{fffe}'..='\u{ffff}').contains(&c))
    {
        Err(Mistake::new(
            written.span(),
            "this text holds a control character",
            "Remove it, or write \\\\ for a backslash.",
        ))
    } else {
        Ok(text)
    }
}
