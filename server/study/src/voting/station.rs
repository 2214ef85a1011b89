//! Serves a study's waiting visits in one transaction, so that they share the lock and the wait for the disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use blindpair_domain::StudyId;
use tokio::sync::oneshot;

use super::admission::{Booth, Evaluator};
use super::answers;
use super::ledger::Ledger;
use super::visit::{self, Action, Reply, Request};
use crate::db::now;
use crate::{Db, Error, Result, Study};

/// Bounds how long one transaction keeps other writers waiting.
const VISITS_PER_COMMIT: usize = 64;

struct Waiting {
    request: Request,
    reply: oneshot::Sender<Result<Reply>>,
}

/// Holds no state but its queues, so any number of processes may each have one.
#[derive(Clone)]
pub struct Station {
    db: Db,
    /// A study has an entry for as long as a task is serving it.
    queues: Arc<Mutex<HashMap<StudyId, Vec<Waiting>>>>,
}

impl Station {
    pub fn new(db: Db) -> Self {
        Self { db, queues: Arc::default() }
    }

    /// Returns once the action is on disk. With `ahead`, the reply also has the ballot after the current one.
    pub async fn visit(&self, booth: &Booth, evaluator: Evaluator, action: Action, ahead: bool) -> Result<Reply> {
        if let Action::Vote(answer) = &action {
            answers::check(answer, &booth.settings)?;
        }
        self.submit(evaluator.study, Request { evaluator: evaluator.id, action, ballots: 1 + usize::from(ahead) }).await
    }

    pub(super) async fn submit(&self, study: StudyId, request: Request) -> Result<Reply> {
        let (reply, replied) = oneshot::channel();
        let waiting = Waiting { request, reply };
        match self.queues().entry(study) {
            Entry::Occupied(mut queue) => queue.get_mut().push(waiting),
            Entry::Vacant(queue) => {
                queue.insert(vec![waiting]);
                tokio::spawn(self.clone().drain(study));
            }
        }
        replied.await.map_err(|_| sqlx::Error::WorkerCrashed)?
    }

    fn queues(&self) -> MutexGuard<'_, HashMap<StudyId, Vec<Waiting>>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn drain(self, study: StudyId) {
        while let Some(batch) = self.next_batch(study) {
            // In a task of its own, so that a panic fails this batch and does not strand the queue.
            _ = tokio::spawn(serve_batch(self.db.clone(), study, batch)).await;
        }
    }

    fn next_batch(&self, study: StudyId) -> Option<Vec<Waiting>> {
        let mut queues = self.queues();
        let queue = queues.get_mut(&study)?;
        if queue.is_empty() {
            queues.remove(&study);
            return None;
        }
        Some(queue.drain(..queue.len().min(VISITS_PER_COMMIT)).collect())
    }
}

async fn serve_batch(db: Db, study: StudyId, batch: Vec<Waiting>) {
    match commit_visits(&db, study, &batch).await {
        Ok(replies) => {
            for (waiting, reply) in batch.into_iter().zip(replies) {
                _ = waiting.reply.send(reply);
            }
        }
        Err(error) => {
            let cause = Arc::new(error);
            for waiting in batch {
                _ = waiting.reply.send(Err(sqlx::Error::AnyDriverError(Box::new(cause.clone())).into()));
            }
        }
    }
}

/// A refusal concerns one visit, and comes before it has written anything. A database error undoes them all.
async fn commit_visits(db: &Db, study: StudyId, batch: &[Waiting]) -> Result<Vec<Result<Reply>>> {
    let (mut tx, study) = Study::lock(db, study).await?;
    let now = now();
    let mut ledger = Ledger::load(&mut tx, study.id).await?;
    ledger.release_expired(&mut tx, study.id, now).await?;
    let mut replies = Vec::with_capacity(batch.len());
    for waiting in batch {
        match visit::serve(&mut tx, &mut ledger, &study, &waiting.request, now).await {
            Err(error @ Error::Database(_)) => return Err(error),
            reply => replies.push(reply),
        }
    }
    ledger.save(&mut tx).await?;
    tx.commit().await?;
    Ok(replies)
}
