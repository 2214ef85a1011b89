//! Serves a study's waiting visits in one transaction, so that they share the lock and the wait for the disk.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use blindpair_domain::StudyId;
use tokio::sync::oneshot;

use super::admission::{Booth, Evaluator};
use super::visit::{Action, Reply, Request};
use super::{answers, round};
use crate::{Db, Result};

/// Bounds how long one transaction keeps other writers waiting.
const VISITS_PER_COMMIT: usize = 32;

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
        let mut evaluators = HashSet::new();
        let joins = |waiting: &mut Waiting| {
            evaluators.len() < VISITS_PER_COMMIT && evaluators.insert(waiting.request.evaluator)
        };
        Some(queue.extract_if(.., joins).collect())
    }
}

async fn serve_batch(db: Db, study: StudyId, batch: Vec<Waiting>) {
    let (requests, senders): (Vec<_>, Vec<_>) =
        batch.into_iter().map(|waiting| (waiting.request, waiting.reply)).unzip();
    match round::commit(&db, study, &requests).await {
        Ok(replies) => {
            for (sender, reply) in senders.into_iter().zip(replies) {
                _ = sender.send(reply);
            }
        }
        Err(error) => {
            let cause = Arc::new(error);
            for sender in senders {
                _ = sender.send(Err(sqlx::Error::AnyDriverError(Box::new(cause.clone())).into()));
            }
        }
    }
}
