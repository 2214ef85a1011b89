//! A vote on its way into the `votes` table.

use blindpair_domain::ballot::Answer;
use blindpair_domain::{Check, Criterion, Fault};
use sqlx::AnyConnection;

use super::ballots::StoredBallot;
use crate::Result;
use crate::db::run_with_values;

pub(super) struct Vote {
    pub ballot: StoredBallot,
    pub answer: Answer,
    pub check: Option<Check>,
    pub simulated: bool,
    pub voted_at: i64,
}

impl Vote {
    pub async fn insert(tx: &mut AnyConnection, votes: &[Self]) -> Result<()> {
        let insert = [
            "INSERT INTO votes (id, evaluator_id, article_id, summary_a, summary_b, choice, criterion, faults_a, faults_b,
                                comment, seconds, voted_at, attention_check, simulated,
                                study_id, system_a, system_b, prompt_a, prompt_b, language)
             SELECT new.*, a.study_id, a.system_id, b.system_id, a.prompt, b.prompt, a.language FROM (",
            ") new JOIN summaries a ON a.id = column4 JOIN summaries b ON b.id = column5",
        ];
        let inserted = run_with_values(tx, insert, 14, votes, |query, vote| {
            let Self { ballot, answer, .. } = vote;
            let [a, b] = ballot.summaries();
            let query = query.bind(ballot.id).bind(ballot.evaluator_id).bind(ballot.pair.article_id).bind(a).bind(b);
            let query = query.bind(answer.choice.as_str()).bind(answer.criterion.map(Criterion::as_str));
            let query = query.bind(distinct_tags(&answer.faults_a)).bind(distinct_tags(&answer.faults_b));
            // PostgreSQL cannot store NUL.
            let query = query.bind(answer.comment.replace("\r\n", "\n").replace('\0', "\u{fffd}").trim());
            query
                .bind(answer.seconds)
                .bind(vote.voted_at)
                .bind(vote.check.map(Check::as_str))
                .bind(i64::from(vote.simulated))
        })
        .await?;
        if inserted == votes.len() as u64 { Ok(()) } else { Err(sqlx::Error::RowNotFound.into()) }
    }
}

fn distinct_tags(faults: &[Fault]) -> String {
    Fault::join(&Vec::from_iter(Fault::ALL.iter().copied().filter(|fault| faults.contains(fault))))
}
