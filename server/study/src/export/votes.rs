use blindpair_domain::tables::VoteRow;
use blindpair_domain::{Fault, StudyId};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::{Db, Error, Result};

/// Visits every vote, the earliest first.
pub async fn votes<E: From<Error>>(
    db: &Db,
    study: StudyId,
    mut visit: impl FnMut(VoteRow) -> Result<(), E>,
) -> Result<(), E> {
    let mut stored = stored_votes(db, study);
    let mut simultaneous: Vec<VoteRow> = Vec::new();
    loop {
        let next = stored.try_next().await?;
        if next.as_ref().map(|vote| vote.voted_at) != simultaneous.last().map(|vote| vote.voted_at) {
            simultaneous.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
            simultaneous.drain(..).try_for_each(&mut visit)?;
        }
        let Some(vote) = next else { return Ok(()) };
        simultaneous.push(vote);
    }
}

/// In the order of their times, and otherwise in none.
pub(crate) fn stored_votes(db: &Db, study: StudyId) -> BoxStream<'_, Result<VoteRow>> {
    let query = sqlx::query(
        "SELECT a.name, e.name, x.name, y.name, v.choice, v.criterion, v.prompt_a, v.prompt_b, v.language, v.seconds,
                v.voted_at, v.faults_a, v.faults_b, v.comment, v.attention_check, e.excluded, v.simulated
         FROM votes v JOIN articles a ON a.id = v.article_id JOIN evaluators e ON e.id = v.evaluator_id
         JOIN systems x ON x.id = v.system_a JOIN systems y ON y.id = v.system_b
         WHERE v.study_id = $1 ORDER BY v.voted_at NULLS FIRST",
    );
    query.bind(study.0).fetch(db.read()).map(|row| vote(&row?)).boxed()
}

fn vote(row: &AnyRow) -> Result<VoteRow> {
    let text = |column: usize| row.try_get::<String, _>(column);
    let keyword = |column: usize| row.try_get::<Option<String>, _>(column);
    Ok(VoteRow {
        article_id: text(0)?,
        evaluator: text(1)?,
        systems: [text(2)?, text(3)?],
        choice: text(4)?.parse()?,
        criterion: keyword(5)?.map(TryFrom::try_from).transpose()?,
        prompts: [text(6)?, text(7)?],
        language: text(8)?,
        seconds: row.try_get(9)?,
        voted_at: row.try_get::<Option<i64>, _>(10)?.and_then(|time| Timestamp::from_millisecond(time).ok()),
        faults: [Fault::split(&text(11)?)?, Fault::split(&text(12)?)?],
        comment: text(13)?,
        check: keyword(14)?.map(TryFrom::try_from).transpose()?,
        excluded: row.try_get::<i64, _>(15)? != 0,
        simulated: row.try_get::<i64, _>(16)? != 0,
    })
}
