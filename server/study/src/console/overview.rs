//! How far a study has come.

use blindpair_domain::console::{Latest, Standing};
use sqlx::Row;

use super::memo::Memo;
use crate::db::now;
use crate::design::{self, Warning};
use crate::{Db, Result, Study};

const HOUR: i64 = 60 * 60 * 1000;

static WARNINGS: Memo<Vec<Warning>> = Memo::new();

pub async fn standing(db: &Db, study: &Study) -> Result<Standing> {
    let row = sqlx::query(
        "SELECT (SELECT COUNT(*) FROM articles WHERE study_id = $1) AS articles,
             (SELECT COUNT(*) FROM summaries
              WHERE system_id IN (SELECT id FROM systems WHERE study_id = $1 AND kind = 'human')) AS human_summaries,
             (SELECT COUNT(*) FROM summaries
              WHERE system_id IN (SELECT id FROM systems WHERE study_id = $1 AND kind = 'model')) AS model_summaries,
             (SELECT COUNT(DISTINCT metric) FROM signatures WHERE study_id = $1) AS metrics,
             COUNT(*) AS votes, COUNT(DISTINCT evaluator_id) AS evaluators,
             COUNT(CASE WHEN voted_at > $2 THEN 1 END) AS votes_last_hour,
             COUNT(CASE WHEN simulated = 1 THEN 1 END) AS simulated_votes
         FROM votes WHERE study_id = $1 AND attention_check IS NULL",
    )
    .bind(study.id.0)
    .bind(now() - HOUR)
    .fetch_one(db.read())
    .await?;
    Ok(Standing {
        articles: row.try_get("articles")?,
        human_summaries: row.try_get("human_summaries")?,
        model_summaries: row.try_get("model_summaries")?,
        metrics: row.try_get("metrics")?,
        votes: row.try_get("votes")?,
        evaluators: row.try_get("evaluators")?,
        simulated_votes: row.try_get("simulated_votes")?,
        votes_last_hour: row.try_get("votes_last_hour")?,
    })
}

/// What still gives a side away, as sentences.
pub async fn warnings(db: &Db, study: &Study) -> Result<Latest<Vec<String>>> {
    let warnings = WARNINGS.get(db, study, async |db, study| design::warnings(&db, &study).await).await?;
    Ok(warnings.map(|warnings| warnings.iter().map(Warning::to_string).collect()))
}
