//! Uploading files, and downloading tables.

use blindpair_domain::console::Frame;
use blindpair_domain::tables::{Format, Table as Exported};
use leptos::prelude::*;

use super::parts::{Problem, Table, head};
use super::{StudyPage, Tab};

#[component]
pub fn FilesPage(
    frame: Frame,
    /// The upload limit, in words.
    limit: String,
    /// What an import has just done.
    outcome: Option<String>,
    problem: Option<String>,
) -> impl IntoView {
    let path = frame.path.clone();
    let opening = match outcome {
        Some(outcome) => view! {
            <p class="lead" role="status">{outcome}</p>
            <p><a class="button primary" href=path.clone()>"Go on to the next step"</a></p>
            <h2>"More files"</h2>
        }
        .into_any(),
        None => view! { <p class="lead">"Add the files that you have. You will see what was understood before anything is imported."</p> }.into_any(),
    };
    view! {
        <StudyPage frame tab=Tab::Files>
            <Problem problem />
            {opening}
            <form method="post" action=format!("{path}/files") enctype="multipart/form-data">
                <label class="drop">
                    <b>"Drop files here, or choose them"</b>
                    <span class="muted">"Articles, summaries, votes or scores, as CSV, TSV, xlsx, JSON, JSON Lines or text. " {limit}</span>
                    <input type="file" name="files" multiple required />
                </label>
                <button class="primary">"Upload and preview"</button>
            </form>
            {exports(&path)}
        </StudyPage>
    }
    .into_any()
}

fn exports(path: &str) -> AnyView {
    let tables = [
        ("Votes", Exported::Votes, "", "Each vote, with its sides and its winner"),
        ("Tallies", Exported::Tallies, "", "Each system's wins, win-rate and metrics"),
        ("Scores", Exported::Scores, "", "Each summary's best score on each metric"),
        ("Scores by reference", Exported::Scores, "?per_reference=on", "The same against each reference"),
        ("Summaries", Exported::Summaries, "", "The articles and all their summaries"),
    ];
    let rows = tables.map(|(name, table, query, about)| {
        let links = [(Format::Csv, "CSV"), (Format::Xlsx, "Excel"), (Format::Jsonl, "JSONL")].map(|(format, label)| {
            let href = format!("{path}/export/{table}/{format}{query}");
            view! { <td><a href=href aria-label=format!("{name} as {label}")>{label}</a></td> }
        });
        view! { <tr><th scope="row">{name} <small>{about}</small></th> {links}</tr> }
    });
    view! {
        <h2 id="export">"Export"</h2>
        <Table label="Tables to export">
            {head(&["Table", "_CSV", "_Excel", "_JSON Lines"])}
            <tbody>{rows}</tbody>
        </Table>
    }
    .into_any()
}
