//! Storing scores, and finding out which are stored.

use std::collections::HashMap;
use std::sync::Arc;

use blindpair_domain::SummaryId;
use blindpair_domain::audit::Claim;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::Article;
use crate::db::{insert_rows, now};
use crate::{Db, Result, Study, random};

/// Metrics that are computed together, and all that changes their numbers.
#[derive(Debug, Clone)]
pub struct Signature {
    pub metrics: Vec<&'static str>,
    pub text: String,
}

pub struct Score {
    pub article: Arc<Article>,
    /// Indices into the article's summaries.
    pub summary: usize,
    pub reference: Option<usize>,
    /// One for each of the signature's metrics.
    pub values: Vec<f64>,
    pub claims: Option<Vec<Claim>>,
}

impl Score {
    /// The name of the reference's system, and empty if there is none.
    pub fn reference_name(&self) -> &str {
        self.reference.map_or("", |index| &self.article.summaries[index].system_name)
    }
}

impl Signature {
    /// For the summaries of a page, the references against which every one of the metrics is stored.
    pub async fn stored(&self, db: &Db, study: &Study, page: &[Article]) -> Result<HashMap<SummaryId, Vec<String>>> {
        let known: Vec<(i64, String)> =
            sqlx::query_as("SELECT id, metric FROM signatures WHERE study_id = $1 AND signature = $2")
                .bind(study.id.0)
                .bind(&self.text)
                .fetch_all(db.read())
                .await?;
        let wanted = known.iter().filter(|(_, metric)| self.metrics.contains(&metric.as_str()));
        let ids: Vec<String> = wanted.map(|(id, _)| id.to_string()).collect();
        let mut stored: HashMap<SummaryId, Vec<String>> = HashMap::new();
        let Some((first, last)) = page.first().zip(page.last()).filter(|_| ids.len() == self.metrics.len()) else {
            return Ok(stored);
        };
        let rows: Vec<(i64, String)> = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT m.id, c.reference FROM summaries m JOIN scores c ON c.article_id = m.article_id
                 AND c.system_id = m.system_id AND c.prompt = m.prompt AND c.language = m.language
             WHERE m.article_id BETWEEN $1 AND $2 AND c.signature_id + 0 IN ({})
             GROUP BY m.id, c.reference HAVING COUNT(*) = {}",
            ids.join(", "),
            ids.len()
        )))
        .bind(first.id.0)
        .bind(last.id.0)
        .fetch_all(db.read())
        .await?;
        rows.into_iter().for_each(|(id, reference)| stored.entry(SummaryId(id)).or_default().push(reference));
        Ok(stored)
    }

    pub async fn save(&self, db: &Db, study: &Study, scores: &[Score]) -> Result<()> {
        let evidence = scores.iter().map(|score| score.claims.as_ref().map(serde_json::to_string).transpose());
        let evidence = evidence.collect::<Result<Vec<_>, _>>()?;
        let (mut tx, _) = Study::lock(db, study.id).await?;
        let ids = self.ids(&mut tx, study).await?;
        // Binding costs more than storing, so a row is bound once and the database makes one of it for each metric.
        let columns: String = (0..ids.len()).map(|index| format!(", value{index}")).collect();
        let choices: String =
            ids.iter().enumerate().map(|(index, id)| format!("WHEN {id} THEN value{index} ")).collect();
        let signatures: Vec<String> = ids.iter().map(|id| format!("({id})")).collect();
        insert_rows(
            &mut tx,
            &format!("WITH bound (article_id, system_id, prompt, language, reference, evidence{columns}) AS ("),
            &format!(
                ") INSERT INTO scores (article_id, system_id, prompt, language, reference, evidence, signature_id, value)
                 SELECT article_id, system_id, prompt, language, reference, evidence, column1, CASE column1 {choices} END
                 FROM bound CROSS JOIN (VALUES {}) AS ids WHERE true ON CONFLICT DO NOTHING",
                signatures.join(", ")
            ),
            &Vec::from_iter(scores.iter().zip(evidence)),
            |query, (score, evidence)| {
                let summary = &score.article.summaries[score.summary];
                let query = query.bind(score.article.id.0).bind(summary.system.0).bind(&summary.prompt);
                let query = query.bind(&summary.language).bind(score.reference_name()).bind(evidence);
                score.values.iter().fold(query, |query, &value| query.bind(value))
            },
        )
        .await?;
        Ok(tx.commit().await?)
    }

    /// A new signature starts as the oldest, so that reports keep to complete scores until `finish`.
    async fn ids(&self, connection: &mut AnyConnection, study: &Study) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for &metric in &self.metrics {
            let query = sqlx::query_scalar(
                "INSERT INTO signatures (id, study_id, metric, signature, used_at) VALUES ($1, $2, $3, $4, 0)
                 ON CONFLICT (study_id, metric, signature) DO UPDATE SET metric = excluded.metric RETURNING id",
            );
            let query = query.bind(random::id()).bind(study.id.0).bind(metric).bind(&self.text);
            ids.push(query.fetch_one(&mut *connection).await?);
        }
        Ok(ids)
    }

    /// Makes this the signature that reports use.
    pub async fn finish(&self, db: &Db, study: &Study) -> Result<()> {
        let (mut tx, _) = Study::lock(db, study.id).await?;
        for &metric in &self.metrics {
            sqlx::query("UPDATE signatures SET used_at = $1 WHERE study_id = $2 AND metric = $3 AND signature = $4")
                .bind(now())
                .bind(study.id.0)
                .bind(metric)
                .bind(&self.text)
                .execute(&mut *tx)
                .await?;
        }
        Ok(tx.commit().await?)
    }

    /// Removes the scores against a system that has turned out not to be a person.
    pub async fn forget(&self, db: &Db, study: &Study, reference: &str) -> Result<()> {
        let (mut tx, _) = Study::lock(db, study.id).await?;
        sqlx::query(
            "DELETE FROM scores WHERE reference = $1
             AND signature_id IN (SELECT id FROM signatures WHERE study_id = $2 AND signature = $3)",
        )
        .bind(reference)
        .bind(study.id.0)
        .bind(&self.text)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }
}
