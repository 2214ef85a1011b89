//! Label Studio's JSON export of a pairwise project. The task is the article, and the two compared fields are the systems.

use blindpair_domain::Choice;
use blindpair_domain::Kind;
use blindpair_domain::tables::{Entry, Role, SummaryEntry, VoteRow};
use serde_json::Value;

use super::summaries::{blank_summary, with_text};
use super::{Reading, Shape, fixed_roles};
use crate::records::unnested;
use crate::row::Row;
use crate::sheet::Sheet;
use crate::values::keyword;

const ARTICLES: &[&str] = &["article", "document", "source", "text", "prompt", "question", "input"];

/// The export does not say which fields were compared, so they are taken only if just two texts remain.
pub(super) fn recognise(sheet: &Sheet) -> Option<(Shape, Vec<Role>)> {
    if !sheet.has(&["id", "annotations"]) {
        return None;
    }
    let mut roles = fixed_roles(sheet, &[("id", Role::ArticleId), ("annotations", Role::Choice)]);
    let mut fields: Vec<usize> =
        (0..roles.len()).filter(|&column| sheet.columns[column].starts_with("data.")).collect();
    let named = |usual: &&str| fields.iter().position(|&column| keyword(unnested(&sheet.columns[column])) == *usual);
    if let Some(index) = ARTICLES.iter().find_map(named) {
        roles[fields.remove(index)] = Role::Article;
    }
    if fields.len() > 2 {
        fields.retain(|&column| crate::roles::holds_prose(&sheet.samples[column]));
    }
    if let [left, right] = fields[..] {
        let [left, right] =
            if are_reversed(&sheet.columns[left], &sheet.columns[right]) { [right, left] } else { [left, right] };
        (roles[left], roles[right]) = (Role::SystemA, Role::SystemB);
    }
    (!fields.is_empty()).then_some((Shape::LabelStudio, roles))
}

/// Names such as `answer2` and `answer1` tell the sides better than the order of the keys does.
fn are_reversed(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| keyword(name).replace("left", "1").replace("right", "2"));
    let differences = first.chars().zip(second.chars()).filter(|(a, b)| a != b).count();
    first.len() == second.len() && differences == 1 && first > second
}

fn sides(reading: &Reading) -> [String; 2] {
    [Role::SystemA, Role::SystemB].map(|role| reading.columns(role).map(|(_, name)| unnested(name)).collect())
}

pub(super) fn annotate(reading: &mut Reading) {
    let [left, right] = sides(reading);
    reading.notes.push(format!("the field {left:?} is taken as the left side and {right:?} as the right"));
}

pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let article = row.article();
    let systems = sides(row.reading).map(|field| row.name_of(&field.into(), "system"));
    let mut entries = Vec::new();
    for (system, role) in systems.iter().zip([Role::SystemA, Role::SystemB]).filter(|_| !article.text.is_empty()) {
        let summary =
            SummaryEntry { system: system.clone(), kind: Some(Kind::Unknown), ..blank_summary(row, &article) };
        entries.push(with_text(row, summary, row.cell(role)));
    }
    for annotation in row.items(row.named("annotations")) {
        let Some(choice) = choice(row, annotation) else { continue };
        let by = &annotation["completed_by"];
        let evaluator = row.name_of(by.get("id").unwrap_or(by), "completed_by");
        entries.push(Entry::Vote(VoteRow {
            language: row.language(Role::Language),
            seconds: row.number(&annotation["lead_time"], "lead_time"),
            voted_at: row.time(&annotation["created_at"]),
            ..VoteRow::new(article.id.clone(), evaluator, systems.clone(), choice)
        }));
    }
    entries.insert(0, Entry::Article(article));
    entries
}

/// None for a task that was skipped, or sent in with neither side chosen.
fn choice(row: &Row, annotation: &Value) -> Option<Choice> {
    let results =
        annotation["result"].as_array().filter(|results| !results.is_empty() && annotation["was_cancelled"] != true)?;
    let pairwise: Vec<&Value> = results.iter().filter(|result| result["type"] == "pairwise").collect();
    let [result] = pairwise[..] else {
        row.complain(format!("an annotation has {} pairwise results, and a vote needs one", pairwise.len()));
        return None;
    };
    row.parse(&result["value"]["selected"], "selected side", |side| match side {
        "left" => Ok(Choice::A),
        "right" => Ok(Choice::B),
        _ => Err("is neither left nor right"),
    })
}
