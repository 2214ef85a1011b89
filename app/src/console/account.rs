//! Signing in, joining by invitation, and setting a password.

use leptos::prelude::*;

use super::ConsolePage;
use super::form::{account_name, new_password, password};
use super::parts::Problem;

#[component]
pub fn SignInPage(name: String, problem: Option<String>) -> impl IntoView {
    view! {
        <ConsolePage title="Sign in">
            <div class="narrow">
                <h1>"Sign in"</h1>
                <Problem problem />
                <form method="post" action="/sign-in">
                    {account_name(name)}
                    {password("Password")}
                    <button class="primary">"Sign in"</button>
                </form>
                <p class="muted">
                    "No password, or forgotten it? Whoever runs the server can print a one-time link with "
                    <code>"blindpair account"</code> ". To take part in a study, use the link that you were sent."
                </p>
            </div>
        </ConsolePage>
    }
    .into_any()
}

#[component]
pub fn AccountPage(organiser: String, has_password: bool, problem: Option<String>) -> impl IntoView {
    let name = organiser.clone();
    view! {
        <ConsolePage title="Account" organiser>
            <div class="narrow">
                <h1>{if has_password { "Change your password" } else { "Set a password" }}</h1>
                <p>"You sign in as " <b>{name.clone()}</b> ". A new password signs you out of every other browser."</p>
                <Problem problem />
                <form method="post" action="/account">
                    <input value=name autocomplete="username" hidden />
                    {has_password.then(|| password("Current password"))}
                    {new_password()}
                    <button class="primary">"Save password"</button>
                </form>
            </div>
        </ConsolePage>
    }
    .into_any()
}

#[component]
pub fn JoinPage(study: String, signed_in_as: Option<String>, name: String, problem: Option<String>) -> impl IntoView {
    let form = match signed_in_as {
        Some(name) => view! { <button class="primary">"Join as " {name}</button> }.into_any(),
        None => view! {
            {account_name(name)}
            {new_password()}
            <button class="primary">"Create account and join"</button>
            <p class="muted">"Have an account? " <a href="/sign-in">"Sign in"</a> ", then open this link again."</p>
        }
        .into_any(),
    };
    view! {
        <ConsolePage title="Invitation">
            <div class="narrow">
                <h1>"Join " {study}</h1>
                <p>"You are invited to help organise this study."</p>
                <Problem problem />
                <form method="post" action="">{form}</form>
            </div>
        </ConsolePage>
    }
    .into_any()
}
