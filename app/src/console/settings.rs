//! A study's settings, and deleting it.

use blindpair_domain::console::{Fields, Frame};
use blindpair_domain::settings::Mode;
use leptos::prelude::*;

use super::form::{Controls, owned};
use super::parts::{Field, Problem};
use super::{StudyPage, Tab};

#[component]
pub fn SettingsPage(
    frame: Frame,
    fields: Fields,
    /// Those that the study's summaries were made with.
    prompts: Vec<String>,
    is_owner: bool,
    problem: Option<String>,
) -> impl IntoView {
    let (form, path) = (Controls(fields), frame.path.clone());
    let deletion = is_owner.then(|| deletion(&frame));
    view! {
        <StudyPage frame tab=Tab::Settings>
            <p class="lead">"The defaults make a sound study. Everything here is optional."</p>
            <Problem problem />
            <form method="post" action=format!("{path}/settings")>
                <div class="columns">
                    <section>{welcome(&form)}</section>
                    <section>{ballot(&form)} {pairs(&form, prompts)} {recruitment(&form)}</section>
                </div>
                <p class="save"><button class="primary">"Save settings"</button></p>
            </form>
            {deletion}
        </StudyPage>
    }
    .into_any()
}

fn welcome(form: &Controls) -> AnyView {
    view! {
        <h2>"The welcome page"</h2>
        {form.line("title", "Title", "Evaluators see this, and never the study's name.")}
        {form.text("instructions", "Instructions", "Shown beside the three criteria. Name none of the systems.")}
        {form.text("consent", "Consent text", "What evaluators agree to before they start.")}
        {form.text("content_warning", "Content warning", "Real news can be distressing.")}
        {form.line("contact", "Contact", "Whom evaluators can ask.")}
        {form.number("minutes", "Minutes that it takes", "Empty: estimated from the number of pairs.")}
    }
    .into_any()
}

fn ballot(form: &Controls) -> AnyView {
    let modes = owned([
        (Mode::Quick.as_str(), "Quick: one choice for each pair"),
        (Mode::Stepwise.as_str(), "Stepwise: one criterion at a time"),
    ]);
    view! {
        <h2>"The ballot"</h2>
        {form.select("mode", "How it asks", modes)}
        {form.tick("forced_choice", "on", "Forced choice: no “equally good” or “both bad”")}
        {form.number("check_every", "One attention check in every … ballots", "Empty: no checks.")}
    }
    .into_any()
}

fn pairs(form: &Controls, prompts: Vec<String>) -> AnyView {
    let choice = (prompts.len() > 1).then(|| {
        view! {
            <fieldset>
                <legend>"Prompts that go to the vote"</legend>
                <small class="muted">"None ticked: each model's best."</small>
                {prompts.iter().map(|prompt| form.tick("voting_prompts", prompt, prompt)).collect_view()}
            </fieldset>
        }
    });
    view! {
        <h2>"The pairs"</h2>
        {form.number("pairs_per_evaluator", "Pairs for each evaluator", "Empty: one for each article.")}
        {form.number("votes_per_pair", "Votes for each pair", "Empty: no cap.")}
        {form.number("hold_minutes", "Minutes that an unanswered ballot holds its pair", "")}
        {form.tick("model_pairs", "on", "Also set models against each other")}
        {choice}
    }
    .into_any()
}

fn recruitment(form: &Controls) -> AnyView {
    view! {
        <h2>"Recruitment"</h2>
        {form.tick("invitation_only", "on", "Admit personal links only")}
        {form.line("completion_code", "Completion code", "Shown at the end, for Prolific and similar services.")}
        {form.line("completion_url", "Completion address", "Where evaluators are sent at the end.")}
    }
    .into_any()
}

fn deletion(frame: &Frame) -> AnyView {
    let hint = format!("Type “{}” to confirm.", frame.study);
    view! {
        <h2>"Delete this study"</h2>
        <p>"Its texts, scores and votes go for good. Export what you want to keep first."</p>
        <form method="post" action=format!("{}/delete", frame.path) class="row">
            <Field label="The study's name" hint><input name="name" required autocomplete="off" /></Field>
            <button class="danger">"Delete study"</button>
        </form>
    }
    .into_any()
}
