//! Each rater's best and worst of several summaries, as Goyal, Li and Durrett (2022) published them.

use std::cmp::Ordering;

use blindpair_domain::tables::{Entry, Role, SummaryEntry, VoteRow};
use blindpair_domain::{Choice, Kind};
use serde_json::Value;

use super::summaries::{blank_summary, with_text};
use super::{Shape, fixed_roles};
use crate::row::Row;
use crate::sheet::Sheet;

pub(super) const NOTE: &str = "each rating becomes a vote on every pair of summaries. The file names no raters, so \
                               each rating counts as another evaluator, and it does not say which side came first";
/// The votes of one rating grow with the square of this.
const MAX_SYSTEMS: usize = 20;

pub(super) fn recognise(sheet: &Sheet) -> Option<(Shape, Vec<Role>)> {
    sheet.samples[sheet.position("annotators")?].first()?[0].get("best_summary")?;
    let mut roles =
        fixed_roles(sheet, &[("id", Role::ArticleId), ("article", Role::Article), ("annotators", Role::Choice)]);
    for (role, sample) in roles.iter_mut().zip(&sheet.samples) {
        if sample.first().is_some_and(|cell| cell["text"].is_string()) {
            *role = Role::SystemSummary;
        }
    }
    Some((Shape::BestWorst, roles))
}

pub(super) fn entries(row: &Row) -> Vec<Entry> {
    let mut article = row.article();
    // Every file counts its articles from 0.
    article.id = format!("{}-{}", row.reading.sheet.input.stem(), article.id);
    let shared = SummaryEntry { kind: Some(Kind::Unknown), ..blank_summary(row, &article) };
    let mut entries = vec![Entry::Article(article)];
    let mut systems = Vec::new();
    for (position, column) in row.reading.columns(Role::SystemSummary).filter(|(at, _)| !row.at(Some(*at)).is_null()) {
        let system = row.name_of(&column.into(), "system");
        entries.push(with_text(row, SummaryEntry { system: system.clone(), ..shared.clone() }, row.at(Some(position))));
        systems.push(system);
    }

    if systems.len() > MAX_SYSTEMS {
        row.complain(format!("an article may have {MAX_SYSTEMS} systems"));
        return entries;
    }
    for (number, rating) in (1..).zip(row.items(row.named("annotators"))) {
        let ranks = ranks(row, rating, &systems);
        for (a, b) in (0..systems.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let choice = match ranks[a].cmp(&ranks[b]) {
                Ordering::Greater => Choice::A,
                Ordering::Less => Choice::B,
                // Of two that are neither best nor worst, nothing was said.
                Ordering::Equal if ranks[a] == 0 && systems.len() > 3 => continue,
                Ordering::Equal => Choice::Tie,
            };
            let evaluator = format!("{}-rating{number}", shared.article_id);
            let vote =
                VoteRow::new(shared.article_id.clone(), evaluator, [a, b].map(|side| systems[side].clone()), choice);
            entries.push(Entry::Vote(VoteRow { language: shared.language.clone(), ..vote }));
        }
    }
    entries
}

/// 1 for the best, -1 for the worst, and 0 for a system named as both or as neither.
fn ranks(row: &Row, rating: &Value, systems: &[String]) -> Vec<i64> {
    let mut ranks = vec![0; systems.len()];
    for (key, step) in [("best_summary", 1), ("worst_summary", -1)] {
        for name in rating[key].as_array().into_iter().flatten() {
            match systems.iter().position(|system| name == system) {
                Some(index) => ranks[index] += step,
                None => row.complain(format!("the {key} {name} is not among the article's summaries")),
            }
        }
    }
    ranks
}
