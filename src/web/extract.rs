//! Reads a form or a query string into a struct, within limits of size and time.

use std::fmt::Display;
use std::time::Duration;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::fields::FormFields;
use super::responses::{ErrorPage, WebResult};

const BODY_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_FIELDS: usize = 2000;
const MEGABYTE: u64 = 1 << 20;
/// In a form, one byte of text can take three, as in `%0A`.
const MAX_ENCODED_BYTES: u64 = 3;

/// A form whose text may be so many megabytes.
pub struct Form<T, const MEGABYTES: u64> {
    pub value: T,
    /// As it was sent, so that it can be shown again.
    pub fields: FormFields,
}

impl<T: DeserializeOwned, S: Sync, const MEGABYTES: u64> FromRequest<S> for Form<T, MEGABYTES> {
    type Rejection = ErrorPage;

    async fn from_request(request: Request, _: &S) -> WebResult<Self> {
        let body = read_body(request, MEGABYTES).await?;
        if memchr::memchr_iter(b'&', &body).count() >= MAX_FIELDS {
            return Err(unreadable("it has too many fields"));
        }
        let fields = FormFields(serde_urlencoded::from_bytes(&body).map_err(unreadable)?);
        if fields
            .0
            .values()
            .any(|text| text.len() as u64 > MEGABYTES * MEGABYTE)
        {
            return Err(too_large(MEGABYTES));
        }
        let value = serde_urlencoded::from_bytes(&body).map_err(unreadable)?;
        Ok(Self { value, fields })
    }
}

async fn read_body(request: Request, megabytes: u64) -> WebResult<Bytes> {
    let limit = MAX_ENCODED_BYTES * megabytes * MEGABYTE;
    if request.body().size_hint().lower() > limit {
        return Err(too_large(megabytes));
    }
    let reading = axum::body::to_bytes(request.into_body(), limit as usize);
    match tokio::time::timeout(BODY_TIMEOUT, reading).await {
        Ok(Ok(body)) => Ok(body),
        Ok(Err(_)) => Err(too_large(megabytes)),
        Err(_) => Err(too_slow()),
    }
}

/// axum's `Query`, with a page for its refusal.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, _: &S) -> WebResult<Self> {
        let query = axum::extract::Query::try_from_uri(&request.uri).map_err(unreadable)?;
        Ok(Self(query.0))
    }
}

fn unreadable(why: impl Display) -> ErrorPage {
    let why = why.to_string();
    ErrorPage::new(
        StatusCode::BAD_REQUEST,
        format!("the request is not one that these pages make ({why:.200})"),
        "Nothing was done. Load the page again, and send it from there.",
    )
}

fn too_large(megabytes: u64) -> ErrorPage {
    ErrorPage::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("that is larger than the limit of {megabytes} MB"),
        "Go back, and check that it is the right text.",
    )
}

fn too_slow() -> ErrorPage {
    ErrorPage::new(
        StatusCode::REQUEST_TIMEOUT,
        "the form did not all arrive in time",
        "Nothing was stored. Go back, and send it again.",
    )
}
