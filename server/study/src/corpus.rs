//! Adding articles and summaries to a study.

use blindpair_domain::presentation::shown_characters;
use blindpair_domain::tables::SummaryRow;

use crate::db::insert_rows;
use crate::{Db, Result, Study, random};

/// Adds the rows, making the study if it is new.
pub async fn add_summaries(db: &Db, name: &str, rows: &[SummaryRow]) -> Result<Study> {
    let mut tx = db.write().await?;
    Study::insert(&mut tx, name).await?;
    tx.commit().await?;
    let (mut tx, study) = Study::lock(db, Study::named(db, name).await?.id).await?;
    let id = study.id.0;
    insert_rows(
        &mut tx,
        "INSERT INTO articles (id, study_id, name, language, title, body)",
        "ON CONFLICT DO NOTHING",
        rows,
        |query, row| {
            query
                .bind(random::id())
                .bind(id)
                .bind(&row.article_id)
                .bind(&row.article_language)
                .bind(&row.title)
                .bind(&row.article)
        },
    )
    .await?;
    insert_rows(
        &mut tx,
        "INSERT INTO systems (id, study_id, name, kind)",
        "ON CONFLICT DO NOTHING",
        rows,
        |query, row| query.bind(random::id()).bind(id).bind(&row.system).bind(row.kind.as_str()),
    )
    .await?;
    for row in rows {
        sqlx::query(
            "INSERT INTO summaries (id, study_id, article_id, system_id, prompt, language, characters, body)
             SELECT $1, $2, a.id, s.id, $5, $6, $7, $8 FROM articles a, systems s
             WHERE a.study_id = $2 AND a.name = $3 AND s.study_id = $2 AND s.name = $4
             ON CONFLICT DO NOTHING",
        )
        .bind(random::id())
        .bind(id)
        .bind(&row.article_id)
        .bind(&row.system)
        .bind(&row.prompt)
        .bind(&row.language)
        .bind(shown_characters(&row.summary) as i64)
        .bind(&row.summary)
        .execute(&mut *tx)
        .await?;
    }
    tx.commit().await?;
    Ok(study)
}
