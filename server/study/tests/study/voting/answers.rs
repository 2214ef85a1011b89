use std::num::NonZeroU32;

use blindpair_domain::ballot::{Answer, Outcome, SkipReason};
use blindpair_domain::settings::Settings;
use blindpair_domain::{Choice, Criterion, Fault};
use blindpair_study::voting::Action;
use blindpair_study::{Error, design};

use super::poll::{Poll, authors, grid};

async fn small_poll() -> Poll {
    Poll::open(&grid(4, &["writer1", "alfa"]), Settings::default()).await
}

#[tokio::test]
async fn a_vote_stores_who_was_on_which_side() {
    let poll = small_poll().await;
    let voter = poll.join().await;
    let ballot = voter.ballot().await.unwrap();
    assert_eq!(voter.ballot().await.unwrap(), ballot);
    let answer = Answer {
        criterion: Some(Criterion::Fluency),
        faults_a: vec![Fault::TooLong, Fault::CutOff, Fault::TooLong],
        comment: " <b>'Nei'\0\r\nSlutt ".into(),
        seconds: Some(12.5),
        ..Answer::new(ballot.ticket, Choice::B)
    };
    voter.outcome(Action::Vote(answer)).await;
    let stored = poll
        .rows::<(String, String, String, String, String, String, String, f64)>(
            "SELECT a.name, b.name, m.body, choice, criterion, faults_a, comment, seconds FROM votes
             JOIN systems a ON a.id = system_a JOIN systems b ON b.id = system_b JOIN summaries m ON m.id = summary_b",
        )
        .await;
    let (a, b, text, choice, criterion, faults, comment, seconds) = &stored[0];
    assert_eq!(([a.as_str(), b.as_str()], text), (authors(&ballot), &ballot.sides[1]));
    assert_eq!([choice, criterion, faults, comment], ["b", "fluency", "cut_off too_long", "<b>'Nei'\u{fffd}\nSlutt"]);
    assert_eq!(*seconds, 12.5);
}

#[tokio::test]
async fn copies_of_a_vote_count_once_and_the_first_choice_stands() {
    let poll = small_poll().await;
    let voter = poll.join().await;
    let ballot = voter.ballot().await.unwrap();
    let outcomes = futures::future::join_all((0..8).map(|_| voter.vote(&ballot, Choice::A))).await;
    assert_eq!(outcomes, [Outcome::Saved; 8]);
    assert_eq!(voter.vote(&ballot, Choice::B).await, Outcome::Superseded);
    assert_eq!(poll.rows::<(String,)>("SELECT choice FROM votes").await, [("a".into(),)]);
    assert_eq!(voter.ballot().await.unwrap().number, 2);
}

#[tokio::test]
async fn an_undone_vote_cannot_come_back_and_a_changed_one_counts_once() {
    let poll = small_poll().await;
    let voter = poll.join().await;
    let first = voter.vote_on(1).await.remove(0);
    let second = voter.ballot().await.unwrap();
    for _ in 0..2 {
        assert_eq!(voter.outcome(Action::Undo(second.undo.unwrap())).await, Outcome::Saved);
    }
    assert_eq!(voter.vote(&first, Choice::A).await, Outcome::Superseded);
    assert_eq!(poll.count("votes").await, 0);

    let again = voter.ballot().await.unwrap();
    assert_eq!((&again.sides, again.number, again.undo), (&first.sides, 1, None));
    voter.vote(&again, Choice::Tie).await;
    assert_eq!(voter.outcome(Action::Undo(second.undo.unwrap())).await, Outcome::Superseded);
    assert_eq!(poll.rows::<(String,)>("SELECT choice FROM votes").await, [("tie".into(),)]);
    assert_eq!(voter.ballot().await.unwrap().sides, second.sides);
    poll.assert_ledger_adds_up().await;
}

