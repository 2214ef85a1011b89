//! The bootstrap for crossed clusters (Owen and Eckles 2012): a vote's weight is the product of a random weight
//! for its evaluator and one for its article. No weight is 0, so every resample has an estimate if the votes have.
//!
//! That product counts each vote's own noise three times. So the weights are drawn towards 1, until the systems'
//! win-rates vary as much as the two-way jackknife says that they should.

use rand::distr::Open01;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::{Comparison, fit};
use crate::{MIN_CLUSTERS, Observation, Rate};

/// One pass over the votes serves this many resamples, in vector registers.
const LANES: usize = 32;
/// The passes that measure how far the weights must be drawn in.
const PILOT_PASSES: usize = 8;
/// Further clusters share these weights. That only joins clusters, and keeps the weights in the processor's cache.
const MAX_CLUSTERS: usize = 512;
/// Newton's error is about the square of its last step.
const TOLERANCE: f64 = 1e-2;

type Lanes = [f32; LANES];

/// For each edge, the weight of its first end's losses, ties and wins, in each of a pass's resamples.
struct Pass(Vec<[Lanes; 3]>);

impl Pass {
    /// For each edge, the wins of either end.
    fn wins(&self, lane: usize) -> impl Iterator<Item = [f64; 2]> {
        self.0.iter().map(move |[lost, tied, won]| [won, lost].map(|own| f64::from(own[lane] + tied[lane] / 2.0)))
    }
}

pub(super) fn log_strengths(
    graph: &Graph,
    comparisons: &[Comparison],
    design: &Rate,
    estimate: &[f64],
    resamples: usize,
    seed: u64,
) -> Vec<Vec<f64>> {
    let evaluators = clusters(comparisons.iter().map(|vote| vote.outcome.evaluator), design.evaluators);
    let articles = clusters(comparisons.iter().map(|vote| vote.outcome.article), design.articles);
    let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
    let seeds: Vec<u64> = (0..resamples.div_ceil(LANES)).map(|_| seeds.random()).collect();
    let pass = |&seed: &u64| weigh(graph, &evaluators, &articles, Xoshiro256PlusPlus::seed_from_u64(seed));
    let (first, rest) = seeds.split_at(PILOT_PASSES.min(seeds.len()));
    let (pilot, rates) =
        rayon::join(|| first.par_iter().map(pass).collect::<Vec<_>>(), || win_rates(graph, comparisons));
    let share = random_share(graph, &pilot, &rates);
    let refit = |pass: &Pass, lane| {
        let mut wins: Vec<[f64; 2]> = pass.wins(lane).collect();
        for (drawn, cast) in wins.iter_mut().zip(&graph.wins[..graph.real_edges()]) {
            *drawn = [0, 1].map(|end| cast[end] + share * (drawn[end] - cast[end]));
        }
        fit::log_strengths(&graph.edges, &wins, estimate.to_vec(), TOLERANCE)
    };
    let passes = pilot.into_par_iter().chain(rest.par_iter().map(pass));
    let mut draws: Vec<Vec<f64>> =
        passes.flat_map_iter(|pass| (0..LANES).map(move |lane| refit(&pass, lane))).collect();
    draws.truncate(resamples);
    draws
}

/// Each vote's cluster, numbered in order of appearance. Where there are too few to resample, votes stand alone.
fn clusters(ids: impl Iterator<Item = u32>, distinct: usize) -> Vec<u16> {
    let mut numbers = FxHashMap::default();
    let number = |(vote, id)| {
        let next = numbers.len();
        let number = if distinct < MIN_CLUSTERS { vote } else { *numbers.entry(id).or_insert(next) };
        (number % MAX_CLUSTERS) as u16
    };
    ids.enumerate().map(number).collect()
}

fn weigh(graph: &Graph, evaluators: &[u16], articles: &[u16], mut random: Xoshiro256PlusPlus) -> Pass {
    let mut exponential =
        |mean: f32| -> Lanes { std::array::from_fn(|_| -mean * random.sample::<f32, _>(Open01).ln()) };
    let [by_evaluator, by_article]: [Vec<Lanes>; 2] =
        [(); 2].map(|()| (0..MAX_CLUSTERS.min(articles.len())).map(|_| exponential(1.0)).collect());
    let mut sums = vec![[[0.0; LANES]; 3]; graph.real_edges()];
    for ((&(edge, won), &evaluator), &article) in graph.placed.iter().zip(evaluators).zip(articles) {
        let (evaluator, article) = (&by_evaluator[usize::from(evaluator)], &by_article[usize::from(article)]);
        let sum = &mut sums[edge as usize][(2.0 * won) as usize];
        *sum = std::array::from_fn(|lane| sum[lane] + evaluator[lane] * article[lane]);
    }
    sums.resize_with(graph.edges.len(), || [exponential(0.5), [0.0; LANES], exponential(0.5)]);
    Pass(sums)
}

fn win_rates(graph: &Graph, comparisons: &[Comparison]) -> Vec<Rate> {
    let mut outcomes = vec![Vec::new(); graph.systems];
    for &Comparison { systems: [first, second], outcome } in comparisons {
        outcomes[first as usize].push(outcome);
        outcomes[second as usize].push(Observation { value: 1.0 - outcome.value, ..outcome });
    }
    outcomes.into_par_iter().map(|outcomes| Rate::of(outcomes).expect("every system has a comparison")).collect()
}

/// How much of its distance from 1 each weight keeps.
fn random_share(graph: &Graph, pilot: &[Pass], rates: &[Rate]) -> f64 {
    let drawn_variance = |(pass, lane): (&Pass, usize)| {
        let mut surplus = vec![0.0; graph.systems];
        for (ends, wins) in graph.edges[..graph.real_edges()].iter().zip(pass.wins(lane)) {
            (0..2).for_each(|end| surplus[ends[end]] += wins[end] - rates[ends[end]].estimate * (wins[0] + wins[1]));
        }
        surplus.iter().zip(rates).map(|(surplus, rate)| surplus * surplus / rate.votes as f64).sum::<f64>()
    };
    let resamples = pilot.iter().flat_map(|pass| (0..LANES).map(move |lane| (pass, lane)));
    let drawn = resamples.map(drawn_variance).sum::<f64>() / (pilot.len() * LANES) as f64;
    let variance = |rate: &Rate| rate.votes as f64 * rate.estimate * (1.0 - rate.estimate) / rate.effective_votes;
    let wanted: f64 = rates.iter().map(variance).sum();
    if wanted < drawn { (wanted / drawn).sqrt() } else { 1.0 }
}
