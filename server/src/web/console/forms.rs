//! What every form of the console shares.

use std::ops::Deref;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use blindpair_study::Error;
use serde::Deserialize;

use crate::web::WebError;

pub(super) type Answer = Result<Response, WebError>;

/// A typed value, fit to store. PostgreSQL cannot hold NUL, so it becomes U+FFFD, as it does in a browser.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
pub(super) struct Text(pub String);

impl From<String> for Text {
    fn from(typed: String) -> Self {
        Self(typed.trim().replace("\r\n", "\n").replace('\0', "\u{fffd}"))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Answers a refused form with its own page again, so that nothing typed is lost.
pub(super) async fn refused<F: Future<Output = Answer>>(
    error: Error,
    page: impl FnOnce(Option<String>) -> F,
) -> Answer {
    match error {
        Error::Invalid(problem) => Ok((StatusCode::UNPROCESSABLE_ENTITY, page(Some(problem)).await?).into_response()),
        other => Err(other.into()),
    }
}
