//! An organiser's studies.

use blindpair_domain::console::StudyEntry;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use sqlx::Row;

use super::uploads;
use crate::accounts::Organiser;
use crate::accounts::team::Owned;
use crate::{Db, Error, Result, Study, design};

/// Of the ASCII characters that a study's name may hold, only the space needs escaping.
const ESCAPED_IN_PATHS: &AsciiSet = &CONTROLS.add(b' ');

impl Study {
    /// The study of that name, if the organiser owns it or was invited to it.
    pub async fn managed_by(db: &Db, organiser: &Organiser, name: &str) -> Result<Option<Self>> {
        let row = sqlx::query(
            "SELECT * FROM studies WHERE name = $2
             AND (owner_id = $1 OR id IN (SELECT study_id FROM colleagues WHERE organiser_id = $1))",
        )
        .bind(organiser.id.0)
        .bind(name)
        .fetch_optional(db.read())
        .await?;
        row.as_ref().map(Self::from_row).transpose()
    }

    /// The study's overview in the console, without the site's address.
    pub fn console_path(&self) -> String {
        format!("/studies/{}", utf8_percent_encode(&self.name, ESCAPED_IN_PATHS))
    }
}

/// The newest first.
pub async fn list(db: &Db, organiser: &Organiser) -> Result<Vec<StudyEntry>> {
    let rows = sqlx::query(
        "SELECT s.*, (SELECT COUNT(*) FROM articles WHERE study_id = s.id) AS articles,
                (SELECT COUNT(*) FROM votes WHERE study_id = s.id AND attention_check IS NULL) AS votes
         FROM studies s WHERE owner_id = $1 OR id IN (SELECT study_id FROM colleagues WHERE organiser_id = $1)
         ORDER BY created_at DESC",
    )
    .bind(organiser.id.0)
    .fetch_all(db.read())
    .await?;
    let entries = rows.iter().map(|row| {
        let study = Study::from_row(row)?;
        Ok(StudyEntry {
            path: study.console_path(),
            name: study.name,
            state: study.state,
            articles: row.try_get("articles")?,
            votes: row.try_get("votes")?,
        })
    });
    entries.collect()
}

pub async fn create(db: &Db, owner: &Organiser, name: &str) -> Result<Study> {
    let mut tx = db.write().await?;
    let study = Study::insert(&mut tx, name).await?;
    let study = study.ok_or_else(|| Error::Invalid(format!("the name {name:?} is taken; choose another")))?;
    sqlx::query("UPDATE studies SET owner_id = $1 WHERE id = $2")
        .bind(owner.id.0)
        .bind(study.id.0)
        .execute(&mut *tx)
        .await?;
    tx.commit().await?;
    Ok(study)
}

/// Deletes a study with all its texts and votes, if `typed_name` is its name.
pub async fn delete(db: &Db, Owned(study): Owned<'_>, typed_name: &str) -> Result<()> {
    if typed_name != study.name {
        return Err(Error::Invalid(format!("nothing was deleted. To delete the study, type its name: {}", study.name)));
    }
    design::close(db, study).await?;
    uploads::discard(db, study).await?;
    // In small steps, so that other studies' votes are not held up. After a crash, deleting again does the rest.
    for step in [
        "DELETE FROM votes WHERE id IN (SELECT id FROM votes WHERE study_id = $1 LIMIT 500)",
        "DELETE FROM evaluators WHERE id IN (SELECT id FROM evaluators WHERE study_id = $1 LIMIT 20)",
        "DELETE FROM pairs WHERE id IN (SELECT id FROM pairs WHERE study_id = $1 LIMIT 500)",
        "DELETE FROM articles WHERE id IN (SELECT id FROM articles WHERE study_id = $1 LIMIT 100)",
    ] {
        while delete_some(db, study, step).await? > 0 {}
    }
    delete_some(db, study, "DELETE FROM studies WHERE id = $1").await.map(drop)
}

async fn delete_some(db: &Db, study: &Study, sql: &'static str) -> Result<u64> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let deleted = sqlx::query(sql).bind(study.id.0).execute(&mut *tx).await?;
    tx.commit().await?;
    Ok(deleted.rows_affected())
}
