//! Reading the prompt sets, and adding one's own.

use blindpair_domain::generation::PromptSet;
use leptos::prelude::*;

use super::form::Controls;
use super::parts::Action;

pub(super) fn prompt_set_editor(path: &str, form: &Controls, sets: Vec<PromptSet>) -> AnyView {
    let built_in = PromptSet::built_in();
    let sets = sets.into_iter().map(|set| {
        let (name, action) = (set.name.clone(), format!("{path}/prompt-sets/remove"));
        let removal = (!built_in.contains(&set)).then(|| {
            view! { <Action action label="Remove" subject=name.clone()><input type="hidden" name="set" value=name /></Action> }
        });
        let prompts = set.templates.into_iter().map(|template| view! { <li class="keep-lines" dir="auto">{template}</li> });
        view! { <details><summary>{set.name}</summary> <ol lang=set.language>{prompts.collect_view()}</ol> {removal}</details> }
    });
    view! {
        <h2>"Prompt sets"</h2>
        {sets.collect_view()}
        <details open=form.0.is_ticked("set_prompts")>
            <summary><b>"Add a set of your own"</b></summary>
            <form method="post" action=format!("{path}/prompt-sets")>
                {form.line("set", "The set's name", "")}
                {form.text("set_prompts", "Its prompts", "Each holds {{article}}. Put a line of --- between them.")}
                {form.line("set_language", "The language that it asks for", "A tag such as nb. Empty: the article's.")}
                <button>"Add the set"</button>
            </form>
        </details>
    }
    .into_any()
}
