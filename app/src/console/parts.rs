//! Small pieces that the organiser's pages share.

use blindpair_domain::StudyState;
use leptos::prelude::*;

/// 54000 as "54,000".
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    digits
}

#[component]
pub fn StateBadge(state: StudyState) -> impl IntoView {
    let label = match state {
        StudyState::Draft => "Draft",
        StudyState::Open => "Open for voting",
        StudyState::Closed => "Closed",
    };
    view! { <span class="badge" class:on=state == StudyState::Open>{label}</span> }
}

/// Why a form was refused. Use cases word their messages to follow "error: ", so the style sheet adds the capital.
#[component]
pub fn Problem(problem: Option<String>) -> impl IntoView {
    problem.map(|message| view! { <p class="warning problem keep-lines" role="alert">{message}</p> })
}

/// A table that scrolls sideways on a narrow screen, also by keyboard. Its children are `thead` and `tbody`.
#[component]
pub fn Table(#[prop(into)] label: String, children: Children) -> impl IntoView {
    view! {
        <div class="table" role="region" aria-label=label tabindex="0">
            <table>{children()}</table>
        </div>
    }
    .into_any()
}

/// A labelled control, which is its child.
#[component]
pub fn Field(#[prop(into)] label: String, #[prop(optional, into)] hint: String, children: Children) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            {(!hint.is_empty()).then(|| view! { <small>{hint}</small> })}
            {children()}
        </label>
    }
    .into_any()
}
