//! The threshold that agrees best with evaluators' tags.

use std::collections::{HashMap, HashSet};

use blindpair_domain::audit::{Suggestion, THRESHOLD_STEPS};
use blindpair_domain::{Fault, SummaryId};

use super::{Value, at_step};
use crate::{Db, Result, Study};

const CONSISTENCY_FAULTS: [Fault; 2] = [Fault::InventedQuotation, Fault::PeopleMixedUp];
/// Of tagged summaries, and of untagged ones.
const FEWEST: usize = 3;

/// Maximises balanced accuracy. Of equally good thresholds it takes the middle one.
pub async fn suggest(db: &Db, study: &Study, sorted: &[Value]) -> Result<Option<Suggestion>> {
    let labels = labels(db, study).await?;
    let [tagged, untagged]: [Vec<f64>; 2] = [true, false].map(|label| {
        sorted.iter().filter(|one| labels.get(&one.summary) == Some(&label)).map(|one| one.value).collect()
    });
    if tagged.len().min(untagged.len()) < FEWEST {
        return Ok(None);
    }
    let candidate = |threshold| Suggestion {
        threshold,
        tagged: tagged.len(),
        tagged_below: tagged.partition_point(|&value| value < threshold),
        untagged: untagged.len(),
        untagged_kept: untagged.len() - untagged.partition_point(|&value| value < threshold),
    };
    let agreement = |one: &Suggestion| one.tagged_below * one.untagged + one.untagged_kept * one.tagged;
    let mut candidates: Vec<Suggestion> = (0..=THRESHOLD_STEPS).map(at_step).map(candidate).collect();
    let best = candidates.iter().map(agreement).max().filter(|&best| best > tagged.len() * untagged.len());
    candidates.retain(|one| Some(agreement(one)) == best);
    Ok(candidates.get(candidates.len() / 2).cloned())
}

/// Whether each summary was tagged as inconsistent. Tags are optional, so their absence says something only
/// when it comes from an evaluator who uses them.
async fn labels(db: &Db, study: &Study) -> Result<HashMap<SummaryId, bool>> {
    let showings: Vec<(i64, i64, String)> = sqlx::query_as(
        "WITH counted AS (
             SELECT v.* FROM votes v JOIN evaluators e ON e.id = v.evaluator_id
             WHERE v.study_id = $1 AND e.excluded = 0 AND v.simulated = 0 AND v.attention_check IS NULL
         ), sides AS (
             SELECT evaluator_id, article_id, language, system_a AS system_id, prompt_a AS prompt, faults_a AS faults
             FROM counted
             UNION ALL SELECT evaluator_id, article_id, language, system_b, prompt_b, faults_b FROM counted
         )
         SELECT v.evaluator_id, m.id, v.faults FROM sides v JOIN summaries m ON m.article_id = v.article_id
             AND m.system_id = v.system_id AND m.prompt = v.prompt AND v.language IN (m.language, '', 'und')",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    let taggers: HashSet<i64> = showings.iter().filter(|(.., tags)| !tags.is_empty()).map(|row| row.0).collect();
    let mut labels = HashMap::new();
    for (_, summary, tags) in showings.iter().filter(|(evaluator, ..)| taggers.contains(evaluator)) {
        *labels.entry(SummaryId(*summary)).or_default() |=
            Fault::split(tags)?.iter().any(|f| CONSISTENCY_FAULTS.contains(f));
    }
    Ok(labels)
}
