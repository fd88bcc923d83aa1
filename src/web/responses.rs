//! The kinds of response that a handler gives: a page, a download or an error.

use askama::Template;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

use super::headers::REPLAY_POLICY;
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::report::rendered;

/// What a handler returns.
pub type WebResult<T = Response> = Result<T, ErrorPage>;

/// Some HTML, with an ETag by which a script can ask whether it has changed.
#[derive(Clone)]
pub struct HtmlPage {
    html: Bytes,
    etag: String,
}

impl HtmlPage {
    pub fn new(html: impl Into<Bytes>) -> Self {
        let html = html.into();
        let etag = format!("\"{:.16}\"", Digest::of(&html));
        Self { html, etag }
    }

    pub fn render(template: &impl Template) -> Result<Self> {
        rendered(template).map(Self::new)
    }

    pub fn into_replay(self) -> Response {
        ([(header::CONTENT_SECURITY_POLICY, REPLAY_POLICY)], self).into_response()
    }
}

impl IntoResponse for HtmlPage {
    fn into_response(self) -> Response {
        ([(header::ETAG, self.etag)], Html(self.html)).into_response()
    }
}

pub fn download(file_name: &str, bytes: impl Into<Bytes>) -> Response {
    let disposition = format!("attachment; filename=\"{file_name}\"");
    ([(header::CONTENT_DISPOSITION, disposition)], bytes.into()).into_response()
}

/// A page that says only what is wrong.
#[derive(Template)]
#[template(path = "web/error.html")]
pub struct ErrorPage {
    status: StatusCode,
    error: Error,
}

impl ErrorPage {
    pub fn new(status: StatusCode, cause: impl Into<String>, remedy: &str) -> Self {
        Self {
            status,
            error: Error::new(cause, remedy),
        }
    }

    /// Whoever has no key gets this answer to everything.
    pub fn not_found() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "there is no page at this link",
            "Ask the umpire for your link or QR code. If you had one, it may have been replaced.",
        )
    }
}

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            error,
        }
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        (self.status, Html(rendered(&self).unwrap_or_default())).into_response()
    }
}

/// Does work that reads files, waits for a lock or takes long, on a thread where it holds nobody
/// else up.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> WebResult<T> + Send + 'static,
) -> WebResult<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(_) => Err(Error::internal("this page could not be made").into()),
    }
}
