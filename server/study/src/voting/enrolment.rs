//! The rows of a new evaluator.

use blindpair_domain::{EvaluatorId, StudyId};
use sqlx::AnyConnection;

use super::participant::Role;
use crate::db::now;
use crate::{Result, random};

pub(super) async fn add_nameless(
    tx: &mut AnyConnection,
    study: StudyId,
    prefix: &str,
    role: Role,
) -> Result<(EvaluatorId, String)> {
    loop {
        let name = format!("{prefix}-{:08x}", rand::random::<u32>());
        if let Some(id) = add_participant(tx, study, &name, role).await? {
            return Ok((id, name));
        }
    }
}

/// Adds nobody if the name is taken.
pub(super) async fn add_participant(
    tx: &mut AnyConnection,
    study: StudyId,
    name: &str,
    role: Role,
) -> Result<Option<EvaluatorId>> {
    let id = random::id();
    let added = sqlx::query(
        "INSERT INTO evaluators (id, study_id, name, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    )
    .bind(id)
    .bind(study.0)
    .bind(name)
    .bind(now())
    .execute(&mut *tx)
    .await?;
    if added.rows_affected() == 0 {
        return Ok(None);
    }
    sqlx::query("INSERT INTO participants (evaluator_id, study_id, role) VALUES ($1, $2, $3)")
        .bind(id)
        .bind(study.0)
        .bind(role.as_str())
        .execute(tx)
        .await?;
    Ok(Some(EvaluatorId(id)))
}

pub(super) async fn add_token(tx: &mut AnyConnection, evaluator: EvaluatorId) -> Result<String> {
    let token = random::token();
    sqlx::query("INSERT INTO evaluator_tokens (hash, evaluator_id) VALUES ($1, $2)")
        .bind(random::hash(&token))
        .bind(evaluator.0)
        .execute(tx)
        .await?;
    Ok(token)
}
