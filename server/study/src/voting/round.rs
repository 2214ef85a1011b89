//! One transaction for the visits of several evaluators.
//!
//! A query costs far more in its round trip than in its work. So the evaluators' own rows are read together at the
//! start and written together at the end, which is sound because each has at most one visit in a round.

use blindpair_domain::ballot::Outcome;
use blindpair_domain::{StudyId, StudyState};

use super::ballots::StoredBallot;
use super::ledger::Ledger;
use super::participant::{Participant, Role};
use super::visit::{self, Reply, Request, Visit};
use super::vote::Vote;
use crate::db::now;
use crate::{Db, Error, Result, Study};

/// What the round has yet to write.
#[derive(Default)]
pub(super) struct Changes {
    ballots: Vec<StoredBallot>,
    pub votes: Vec<Vote>,
    pub participants: Vec<Participant>,
}

impl Changes {
    pub fn store(&mut self, ballot: StoredBallot) {
        self.ballots.retain(|earlier| earlier.id != ballot.id);
        self.ballots.push(ballot);
    }
}

/// A refusal concerns one visit, and comes before it has changed anything. A database error undoes them all.
pub(super) async fn commit(db: &Db, study: StudyId, requests: &[Request]) -> Result<Vec<Result<Reply>>> {
    let (mut tx, study) = Study::lock(db, study).await?;
    let now = now();
    let mut ledger = Ledger::load(&mut tx, study.id).await?;
    ledger.release_expired(&mut tx, study.id, now).await?;
    let evaluators = Vec::from_iter(requests.iter().map(|request| request.evaluator.0));
    let mut participants = Participant::load(&mut tx, &evaluators).await?;
    let mut ballots = StoredBallot::open(&mut tx, &evaluators).await?;

    let mut changes = Changes::default();
    let mut replies = Vec::with_capacity(requests.len());
    for request in requests {
        let evaluator = request.evaluator.0;
        let Some(participant) = participants.extract_if(.., |row| row.evaluator_id == evaluator).next() else {
            replies.push(Ok(Reply::without_evaluator(Outcome::Superseded)));
            continue;
        };
        let visit = Visit {
            tx: &mut tx,
            ledger: &mut ledger,
            changes: &mut changes,
            settings: &study.settings,
            is_open: study.state == StudyState::Open || participant.role == Role::Preview,
            participant,
            open: ballots.extract_if(.., |ballot| ballot.evaluator_id == evaluator).collect(),
            now,
        };
        match visit::serve(visit, request).await {
            Err(error @ Error::Database(_)) => return Err(error),
            reply => replies.push(reply),
        }
    }

    StoredBallot::save(&mut tx, &changes.ballots).await?;
    Vote::insert(&mut tx, &changes.votes).await?;
    Participant::save(&mut tx, &changes.participants).await?;
    ledger.save(&mut tx).await?;
    tx.commit().await?;
    Ok(replies)
}
