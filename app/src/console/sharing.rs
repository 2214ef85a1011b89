//! The links that bring evaluators in.

use blindpair_domain::console::Frame;
use leptos::prelude::*;
use qrcode::QrCode;
use qrcode::render::svg;
use qrcode::types::QrError;

use super::parts::{Action, Field, Table, head};
use super::{StudyPage, Tab};

/// A whole SVG file.
pub fn qr_code(link: &str) -> Result<String, QrError> {
    Ok(QrCode::new(link)?.render::<svg::Color>().build())
}

#[component]
pub(super) fn EvaluatorsLink(path: String, link: String) -> impl IntoView {
    let is_local =
        ["http://127.", "http://localhost", "http://0.0.0.0", "http://[::"].iter().any(|start| link.starts_with(start));
    view! {
        <section class="card share">
            <div>
                <h2>"The evaluators' link"</h2>
                <p><a class="link" href=link.clone()>{link.clone()}</a></p>
                <p>"Anyone who has it can vote, with no account."</p>
                {is_local.then(|| view! {
                    <p class="muted">
                        "This address works on this computer alone. To reach others, start the server with "
                        <code>"--listen"</code> " and " <code>"--public-url"</code> "."
                    </p>
                })}
                <details>
                    <summary>"Has it reached the wrong people?"</summary>
                    <p>"A new link ends this one and all personal links. Evaluators go on at the new one, and the votes stay."</p>
                    <Action action=format!("{path}/replace-link") label="Replace the link" look="danger" />
                </details>
            </div>
            <a href=format!("{path}/qr.svg") download="qr.svg">
                <img src=format!("{path}/qr.svg") alt="QR code of the evaluators' link" width="180" height="180" />
                "Download"
            </a>
        </section>
    }
    .into_any()
}

#[component]
pub(super) fn PersonalLinks(path: String, invitation_only: bool) -> impl IntoView {
    view! {
        <h2>"Personal links"</h2>
        <p>
            {invitation_only.then_some("This study admits personal links only. ")}
            "Each stands for one evaluator, on any device."
        </p>
        <form method="post" action=format!("{path}/invitations") class="row">
            <Field label="How many"><input type="number" name="count" min="1" value="10" required /></Field>
            <button>"Make links"</button>
        </form>
        <details>
            <summary>"Shut an evaluator out"</summary>
            <form method="post" action=format!("{path}/invitations/revoke") class="row">
                <Field label="Evaluator" hint="As named in the exports. Their votes stay."><input name="evaluator" required /></Field>
                <button class="danger">"Revoke access"</button>
            </form>
        </details>
    }
    .into_any()
}

/// Each link comes with the name that the exports give its evaluator.
#[component]
pub fn PersonalLinksPage(frame: Frame, links: Vec<(String, String)>) -> impl IntoView {
    let rows = links
        .into_iter()
        .map(|(name, link)| view! { <tr><td>{name}</td><td><code class="link">{link}</code></td></tr> });
    view! {
        <StudyPage frame tab=Tab::Overview>
            <p class="lead">"Send one link to each evaluator. Copy them now: they cannot be shown again."</p>
            <Table label="Personal links">{head(&["Evaluator", "Link"])} <tbody>{rows.collect_view()}</tbody></Table>
        </StudyPage>
    }
    .into_any()
}
