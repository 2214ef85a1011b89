//! The job queue, as a worker sees it.

use std::time::Duration;

use blindpair_domain::JobId;
use blindpair_domain::jobs::{JobProgress, Request};
use sqlx::{AnyConnection, Row};

use super::{checked_json, insert};
use crate::db::now;
use crate::{Db, Error, Result, Study, random};

/// How long a dead worker's job waits before another takes it.
pub const LEASE_TIME: Duration = Duration::from_secs(10);
/// A job that kills its worker, by using up the memory say, must not go on killing the next.
const MOST_STALLS: i64 = 10;

fn lease_end() -> i64 {
    now() + LEASE_TIME.as_millis() as i64
}

pub enum Outcome {
    Done,
    Failed(String),
    Cancelled,
    /// The worker is stopping, and another may resume the job at once.
    Released,
    /// The database failed. The job is resumed when its lease has run out, as if the worker had died.
    Interrupted(String),
}

/// The right to run one job, for as long as it is renewed.
#[derive(Debug)]
pub struct Lease {
    pub job: JobId,
    pub study: Study,
    pub request: Request,
    token: i64,
}

impl Lease {
    /// Takes the oldest job that is first in its study's queue, if nobody is working on that study.
    pub async fn claim(db: &Db) -> Result<Option<Self>> {
        let free: Vec<i64> = sqlx::query_scalar(
            "SELECT id FROM jobs job WHERE state IN ('queued', 'running') AND NOT EXISTS (
                 SELECT 1 FROM jobs other WHERE other.study_id = job.study_id AND (other.leased_until >= $1
                     OR (other.state IN ('queued', 'running') AND other.position < job.position)))
             ORDER BY created_at",
        )
        .bind(now())
        .fetch_all(db.read())
        .await?;
        for job in free {
            let mut tx = db.write().await?;
            let lease = Self::take(&mut tx, JobId(job)).await?;
            tx.commit().await?;
            if lease.is_some() {
                return Ok(lease);
            }
        }
        Ok(None)
    }

    /// Adds a job that the caller runs itself, once `is_next` says so.
    pub async fn start(db: &Db, study: &Study, request: &Request) -> Result<Self> {
        let request = checked_json(request)?;
        let (mut tx, _) = Study::lock(db, study.id).await?;
        let job = insert(&mut tx, study, &request).await?;
        let lease = Self::take(&mut tx, job).await?;
        tx.commit().await?;
        lease.ok_or_else(|| Error::NotFound("the job has been deleted".into()))
    }

    /// Of several workers that try at once, the conditional update lets one through.
    async fn take(connection: &mut AnyConnection, job: JobId) -> Result<Option<Self>> {
        let token = random::id();
        let row = sqlx::query(
            "UPDATE jobs SET state = 'running', lease = $2, leased_until = $3, stalls = stalls + 1
             WHERE id = $1 AND state IN ('queued', 'running') AND leased_until < $4 RETURNING *",
        )
        .bind(job.0)
        .bind(token)
        .bind(lease_end())
        .bind(now())
        .fetch_optional(&mut *connection)
        .await?;
        let Some(row) = row else { return Ok(None) };
        if row.try_get::<i64, _>("stalls")? > MOST_STALLS {
            sqlx::query("UPDATE jobs SET state = 'failed', leased_until = 0, message = $2 WHERE id = $1")
                .bind(job.0)
                .bind(format!(
                    "it was interrupted {MOST_STALLS} times in a row. The machine may be short of memory or disk"
                ))
                .execute(connection)
                .await?;
            return Ok(None);
        }
        let study = sqlx::query("SELECT * FROM studies WHERE id = $1").bind(row.try_get::<i64, _>("study_id")?);
        let study = Study::from_row(&study.fetch_one(connection).await?)?;
        let request = serde_json::from_str(&row.try_get::<String, _>("request")?)?;
        Ok(Some(Self { job, study, request, token }))
    }

    /// Whether no earlier job of the study is being worked on. One that nobody runs holds nothing up.
    pub async fn is_next(&self, db: &Db) -> Result<bool> {
        let ahead = sqlx::query(
            "SELECT other.id FROM jobs other JOIN jobs job ON other.study_id = job.study_id
             WHERE job.id = $1 AND other.position < job.position AND other.leased_until >= $2",
        );
        Ok(ahead.bind(self.job.0).bind(now()).fetch_optional(db.read()).await?.is_none())
    }

    /// False when the job was cancelled or deleted, or another worker has taken it: the caller must stop.
    pub async fn renew(&self, db: &Db, progress: &JobProgress) -> Result<bool> {
        let mut tx = db.write().await?;
        let state: Option<String> = sqlx::query_scalar(
            "UPDATE jobs SET leased_until = $3, progress = $4, stalls = stalls * $5
             WHERE id = $1 AND lease = $2 RETURNING state",
        )
        .bind(self.job.0)
        .bind(self.token)
        .bind(lease_end())
        .bind(serde_json::to_string(progress)?)
        .bind(i64::from(progress.done == 0))
        .fetch_optional(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(state.is_some_and(|state| state == "running"))
    }

    /// Gives the job up. If it was cancelled or queued again meanwhile, that stands.
    pub async fn finish(self, db: &Db, progress: &JobProgress, outcome: &Outcome) -> Result<()> {
        let (state, message) = match outcome {
            Outcome::Done => ("done", ""),
            Outcome::Failed(message) => ("failed", message.as_str()),
            Outcome::Cancelled => ("cancelled", ""),
            Outcome::Released => ("queued", ""),
            Outcome::Interrupted(_) => return Ok(()),
        };
        let mut tx = db.write().await?;
        sqlx::query(
            "UPDATE jobs SET leased_until = 0, stalls = 0, progress = $3, message = $4,
                 state = CASE WHEN state = 'running' THEN $5 ELSE state END
             WHERE id = $1 AND lease = $2",
        )
        .bind(self.job.0)
        .bind(self.token)
        .bind(serde_json::to_string(progress)?)
        .bind(message.replace('\0', ""))
        .bind(state)
        .execute(&mut *tx)
        .await?;
        if let Outcome::Done = outcome {
            // A command that was killed and then run again leaves its first job behind.
            sqlx::query(
                "DELETE FROM jobs WHERE study_id = $2 AND state = 'running' AND leased_until < $3
                     AND request = (SELECT request FROM jobs WHERE id = $1)",
            )
            .bind(self.job.0)
            .bind(self.study.id.0)
            .bind(now())
            .execute(&mut *tx)
            .await?;
        }
        Ok(tx.commit().await?)
    }
}
