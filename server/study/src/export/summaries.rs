use std::collections::HashMap;

use blindpair_domain::tables::{ExportedArticle, ExportedSummary, Layout, Withheld};
use blindpair_domain::{StudyId, SummaryId};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};

use crate::{Db, Error, Result};

const ARTICLES_PER_QUERY: usize = 200;

/// Visits each article that has a text, in the order of their ids.
pub async fn articles<E: From<Error>>(
    db: &Db,
    study: StudyId,
    mut visit: impl FnMut(ExportedArticle) -> Result<(), E>,
) -> Result<(), E> {
    let names = sqlx::query_as("SELECT name, id FROM articles WHERE study_id = $1");
    let mut names: Vec<(String, i64)> = names.bind(study.0).fetch_all(db.read()).await.map_err(Error::from)?;
    names.sort();
    for names in names.chunks(ARTICLES_PER_QUERY) {
        load(db, names).await?.into_iter().filter(|article| !article.text.is_empty()).try_for_each(&mut visit)?;
    }
    Ok(())
}

/// The shapes in which the study's summaries came, the earliest first.
pub async fn layouts(db: &Db, study: StudyId) -> Result<Vec<Layout>> {
    let imports = sqlx::query_scalar("SELECT layouts FROM imports WHERE study_id = $1 ORDER BY touched_at");
    let imports: Vec<String> = imports.bind(study.0).fetch_all(db.read()).await?;
    Ok(imports.iter().map(|json| serde_json::from_str(json)).collect::<Result<Vec<Vec<Layout>>, _>>()?.concat())
}

async fn load(db: &Db, names: &[(String, i64)]) -> Result<Vec<ExportedArticle>> {
    let ids = Vec::from_iter(names.iter().map(|(_, id)| id.to_string())).join(", ");
    let sql = format!(
        "SELECT s.article_id, s.id, y.name, y.kind, s.prompt, s.language, s.body, s.withheld, y.withheld, s.generation
         FROM summaries s JOIN systems y ON y.id = s.system_id WHERE s.article_id IN ({ids})"
    );
    let mut summaries: HashMap<i64, Vec<ExportedSummary>> = HashMap::new();
    for row in sqlx::query(AssertSqlSafe(sql)).persistent(false).fetch_all(db.read()).await? {
        summaries.entry(row.try_get(0)?).or_default().push(summary(&row)?);
    }
    let sql = format!("SELECT name, id, language, title, url, body FROM articles WHERE id IN ({ids})");
    let mut rows: Vec<(String, i64, String, String, String, String)> =
        sqlx::query_as(AssertSqlSafe(sql)).persistent(false).fetch_all(db.read()).await?;
    rows.sort();
    let article = |(id, key, language, title, url, text)| {
        let mut summaries = summaries.remove(&key).unwrap_or_default();
        summaries.sort_by(|a, b| {
            (a.kind, &a.system, &a.prompt, &a.language).cmp(&(b.kind, &b.system, &b.prompt, &b.language))
        });
        ExportedArticle { id, language, title, url, text, summaries }
    };
    Ok(rows.into_iter().map(article).collect())
}

fn summary(row: &AnyRow) -> Result<ExportedSummary> {
    Ok(ExportedSummary {
        id: SummaryId(row.try_get(1)?),
        system: row.try_get(2)?,
        kind: row.try_get::<String, _>(3)?.parse()?,
        prompt: row.try_get(4)?,
        language: row.try_get(5)?,
        text: row.try_get(6)?,
        withheld: match (row.try_get::<i64, _>(7)?, row.try_get::<i64, _>(8)?) {
            (0, 0) => None,
            (_, 0) => Some(Withheld::Summary),
            (0, _) => Some(Withheld::System),
            _ => Some(Withheld::Both),
        },
        generation: row.try_get(9)?,
    })
}
