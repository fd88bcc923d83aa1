//! The kinds of answer that the server gives, and the headers that all of them carry.

use askama::Template;
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::header::{self, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::report::rendered;

const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; \
                      img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// The replay carries its own script, so it is kept apart from every other page.
const REPLAY_POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; \
                             style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

/// Some HTML, with a tag by which a script can ask whether it has changed.
#[derive(Clone)]
pub struct Page {
    text: Bytes,
    tag: String,
}

impl Page {
    pub fn new(text: impl Into<Bytes>) -> Self {
        let text = text.into();
        Self { tag: format!("\"{:.16}\"", Digest::of(&text)), text }
    }

    pub fn of(template: &impl Template) -> Result<Self> {
        rendered(template).map(Self::new)
    }

    pub fn into_replay(self) -> Response {
        ([(header::CONTENT_SECURITY_POLICY, REPLAY_POLICY)], self).into_response()
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.tag)], Html(self.text)).into_response()
    }
}

pub fn download(name: &str, bytes: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], bytes.into()).into_response()
}

/// A page that says only what is wrong.
#[derive(Template)]
#[template(path = "web/refusal.html")]
pub struct ErrorPage {
    status: StatusCode,
    error: Error,
}

impl ErrorPage {
    pub fn new(status: StatusCode, cause: impl Into<String>, remedy: &str) -> Self {
        Self { status, error: Error::new(cause, remedy) }
    }

    /// Whoever has no key gets this answer to everything.
    pub fn missing() -> Self {
        let remedy = "Ask the umpire for your link or QR code. If you had one, it may have been replaced.";
        Self::new(StatusCode::NOT_FOUND, "there is no page at this link", remedy)
    }
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self { status: StatusCode::BAD_REQUEST, error }
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        (self.status, Html(rendered(&self).unwrap_or_default())).into_response()
    }
}

/// What a handler gives.
pub type Reply<T = Response> = Result<T, ErrorPage>;

/// Does work that reads files, waits for a lock or thinks, on a thread where it holds nobody else up.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err(Error::internal("this page could not be made").into()))
}

/// Adds the headers that keep a page private, and leaves out one that the visitor has already.
pub async fn finish(request: Request, next: Next) -> Response {
    let known = request.headers().get(header::IF_NONE_MATCH).filter(|_| request.method() == Method::GET).cloned();
    let mut response = next.run(request).await;
    if known.is_some() && response.headers().get(header::ETAG) == known.as_ref() {
        *response.status_mut() = StatusCode::NOT_MODIFIED;
        *response.body_mut() = Body::empty();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
