//! Reads and writes dates, times and time zones as players write them.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::error::{Error, Result};

const DAYS_IN_LEAP_YEAR: usize = 366;
const DATE_FORMATS: [&str; 10] = [
    "%Y-%m-%d",
    "%A",
    "%a",
    "%-d %B",
    "%-d %b",
    "%B %-d",
    "%b %-d",
    "%A %-d %B",
    "%a %-d %b",
    "%A %B %-d",
];

/// The proper name of a time zone.
pub fn zone(name: &str) -> Result<String> {
    if let Ok(zone) = TimeZone::get(name)
        && let Some(proper_name) = zone.iana_name()
    {
        return Ok(proper_name.to_owned());
    }
    Err(Error::new(
        format!("\"{name}\" is not a time zone"),
        "Name a region and city, such as Europe/London or America/New_York.",
    ))
}

pub(super) fn zone_or_utc(name: &str) -> TimeZone {
    TimeZone::get(name).unwrap_or(TimeZone::UTC)
}

/// Writes a time like "Tuesday 5 January, 20:00 GMT".
pub fn format_time(time: Timestamp, zone: &str) -> String {
    time.to_zoned_datetime(zone_or_utc(zone))
        .strftime("%A %-d %B, %H:%M %Z")
        .to_string()
}

/// The next date from `today` that `text` can mean: "2027-03-05", "5 March", "March 5th", "Friday".
/// A form such as 5/3 means different days on either side of the Atlantic, and is not read.
pub fn date_ahead(text: &str, today: Date) -> Option<Date> {
    let text = normalised(text);
    today
        .series(1.day())
        .take(DAYS_IN_LEAP_YEAR)
        .find(|&date| can_mean(&text, date))
}

/// Makes "The 05th of March" into "5 march".
fn normalised(text: &str) -> String {
    let lower = text.to_lowercase().replace([',', '.'], " ");
    let words: Vec<&str> = lower
        .split_whitespace()
        .filter(|word| !["the", "of"].contains(word))
        .map(without_ordinal_suffix)
        .collect();
    words.join(" ").trim_start_matches('0').replace(" 0", " ")
}

fn without_ordinal_suffix(word: &str) -> &str {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        word.trim_end_matches(char::is_alphabetic)
    } else {
        word
    }
}

fn can_mean(text: &str, date: Date) -> bool {
    let year = format!(" {}", date.year());
    let without_year = text.strip_suffix(&year).unwrap_or(text);
    DATE_FORMATS
        .iter()
        .any(|format| date.strftime(format).to_string().to_lowercase() == without_year)
}
