//! Protections that hold for every route.

use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::{Site, WebError};

/// No inline script or style, and nothing from another host.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub async fn add_headers(mut response: Response) -> Response {
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Nothing has NUL in its name, and PostgreSQL cannot even be asked for it.
pub async fn refuse_nul(request: Request, next: Next) -> Result<Response, WebError> {
    match request.uri().path().contains("%00") {
        true => Err(WebError::not_found()),
        false => Ok(next.run(request).await),
    }
}

pub async fn refuse_cross_site_posts(State(site): State<Site>, request: Request, next: Next) -> Response {
    if request.method().is_safe() || is_from_this_site(request.headers(), &site) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "This form was posted from another site.").into_response()
    }
}

/// Browsers send one of these two headers with every post. A client that sends neither carries nobody's cookies.
fn is_from_this_site(headers: &HeaderMap, site: &Site) -> bool {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text(ORIGIN.as_str())) {
        (Some(relation), _) => matches!(relation, "same-origin" | "none"),
        (None, Some(origin)) => {
            origin == &*site.url || origin.split_once("://").is_some_and(|(_, host)| Some(host) == text(HOST.as_str()))
        }
        (None, None) => true,
    }
}
