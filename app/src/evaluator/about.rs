use leptos::prelude::*;

use super::frame::{Instructions, Passage, Sheet, Venue};

/// The instructions again, the way to another device, and the way out.
#[component]
pub fn AboutPage(venue: Venue, personal_link: String) -> impl IntoView {
    let Venue { text, settings, .. } = venue.clone();
    view! {
        <Sheet venue=venue.clone() switch_to=venue.to("about?")>
            <Instructions venue=venue.clone() />
            <p><a class="button primary" href=venue.to("ballot")>{text.back_to_pairs}</a></p>
            <Passage heading=text.contact text=settings.contact.clone() />
            <Passage heading=text.consent text=settings.consent.clone() />
            <section class="passage">
                <h2>{text.other_device}</h2>
                <p>{text.other_device_how}</p>
                <p class="copy"><a data-resume="" href=personal_link.clone()>{personal_link.clone()}</a></p>
            </section>
            <details class="passage">
                <summary>{text.withdraw}</summary>
                <form data-withdraw="" method="post" action=venue.to("withdraw")>
                    <p>{text.withdraw_how}</p>
                    <button class="danger">{text.withdraw_confirm}</button>
                </form>
            </details>
        </Sheet>
    }
    .into_any()
}
