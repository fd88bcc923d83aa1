//! How often turns fall due, in the players' own clock time.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::config::Config;
use crate::error::{Error, Result};
use crate::text::every;

/// A report that goes out up to this long after a deadline still gives the next one its usual day.
const SLACK: SignedDuration = SignedDuration::from_hours(6);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub days: u16,
    pub time: Time,
    pub zone: String,
    /// How long after a deadline the turn runs, to let slow mail through.
    pub grace_minutes: u16,
}

/// The proper name of a time zone.
pub fn zone(name: &str) -> Result<String> {
    let known = TimeZone::get(name).ok().and_then(|zone| zone.iana_name().map(str::to_owned));
    known.ok_or_else(|| {
        Error::new(
            format!("\"{name}\" is not a time zone"),
            "Name a region and city, such as Europe/London or America/New_York.",
        )
    })
}

/// "Tuesday 5 January, 20:00 GMT".
pub fn moment(time: Timestamp, zone: &str) -> String {
    time.to_zoned_datetime(TimeZone::get(zone).unwrap_or(TimeZone::UTC)).strftime("%A %-d %B, %H:%M %Z").to_string()
}

impl Schedule {
    /// Reads "every 3 days at 20:00 Europe/London". Whatever is left out comes from `config`, or else is as there.
    pub fn parse(text: Option<&str>, config: &Config) -> Result<Self> {
        let text = text.or(config.pace.as_deref()).unwrap_or("every 3 days");
        let wrong = || {
            Error::new(
                format!("\"{text}\" is not a pace"),
                "Write it like \"every 3 days at 20:00 Europe/London\", with 1 to 60 days.",
            )
        };
        let mut words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let named =
            words.pop_if(|last| last.contains('/') || TimeZone::get(last).is_ok()).or(config.time_zone.as_deref());
        let zone = named.map_or_else(|| Ok(TimeZone::system().iana_name().unwrap_or("UTC").to_owned()), zone)?;
        let lower = words.join(" ").to_lowercase();
        let (period, clock) = lower.split_once(" at ").unwrap_or((&lower, "20:00"));
        let days = match period.split(' ').collect::<Vec<_>>()[..] {
            ["daily"] | ["every", "day"] => Some(1),
            ["weekly"] | ["every", "week"] => Some(7),
            ["every", number, "day" | "days"] => number.parse::<u16>().ok(),
            ["every", number, "week" | "weeks"] => number.parse::<u16>().ok().and_then(|weeks| weeks.checked_mul(7)),
            _ => None,
        };
        let time = ["%H:%M", "%I%P", "%I:%M%P"]
            .iter()
            .find_map(|form| Time::strptime(form, clock.replace(' ', "")).ok())
            .ok_or_else(wrong)?;
        let days = days.filter(|days| (1..=60).contains(days)).ok_or_else(wrong)?;
        Ok(Self { days, time, zone, grace_minutes: config.grace_minutes.unwrap_or(30) })
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::get(&self.zone).unwrap_or(TimeZone::UTC)
    }

    pub fn today(&self, now: Timestamp) -> Date {
        self.time_zone().to_datetime(now).date()
    }

    /// The usual hour on the day so many days after `date`.
    pub fn hour_on(&self, date: Date, days_later: u16) -> Timestamp {
        let date = date.saturating_add(i64::from(days_later).days());
        self.time_zone().to_timestamp(date.to_datetime(self.time)).unwrap_or(Timestamp::MAX)
    }

    /// The deadline for a report that is sent at `sent`.
    pub fn deadline(&self, sent: Timestamp) -> Timestamp {
        let from = self.time_zone().to_datetime(sent).saturating_sub(SLACK);
        self.hour_on(from.date(), self.days + u16::from(from.time() > self.time))
    }

    pub fn grace(&self) -> SignedDuration {
        SignedDuration::from_mins(self.grace_minutes.into())
    }

    /// How long before a deadline the reminder goes: a day, or a third of a short turn.
    pub fn warning(&self) -> SignedDuration {
        SignedDuration::from_hours(i64::from(self.days * 8).min(24))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {} {}", every(self.days.into(), "day"), self.time.strftime("%H:%M"), self.zone)
    }
}

/// The next date from `today` that `text` can mean: "2027-03-05", "5 March", "March 5th", "Friday". A form such as
/// 5/3 means different days on either side of the Atlantic, and is not read.
pub fn date_ahead(text: &str, today: Date) -> Option<Date> {
    let lower = text.to_lowercase().replace([',', '.'], " ");
    let plain = |word: &'_ str| {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            word.trim_end_matches(char::is_alphabetic).to_owned()
        } else {
            word.to_owned()
        }
    };
    let words: Vec<String> = lower.split_whitespace().filter(|word| !["the", "of"].contains(word)).map(plain).collect();
    let forms = ["%Y-%m-%d", "%A", "%a", "%-d %B", "%-d %b", "%B %-d", "%b %-d", "%A %-d %B", "%a %-d %b", "%A %B %-d"];
    let text = words.join(" ").trim_start_matches('0').replace(" 0", " ");
    let text = |date: Date| text.strip_suffix(&format!(" {}", date.year())).unwrap_or(&text).to_owned();
    today
        .series(1.day())
        .take(366)
        .find(|&date| forms.iter().any(|form| date.strftime(form).to_string().to_lowercase() == text(date)))
}
