use blindpair_domain::ballot::{Offer, ParticipantId};
use leptos::prelude::*;

use super::frame::{Instructions, Passage, Sheet, Venue};
use crate::i18n::{Locale, Messages};

const MINUTES_PER_PAIR: u32 = 2;
/// Beyond this nobody is expected to finish, so the welcome invites a few pairs instead.
const LONGEST_PROMISE_MINUTES: u32 = 30;

#[component]
pub fn WelcomePage(venue: Venue, offer: Offer, participant: Option<ParticipantId>) -> impl IntoView {
    let Venue { text, settings, .. } = venue.clone();
    let languages = offer.languages();
    let pairs = settings.ballots_out_of(offer.articles_in(&languages));
    let minutes = settings.minutes.map_or(pairs.saturating_mul(MINUTES_PER_PAIR), Into::into);
    let is_planned = settings.minutes.is_some() || settings.pairs_per_evaluator.is_some();
    let duration = match is_planned || minutes <= LONGEST_PROMISE_MINUTES {
        true => (text.duration)(pairs, minutes),
        false => text.open_ended.to_owned(),
    };
    let participant = participant.map(|id| id.as_str().to_owned());
    let query = participant.as_ref().map(|id| format!("participant={id}&")).unwrap_or_default();
    let id_note = participant.is_some().then(|| format!(" {}", text.participant_id_kept));
    view! {
        <Sheet venue=venue.clone() switch_to=format!("{}?{query}", venue.path)>
            <Instructions venue=venue.clone() />
            <p>{duration}</p>
            <Passage heading=text.content_warning text=settings.content_warning.clone() class="warning" />
            <Passage heading=text.consent text=settings.consent.clone() />
            <form data-start="" method="post" action=venue.to("start")>
                {participant.map(|id| view! { <input type="hidden" name="participant" value=id /> })}
                {(languages.len() > 1).then(|| view! { <ReadingLanguages text languages /> })}
                <button class="primary start">
                    {if settings.consent.is_empty() { text.start } else { text.agree_and_start }}
                </button>
            </form>
            <p class="muted small">{text.privacy}{id_note}</p>
            <Passage heading=text.contact text=settings.contact.clone() class="small" />
        </Sheet>
    }
    .into_any()
}

#[component]
fn ReadingLanguages(text: &'static Messages, languages: Vec<String>) -> impl IntoView {
    let option = |tag: String| {
        let known = Locale::ALL.into_iter().map(Locale::messages).find(|messages| messages.tag == tag);
        let name = known.map_or_else(|| tag.clone(), |messages| messages.own_name.to_owned());
        view! {
            <label class="option">
                <input type="checkbox" name="language" value=tag checked />
                <span lang=known.map(|messages| messages.tag)>{name}</span>
            </label>
        }
    };
    view! {
        <fieldset class="reading">
            <legend>{text.reading_languages}</legend>
            {languages.into_iter().map(option).collect_view()}
        </fieldset>
    }
}
