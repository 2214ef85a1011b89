//! Runs one job while keeping its lease.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, anyhow};
use blindpair_domain::jobs::Request;
use blindpair_study::Db;
use blindpair_study::jobs::{LEASE_TIME, Lease, Outcome};
use futures::FutureExt;
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::Progress;
use crate::{generation, scoring};

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A job that was told to stop gets this long to save its work. A download would not stop by itself.
const GRACE: Duration = Duration::from_secs(5);

/// `interruption` gives the outcome to record if it comes first.
pub(super) async fn run(
    db: &Db,
    lease: Lease,
    progress: &Progress,
    interruption: impl Future<Output = Outcome>,
) -> Outcome {
    let (running, has_ended) = oneshot::channel::<()>();
    let supervised = async {
        let _running = running;
        let mut job = pin!(AssertUnwindSafe(perform(db, &lease, progress)).catch_unwind());
        let outcome = tokio::select! {
            result = &mut job => return ended(result.unwrap_or_else(|_| Err(anyhow!("the job crashed"))), progress),
            outcome = interruption => outcome,
            () = progress.stopped() => Outcome::Cancelled,
        };
        progress.stop();
        _ = timeout(GRACE, job).await;
        outcome
    };
    let (outcome, ()) = tokio::join!(supervised, keep_lease(db, &lease, progress, has_ended));
    if let Err(error) = lease.finish(db, &progress.snapshot(), &outcome).await {
        tracing::error!(%error, "cannot record the job's end; it will be resumed after {LEASE_TIME:?}");
    }
    outcome
}

fn ended(result: Result<()>, progress: &Progress) -> Outcome {
    match result {
        _ if progress.stopping() => Outcome::Cancelled,
        Ok(()) => Outcome::Done,
        Err(error) if is_database_failure(&error) => Outcome::Interrupted(format!("{error:#}")),
        Err(error) => Outcome::Failed(format!("{error:#}")),
    }
}

pub fn is_database_failure(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<blindpair_study::Error>()
        .is_some_and(|error| matches!(error, blindpair_study::Error::Database(_)))
}

async fn perform(db: &Db, lease: &Lease, progress: &Progress) -> Result<()> {
    while !lease.is_next(db).await? {
        progress.stage("Waiting for the study's earlier job");
        if timeout(HEARTBEAT / 4, progress.stopped()).await.is_ok() {
            return Ok(());
        }
    }
    match &lease.request {
        Request::Generate(request) => generation::run(db, &lease.study, request, progress).await,
        Request::Score(request) => scoring::run(db, &lease.study, request, progress).await,
    }
}

/// Goes on while a job is stopping, so that no other worker starts it meanwhile.
async fn keep_lease(db: &Db, lease: &Lease, progress: &Progress, mut has_ended: oneshot::Receiver<()>) {
    while timeout(HEARTBEAT, &mut has_ended).await.is_err() {
        match lease.renew(db, &progress.snapshot()).await {
            Ok(true) => {}
            Ok(false) => progress.stop(),
            Err(error) => tracing::error!(%error, "cannot renew the job's lease"),
        }
    }
}
