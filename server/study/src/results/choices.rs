//! What an organiser decides about the results: whose votes count, and which signature of a metric is shown.

use blindpair_domain::StudyId;
use blindpair_domain::results::Signature;
use blindpair_domain::scoring::Metric;

use super::rows::fetch;
use crate::db::now;
use crate::{Db, Error, Result, Study, design};

/// BERTScore's precision and recall. They are exported, but a report shows their F-score alone.
const PARTS_OF_A_SCORE: [&str; 2] = ["bertscore_p", "bertscore_r"];

/// Leaves the evaluators' votes out of every result, or counts them again. Nothing is deleted.
pub async fn set_excluded(db: &Db, study: &Study, evaluators: &[String], excluded: bool) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    for name in evaluators {
        let update = sqlx::query("UPDATE evaluators SET excluded = $3 WHERE study_id = $1 AND name = $2");
        if update.bind(study.id.0).bind(name).bind(i64::from(excluded)).execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Error::NotFound(format!(
                "this study has no evaluator {name:?}; the report lists them. Nothing was changed"
            )));
        }
    }
    Ok(tx.commit().await?)
}

pub(super) struct StoredSignature {
    pub id: i64,
    used_at: i64,
    pub shown: Signature,
}

/// Those that have scores: our own metrics in their usual order, then imported ones by name.
pub(super) async fn stored_signatures(db: &Db, study: StudyId) -> Result<Vec<StoredSignature>> {
    let sql = "SELECT metric, used_at, signature, id FROM signatures s
               WHERE study_id = $1 AND EXISTS (SELECT 1 FROM scores WHERE signature_id = s.id)";
    let mut rows: Vec<(String, i64, String, i64)> = fetch(db, sql, study.0).await?;
    rows.retain(|row| !PARTS_OF_A_SCORE.contains(&row.0.as_str()));
    rows.sort();
    rows.sort_by_key(|row| row.0.parse::<Metric>().map_or(usize::MAX, |metric| metric as usize));
    let stored = rows.iter().enumerate().map(|(position, (metric, used_at, signature, id))| {
        let in_use = rows.get(position + 1).is_none_or(|newer| newer.0 != *metric);
        let shown = Signature { metric: metric.clone(), signature: signature.clone(), in_use };
        StoredSignature { id: *id, used_at: *used_at, shown }
    });
    Ok(stored.collect())
}

pub async fn signatures(db: &Db, study: &Study) -> Result<Vec<Signature>> {
    Ok(stored_signatures(db, study.id).await?.into_iter().map(|stored| stored.shown).collect())
}

/// Makes the results show this signature of the metric. `text` is the signature, or a part that no other has.
pub async fn use_signature(db: &Db, study: &Study, metric: &str, text: &str) -> Result<()> {
    let mut stored = stored_signatures(db, study.id).await?;
    stored.retain(|one| one.shown.metric == metric);
    let Some(newest) = stored.last() else {
        return Err(Error::NotFound(format!("this study has no scores of the metric {metric:?}")));
    };
    let whole = stored.iter().find(|one| one.shown.signature == text);
    let in_part: Vec<_> = stored.iter().filter(|one| one.shown.signature.contains(text)).collect();
    let Some(chosen) = whole.or(in_part.first().copied().filter(|_| in_part.len() == 1)) else {
        let known: Vec<&str> = stored.iter().map(|one| one.shown.signature.as_str()).collect();
        return Err(Error::Invalid(format!(
            "{text:?} must be part of exactly one of the signatures of {metric}:\n{}",
            known.join("\n")
        )));
    };
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let update = sqlx::query("UPDATE signatures SET used_at = $2 WHERE id = $1");
    update.bind(chosen.id).bind(now().max(newest.used_at + 1)).execute(&mut *tx).await?;
    tx.commit().await?;
    design::refresh_pairs(db, study.id).await
}
