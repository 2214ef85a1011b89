//! Agreement between evaluators, their leanings, and each one's conduct.

use blindpair_domain::Check;
use blindpair_domain::results::{Accuracy, Estimate, EvaluatorResult, Quality};
use blindpair_stats::{Agreement, Judgement, Observation, length_adjusted, mean, quantile};

use super::data::{Data, TIE, Vote};
use super::tally::{estimate, share};

/// Also how well another person predicts a vote, which is the measure for any metric.
pub(super) fn assess(data: &Data) -> (Quality, Accuracy) {
    let (agreement, shared) = agree(data.votes.iter());
    let another_person = Accuracy {
        agreement: share(shared.iter().copied()),
        agreement_without_ties: share(agree(data.votes.iter().filter(|vote| vote.answer() != TIE)).1.into_iter()),
    };
    let longer = |vote: &Vote| {
        let [first, second] = data.pair_of(vote).characters?;
        (first != second).then(|| vote.outcome(usize::from(second > first)))
    };
    let quality = Quality {
        alpha: agreement.alpha(),
        pairs_judged_by_several: agreement.units as u64,
        agreement: another_person.agreement,
        side_a: share(data.votes.iter().map(outcome_of_side_a)),
        longer: share(data.votes.iter().filter_map(longer)),
        length_adjusted: at_equal_length(data),
        evaluators: evaluators(data, shared),
    };
    (quality, another_person)
}

fn outcome_of_side_a(vote: &Vote) -> Observation {
    vote.outcome(usize::from(!vote.first_is_a))
}

/// Takes votes in order of article. Gives, for each vote on a shared pair, the share of others who answered alike.
fn agree<'a>(votes: impl Iterator<Item = &'a Vote>) -> (Agreement, Vec<Observation>) {
    let (mut agreement, mut shared) = (Agreement::default(), Vec::new());
    let mut votes: Vec<&Vote> = votes.collect();
    let mut unit = Vec::new();
    for on_article in votes.chunk_by_mut(|a, b| a.article == b.article) {
        on_article.sort_by_key(|vote| vote.sides);
        let (article, start) = (on_article[0].article, shared.len());
        for on_pair in on_article.chunk_by(|a, b| a.sides == b.sides) {
            unit.clear();
            unit.extend(on_pair.iter().map(|vote| Judgement { evaluator: vote.evaluator, category: vote.answer() }));
            agreement.add(&unit, |evaluator, value| shared.push(Observation { article, evaluator, value }));
        }
        shared[start..].sort_by_key(|seen| seen.evaluator);
    }
    (agreement, shared)
}

fn at_equal_length(data: &Data) -> Option<Estimate> {
    let log_ratio =
        |[human, model]: [u32; 2]| (human.min(model) > 0).then(|| (f64::from(human) / f64::from(model)).ln());
    let of_pair: Vec<Option<f64>> = data.pairs.iter().map(|pair| pair.characters.and_then(log_ratio)).collect();
    let known = data.human_against_model().filter_map(|vote| Some((vote.outcome(0), of_pair[vote.pair as usize]?)));
    let (outcomes, log_ratios): (Vec<_>, Vec<_>) = known.unzip();
    length_adjusted(outcomes, &log_ratios).map(estimate)
}

#[derive(Clone, Default)]
struct Conduct {
    row: EvaluatorResult,
    seconds: Vec<f64>,
    side_a_wins: f64,
    agreements: Vec<f64>,
}

fn evaluators(data: &Data, mut shared: Vec<Observation>) -> Vec<EvaluatorResult> {
    let mut conducts = vec![Conduct::default(); data.evaluators.len()];
    for vote in data.votes.iter().chain(&data.set_aside) {
        let conduct = &mut conducts[vote.evaluator as usize];
        conduct.row.simulated |= vote.simulated;
        if let Some(check) = vote.check {
            conduct.row.checks += 1;
            conduct.row.checks_passed += u64::from(check == Check::Passed);
        } else {
            conduct.row.votes += 1;
            conduct.side_a_wins += outcome_of_side_a(vote).value;
            conduct.seconds.extend(vote.milliseconds.map(|milliseconds| f64::from(milliseconds) / 1000.0));
        }
    }
    shared.extend(agreement_of_the_excluded(data));
    shared.iter().for_each(|seen| conducts[seen.evaluator as usize].agreements.push(seen.value));
    let rows = conducts.into_iter().zip(&data.evaluators).map(|(mut conduct, evaluator)| {
        conduct.seconds.sort_unstable_by(f64::total_cmp);
        EvaluatorResult {
            evaluator: evaluator.name.clone(),
            excluded: evaluator.excluded != 0,
            median_seconds: quantile(&conduct.seconds, 0.5),
            side_a: (conduct.row.votes > 0).then(|| conduct.side_a_wins / conduct.row.votes as f64),
            shared_votes: conduct.agreements.len() as u64,
            agreement: mean(&conduct.agreements),
            ..conduct.row
        }
    });
    rows.collect()
}

/// Whoever thinks of undoing an exclusion needs the figure that they saw before it.
fn agreement_of_the_excluded(data: &Data) -> Vec<Observation> {
    let mut votes: Vec<&Vote> = data.set_aside.iter().filter(|vote| vote.check.is_none()).collect();
    if votes.is_empty() {
        return Vec::new();
    }
    votes.extend(&data.votes);
    votes.sort_by_key(|vote| (vote.article, vote.evaluator));
    let mut shared = agree(votes.into_iter()).1;
    shared.retain(|seen| data.evaluators[seen.evaluator as usize].excluded != 0);
    shared
}
