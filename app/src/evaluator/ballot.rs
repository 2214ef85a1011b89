//! The ballot's page and its texts.

use blindpair_domain::ballot::{Answer, ArticleText, Ballot};
use blindpair_islands::ballot::{Courier, Phrases};
use leptos::prelude::*;

use super::choices::{SkipForm, UndoForm, VoteForm};
use super::frame::{Criteria, LanguageSwitch, PreviewNote, Venue};
use crate::document::{Document, Stylesheet};
use crate::i18n::Messages;

/// "Pair 3 of 5,000" would only discourage.
const LARGEST_TOTAL_SHOWN: u32 = 100;

/// `draft` is a stepwise answer under way. `saved` and `problem` tell of the answer that led here.
#[component]
pub fn BallotPage(
    venue: Venue,
    ballot: Ballot,
    draft: Option<Answer>,
    saved: bool,
    problem: Option<&'static str>,
) -> impl IntoView {
    let text = venue.text;
    let phrases = Phrases {
        saving: text.saving.into(),
        saved: text.saved.into(),
        retrying: text.retrying.into(),
        superseded: text.superseded.into(),
        not_saved: text.not_saved.into(),
    };
    view! {
        <Document title=venue.title() stylesheet=Stylesheet::Evaluator lang=text.tag islands=true>
            <div class="booth">
                <header class="bar">
                    <h1 dir="auto">{venue.title()}</h1>
                    <Courier page=venue.to("ballot") phrases saved problem=problem.map(str::to_owned) />
                    <details class="menu" name="panel">
                        <summary>{text.menu}</summary>
                        <div class="panel">
                            <LanguageSwitch text switch_to=venue.to("ballot?") />
                            <label class="option scripted">
                                <input type="checkbox" data-shortcuts="" checked />
                                {text.use_shortcuts}
                            </label>
                            <a href=venue.to("about")>{text.about}</a>
                        </div>
                    </details>
                    <PreviewNote venue=venue.clone() />
                </header>
                <main data-stage=""><BallotSheet venue ballot draft /></main>
            </div>
        </Document>
    }
    .into_any()
}

/// One ballot. With scripts on, the next is fetched ahead as this same markup.
#[component]
pub fn BallotSheet(venue: Venue, ballot: Ballot, draft: Option<Answer>) -> impl IntoView {
    let text = venue.text;
    let Ballot { ticket, number, total, undo, article, language, sides: [a, b] } = ballot;
    let has_total = total <= LARGEST_TOTAL_SHOWN;
    view! {
        <div class="ballot" data-ballot=ticket.to_string()>
            <div class="margin">
                <h2 id="progress">{if has_total { (text.pair_of)(number, total) } else { (text.pair)(number) }}</h2>
                {has_total.then(|| view! { <progress aria-labelledby="progress" max=total value=number - 1></progress> })}
                <Criteria text />
            </div>
            <ArticlePane text article />
            <SummaryPane text side="a" language=language.clone() summary=a />
            <SummaryPane text side="b" language summary=b />
            <Tabs text />
            <div class="desk">
                <VoteForm venue=venue.clone() ticket draft />
                <SkipForm venue=venue.clone() ticket />
                {undo.map(|ticket| view! { <UndoForm venue=venue.clone() ticket label=text.undo /> })}
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn ArticlePane(text: &'static Messages, article: ArticleText) -> impl IntoView {
    let ArticleText { title, paragraphs, language } = article;
    view! {
        <section class="pane article" tabindex="0" aria-labelledby="progress article-label" data-focus="">
            <h3 id="article-label">{text.article}</h3>
            <div class="prose" lang=language data-article="">
                {(!title.is_empty()).then(|| view! { <p class="headline" dir="auto">{title}</p> })}
                {paragraphs.into_iter().map(|paragraph| view! { <p dir="auto">{paragraph}</p> }).collect_view()}
            </div>
        </section>
    }
}

#[component]
fn SummaryPane(text: &'static Messages, side: &'static str, language: String, summary: String) -> impl IntoView {
    let label = format!("{side}-label");
    view! {
        <section class=format!("pane summary side-{side}") tabindex="0" aria-labelledby=label.clone()>
            <h3 id=label.clone()>{format!("{} {}", text.summary, side.to_uppercase())}</h3>
            <p class="prose" data-side=side lang=language dir="auto">{summary}</p>
        </section>
    }
}

/// On a phone these radio buttons choose the pane, through CSS alone.
#[component]
fn Tabs(text: &'static Messages) -> impl IntoView {
    let tab = |(pane, label): (&'static str, String)| {
        view! { <label><input type="radio" name="pane" value=pane checked={pane == "article"} /><span>{label}</span></label> }
    };
    let panes = [
        ("article", text.article.to_owned()),
        ("a", format!("{} A", text.summary)),
        ("b", format!("{} B", text.summary)),
    ];
    view! {
        <fieldset class="tabs">
            <legend class="unseen">{text.show}</legend>
            {panes.map(tab)}
        </fieldset>
    }
}
