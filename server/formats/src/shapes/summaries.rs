//! A row for each summary, or a row for each article with a column for each system.

use blindpair_domain::Kind;
use blindpair_domain::generation::Provenance;
use blindpair_domain::tables::{ArticleEntry, Entry, Holds, Role, SummaryEntry, Table};
use serde_json::Value;

use super::{Reading, Shape, fixed_roles};
use crate::language_tag;
use crate::records::{Container, unnested};
use crate::roles::{self, holds_prose};
use crate::row::Row;
use crate::sheet::Sheet;
use crate::values::{is_missing, keyword, python_list};

pub(super) const TEXT_ROLES: &[Role] = &[Role::Summary, Role::HumanSummary, Role::ModelSummary, Role::SystemSummary];
/// The system of a corpus's own summaries.
pub(super) const REFERENCE: &str = "reference";

pub(super) fn recognise_xl_sum(sheet: &Sheet) -> Option<(Shape, Vec<Role>)> {
    let named = [
        ("id", Role::ArticleId),
        ("url", Role::Url),
        ("title", Role::Title),
        ("summary", Role::HumanSummary),
        ("text", Role::Article),
    ];
    let is_xl_sum = sheet.columns.len() == 5 && sheet.has(&["id", "url", "title", "summary", "text"]);
    is_xl_sum.then(|| (Shape::XlSum, fixed_roles(sheet, &named)))
}

pub(super) fn annotate(reading: &mut Reading) {
    // XL-Sum names its files after their language, as in `ukrainian_train.jsonl`.
    let first_word = reading.sheet.input.stem().split('_').next().filter(|word| word.len() > 3);
    if let Some(tag) = first_word.and_then(|word| language_tag(word).ok())
        && reading.shape == Shape::XlSum
        && reading.language.is_empty()
    {
        reading.notes.push(format!("its name gives the language as {tag}"));
        reading.language = tag;
    }
    let guessed = roles::guess(&reading.sheet, Table::Summaries);
    let is_overlooked = |column: usize| guessed[column] == Role::Ignore && holds_prose(&reading.sheet.samples[column]);
    let overlooked: Vec<&str> =
        reading.columns(Role::Ignore).filter(|(column, _)| is_overlooked(*column)).map(|(_, name)| name).collect();
    if !overlooked.is_empty() {
        reading.notes.push(format!("the texts in {overlooked:?} are not imported; --column NAME=ROLE would take them"));
    }
}

pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let reading = row.reading;
    let article = row.article();
    let shared = blank_summary(row, &article);
    let mut entries = vec![Entry::Article(article)];
    let system = |column, role| row.name_of(&system_of(reading, column, role).into(), "system");
    let row_has_system = reading.column(Role::System).is_some() && reading.column(Role::Summary).is_some();
    let is_article_alone = [Role::System, Role::Kind, Role::Summary].iter().all(|role| row.optional(*role).is_empty());
    if let Some((_, column)) = reading.columns(Role::Summary).next().filter(|_| !is_article_alone) {
        // Where people's summaries have a column of their own, a `prediction` is a model's.
        let is_prediction = keyword(column).starts_with("predict") && reading.column(Role::HumanSummary).is_some();
        let summary = SummaryEntry {
            system: if row_has_system { row.name(Role::System) } else { system(column, Role::Summary) },
            kind: row.kind(Role::Kind).or(is_prediction.then_some(Kind::Model)),
            prompt: row.prompt(Role::Prompt),
            withheld: row.keyword(Role::Withheld),
            generation: generation(row),
            ..shared.clone()
        };
        if summary.kind != Some(Kind::Human) || is_written(row.cell(Role::Summary)) {
            entries.push(with_text(row, summary, row.cell(Role::Summary)));
        }
    }
    for (role, stated) in
        [(Role::HumanSummary, Some(Kind::Human)), (Role::ModelSummary, Some(Kind::Model)), (Role::SystemSummary, None)]
    {
        for (position, column) in reading.columns(role) {
            let prompt = if role == Role::HumanSummary { String::new() } else { row.prompt(Role::Prompt) };
            let kind = stated.or_else(|| row.kind(Role::Kind));
            let summary = SummaryEntry { system: system(column, role), kind, prompt, ..shared.clone() };
            entries.extend(in_cell(row, summary, row.at(Some(position))));
        }
    }
    entries
}

/// What a column will hold when the file's shape is written again.
pub(super) fn holds(reading: &Reading, column: &str, role: Role) -> Holds {
    let is_by_row = role == Role::Summary && reading.column(Role::System).is_some();
    if TEXT_ROLES.contains(&role) && !is_by_row {
        Holds::SummaryBy(system_of(reading, column, role))
    } else {
        Holds::Role(role)
    }
}

/// A summary of the article, in the row's language.
pub(super) fn blank_summary(row: &Row, article: &ArticleEntry) -> SummaryEntry {
    SummaryEntry { article_id: article.id.clone(), language: row.language(Role::Language), ..Default::default() }
}

fn generation(row: &Row) -> Option<String> {
    let is_ours = |json: &str| serde_json::from_str::<Provenance>(json).is_ok();
    let checked =
        |json: &str| is_ours(json).then(|| json.to_owned()).ok_or("is not as an export wrote it; empty the cell");
    row.parse(row.cell(Role::Generation), "generation", checked)
}

/// A column is named after its system, unless the owner has named the file's one system.
fn system_of(reading: &Reading, column: &str, role: Role) -> String {
    let is_output = |role: &&Role| TEXT_ROLES.contains(role) && **role != Role::HumanSummary;
    let is_only_output = role != Role::HumanSummary && reading.roles.iter().filter(is_output).count() == 1;
    match &reading.sheet.input.system {
        Some(system) if is_only_output => system.clone(),
        _ if reading.shape == Shape::XlSum => REFERENCE.into(),
        // `Reference` and `reference` are one system, but a model keeps its capitals.
        _ if roles::known_names([column].into_iter()) > 0 => keyword(unnested(column)),
        _ => unnested(column).into(),
    }
}

/// A list in a column of people's summaries has one for each writer. An empty cell there is no summary, whereas a
/// model's is an empty output.
pub(super) fn in_cell(row: &Row, summary: SummaryEntry, cell: &Value) -> Vec<Entry> {
    if summary.kind != Some(Kind::Human) {
        let is_absent = cell.is_null() && matches!(row.reading.sheet.container, Container::Json(_));
        return if is_absent { Vec::new() } else { vec![with_text(row, summary, cell)] };
    }
    let listed = cell.as_str().and_then(|text| python_list(text.trim())).map(Value::from);

    match listed.as_ref().unwrap_or(cell) {
        texts @ Value::Array(_) => ((1..).zip(row.items(texts)).filter(|(_, text)| is_written(text)))
            .map(|(number, text)| {
                with_text(row, SummaryEntry { system: format!("{}{number}", summary.system), ..summary.clone() }, text)
            })
            .collect(),
        text if is_written(text) => vec![with_text(row, summary, text)],
        _ => Vec::new(),
    }
}

fn is_written(cell: &Value) -> bool {
    !cell.is_null() && !cell.as_str().is_some_and(|text| is_missing(text.trim()))
}

pub(super) fn with_text(row: &Row, summary: SummaryEntry, cell: &Value) -> Entry {
    let text = row.text_of(cell, "summary");
    let text = if summary.kind == Some(Kind::Human) { row.unbroken(text, "summary") } else { text };
    Entry::Summary(SummaryEntry { text, ..summary })
}
