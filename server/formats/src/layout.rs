//! Articles and summaries as the rows of a layout.

use blindpair_domain::tables::{ExportedArticle, ExportedSummary, Holds, Layout, Role};
use serde_json::{Value, json};

use crate::Cell;

/// None if the layout has no place for one of the summaries, or could not tell two apart.
pub fn rows<'a>(layout: &Layout, article: &'a ExportedArticle) -> Option<Vec<Vec<Cell<'a>>>> {
    let has = |role| layout.columns.iter().any(|(_, holds)| *holds == Holds::Role(role));
    let (in_columns, in_rows): (Vec<_>, Vec<_>) =
        article.summaries.iter().partition(|summary| layout.columns.iter().any(|(_, holds)| is_in(holds, summary)));
    let is_ambiguous = |pair: &[&ExportedSummary]| {
        let is_told_apart = (has(Role::Prompt) && pair[0].prompt != pair[1].prompt)
            || (has(Role::Language) && pair[0].language != pair[1].language);
        pair[0].system == pair[1].system && !is_told_apart
    };
    let has_row_system = has(Role::System) && has(Role::Summary);
    if (!in_rows.is_empty() && !has_row_system) || in_rows.windows(2).any(is_ambiguous) {
        return None;
    }
    let row = |own: Option<&'a ExportedSummary>| -> Option<Vec<Cell<'a>>> {
        let cell = |(_, holds): &(String, Holds)| {
            let listed: Vec<&ExportedSummary> =
                in_columns.iter().copied().filter(|summary| is_in(holds, summary)).collect();
            Some(match (holds, listed.as_slice()) {
                (Holds::Role(role @ (Role::Language | Role::Prompt)), _) => {
                    field(*role, article, own.or(in_columns.last().copied()))
                }
                (Holds::Role(role), _) => field(*role, article, own),
                (Holds::SummaryBy(_), [] | [_]) => listed.first().map(|summary| summary.text.as_str()).into(),
                (Holds::SummaryBy(_), _) => return None,
                (Holds::WritersSummaries(_), _) => Cell::Json(listed.into_iter().map(numbered).collect()),
            })
        };
        layout.columns.iter().map(cell).collect()
    };
    if in_rows.is_empty() {
        Some(vec![row(None)?])
    } else {
        in_rows.into_iter().map(|summary| row(Some(summary))).collect()
    }
}

fn is_in(holds: &Holds, summary: &ExportedSummary) -> bool {
    match holds {
        Holds::Role(_) => false,
        Holds::SummaryBy(system) => summary.system == *system,
        Holds::WritersSummaries(language) => summary.language == *language && writer_number(summary).is_some(),
    }
}

fn writer_number(summary: &ExportedSummary) -> Option<u32> {
    summary.system.strip_prefix("writer")?.parse().ok()
}

fn numbered(summary: &ExportedSummary) -> Value {
    json!({ format!("summary{}", writer_number(summary).unwrap_or_default()): summary.text })
}

fn field<'a>(role: Role, article: &'a ExportedArticle, summary: Option<&'a ExportedSummary>) -> Cell<'a> {
    let text = || {
        Some(match role {
            Role::ArticleId => &article.id,
            Role::Article => &article.text,
            Role::Title => &article.title,
            Role::Url => &article.url,
            Role::ArticleLanguage => &article.language,
            Role::System => &summary?.system,
            Role::Kind => summary?.kind.as_str(),
            Role::Summary => &summary?.text,
            Role::Language => &summary?.language,
            Role::Prompt => &summary?.prompt,
            Role::Withheld => summary?.withheld?.as_str(),
            Role::Generation => summary?.generation.as_deref()?,
            _ => return None,
        })
    };
    text().into()
}
