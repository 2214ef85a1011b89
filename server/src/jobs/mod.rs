//! Runs jobs: in the background for `serve` and `worker`, and in the foreground for a command.

mod compute;
mod foreground;
mod progress;
mod runner;

use std::pin::pin;
use std::time::Duration;

use blindpair_study::jobs::{Lease, Outcome};
use blindpair_study::{Db, corpus};
use futures::FutureExt;
use futures::future::FusedFuture;

pub use compute::compute;
pub use foreground::{describe, run_in_foreground};
pub use progress::Progress;
pub use runner::is_database_failure;

const IDLE_POLL: Duration = Duration::from_secs(1);
const IMPORT_CHECK: Duration = Duration::from_secs(60);

/// Runs jobs until `stop`, and then hands the job under way back to the queue. It outlasts a database that is down.
pub async fn work(db: Db, stop: impl Future<Output = ()>) {
    let mut stop = pin!(stop.map(|()| Outcome::Released).fuse());
    let jobs = async {
        while !stop.is_terminated() {
            match Lease::claim(&db).await {
                Ok(Some(lease)) => {
                    run_logged(&db, lease, &mut stop).await;
                    continue;
                }
                Ok(None) => {}
                Err(error) => tracing::error!(%error, "cannot look for jobs"),
            }
            _ = tokio::time::timeout(IDLE_POLL, &mut stop).await;
        }
    };
    tokio::select! {
        () = jobs => {}
        () = finish_imports(&db) => {}
    }
}

async fn run_logged(db: &Db, lease: Lease, stop: impl Future<Output = Outcome>) {
    let (study, job) = (lease.study.name.clone(), lease.request.title());
    tracing::info!(study, job, "job started");
    match runner::run(db, lease, &Progress::default(), stop).await {
        Outcome::Done => tracing::info!(study, job, "job done"),
        Outcome::Failed(reason) => tracing::error!(study, job, reason, "job failed"),
        Outcome::Interrupted(reason) => tracing::error!(study, job, reason, "job interrupted"),
        Outcome::Cancelled => tracing::info!(study, job, "job cancelled"),
        Outcome::Released => tracing::info!(study, job, "job handed back"),
    }
    compute::release_freed_memory();
}

/// Completes the imports whose processes were killed.
async fn finish_imports(db: &Db) {
    loop {
        tokio::time::sleep(IMPORT_CHECK).await;
        if let Err(error) = corpus::finish_interrupted(db).await {
            tracing::error!(%error, "cannot finish an interrupted import");
        }
    }
}

/// Waits for Ctrl-C or SIGTERM.
pub async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    _ = tokio::signal::ctrl_c().await;
}
