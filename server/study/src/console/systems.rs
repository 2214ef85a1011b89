//! A study's writers and models.

use blindpair_domain::SystemId;
use blindpair_domain::console::corpus::SystemEntry;

use super::articles::set_withheld;
use crate::{Db, Result, Study};

/// People first.
pub async fn list(db: &Db, study: &Study) -> Result<Vec<SystemEntry>> {
    let rows: Vec<(i64, String, String, i64, i64, i64, i64)> = sqlx::query_as(
        "SELECT s.id, s.name, s.kind, s.withheld, COUNT(m.system_id),
                COUNT(CASE WHEN m.characters = 0 THEN 1 END), COUNT(CASE WHEN m.withheld = 1 THEN 1 END)
         FROM systems s LEFT JOIN summaries m ON m.system_id = s.id
         WHERE s.study_id = $1 GROUP BY s.id ORDER BY s.kind, s.name",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    let entries = rows.into_iter().map(|(id, name, kind, withheld, summaries, empty, withheld_summaries)| {
        let (id, kind, withheld) = (SystemId(id), kind.parse()?, withheld == 1);
        Ok(SystemEntry { id, name, kind, withheld, summaries, empty, withheld_summaries })
    });
    entries.collect()
}

/// Keeps all of a system's summaries from further ballots, or lets them back. Its votes stay.
pub async fn withhold(db: &Db, study: &Study, system: SystemId, withheld: bool) -> Result<()> {
    set_withheld(db, study, "UPDATE systems SET withheld = $3 WHERE study_id = $1 AND id = $2", system.0, withheld)
        .await
}

/// The prompts that the study's model summaries were made with.
pub async fn prompts(db: &Db, study: &Study) -> Result<Vec<String>> {
    let prompts =
        sqlx::query_scalar("SELECT DISTINCT prompt FROM summaries WHERE study_id = $1 AND prompt <> '' ORDER BY 1");
    Ok(prompts.bind(study.id.0).fetch_all(db.read()).await?)
}