#[tokio::test]
async fn a_skipped_article_does_not_return_and_frees_its_pair() {
    let poll = small_poll().await;
    let voter = poll.join().await;
    let skipped = voter.ballot().await.unwrap();
    voter.outcome(Action::Skip(skipped.ticket, SkipReason::Distressing)).await;
    let rest = voter.vote_on(9).await;
    assert_eq!(rest.iter().map(|ballot| (ballot.number, ballot.total)).collect::<Vec<_>>(), [(1, 3), (2, 3), (3, 3)]);
    assert!(rest.iter().all(|ballot| ballot.article != skipped.article));
    assert_eq!(poll.count("ballots WHERE skip_reason = 'distressing'").await, 1);
    assert_eq!(poll.count("pairs WHERE uses = 0").await, 1);
}

#[tokio::test]
async fn nobody_answers_another_evaluators_ballot() {
    let poll = small_poll().await;
    let ticket = poll.join().await.ballot().await.unwrap().ticket;
    let other = poll.join().await;
    for action in
        [Action::Vote(Answer::new(ticket, Choice::A)), Action::Skip(ticket, SkipReason::Other), Action::Undo(ticket)]
    {
        assert!(matches!(other.send(action).await, Err(Error::NotFound(_))));
    }
    assert_eq!(poll.count("ballots WHERE state <> 'open'").await, 0);
}

#[tokio::test]
async fn a_forced_choice_refuses_ties() {
    let poll = Poll::open(&grid(1, &["writer1", "alfa"]), Settings { forced_choice: true, ..Default::default() }).await;
    let voter = poll.join().await;
    let ticket = voter.ballot().await.unwrap().ticket;
    for choice in [Choice::Tie, Choice::BothBad] {
        assert!(matches!(voter.send(Action::Vote(Answer::new(ticket, choice))).await, Err(Error::Invalid(_))));
    }
}

#[tokio::test]
async fn a_closed_study_takes_no_vote_but_confirms_one_that_it_has() {
    let poll = small_poll().await;
    let voter = poll.join().await;
    let first = voter.vote_on(1).await.remove(0);
    let second = voter.ballot().await.unwrap();
    design::close(poll.db(), &poll.study).await.unwrap();
    assert_eq!(voter.vote(&second, Choice::A).await, Outcome::Closed);
    assert_eq!(voter.outcome(Action::Undo(first.ticket)).await, Outcome::Closed);
    assert_eq!(voter.vote(&first, Choice::A).await, Outcome::Saved);
    assert_eq!(poll.count("votes").await, 1);
}

#[tokio::test]
async fn a_pair_left_open_is_released_and_its_late_vote_counts() {
    let settings = Settings { votes_per_pair: NonZeroU32::new(1), ..Default::default() };
    let poll = Poll::open(&grid(1, &["writer1", "alfa"]), settings).await;
    let (slow, quick) = (poll.join().await, poll.join().await);
    let ballot = slow.ballot().await.unwrap();
    assert_eq!(quick.ballot().await, None);
    poll.let_holds_run_out().await;
    assert_eq!(quick.vote_on(9).await.len(), 1);
    assert_eq!(slow.ballot().await.unwrap(), ballot);
    assert_eq!(slow.vote(&ballot, Choice::B).await, Outcome::Saved);
    assert_eq!((poll.count("votes").await, poll.count("ballots WHERE late = 1").await), (2, 1));
    poll.assert_ledger_adds_up().await;
}

#[tokio::test]
async fn withdrawing_deletes_that_evaluator_alone() {
    let poll = small_poll().await;
    let (leaver, stayer) = (poll.join().await, poll.join().await);
    leaver.vote_on(3).await;
    stayer.vote_on(2).await;
    leaver.outcome(Action::Withdraw).await;
    for (table, left) in [("votes", 2), ("evaluators", 1), ("evaluator_tokens", 1), ("ballots", 3)] {
        assert_eq!(poll.count(table).await, left, "{table}");
    }
    poll.assert_ledger_adds_up().await;
}
