//! NorSumm's files (Touileb et al. 2025). Its articles and model outputs are all in Bokmål.

use blindpair_domain::Kind;
use blindpair_domain::tables::{ArticleEntry, Entry, Holds, Role, SummaryEntry};
use serde_json::Value;

use super::summaries::{in_cell, with_text};
use super::{Shape, fixed_roles};
use crate::row::Row;
use crate::sheet::Sheet;

const BOKMAL: &str = "nb";

pub(super) fn recognise(sheet: &Sheet) -> Option<(Shape, Vec<Role>)> {
    let shape = if sheet.has(&["id", "article", "summaries_nb", "summaries_nn"]) {
        Shape::NorSumm
    } else if sheet.has(&["id", "model", "prompt", "article", "summaries", "predictions"]) {
        Shape::NorSummPredictions
    } else {
        return None;
    };
    let named = [
        ("id", Role::ArticleId),
        ("article", Role::Article),
        ("summaries_nb", Role::HumanSummary),
        ("summaries_nn", Role::HumanSummary),
        ("summaries", Role::HumanSummary),
        ("model", Role::System),
        ("prompt", Role::Prompt),
        ("predictions", Role::Summary),
    ];
    Some((shape, fixed_roles(sheet, &named)))
}

pub(super) fn article(row: &Row) -> Vec<Entry> {
    let (mut entries, by_writer) = start(row);
    for (position, column) in row.reading.columns(Role::HumanSummary) {
        let language = standard(column);
        let list = row.at(Some(position));
        if !list.is_array() {
            row.complain(format!("the {column} are not a list"));
        }
        // Each item is such as `{"summary2": "…"}`.
        for (number, item) in (1..).zip(row.items(list)) {
            let keyed = item.as_object().and_then(|object| object.iter().next());
            let number = keyed.and_then(|(key, _)| key.strip_prefix("summary")?.parse().ok()).unwrap_or(number);
            let summary =
                SummaryEntry { system: format!("writer{number}"), language: language.into(), ..by_writer.clone() };
            entries.push(with_text(row, summary, keyed.map_or(item, |(_, text): (_, &Value)| text)));
        }
    }
    entries
}

fn standard(column: &str) -> &'static str {
    if column.ends_with("_nn") { "nn" } else { BOKMAL }
}

pub(super) fn holds(column: &str, role: Role) -> Holds {
    if role == Role::HumanSummary { Holds::WritersSummaries(standard(column).into()) } else { Holds::Role(role) }
}

pub(super) fn prediction(row: &Row) -> Vec<Entry> {
    let (mut entries, by_writer) = start(row);
    let language = Some(row.language(Role::Language)).filter(|tag| !tag.is_empty()).unwrap_or(BOKMAL.into());
    let by_writer = SummaryEntry { language, ..by_writer };
    let (system, prompt) = (row.name(Role::System), row.prompt(Role::Prompt));
    let by_model = SummaryEntry { system, kind: Some(Kind::Model), prompt, ..by_writer.clone() };
    entries.push(with_text(row, by_model, row.cell(Role::Summary)));
    entries.extend(in_cell(row, by_writer, row.cell(Role::HumanSummary)));
    entries
}

fn start(row: &Row) -> (Vec<Entry>, SummaryEntry) {
    let article = ArticleEntry { language: BOKMAL.into(), ..row.article() };
    let by_writer = SummaryEntry {
        article_id: article.id.clone(),
        system: "writer".into(),
        kind: Some(Kind::Human),
        ..Default::default()
    };
    (vec![Entry::Article(article)], by_writer)
}
