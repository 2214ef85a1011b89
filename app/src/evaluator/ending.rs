//! The pages that have no ballot.

use blindpair_domain::ballot::Ticket;
use leptos::prelude::*;

use super::choices::UndoForm;
use super::frame::{Passage, Sheet, Venue};

#[component]
pub fn ThanksPage(venue: Venue, votes: u32, undo: Option<Ticket>, problem: Option<&'static str>) -> impl IntoView {
    let Venue { text, settings, .. } = venue.clone();
    let earned = |reward: &String| (votes > 0 && !reward.is_empty()).then(|| reward.clone());
    let code = earned(&settings.completion_code).map(|code| {
        view! {
            <h2>{text.completion_code}</h2>
            <p class="copy code" data-completion-code="">{code}</p>
        }
    });
    let onward = earned(&settings.completion_url)
        .map(|url| view! { <p><a class="button primary" href=url>{text.complete}</a></p> });
    view! {
        <Sheet venue=venue.clone() heading=text.thanks>
            {problem.map(|problem| view! { <p class="warning">{problem}</p> })}
            <p class="prose">{format!("{} {}", text.no_more_pairs, (text.votes_saved)(votes))}</p>
            {code}
            {onward}
            {undo.map(|ticket| view! { <UndoForm venue=venue.clone() ticket label=text.undo_last_vote /> })}
            <Footer venue />
        </Sheet>
    }
    .into_any()
}

/// Says why the visitor cannot vote.
#[component]
pub fn NoticePage(venue: Venue, notice: &'static str, problem: Option<&'static str>) -> impl IntoView {
    view! {
        <Sheet venue=venue.clone()>
            {problem.map(|problem| view! { <p class="warning">{problem}</p> })}
            <p class="prose">{notice}</p>
            <Footer venue />
        </Sheet>
    }
    .into_any()
}

#[component]
fn Footer(venue: Venue) -> impl IntoView {
    view! {
        {venue.has_started.then(|| view! { <p><a href=venue.to("about")>{venue.text.about}</a></p> })}
        <Passage heading=venue.text.contact text=venue.settings.contact.clone() class="small" />
    }
}
