//! The organiser's side of writing summaries: who writes, and who translates what.

use blindpair_domain::console::writing::{NewWriter, WriterEntry};
use blindpair_domain::generation::name_problem;
use sqlx::{AssertSqlSafe, Row};

use super::writing::{TRANSLATED, Writer, link_path};
use crate::db::insert_rows;
use crate::{Db, Error, Result, Study, random};

pub async fn list(db: &Db, study: &Study) -> Result<Vec<WriterEntry>> {
    let rows = sqlx::query("SELECT * FROM writers WHERE study_id = $1 ORDER BY name").bind(study.id.0);
    let mut entries = Vec::new();
    for row in rows.fetch_all(db.read()).await? {
        let writer = Writer::from_row(&row)?;
        let progress = writer.progress(db).await?;
        let has_link = row.try_get::<Option<String>, _>("token_hash")?.is_some();
        let Writer { id, name, language, translates_only, .. } = writer;
        entries.push(WriterEntry { id, name, language, translates_only, has_link, progress });
    }
    Ok(entries)
}

/// Gives the path of the writer's link. Only its hash is stored, so it cannot be shown again.
pub async fn add(db: &Db, study: &Study, writer: &NewWriter) -> Result<String> {
    if let Some(problem) = name_problem("writer", &writer.name) {
        return Err(Error::Invalid(problem));
    }
    let token = random::token();
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let added = sqlx::query(
        "INSERT INTO writers (id, study_id, name, language, translates_only, token_hash) SELECT $1, $2, $3, $4, $5, $6
         WHERE NOT EXISTS (SELECT 1 FROM systems WHERE study_id = $2 AND name = $3) ON CONFLICT DO NOTHING",
    )
    .bind(random::id())
    .bind(study.id.0)
    .bind(&writer.name)
    .bind(&writer.language)
    .bind(i64::from(writer.translates_only))
    .bind(random::hash(&token))
    .execute(&mut *tx)
    .await?;
    if added.rows_affected() == 0 {
        return Err(Error::Invalid(format!("this study already has a writer or a model named {:?}", writer.name)));
    }
    tx.commit().await?;
    Ok(link_path(&token))
}

/// Gives the path of a new link, and ends the old one.
pub async fn replace_link(db: &Db, study: &Study, writer: i64) -> Result<String> {
    let token = random::token();
    store_token(db, study, writer, Some(random::hash(&token))).await?;
    Ok(link_path(&token))
}

/// What the writer has handed in stays, and their open translations can be given to others.
pub async fn revoke_link(db: &Db, study: &Study, writer: i64) -> Result<()> {
    store_token(db, study, writer, None).await
}

async fn store_token(db: &Db, study: &Study, writer: i64, hash: Option<String>) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let changed = sqlx::query("UPDATE writers SET token_hash = $3 WHERE study_id = $1 AND id = $2")
        .bind(study.id.0)
        .bind(writer)
        .bind(hash)
        .execute(&mut *tx)
        .await?;
    if changed.rows_affected() == 0 {
        return Err(Error::NotFound("This study has no such writer.".into()));
    }
    Ok(tx.commit().await?)
}

/// Selects from the human summaries in one written standard that nobody has been asked to put into the other.
fn select_waiting(columns: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT {columns} FROM systems s JOIN summaries m ON m.system_id = s.id
         WHERE s.study_id = $1 AND s.kind = 'human' AND m.language IN ('nb', 'nn') AND m.characters > 0
         AND m.withheld = 0 AND NOT {TRANSLATED} AND NOT EXISTS (
             SELECT 1 FROM translations t JOIN writers w ON w.id = t.writer_id
             WHERE t.summary_id = m.id AND w.token_hash IS NOT NULL)"
    ))
}

/// How many summaries wait for a translator.
pub async fn untranslated(db: &Db, study: &Study) -> Result<i64> {
    Ok(sqlx::query_scalar(select_waiting("COUNT(*)")).bind(study.id.0).fetch_one(db.read()).await?)
}

/// Shares the waiting summaries out evenly. None goes to its author, and a writer of the other standard is preferred.
pub async fn assign_translations(db: &Db, study: &Study) -> Result<()> {
    let waiting: Vec<(i64, String, String)> =
        sqlx::query_as(select_waiting("m.id, s.name, m.language")).bind(study.id.0).fetch_all(db.read()).await?;
    let mut translators = list(db, study).await?;
    translators.retain(|writer| writer.has_link && matches!(&*writer.language, "nb" | "nn"));
    let mut assigned = Vec::new();
    for (summary, author, language) in &waiting {
        let others = translators.iter_mut().filter(|writer| writer.name != *author);
        let translator = others.min_by_key(|writer| (writer.language == *language, writer.progress.translations.all));
        let translator = translator.ok_or_else(|| {
            Error::Invalid(format!(
                "nobody but {author} could translate {author}'s summaries. Add a writer of nb or nn"
            ))
        })?;
        translator.progress.translations.all += 1;
        assigned.push((*summary, translator.id));
    }
    for batch in assigned.chunks(1000) {
        let (mut tx, _) = Study::lock(db, study.id).await?;
        let replacing = "ON CONFLICT (summary_id) DO UPDATE SET writer_id = excluded.writer_id";
        let into = "INSERT INTO translations (summary_id, writer_id)";
        insert_rows(&mut tx, into, replacing, batch, |query, row| query.bind(row.0).bind(row.1)).await?;
        tx.commit().await?;
    }
    Ok(())
}
