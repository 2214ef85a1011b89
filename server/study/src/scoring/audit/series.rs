//! The stored scores of one consistency metric under one signature.

use blindpair_domain::audit::{Explained, Scored};
use blindpair_domain::scoring::Metric;
use blindpair_domain::{Kind, SummaryId};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use crate::{Db, Result, Study};

/// A summary with its article, system and score. Empty outputs have no sentence to judge.
const SCORED: &str = "FROM summaries m JOIN articles a ON a.id = m.article_id JOIN systems s ON s.id = m.system_id
    JOIN scores c ON c.article_id = m.article_id AND c.system_id = m.system_id
        AND c.prompt = m.prompt AND c.language = m.language AND c.reference = ''
    WHERE c.signature_id = $1 AND m.characters > 0";
const SHOWN: &str = "SELECT m.id, a.name AS article_name, s.name AS system_name, m.language, c.value, m.body";

#[derive(Debug, Clone)]
pub struct Series {
    id: i64,
    pub metric: Metric,
    pub signature: String,
}

pub struct Value {
    pub summary: SummaryId,
    pub system: String,
    pub kind: Kind,
    pub value: f64,
}

impl Series {
    /// The recommended metric comes first, and within a metric the newest signature.
    pub async fn all(db: &Db, study: &Study) -> Result<Vec<Self>> {
        let rows: Vec<(i64, String, String)> = sqlx::query_as(
            "SELECT id, metric, signature FROM signatures WHERE study_id = $1 ORDER BY used_at DESC, signature DESC",
        )
        .bind(study.id.0)
        .fetch_all(db.read())
        .await?;
        let of_metric = |&metric: &Metric| {
            let rows = rows.iter().filter(move |(_, name, _)| name == metric.as_str());
            rows.map(move |(id, _, signature)| Self { id: *id, metric, signature: signature.clone() })
        };
        Ok(Metric::CONSISTENCY.iter().flat_map(of_metric).collect())
    }

    pub async fn newest(db: &Db, study: &Study, metric: Option<Metric>) -> Result<Option<Self>> {
        Ok(Self::all(db, study).await?.into_iter().find(|series| metric.is_none_or(|metric| metric == series.metric)))
    }

    pub async fn unscored(&self, db: &Db, study: &Study) -> Result<usize> {
        let all = "SELECT COUNT(*) FROM summaries WHERE study_id = $2 AND characters > 0";
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT ({all}) - (SELECT COUNT(*) {SCORED})")));
        let count: i64 = query.bind(self.id).bind(study.id.0).fetch_one(db.read()).await?;
        Ok(count as usize)
    }

    /// From the lowest to the highest.
    pub async fn values(&self, db: &Db) -> Result<Vec<Value>> {
        let sql = AssertSqlSafe(format!("SELECT m.id, s.name, s.kind, c.value {SCORED} ORDER BY c.value"));
        let rows: Vec<(i64, String, String, f64)> = sqlx::query_as(sql).bind(self.id).fetch_all(db.read()).await?;
        let value = |(id, system, kind, value): (_, _, String, _)| {
            Ok(Value { summary: SummaryId(id), system, kind: kind.parse()?, value })
        };
        rows.into_iter().map(value).collect()
    }

    pub(super) async fn lowest(&self, db: &Db, count: i64) -> Result<Vec<Scored>> {
        let sql = AssertSqlSafe(format!("{SHOWN} {SCORED} ORDER BY c.value, a.name, s.name LIMIT $2"));
        sqlx::query(sql).bind(self.id).bind(count).fetch_all(db.read()).await?.iter().map(scored).collect()
    }

    /// The summary with this id, or all summaries of the article with this name.
    pub async fn explained(&self, db: &Db, summary: Option<SummaryId>, article: &str) -> Result<Vec<Explained>> {
        let condition = if summary.is_some() { "m.id = $2" } else { "a.name = $2" };
        let query = sqlx::query(AssertSqlSafe(format!(
            "{SHOWN}, a.body AS article, a.language AS article_language, c.evidence {SCORED} AND {condition}
             ORDER BY c.value"
        )));
        let query = query.bind(self.id);
        let query = if let Some(id) = summary { query.bind(id.0) } else { query.bind(article) };
        let explained = |row: &AnyRow| {
            let evidence: Option<String> = row.try_get("evidence")?;
            Ok(Explained {
                scored: scored(row)?,
                article: row.try_get("article")?,
                article_language: row.try_get("article_language")?,
                claims: serde_json::from_str(evidence.as_deref().unwrap_or("[]"))?,
            })
        };
        query.fetch_all(db.read()).await?.iter().map(explained).collect()
    }
}

fn scored(row: &AnyRow) -> Result<Scored> {
    Ok(Scored {
        id: SummaryId(row.try_get("id")?),
        article_id: row.try_get("article_name")?,
        system: row.try_get("system_name")?,
        language: row.try_get("language")?,
        value: row.try_get("value")?,
        summary: row.try_get("body")?,
    })
}
