//! The headers that keep every page private, and the check that spares sending one twice.

use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{self, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; \
                      style-src 'unsafe-inline'; img-src 'self' data:; form-action 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";
/// The replay carries its own script, so it is kept apart from every other page.
pub const REPLAY_POLICY: &str = "sandbox allow-scripts; default-src 'none'; \
                                 script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                                 img-src data:; frame-ancestors 'none'";

/// Adds the privacy headers, and answers "not modified" if the visitor has the page already.
pub async fn finish_response(request: Request, next: Next) -> Response {
    let known_etag = if request.method() == Method::GET {
        request.headers().get(header::IF_NONE_MATCH).cloned()
    } else {
        None
    };
    let mut response = next.run(request).await;
    if let Some(etag) = known_etag
        && response.headers().get(header::ETAG) == Some(&etag)
    {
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
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
