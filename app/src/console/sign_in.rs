use leptos::prelude::*;

use super::ConsolePage;
use super::parts::Problem;

#[component]
pub fn SignInPage(problem: Option<String>) -> impl IntoView {
    view! {
        <ConsolePage title="Sign in">
            <div class="narrow">
                <h1>"Sign in"</h1>
                <Problem problem />
                <p class="muted">
                    "Open the one-time link that the server printed when it started. For a new link, run "
                    <code>"blindpair account link"</code> "."
                </p>
            </div>
        </ConsolePage>
    }
    .into_any()
}
