//! Personal links, which an organiser makes and revokes.

use super::enrolment::{add_nameless, add_token};
use super::participant::Role;
use crate::db::now;
use crate::{Db, Error, Result, Study, design};

const MAX_INVITATIONS: u32 = 10_000;
const PREVIEW_LIFE_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Clone)]
pub struct Invitation {
    /// What the exports call this evaluator.
    pub name: String,
    /// The personal link, without the site's address.
    pub path: String,
}

/// Makes personal links. Only their hashes are stored, so they cannot be shown again.
pub async fn invite(db: &Db, study: &Study, count: u32) -> Result<Vec<Invitation>> {
    if !(1..=MAX_INVITATIONS).contains(&count) {
        return Err(Error::Invalid(format!("make between 1 and {MAX_INVITATIONS} invitations at a time")));
    }
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let mut invitations = Vec::new();
    for _ in 0..count {
        let (id, name) = add_nameless(&mut tx, study.id, "invited", Role::Volunteer).await?;
        invitations.push(Invitation { name, path: personal_path(study, &add_token(&mut tx, id).await?) });
    }
    tx.commit().await?;
    Ok(invitations)
}

/// The path of a link that shows the study as evaluators see it, open or not, and counts no vote.
pub async fn preview(db: &Db, study: &Study) -> Result<String> {
    design::prepare_pairs(db, study.id).await?;
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(
        "DELETE FROM evaluators WHERE study_id = $1 AND created_at < $2
         AND id IN (SELECT evaluator_id FROM participants WHERE study_id = $1 AND role = 'preview')",
    )
    .bind(study.id.0)
    .bind(now() - PREVIEW_LIFE_MS)
    .execute(&mut *tx)
    .await?;
    let (id, _) = add_nameless(&mut tx, study.id, "preview", Role::Preview).await?;
    let token = add_token(&mut tx, id).await?;
    tx.commit().await?;
    Ok(personal_path(study, &token))
}

/// Ends an evaluator's cookies and personal links. Their votes stay.
pub async fn revoke(db: &Db, study: &Study, evaluator: &str) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let revoked = sqlx::query(
        "DELETE FROM evaluator_tokens WHERE evaluator_id = (SELECT id FROM evaluators WHERE study_id = $1 AND name = $2)",
    )
    .bind(study.id.0)
    .bind(evaluator)
    .execute(&mut *tx)
    .await?;
    if revoked.rows_affected() == 0 {
        return Err(Error::NotFound(format!("{} has no evaluator {evaluator:?} with a link to revoke", study.name)));
    }
    Ok(tx.commit().await?)
}

fn personal_path(study: &Study, token: &str) -> String {
    format!("{}/as/{token}", study.voting_path())
}
