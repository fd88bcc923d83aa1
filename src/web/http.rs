//! A request as a page needs it, and the answers that a page can give.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use askama::Template;
use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::report::rendered;

const BODY_TIME: Duration = Duration::from_secs(20);
const MAX_FIELDS: usize = 200;
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; \
                      img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// The replay carries its own script, so it is kept apart from every other page.
const REPLAY_POLICY: &str = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; \
                             style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
const HTML: &str = "text/html; charset=utf-8";

pub type Answer = Response<Bytes>;

pub struct Visit {
    pub path: String,
    pub query: Form,
    pub is_post: bool,
    /// Whether it has crossed no network.
    pub is_local: bool,
    headers: HeaderMap,
    body: Cell<Option<Incoming>>,
}

#[derive(Default, Clone)]
pub struct Form(BTreeMap<String, String>);

impl Form {
    fn parse(bytes: &[u8]) -> Self {
        let fields = form_urlencoded::parse(bytes).take(MAX_FIELDS);
        Self(fields.map(|(name, value)| (name.into_owned(), value.replace("\r\n", "\n"))).collect())
    }

    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// `None` if it was left blank.
    pub fn given(&self, name: &str) -> Option<String> {
        Some(self.text(name).trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let wrong = |text| Error::new(format!("{name} cannot be \"{text:.40}\""), "Give a whole number.");
        self.given(name).map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }
}

impl Visit {
    pub fn new(request: Request<Incoming>, is_local: bool) -> Self {
        let (head, body) = request.into_parts();
        let query = Form::parse(head.uri.query().unwrap_or_default().as_bytes());
        let (path, is_post) = (head.uri.path().to_owned(), head.method == Method::POST);
        let is_local =
            is_local && !["forwarded", "x-forwarded-for"].iter().any(|name| head.headers.contains_key(*name));
        Self { path, query, is_post, is_local, headers: head.headers, body: Cell::new(Some(body)) }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }

    /// Whether a browser says that another site sent this form. With no referrer, our own forms have the origin `null`.
    pub fn is_forged(&self, own_url: Option<&str>) -> bool {
        let is_own = |origin: &str| {
            origin == "null"
                || origin.split_once("://").map(|(_, host)| host) == self.header("host")
                || own_url.is_some_and(|url| format!("{url}/").starts_with(&format!("{origin}/")))
        };
        let is_from_here = self.header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
        self.is_post && !(is_from_here && self.header("origin").is_none_or(is_own))
    }

    /// Reads the form, whose text may be so many megabytes. Otherwise it gives the answer that refuses it.
    pub fn form(&self, megabytes: u64) -> Result<Form, Box<Answer>> {
        let refuse = |status, cause: String, remedy| Box::new(with_status(status, refusal(&Error::new(cause, remedy))));
        let too_large = || {
            let cause = format!("that is larger than the limit of {megabytes} MB");
            refuse(StatusCode::PAYLOAD_TOO_LARGE, cause, "Go back, and check that it is the right text.")
        };
        // Each byte of text can take three in a form.
        let most = (3 * megabytes) << 20;
        let body = self.body.take().filter(|body| body.size_hint().lower() <= most).ok_or_else(too_large)?;
        let whole = async { tokio::time::timeout(BODY_TIME, Limited::new(body, most as usize).collect()).await };
        let form = match tokio::runtime::Handle::current().block_on(whole) {
            Ok(Ok(whole)) => Form::parse(&whole.to_bytes()),
            Ok(Err(error)) if error.is::<http_body_util::LengthLimitError>() => return Err(too_large()),
            _ => {
                let cause = "the form did not all arrive in time".to_owned();
                return Err(refuse(
                    StatusCode::REQUEST_TIMEOUT,
                    cause,
                    "Nothing was stored. Go back, and send it again.",
                ));
            }
        };
        if form.0.values().any(|text| text.len() as u64 > megabytes << 20) { Err(too_large()) } else { Ok(form) }
    }

    /// Leaves out a page that the visitor has already.
    pub fn finish(&self, mut answer: Answer) -> Answer {
        let tag = answer.headers().get(header::ETAG);
        if !self.is_post && tag.is_some() && tag == self.headers.get(header::IF_NONE_MATCH) {
            (*answer.status_mut(), *answer.body_mut()) = (StatusCode::NOT_MODIFIED, Bytes::new());
        }
        answer
    }
}

fn with(mut answer: Answer, name: HeaderName, value: &str) -> Answer {
    if let Ok(value) = HeaderValue::from_str(value) {
        answer.headers_mut().insert(name, value);
    }
    answer
}

pub fn with_status(status: StatusCode, mut answer: Answer) -> Answer {
    *answer.status_mut() = status;
    answer.headers_mut().remove(header::ETAG);
    answer
}

pub fn content(kind: &str, body: impl Into<Bytes>) -> Answer {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    headers.into_iter().fold(Response::new(body.into()), |answer, (name, value)| with(answer, name, value))
}

pub fn html(text: impl Into<Bytes>) -> Answer {
    content(HTML, text)
}

/// It has a tag, by which a script can ask whether it has changed.
pub fn page(template: &impl Template) -> Result<Answer> {
    let text = rendered(template)?;
    let tag = format!("\"{:.16}\"", Digest::of(&text));
    Ok(with(html(text), header::ETAG, &tag))
}

pub fn replay(text: String) -> Answer {
    with(html(text), header::CONTENT_SECURITY_POLICY, REPLAY_POLICY)
}

pub fn download(name: &str, body: impl Into<Bytes>) -> Answer {
    with(
        content("application/octet-stream", body),
        header::CONTENT_DISPOSITION,
        &format!("attachment; filename=\"{name}\""),
    )
}

pub fn redirect(to: &str) -> Answer {
    with(with_status(StatusCode::SEE_OTHER, html("")), header::LOCATION, to)
}

pub fn script(name: &str) -> Option<Answer> {
    let text = match name {
        "live.js" => include_str!("../../templates/web/live.js"),
        "map.js" => include_str!("../../templates/web/map.js"),
        "player.js" => include_str!("../../templates/web/player.js"),
        "desk.js" => include_str!("../../templates/web/desk.js"),
        "projector.js" => include_str!("../../templates/web/projector.js"),
        _ => return None,
    };
    Some(content("text/javascript; charset=utf-8", text))
}

#[derive(Template)]
#[template(path = "web/refusal.html")]
struct Refusal<'a> {
    error: &'a Error,
}

pub fn refusal(error: &Error) -> Answer {
    with_status(StatusCode::BAD_REQUEST, html(rendered(&Refusal { error }).unwrap_or_else(|_| String::new())))
}

pub fn missing() -> Answer {
    let error = Error::new(
        "there is no page at this link",
        "Ask the umpire for your link or QR code. If you had one, it may have been replaced.",
    );
    with_status(StatusCode::NOT_FOUND, refusal(&error))
}

pub fn forged() -> Answer {
    let error =
        Error::new("this form came from another site", "Nothing was done. Open your own link, and send it from there.");
    with_status(StatusCode::FORBIDDEN, refusal(&error))
}
