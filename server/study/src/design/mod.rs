//! Which pairs a study puts to the vote, and when.

mod candidates;
mod pairs;
mod warnings;

use blindpair_domain::settings::Settings;
use blindpair_domain::{StudyId, StudyState};

use crate::{Db, Error, Result, Study, random};
pub use pairs::offer;
pub(crate) use pairs::prepare_pairs;
pub use warnings::{Warning, warnings};

/// Starts voting.
pub async fn open(db: &Db, study: &Study) -> Result<()> {
    prepare_pairs(db, study.id).await?;
    set_column(db, study, "UPDATE studies SET state = $2 WHERE id = $1", StudyState::Open.as_str()).await
}

/// Stops voting. Evaluators can still withdraw.
pub async fn close(db: &Db, study: &Study) -> Result<()> {
    set_column(db, study, "UPDATE studies SET state = $2 WHERE id = $1", StudyState::Closed.as_str()).await
}

/// Replaces the evaluators' link. The old one stops working, and so do the personal links under it.
pub async fn replace_link(db: &Db, study: &Study) -> Result<()> {
    let link = format!("{}{}", lasting_part(&study.link), random::token());
    set_column(db, study, "UPDATE studies SET link = $2 WHERE id = $1", &link).await
}

/// The start of a link outlives its replacement. It names the evaluators' cookie, so they are known at the new link.
pub fn lasting_part(link: &str) -> &str {
    link.get(..8).unwrap_or(link)
}

pub async fn save_settings(db: &Db, study: &Study, settings: &Settings) -> Result<()> {
    if let Some(problem) = settings.problem() {
        return Err(Error::Invalid(problem));
    }
    set_column(db, study, "UPDATE studies SET settings = $2 WHERE id = $1", &serde_json::to_string(settings)?).await?;
    refresh_pairs(db, study.id).await
}

/// Brings an open study's pairs into line with its summaries. Other studies get theirs when they open.
pub async fn refresh_pairs(db: &Db, study: StudyId) -> Result<()> {
    let study = Study::with_id(db, study).await?;
    if study.state == StudyState::Open {
        pairs::store_pairs(db, &study).await?;
    }
    Ok(())
}

async fn set_column(db: &Db, study: &Study, sql: &'static str, value: &str) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(sql).bind(study.id.0).bind(value).execute(&mut *tx).await?;
    Ok(tx.commit().await?)
}
