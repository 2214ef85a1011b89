//! What the results take from the ballots. The executable's tests cover imported votes.

use std::sync::Arc;

use blindpair_domain::Choice;
use blindpair_domain::ballot::SkipReason;
use blindpair_domain::settings::Settings;
use blindpair_study::Study;
use blindpair_study::results::{ReportCache, report};
use blindpair_study::voting::{Action, simulate_votes};

use crate::voting::poll::{Poll, authors, grid};

#[tokio::test]
async fn votes_skips_and_withholding_reach_the_report() {
    let poll = Poll::open(&grid(6, &["writer", "model"]), Settings::default()).await;
    let (voter, _only_looked) = (poll.join().await, poll.join().await);
    voter.outcome(Action::Skip(voter.ballot().await.unwrap().ticket, SkipReason::Distressing)).await;
    while let Some(ballot) = voter.ballot().await {
        voter.vote(&ballot, if authors(&ballot)[0] == "writer" { Choice::A } else { Choice::B }).await;
    }
    poll.execute("UPDATE summaries SET withheld = 1 WHERE body = 'model om 0'").await;
    let found = report(poll.db(), &poll.study).await.unwrap();
    assert_eq!((found.human_vs_model.wins, found.human_vs_model.losses), (5, 0));
    assert_eq!(Vec::from_iter(found.counts.skips), [("distressing".into(), 1)]);
    assert_eq!(found.quality.evaluators.len(), 1);
    assert_eq!((found.systems[1].system.as_str(), found.systems[1].withheld_summaries), ("model", 1));
    assert!(found.method.ballot.is_some());
}

#[tokio::test]
async fn a_report_is_kept_until_the_study_changes() {
    let poll = Poll::open(&grid(6, &["writer", "model"]), Settings::default()).await;
    let cache = ReportCache::default();
    let ask = async || cache.report(poll.db(), &Study::named(poll.db(), "study").await.unwrap()).await.unwrap();
    assert!(Arc::ptr_eq(&ask().await, &ask().await));
    simulate_votes(poll.db(), &poll.study, 4).await.unwrap();

    assert_eq!(ask().await.counts.simulated_votes, 4);
}
