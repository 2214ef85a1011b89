//! A row for each score, or a row for each summary with a column for each metric.

use blindpair_domain::scoring::Metric;
use blindpair_domain::tables::{Entry, Role, ScoreRow};

use crate::records::unnested;
use crate::row::Row;

/// The signature of scores that bring none.
const IMPORTED: &str = "imported";

/// An empty cell is no score.
pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let shared = ScoreRow {
        article_id: row.id(Role::ArticleId),
        system: row.name(Role::System),
        metric: String::new(),
        value: 0.0,
        prompt: row.prompt(Role::Prompt),
        language: row.language(Role::Language),
        signature: Some(row.prompt(Role::Signature)).filter(|given| !given.is_empty()).unwrap_or(IMPORTED.into()),
        reference: if row.optional(Role::Reference).is_empty() { String::new() } else { row.name(Role::Reference) },
    };
    let by_row = row.reading.columns(Role::Value).map(|(position, _)| (position, row.name(Role::Metric)));
    let by_column = (row.reading.columns(Role::MetricValue))
        .map(|(position, column)| (position, row.name_of(&unnested(column).into(), "metric")));
    let score = |(position, metric): (usize, String)| {
        let value = row.number(row.at(Some(position)), "value")?;
        Some(Entry::Score(ScoreRow { metric: our_spelling(metric), value, ..shared.clone() }))
    };
    by_row.chain(by_column).filter_map(score).collect()
}

/// So that `ROUGE-L` from elsewhere stands where ours would.
fn our_spelling(metric: String) -> String {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).map(|c| c.to_ascii_lowercase())
    }
    Metric::ALL.iter().find(|ours| letters(ours.as_str()).eq(letters(&metric))).map_or(metric, Metric::to_string)
}
