//! The evaluators' routes. Every one works through plain links, forms and a cookie.

mod ballot;
mod entrance;
mod visitor;

use axum::routing::{get, post};
use axum::{Router, middleware};

use super::Site;

pub fn routes(site: &Site) -> Router<Site> {
    Router::new()
        .route("/s/{link}", get(entrance::welcome))
        .route("/s/{link}/start", post(entrance::start))
        .route("/s/{link}/as/{token}", get(entrance::resume))
        .route("/s/{link}/about", get(entrance::about))
        .route("/s/{link}/withdraw", post(entrance::withdraw))
        .route("/s/{link}/ballot", get(ballot::show))
        .route("/s/{link}/vote", post(ballot::vote))
        .route("/s/{link}/skip", post(ballot::skip))
        .route("/s/{link}/undo", post(ballot::undo))
        .route_layer(middleware::from_fn(ballot::refuse_when_gone))
        .route_layer(middleware::from_fn_with_state(site.clone(), visitor::remember_language))
}
