//! What all the evaluators' pages share.

use std::sync::Arc;

use blindpair_domain::Criterion;
use blindpair_domain::settings::Settings;
use leptos::prelude::*;

use crate::document::{Document, Stylesheet};
use crate::i18n::{Locale, Messages};

/// The study and the visitor that a page is for.
#[derive(Clone)]
pub struct Venue {
    /// The path of the evaluators' link.
    pub path: Arc<str>,
    pub settings: Arc<Settings>,
    pub text: &'static Messages,
    pub is_preview: bool,
    pub has_started: bool,
}

impl Venue {
    pub fn to(&self, page: &str) -> String {
        format!("{}/{page}", self.path)
    }

    pub(super) fn title(&self) -> String {
        if self.settings.title.is_empty() { self.text.title } else { &self.settings.title }.to_owned()
    }
}

/// A page of running text under the study's title.
#[component]
pub(super) fn Sheet(
    venue: Venue,
    #[prop(optional)] heading: Option<&'static str>,
    /// Where the language links lead, up to their own parameter. By default it is the study's link.
    #[prop(optional)]
    switch_to: Option<String>,
    children: Children,
) -> impl IntoView {
    let switch_to = switch_to.unwrap_or_else(|| format!("{}?", venue.path));
    let title = heading.map_or_else(|| venue.title(), str::to_owned);
    view! {
        <Document title=title.clone() stylesheet=Stylesheet::Evaluator lang=venue.text.tag>
            <div class="sheet">
                <header>
                    <LanguageSwitch text=venue.text switch_to />
                    <PreviewNote venue />
                </header>
                <main>
                    <h1 dir="auto">{title}</h1>
                    {children()}
                </main>
            </div>
        </Document>
    }
    .into_any()
}

#[component]
pub(super) fn LanguageSwitch(text: &'static Messages, switch_to: String) -> impl IntoView {
    let link = |locale: Locale| {
        let Messages { tag, own_name, .. } = *locale.messages();
        let current = (tag == text.tag).then_some("true");
        view! { <a href=format!("{switch_to}lang={tag}") lang=tag aria-current=current>{own_name}</a> }
    };
    view! { <nav class="languages" aria-label=text.page_language>{Locale::ALL.map(link)}</nav> }
}

#[component]
pub(super) fn PreviewNote(venue: Venue) -> impl IntoView {
    venue.is_preview.then(|| {
        view! {
            <form class="preview" method="post" action=venue.to("withdraw?preview=true")>
                <strong>{venue.text.preview}</strong>
                <button class="plain">{venue.text.leave_preview}</button>
            </form>
        }
    })
}

#[component]
pub(super) fn Criteria(text: &'static Messages) -> impl IntoView {
    let item = |&criterion: &Criterion| {
        let wording = (text.criterion)(criterion);
        view! { <li><strong>{wording.name}</strong>" "<span>{wording.meaning}</span></li> }
    };
    view! { <ol class="criteria">{Criterion::ALL.iter().map(item).collect_view()}</ol> }
}

/// The task, with the organiser's own instructions.
#[component]
pub(super) fn Instructions(venue: Venue) -> impl IntoView {
    let own = venue.settings.instructions.clone();
    view! {
        <p class="prose">{venue.text.task}</p>
        {(!own.is_empty()).then(|| view! { <p class="prose keep-lines" dir="auto">{own}</p> })}
        <p>{venue.text.criteria_order}</p>
        <Criteria text=venue.text />
    }
}

/// One of the organiser's texts under its heading, or nothing when it is empty.
#[component]
pub(super) fn Passage(heading: &'static str, text: String, #[prop(optional)] class: &'static str) -> impl IntoView {
    (!text.is_empty()).then(|| {
        view! {
            <section class=format!("passage {class}")>
                <h2>{heading}</h2>
                <p class="keep-lines" dir="auto">{text}</p>
            </section>
        }
    })
}
