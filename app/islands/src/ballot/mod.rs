//! Makes the server-rendered ballot instant, and keeps answers until the server has them.
//!
//! It posts the page's own forms. The server replies with the markup of the ballots that follow,
//! so the next pair is already there when the evaluator chooses.

mod keys;
mod outbox;
mod runner;
mod stage;
mod transport;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

/// On a request: the ticket of the ballot on screen. It asks for ballots in place of a redirect.
pub const SHOWING_HEADER: &str = "blindpair-showing";
/// On a reply: `saved`, `superseded`, `closed` or `refused`. Without it, nothing is known and the post is sent again.
pub const OUTCOME_HEADER: &str = "blindpair-outcome";
/// On a reply: the ticket of the ballot to answer now, if there is one.
pub const CURRENT_HEADER: &str = "blindpair-current";

#[derive(Clone, Serialize, Deserialize)]
pub struct Phrases {
    pub saving: String,
    pub saved: String,
    pub retrying: String,
    pub superseded: String,
    pub not_saved: String,
}

#[derive(Clone, PartialEq)]
struct Status {
    text: String,
    is_problem: bool,
}

/// The line that says whether the last answer is saved. `page` is the ballot's path.
#[island]
pub fn Courier(page: String, phrases: Phrases, saved: bool, problem: Option<String>) -> impl IntoView {
    let is_problem = problem.is_some();
    let text = problem.or_else(|| saved.then(|| phrases.saved.clone())).unwrap_or_default();
    let status = RwSignal::new(Status { text, is_problem });
    if cfg!(feature = "hydrate") {
        runner::start(page, phrases, status);
    }
    view! {
        <p class="status" class:problem=move || status.read().is_problem role="status">
            {move || status.get().text}
        </p>
    }
}
