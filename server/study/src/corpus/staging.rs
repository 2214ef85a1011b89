//! Where an import waits until all of it is known to be sound, and how it then enters the study.

use blindpair_domain::StudyId;
use blindpair_domain::tables::Layout;
use sqlx::AnyConnection;
use tokio::time::{Duration, Instant, sleep_until};

use super::batch::Batch;
use crate::db::{Tx, now};
use crate::{Db, Error, Result, Study, design, random};

/// An import that has staged nothing for this long was killed.
const ABANDONED_AFTER_MILLISECONDS: i64 = 15 * 60 * 1000;

/// A process that waits for SQLite tries again after 1, 3, 8, 18, 33, 53, 78 and 103 ms. The rest after each write is
/// long enough to hold one of its tries; without it, a vote might never find the database free.
struct Pace(Instant);

impl Pace {
    fn new() -> Self {
        Self(Instant::now())
    }

    async fn write<T>(&mut self, write: impl Future<Output = Result<T>>) -> Result<T> {
        sleep_until(self.0).await;
        let start = Instant::now();
        let outcome = write.await;
        let taken = start.elapsed();
        self.0 = Instant::now() + (taken * 2).min(Duration::from_millis(10) + taken / 3).min(Duration::from_millis(27));
        outcome
    }
}

pub(super) struct Staging {
    db: Db,
    id: i64,
    batches: i64,
    pace: Pace,
}

impl Staging {
    pub(super) fn new(db: &Db) -> Self {
        Self { db: db.clone(), id: random::id(), batches: 0, pace: Pace::new() }
    }

    pub(super) fn has_batches(&self) -> bool {
        self.batches > 0
    }

    pub(super) async fn add(&mut self, batch: &Batch) -> Result<()> {
        let json = serde_json::to_string(batch)?;
        let (db, id, position) = (&self.db, self.id, self.batches);
        self.batches += 1;
        let write = async {
            let mut tx = db.write().await?;
            advance(&mut tx, id, position == 0, None).await?;
            let insert = sqlx::query("INSERT INTO import_batches (import_id, position, batch) VALUES ($1, $2, $3)");
            insert.bind(id).bind(position).bind(json).execute(&mut *tx).await?;
            Ok(tx.commit().await?)
        };
        self.pace.write(write).await
    }

    pub(super) async fn abandon(self) -> Result<()> {
        if self.has_batches() { discard(&self.db, self.id).await } else { Ok(()) }
    }

    /// Commits, and moves the batches into the study.
    pub(super) async fn accept(self, mut tx: Tx, study: StudyId, layouts: &[&Layout]) -> Result<()> {
        advance(&mut tx, self.id, !self.has_batches(), Some(study)).await?;
        let describe = sqlx::query("UPDATE imports SET layouts = $2 WHERE id = $1");
        describe.bind(self.id).bind(serde_json::to_string(layouts)?).execute(&mut *tx).await?;
        tx.commit().await?;
        complete(&self.db, self.id, study).await.map_err(|error| {
            Error::Invalid(format!("{error}. The import is kept, and is completed when the database is next opened"))
        })
    }
}

/// Shows that the import is alive, or accepts it into a study.
async fn advance(connection: &mut AnyConnection, id: i64, is_new: bool, study: Option<StudyId>) -> Result<()> {
    let query = sqlx::query(if is_new {
        "INSERT INTO imports (id, study_id, state, touched_at, layouts) VALUES ($1, $2, $3, $4, '[]')"
    } else {
        "UPDATE imports SET study_id = $2, state = $3, touched_at = $4 WHERE id = $1 AND state = 'staging'"
    });
    let state = if study.is_some() { "accepted" } else { "staging" };
    match query
        .bind(id)
        .bind(study.map(|study| study.0))
        .bind(state)
        .bind(now())
        .execute(connection)
        .await?
        .rows_affected()
    {
        0 => Err(Error::Invalid("the import stood still for too long. Nothing was imported; try again".into())),
        _ => Ok(()),
    }
}

pub(super) async fn count_imports(connection: &mut AnyConnection, study: StudyId) -> Result<i64> {
    let count = sqlx::query_scalar("SELECT COUNT(*) FROM imports WHERE study_id = $1");
    Ok(count.bind(study.0).fetch_one(connection).await?)
}

/// Completes each accepted import, and clears away what killed ones had staged.
pub async fn finish_interrupted(db: &Db) -> Result<()> {
    let unfinished: Vec<(i64, Option<i64>)> = sqlx::query_as(
        "SELECT id, study_id FROM imports
         WHERE state IN ('accepted', 'abandoned') OR (state = 'staging' AND touched_at < $1)",
    )
    .bind(now() - ABANDONED_AFTER_MILLISECONDS)
    .fetch_all(db.read())
    .await?;
    for (id, study) in unfinished {
        match study {
            Some(study) => complete(db, id, StudyId(study)).await?,
            None => discard(db, id).await?,
        }
    }
    Ok(())
}

/// Any number of processes may do this at once: a batch is applied by the one that deletes it.
async fn complete(db: &Db, id: i64, study: StudyId) -> Result<()> {
    let next = "SELECT position, batch FROM import_batches WHERE import_id = $1 ORDER BY position LIMIT 1";
    let mut pace = Pace::new();
    while let Some((position, json)) =
        sqlx::query_as::<_, (i64, String)>(next).bind(id).fetch_optional(db.read()).await?
    {
        let batch: Batch = serde_json::from_str(&json)?;
        let write = async {
            let (mut tx, _) = Study::lock(db, study).await?;
            let take = sqlx::query("DELETE FROM import_batches WHERE import_id = $1 AND position = $2");
            if take.bind(id).bind(position).execute(&mut *tx).await?.rows_affected() == 1 {
                batch.apply(&mut tx, study).await?;
            }
            Ok(tx.commit().await?)
        };
        pace.write(write).await?;
    }
    design::refresh_pairs(db, study).await?;
    run(db, "UPDATE imports SET state = 'done' WHERE id = $1", id).await.map(drop)
}

async fn discard(db: &Db, id: i64) -> Result<()> {
    if run(db, "UPDATE imports SET state = 'abandoned' WHERE id = $1 AND study_id IS NULL", id).await? == 0 {
        return Ok(());
    }
    let delete_some = "DELETE FROM import_batches
                       WHERE import_id = $1 AND position < (SELECT MIN(position) + 8 FROM import_batches WHERE import_id = $1)";
    let mut pace = Pace::new();
    while pace.write(run(db, delete_some, id)).await? > 0 {}
    run(db, "DELETE FROM imports WHERE id = $1", id).await.map(drop)
}

async fn run(db: &Db, sql: &'static str, id: i64) -> Result<u64> {
    let mut tx = db.write().await?;
    let rows = sqlx::query(sql).bind(id).execute(&mut *tx).await?.rows_affected();
    tx.commit().await?;
    Ok(rows)
}
