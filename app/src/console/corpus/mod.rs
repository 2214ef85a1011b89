//! The corpus browser.

mod article;
mod lengths;
mod list;
mod systems;

use blindpair_domain::console::Frame;
use blindpair_domain::console::corpus::Article;
use blindpair_domain::presentation::paragraphs;
use leptos::prelude::*;

pub use article::ArticlePage;
pub use lengths::LengthsPage;
pub use list::ArticlesPage;
pub use systems::SystemsPage;

use super::parts::Action;
use super::{StudyPage, Tab};

const VIEWS: [(&str, &str); 3] = [("Articles", "/corpus"), ("Systems", "/systems"), ("Statistics", "/statistics")];

#[component]
fn CorpusPage(frame: Frame, current: &'static str, #[prop(optional)] live: bool, children: Children) -> impl IntoView {
    let links = VIEWS.map(|(label, below)| {
        view! { <a href=format!("{}{below}", frame.path) aria-current=(label == current).then_some("page")>{label}</a> }
    });
    view! {
        <StudyPage frame tab=Tab::Corpus live>
            <nav class="subtabs" aria-label="Corpus">{links}</nav>
            {children()}
        </StudyPage>
    }
    .into_any()
}

fn nothing_yet(path: &str, what: &'static str) -> AnyView {
    view! { <p class="lead">"There are no " {what} " yet. " <a href=format!("{path}/files")>"Add files"</a> " to begin."</p> }.into_any()
}

fn withholding(action: String, withheld: bool, subject: String) -> AnyView {
    let label = if withheld { "Let back in" } else { "Withhold" };
    view! { <Action action label subject><input type="hidden" name="withheld" value=if withheld { "" } else { "on" } /></Action> }
        .into_any()
}

pub(super) fn article_text(article: Article) -> AnyView {
    let paragraphs = paragraphs(&article.body).into_iter().map(|text| view! { <p dir="auto">{text}</p> });
    view! {
        <article class="prose" lang=article.language>
            {(!article.title.is_empty()).then(|| view! { <h3 dir="auto">{article.title}</h3> })}
            {paragraphs.collect_view()}
        </article>
    }
    .into_any()
}
