//! The job queue, as an organiser sees it. A study's jobs run one at a time, in the order they were added.

mod lease;

use blindpair_domain::JobId;
use blindpair_domain::jobs::{Job, JobProgress, JobState, Request};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

pub use lease::{LEASE_TIME, Lease, Outcome};

use crate::db::now;
use crate::{Db, Error, Result, Study, random};

/// Leaves the job for a worker. A request that is already last in the queue, as after a double click, is not added.
pub async fn enqueue(db: &Db, study: &Study, request: &Request) -> Result<JobId> {
    let request = checked_json(request)?;
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let last: Option<(i64, String, String)> =
        sqlx::query_as("SELECT id, state, request FROM jobs WHERE study_id = $1 ORDER BY position DESC LIMIT 1")
            .bind(study.id.0)
            .fetch_optional(&mut *tx)
            .await?;
    if let Some((id, _, _)) = last.filter(|(_, state, last)| state == "queued" && *last == request) {
        return Ok(JobId(id));
    }
    let id = insert(&mut tx, study, &request).await?;
    tx.commit().await?;
    Ok(id)
}

fn checked_json(request: &Request) -> Result<String> {
    if let Request::Generate(request) = request
        && let Some(problem) = request.problem()
    {
        return Err(Error::Invalid(problem));
    }
    Ok(serde_json::to_string(request)?)
}

/// The study must be locked, so that two jobs cannot take one position.
async fn insert(connection: &mut AnyConnection, study: &Study, request: &str) -> Result<JobId> {
    let id = random::id();
    sqlx::query(
        "INSERT INTO jobs (id, study_id, position, request, state, progress, created_at)
         SELECT $1, $2, COALESCE(MAX(position), 0) + 1, $3, 'queued', $4, $5 FROM jobs WHERE study_id = $2",
    )
    .bind(id)
    .bind(study.id.0)
    .bind(request)
    .bind(serde_json::to_string(&JobProgress::default())?)
    .bind(now())
    .execute(connection)
    .await?;
    Ok(JobId(id))
}

/// The study's jobs, oldest first.
pub async fn list(db: &Db, study: &Study) -> Result<Vec<Job>> {
    let query = sqlx::query("SELECT * FROM jobs WHERE study_id = $1 ORDER BY position").bind(study.id.0);
    query.fetch_all(db.read()).await?.iter().map(job_from_row).collect()
}

fn job_from_row(row: &AnyRow) -> Result<Job> {
    let mut state = row.try_get::<String, _>("state")?.parse()?;
    if state == JobState::Running && row.try_get::<i64, _>("leased_until")? < now() {
        state = JobState::Queued;
    }
    let mut progress: JobProgress = serde_json::from_str(&row.try_get::<String, _>("progress")?)?;
    if state != JobState::Running {
        progress = JobProgress { stage: String::new(), seconds_left: None, ..progress };
    }
    Ok(Job {
        id: JobId(row.try_get("id")?),
        number: row.try_get("position")?,
        title: serde_json::from_str::<Request>(&row.try_get::<String, _>("request")?)?.title(),
        state,
        progress,
        message: row.try_get("message")?,
    })
}

/// Stops a job within a few seconds, and keeps what it has made. False if it had already ended.
pub async fn cancel(db: &Db, study: &Study, job: JobId) -> Result<bool> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let cancelled = sqlx::query(
        "UPDATE jobs SET state = 'cancelled' WHERE id = $1 AND study_id = $2 AND state IN ('queued', 'running')",
    )
    .bind(job.0)
    .bind(study.id.0)
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(cancelled.rows_affected() == 1)
}

/// Puts a failed or cancelled job last in the queue, to do what is still missing. False for any other job.
pub async fn retry(db: &Db, study: &Study, job: JobId) -> Result<bool> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let queued = sqlx::query(
        "UPDATE jobs SET state = 'queued', stalls = 0, message = '',
             position = (SELECT COALESCE(MAX(position), 0) + 1 FROM jobs WHERE study_id = $2 AND id <> $1)
         WHERE id = $1 AND study_id = $2 AND state IN ('failed', 'cancelled')",
    )
    .bind(job.0)
    .bind(study.id.0)
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(queued.rows_affected() == 1)
}
