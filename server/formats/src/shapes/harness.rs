//! What lm-evaluation-harness writes with `--log_samples`: `MODEL/samples_TASK_TIME.jsonl` and `MODEL/results_TIME.json`.

use blindpair_domain::Kind;
use blindpair_domain::tables::{Entry, Role, SummaryEntry, Table};
use serde_json::Value;

use super::summaries::{REFERENCE, blank_summary, in_cell, with_text};
use super::{Reading, Shape, fixed_roles};
use crate::row::Row;
use crate::sheet::Sheet;
use crate::{Input, roles};

const MAX_TEMPLATE_BYTES: usize = 1000;

pub(super) fn recognise(sheet: &Sheet) -> Option<(Shape, Vec<Role>)> {
    if sheet.has(&["results", "configs", "model_name"]) {
        return Some((Shape::HarnessResults, fixed_roles(sheet, &[("model_name", Role::System)])));
    }
    if !sheet.has(&["doc_id", "arguments", "filtered_resps"]) {
        return None;
    }
    let mut roles = fixed_roles(sheet, &[("target", Role::HumanSummary), ("filtered_resps", Role::ModelSummary)]);
    // `doc_id` only counts rows, so two tasks or splits would clash under it.
    let guessed = roles::guess(sheet, Table::Summaries);
    for (column, name) in sheet.columns.iter().enumerate().filter(|(_, name)| name.starts_with("doc.")) {
        roles[column] = match guessed[column] {
            _ if name == "doc.id" => Role::ArticleId,
            Role::Article if roles::holds_prose(&sheet.samples[column]) => Role::Article,
            Role::Title => Role::Title,
            _ => Role::Ignore,
        };
    }
    if !roles.contains(&Role::Article) {
        roles[sheet.position("doc.question").or(sheet.position("arguments"))?] = Role::Article;
    }
    Some((Shape::HarnessSamples, roles))
}

/// A samples file does not name its model, but the results file of the same time does, and so does their folder.
pub(crate) fn name_models(readings: &mut [Reading]) {
    let time = |input: &Input| input.stem().rsplit('_').next().map(str::to_owned);
    let models: Vec<(Option<String>, String)> =
        (readings.iter().filter(|reading| reading.shape == Shape::HarnessResults))
            .filter_map(|results| {
                let name = results.sheet.samples[results.column(Role::System)?].first()?.as_str()?;
                Some((time(&results.sheet.input), name.to_owned()))
            })
            .collect();
    for samples in readings.iter_mut().filter(|reading| reading.shape == Shape::HarnessSamples) {
        let input = &mut samples.sheet.input;
        let from_results = models.iter().find(|(run, _)| *run == time(input)).map(|(_, name)| name.clone());
        let folder = input.path().parent().and_then(|folder| folder.file_name()?.to_str());
        let from_folder = folder.filter(|name| name.contains("__")).map(|name| name.replace("__", "/"));
        input.system = input.system.take().or(from_results).or(from_folder);
        if input.system.is_none() {
            samples.notes.push("its model is named after the file; give --system, or the results file too".into());
        }
    }
}

pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let input = &row.reading.sheet.input;
    let arguments = row.named("arguments");
    let sent = arguments.pointer("/gen_args_0/arg_0").or(arguments.pointer("/0/0")).unwrap_or(&Value::Null);
    let sent = row.text_of(sent, "prompt");
    let article = if row.cell(Role::Article) == arguments { row.article_with(sent.clone()) } else { row.article() };
    let shared = blank_summary(row, &article);
    let by_model = SummaryEntry {
        system: row.name_of(&input.system.as_deref().unwrap_or(input.stem()).into(), "system"),
        kind: Some(Kind::Model),
        prompt: template(&sent, &article.text).unwrap_or_else(|| task(input).into()),
        ..shared.clone()
    };
    let output = row.cell(Role::ModelSummary);
    if output[0].is_array() {
        row.complain("the task scores given answers and writes no text, so it has no summaries".into());
        return Vec::new();
    }
    let by_person = SummaryEntry { system: REFERENCE.into(), kind: Some(Kind::Human), ..shared };
    let mut entries = vec![Entry::Article(article), with_text(row, by_model, output.get(0).unwrap_or(output))];
    entries.extend(in_cell(row, by_person, row.cell(Role::HumanSummary)));
    entries
}

/// None if the prompt also holds examples, which may differ from row to row.
fn template(sent: &str, article: &str) -> Option<String> {
    let (before, after) = sent.rsplit_once(article)?;
    (before.len() + after.len() <= MAX_TEMPLATE_BYTES).then(|| format!("{before}{{{{article}}}}{after}"))
}

fn task(input: &Input) -> &str {
    let stem = input.stem();
    stem.strip_prefix("samples_").and_then(|rest| rest.rsplit_once('_')).map_or(stem, |(task, _)| task)
}
