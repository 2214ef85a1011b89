//! The organiser's routes.

mod access;
mod forms;
mod sign_in;
mod studies;

use axum::Router;
use axum::response::Redirect;
use axum::routing::{get, post};

use super::Site;
pub use access::Managed;

pub fn routes() -> Router<Site> {
    Router::new()
        .route("/", get(async || Redirect::to("/studies")))
        .route("/sign-in", get(sign_in::show))
        .route("/sign-in/{token}", get(sign_in::by_link))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/studies", get(studies::list).post(studies::create))
        .route("/studies/{study}", get(studies::overview))
}
