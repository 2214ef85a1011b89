//! A study's tables, a row at a time. The two databases order texts differently, so texts are ordered here.

mod scores;
mod summaries;
mod votes;

pub use scores::scores;
pub use summaries::{articles, layouts};
pub(crate) use votes::stored_votes;
pub use votes::votes;

use blindpair_domain::StudyId;

use crate::{Db, Result};

/// What the usual columns cannot carry, and so needs one of its own.
#[derive(Debug, Clone, Copy)]
pub struct Extras {
    pub url: bool,
    pub withheld: bool,
    pub generation: bool,
    /// A system's kind is known, and it has no summary to give it with.
    pub kinds: bool,
}

pub async fn extras(db: &Db, study: StudyId) -> Result<Extras> {
    let exists = async |sql: &'static str| {
        Ok::<_, sqlx::Error>(sqlx::query(sql).bind(study.0).fetch_optional(db.read()).await?.is_some())
    };
    Ok(Extras {
        url: exists("SELECT 1 FROM articles WHERE study_id = $1 AND url <> '' LIMIT 1").await?,
        withheld: exists("SELECT 1 FROM systems WHERE study_id = $1 AND withheld = 1").await?
            || exists("SELECT 1 FROM summaries WHERE study_id = $1 AND withheld = 1 LIMIT 1").await?,
        generation: exists("SELECT 1 FROM summaries WHERE study_id = $1 AND generation IS NOT NULL LIMIT 1").await?,
        kinds: exists(
            "SELECT 1 FROM systems WHERE study_id = $1 AND kind <> 'unknown'
             AND NOT EXISTS (SELECT 1 FROM summaries WHERE system_id = systems.id)",
        )
        .await?,
    })
}
