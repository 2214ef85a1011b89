//! What a failed request answers.

use axum::Extension;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use blindpair_app::document::ErrorPage;
use blindpair_study::Error;
use leptos::prelude::view;

use super::render::render;

#[derive(Debug, Clone)]
pub struct WebError {
    status: StatusCode,
    message: String,
}

impl WebError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "There is nothing at this address. Check that the link is whole.")
    }

    /// The cause goes to the log alone, since it may name what a visitor must not see.
    fn unavailable(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause:#}");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "The server could not finish this. Try again in a moment.")
    }
}

impl From<Error> for WebError {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(message) => Self::new(StatusCode::UNPROCESSABLE_ENTITY, message),
            Error::NotFound(message) => Self::new(StatusCode::NOT_FOUND, message),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}

impl From<anyhow::Error> for WebError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast::<Error>().map_or_else(Self::unavailable, Self::from)
    }
}

impl IntoResponse for WebError {
    fn into_response(self) -> Response {
        (self.status, Extension(self)).into_response()
    }
}

/// Rendering is asynchronous and `IntoResponse` is not, so the page is added here.
pub async fn show_as_page(request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    let Some(WebError { status, message }) = response.extensions_mut().remove() else {
        return response;
    };
    let heading = if status == StatusCode::NOT_FOUND { "Not found" } else { "That did not work" };
    (status, render(move || view! { <ErrorPage heading message /> }).await).into_response()
}
