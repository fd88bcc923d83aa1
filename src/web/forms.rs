//! Reads a form into a struct, within limits of size and time, and the kinds of field that such a struct has.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use axum::body::HttpBody;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::responses::{ErrorPage, Reply};
use crate::error::{Error, Result};
use crate::history::RoomClock;

const BODY_TIME: Duration = Duration::from_secs(20);
const MAX_FIELDS: usize = 2000;

/// A form whose text may be so many megabytes.
pub struct Form<T, const MEGABYTES: u64> {
    pub value: T,
    /// As it was sent, so that it can be shown again.
    pub fields: Fields,
}

#[derive(Default, Clone)]
pub struct Fields(pub BTreeMap<String, String>);

impl Fields {
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }
}

fn unreadable(why: impl Display) -> ErrorPage {
    let cause = format!("the request is not one that these pages make ({:.200})", why.to_string());
    ErrorPage::new(StatusCode::BAD_REQUEST, cause, "Nothing was done. Load the page again, and send it from there.")
}

impl<T: DeserializeOwned, S: Sync, const MEGABYTES: u64> FromRequest<S> for Form<T, MEGABYTES> {
    type Rejection = ErrorPage;

    async fn from_request(request: Request, _: &S) -> Reply<Self> {
        let too_large = || {
            let cause = format!("that is larger than the limit of {MEGABYTES} MB");
            ErrorPage::new(StatusCode::PAYLOAD_TOO_LARGE, cause, "Go back, and check that it is the right text.")
        };
        let too_slow = || {
            let remedy = "Nothing was stored. Go back, and send it again.";
            ErrorPage::new(StatusCode::REQUEST_TIMEOUT, "the form did not all arrive in time", remedy)
        };
        // Each byte of text can take three in a form.
        let most = (3 * MEGABYTES) << 20;
        if request.body().size_hint().lower() > most {
            return Err(too_large());
        }
        let whole = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(request.into_body(), most as usize)).await;
        let bytes = whole.map_err(|_| too_slow())?.map_err(|_| too_large())?;
        if memchr::memchr_iter(b'&', &bytes).count() >= MAX_FIELDS {
            return Err(unreadable("it has too many fields"));
        }
        let fields = Fields(serde_urlencoded::from_bytes(&bytes).map_err(unreadable)?);
        if fields.0.values().any(|text| text.len() as u64 > MEGABYTES << 20) {
            return Err(too_large());
        }
        Ok(Self { value: serde_urlencoded::from_bytes(&bytes).map_err(unreadable)?, fields })
    }
}

/// axum's `Query`, with a page for its refusal.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Reply<Self> {
        let query = axum::extract::Query::try_from_uri(&request.uri).map_err(unreadable)?;
        Ok(Self(query.0))
    }
}

/// What was typed in a box, or chosen from a list.
#[derive(Default, Clone, Deserialize)]
#[serde(from = "String")]
pub struct Typed(String);

impl From<String> for Typed {
    fn from(text: String) -> Self {
        Self(text.replace("\r\n", "\n"))
    }
}

impl Typed {
    pub fn text(&self) -> &str {
        &self.0
    }

    /// `None` if it was left blank.
    pub fn given(&self) -> Option<&str> {
        Some(self.0.trim()).filter(|text| !text.is_empty())
    }

    pub fn owned(&self) -> Option<String> {
        self.given().map(str::to_owned)
    }

    /// `what` names it, as in "a unit".
    pub fn required(&self, what: &str) -> Result<&str> {
        self.given()
            .ok_or_else(|| Error::new(format!("this needs {what}"), "Nothing was done. Give it, and try again."))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(&self, what: &str, range: RangeInclusive<T>) -> Result<T> {
        let text = self.required(what)?;
        text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let remedy = format!("Nothing was done. Give a whole number from {} to {}.", range.start(), range.end());
            Error::new(format!("\"{text:.40}\" will not do for {what}"), remedy)
        })
    }

    /// The items of a list with commas.
    pub fn items(&self) -> Vec<String> {
        self.0.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }
}

/// A checkbox, which a browser sends only if it is ticked.
#[derive(Default, Clone, Copy, Deserialize)]
#[serde(from = "String")]
pub struct Tick(pub bool);

impl From<String> for Tick {
    fn from(_: String) -> Self {
        Self(true)
    }
}

/// The two fields of a room's clock. With no minutes there is no countdown.
pub fn sitting(minutes: &Typed, prompt: Tick) -> Result<RoomClock> {
    let minutes = minutes.given().map(|_| minutes.number("the minutes", 0..=RoomClock::MAX_MINUTES)).transpose()?;
    RoomClock::new(minutes.unwrap_or(0), prompt.0)
}

/// What an umpire's page says of the last form, and keeps of one that was refused so that nothing is typed twice.
#[derive(Default)]
pub struct Kept {
    pub fields: Fields,
    pub error: Option<Error>,
    pub done: Option<String>,
}

impl Kept {
    pub fn is(&self, form: &str) -> bool {
        self.fields.text("form") == form
    }

    pub fn of(&self, form: &str, field: &str) -> &str {
        if self.is(form) { self.fields.text(field) } else { "" }
    }

    /// What was typed there, or else what it holds to begin with.
    pub fn or(&self, form: &str, field: &str, usual: impl ToString) -> String {
        if self.is(form) { self.fields.text(field).to_owned() } else { usual.to_string() }
    }

    pub fn chose(&self, form: &str, field: &str, choice: impl ToString) -> bool {
        choice.to_string() == self.of(form, field)
    }

    pub fn is_ticked(&self, form: &str, field: &str, usually: bool) -> bool {
        if self.is(form) { self.fields.0.contains_key(field) } else { usually }
    }
}
