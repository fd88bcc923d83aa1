//! How often turns fall due, in the players' own clock time. A game's deadlines and reminders are
//! worked out from its `Schedule`.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::config::Config;
use super::dates::{zone, zone_or_utc};
use crate::error::{Error, Result};
use crate::text::every;

/// A report that goes out up to this long after a deadline still gives the next one its usual day.
const SLACK: SignedDuration = SignedDuration::from_hours(6);
const DEFAULT_PERIOD: &str = "every 3 days";
const DEFAULT_TIME: &str = "20:00";
const DEFAULT_GRACE_MINUTES: u16 = 30;
const ALLOWED_DAYS: RangeInclusive<u16> = 1..=60;
const DAYS_IN_WEEK: u16 = 7;
const HOURS_IN_DAY: i64 = 24;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    /// The length of a turn.
    pub days: u16,
    /// The time of day of each deadline.
    pub time: Time,
    pub zone: String,
    /// How long after a deadline the turn runs, to let slow mail through.
    pub grace_minutes: u16,
}

impl Schedule {
    /// Reads "every 3 days at 20:00 Europe/London". Whatever is left out comes from `config`, or
    /// else has its default.
    pub fn parse(text: Option<&str>, config: &Config) -> Result<Self> {
        let text = text.or(config.pace.as_deref()).unwrap_or(DEFAULT_PERIOD);
        let mut words: Vec<&str> = text
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        let given_zone = words.pop_if(|last| looks_like_zone(last));
        let zone = match given_zone.or(config.time_zone.as_deref()) {
            Some(name) => zone(name)?,
            None => TimeZone::system().iana_name().unwrap_or("UTC").to_owned(),
        };
        let lower = words.join(" ").to_lowercase();
        let (period, time_of_day) = lower.split_once(" at ").unwrap_or((&lower, DEFAULT_TIME));
        let time = parse_time(time_of_day).ok_or_else(|| not_a_schedule(text))?;
        let days = parse_days(period)
            .filter(|days| ALLOWED_DAYS.contains(days))
            .ok_or_else(|| not_a_schedule(text))?;
        let grace_minutes = config.grace_minutes.unwrap_or(DEFAULT_GRACE_MINUTES);
        Ok(Self {
            days,
            time,
            zone,
            grace_minutes,
        })
    }

    fn time_zone(&self) -> TimeZone {
        zone_or_utc(&self.zone)
    }

    pub fn today(&self, now: Timestamp) -> Date {
        self.time_zone().to_datetime(now).date()
    }

    /// The usual hour on the day so many days after `date`.
    pub fn hour_on(&self, date: Date, days_later: u16) -> Timestamp {
        let date = date.saturating_add(i64::from(days_later).days());
        self.time_zone()
            .to_timestamp(date.to_datetime(self.time))
            .unwrap_or(Timestamp::MAX)
    }

    /// The deadline for a report that is sent at `sent`.
    pub fn deadline(&self, sent: Timestamp) -> Timestamp {
        let start = self.time_zone().to_datetime(sent).saturating_sub(SLACK);
        let days = if start.time() > self.time {
            self.days + 1
        } else {
            self.days
        };
        self.hour_on(start.date(), days)
    }

    pub fn grace(&self) -> SignedDuration {
        SignedDuration::from_mins(self.grace_minutes.into())
    }

    /// How long before a deadline the reminder goes: a day, or a third of a short turn.
    pub fn warning(&self) -> SignedDuration {
        let hours_in_turn = i64::from(self.days) * HOURS_IN_DAY;
        SignedDuration::from_hours((hours_in_turn / 3).min(HOURS_IN_DAY))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = every(self.days.into(), "day");
        let time = self.time.strftime("%H:%M");
        write!(f, "{period} at {time} {}", self.zone)
    }
}

fn looks_like_zone(word: &str) -> bool {
    word.contains('/') || TimeZone::get(word).is_ok()
}

fn parse_days(period: &str) -> Option<u16> {
    let words: Vec<&str> = period.split(' ').collect();
    match words[..] {
        ["daily"] | ["every", "day"] => Some(1),
        ["weekly"] | ["every", "week"] => Some(DAYS_IN_WEEK),
        ["every", number, "day" | "days"] => number.parse().ok(),
        ["every", number, "week" | "weeks"] => {
            let weeks: u16 = number.parse().ok()?;
            weeks.checked_mul(DAYS_IN_WEEK)
        }
        _ => None,
    }
}

/// Reads "20:00", "8 pm" or "8:30 pm".
fn parse_time(text: &str) -> Option<Time> {
    let text = text.replace(' ', "");
    ["%H:%M", "%I%P", "%I:%M%P"]
        .iter()
        .find_map(|format| Time::strptime(format, &text).ok())
}

fn not_a_schedule(text: &str) -> Error {
    Error::new(
        format!("\"{text}\" is not a pace"),
        "Write it like \"every 3 days at 20:00 Europe/London\", with 1 to 60 days.",
    )
}
