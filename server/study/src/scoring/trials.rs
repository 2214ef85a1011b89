//! The cases of the discrimination test.

use blindpair_domain::{ArticleId, SummaryId};

use super::Signature;
use crate::db::insert_rows;
use crate::{Db, Result, Study};

/// In each pair of values, the article's own summary comes first and the decoy second.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    pub article: ArticleId,
    pub summaries: [SummaryId; 2],
    /// ROUGE-1 against the article.
    pub overlaps: [f64; 2],
    pub scores: [f64; 2],
}

pub async fn trials(db: &Db, study: &Study, metric: &str, signature: &str) -> Result<Vec<Trial>> {
    let rows: Vec<(i64, i64, i64, f64, f64, f64, f64)> = sqlx::query_as(
        "SELECT article_id, summary_id, decoy_id, summary_overlap, decoy_overlap, summary_score, decoy_score
             FROM trials WHERE study_id = $1 AND metric = $2 AND signature = $3 ORDER BY article_id",
    )
    .bind(study.id.0)
    .bind(metric)
    .bind(signature)
    .fetch_all(db.read())
    .await?;
    let trial = |(article, own, decoy, own_overlap, decoy_overlap, own_score, decoy_score)| Trial {
        article: ArticleId(article),
        summaries: [own, decoy].map(SummaryId),
        overlaps: [own_overlap, decoy_overlap],
        scores: [own_score, decoy_score],
    };
    Ok(rows.into_iter().map(trial).collect())
}

impl Signature {
    /// Replaces an article's earlier trial, whose decoy a larger corpus may have outdone.
    pub async fn save_trials(&self, db: &Db, study: &Study, trials: &[Trial]) -> Result<()> {
        let (mut tx, _) = Study::lock(db, study.id).await?;
        insert_rows(
            &mut tx,
            "INSERT INTO trials (study_id, metric, signature, article_id, summary_id, decoy_id,
                 summary_overlap, decoy_overlap, summary_score, decoy_score)",
            "ON CONFLICT (study_id, metric, signature, article_id) DO UPDATE SET
                 summary_id = excluded.summary_id, decoy_id = excluded.decoy_id,
                 summary_overlap = excluded.summary_overlap, decoy_overlap = excluded.decoy_overlap,
                 summary_score = excluded.summary_score, decoy_score = excluded.decoy_score",
            trials,
            |query, Trial { article, summaries, overlaps, scores }| {
                let query = query.bind(study.id.0).bind(self.metrics[0]).bind(&self.text).bind(article.0);
                let query = query.bind(summaries[0].0).bind(summaries[1].0);
                overlaps.iter().chain(scores).fold(query, |query, &value| query.bind(value))
            },
        )
        .await?;
        Ok(tx.commit().await?)
    }
}
