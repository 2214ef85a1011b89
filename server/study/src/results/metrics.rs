//! Automatic metrics, judged against people's votes.

use blindpair_domain::Criterion;
use blindpair_domain::results::{
    Accuracy, Baselines, Correlation, Disagreement, DisputedSide, Estimate, MetricResult, SystemResult,
};
use blindpair_stats::{ScoredPair, cross_fitted_thresholds, kendall, pearson, spearman, tie_threshold};
use rayon::prelude::*;

use super::data::{Data, FIRST, Pair, SECOND, TIE, Vote};
use super::scores::Scores;
use super::tally::share;

/// With four systems, not even a perfect order of ranks is significant.
const MIN_SYSTEMS_TO_CORRELATE: usize = 5;
const DISAGREEMENTS_KEPT: usize = 20;

/// A judge's answer on one pair.
#[derive(Clone, Copy)]
struct Call {
    with_ties: u8,
    /// A tie only when the sides are exactly level.
    forced: u8,
}

impl Call {
    fn plain(answer: usize) -> Self {
        Self { with_ties: answer as u8, forced: answer as u8 }
    }
}

pub(super) fn results(data: &Data, systems: &[SystemResult]) -> Vec<MetricResult> {
    data.scores.par_iter().map(|scores| judge(data, scores, systems)).collect()
}

fn judge(data: &Data, scores: &Scores, systems: &[SystemResult]) -> MetricResult {
    let judged: Vec<(usize, [f64; 2])> =
        data.pairs.iter().enumerate().filter_map(|(number, pair)| Some((number, scores.of_pair(pair)?))).collect();
    let scored = judged.iter().map(|&(number, [first, second])| {
        let Pair { article, votes, .. } = data.pairs[number];
        ScoredPair { article, difference: first - second, votes }
    });
    let scored: Vec<ScoredPair> = scored.collect();
    let mut calls = vec![None; data.pairs.len()];
    for ((&(number, _), pair), threshold) in judged.iter().zip(&scored).zip(cross_fitted_thresholds(&scored)) {
        calls[number] = Some(Call { with_ties: pair.call(threshold) as u8, forced: pair.call(0.0) as u8 });
    }
    let by_criterion = Criterion::ALL.iter().filter_map(|&criterion| {
        let decided = data.votes.iter().filter(|vote| vote.criterion == Some(criterion));
        Some((criterion, picks_winner(decided, &calls)?))
    });
    MetricResult {
        metric: scores.metric.clone(),
        signature: scores.signature.clone(),
        names_references: scores.names_references,
        pairs_judged: judged.len() as u64,
        pairs_not_judged: (data.pairs.len() - judged.len()) as u64,
        accuracy: accuracy(data, &calls),
        tie_threshold: tie_threshold(&scored),
        by_criterion: by_criterion.collect(),
        correlation: correlation(&scores.metric, systems),
        disagreements: disagreements(data, &judged),
    }
}

pub(super) fn baselines(data: &Data, another_person: Accuracy) -> Baselines {
    let by_rule = |rule: fn(&Pair) -> Option<usize>| {
        accuracy(data, &Vec::from_iter(data.pairs.iter().map(|pair| rule(pair).map(Call::plain))))
    };
    // A coin never calls a tie, and calls half of the other votes.
    let coin = |vote: &Vote| vote.observe(if vote.answer() == TIE { 0.0 } else { 0.5 });
    Baselines {
        coin: Accuracy {
            agreement: share(data.votes.iter().map(coin)),
            agreement_without_ties: share(data.votes.iter().filter(|vote| vote.answer() != TIE).map(coin)),
        },
        longer_wins: by_rule(|pair| pair.characters.map(|[first, second]| (second.cmp(&first) as isize + 1) as usize)),
        human_wins: by_rule(|pair| pair.is_human_against_model.then_some(FIRST)),
        another_person,
    }
}

fn accuracy(data: &Data, calls: &[Option<Call>]) -> Accuracy {
    let matches = data.votes.iter().filter_map(|vote| {
        Some(vote.observe(f64::from(usize::from(calls[vote.pair as usize]?.with_ties) == vote.answer())))
    });
    Accuracy { agreement: share(matches), agreement_without_ties: picks_winner(data.votes.iter(), calls) }
}

fn picks_winner<'a>(votes: impl Iterator<Item = &'a Vote>, calls: &[Option<Call>]) -> Option<Estimate> {
    share(votes.filter(|vote| vote.answer() != TIE).filter_map(|vote| {
        let steps_apart = usize::from(calls[vote.pair as usize]?.forced).abs_diff(vote.answer());
        Some(vote.observe(1.0 - steps_apart as f64 / 2.0))
    }))
}

fn correlation(metric: &str, systems: &[SystemResult]) -> Option<Correlation> {
    let points = systems.iter().filter_map(|system| Some((system.scores.get(metric)?.mean, system.tally.win_rate?)));
    let (x, y): (Vec<f64>, Vec<f64>) = points.unzip();
    if x.len() < MIN_SYSTEMS_TO_CORRELATE {
        return None;
    }
    Some(Correlation {
        systems: x.len(),
        pearson: pearson(&x, &y)?,
        spearman: spearman(&x, &y)?,
        kendall: kendall(&x, &y)?,
    })
}

/// Ordered by the gap in score times people's margin, which is shrunk so that 3 to 0 weighs more than 1 to 0.
fn disagreements(data: &Data, judged: &[(usize, [f64; 2])]) -> Vec<Disagreement> {
    let weighed = judged.iter().map(|&(number, scores)| {
        let [first, ties, second] = data.pairs[number].votes.map(f64::from);
        ((first - second) / (first + ties + second + 1.0) * (scores[1] - scores[0]), number, scores)
    });
    let mut disputed: Vec<_> = weighed.filter(|(weight, ..)| *weight > 0.0).collect();
    disputed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let describe = |(_, number, scores): (f64, usize, [f64; 2])| {
        let pair = &data.pairs[number];
        let side = |side: usize| DisputedSide {
            system: data.system_of(pair.sides[side]).name.clone(),
            prompt: data.variant(pair.sides[side]).prompt.clone(),
            score: scores[side],
            votes: pair.votes[[FIRST, SECOND][side]],
        };
        let metric_chose = usize::from(scores[1] > scores[0]);
        Disagreement {
            article_id: data.articles[pair.article as usize].clone(),
            language: data.variant(pair.sides[0]).language.clone(),
            people_chose: side(1 - metric_chose),
            metric_chose: side(metric_chose),
            ties: pair.votes[TIE],
        }
    };
    disputed.into_iter().take(DISAGREEMENTS_KEPT).map(describe).collect()
}
