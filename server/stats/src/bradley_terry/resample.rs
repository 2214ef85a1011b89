//! The bootstrap for crossed clusters (Owen and Eckles 2012): a vote's weight is the product of a random weight
//! for its evaluator and one for its article. No weight is 0, so every resample has an estimate if the votes have.

use rand::distr::Open01;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::{Comparison, fit};
use crate::{MIN_CLUSTERS, Rate};

/// One pass over the votes serves this many resamples, in vector registers.
const LANES: usize = 32;
/// Further clusters share these weights. That only joins clusters, and keeps the weights in the processor's cache.
const MAX_CLUSTERS: usize = 512;
/// Newton's error is about the square of its last step.
const TOLERANCE: f64 = 1e-2;

type Lanes = [f32; LANES];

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
    let batches: Vec<u64> = (0..resamples.div_ceil(LANES)).map(|_| seeds.random()).collect();
    let batch = |seed| {
        let sums = weigh(graph, &evaluators, &articles, Xoshiro256PlusPlus::seed_from_u64(seed));
        (0..LANES).map(move |lane| {
            let wins_of =
                |[lost, tied, won]: &[Lanes; 3]| [won, lost].map(|own| f64::from(own[lane] + tied[lane] / 2.0));
            let wins: Vec<[f64; 2]> = sums.iter().map(wins_of).collect();
            fit::log_strengths(&graph.edges, &wins, estimate.to_vec(), TOLERANCE)
        })
    };
    let mut draws: Vec<Vec<f64>> = batches.into_par_iter().flat_map_iter(batch).collect();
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

/// For each edge, the weight of its first end's losses, ties and wins.
fn weigh(graph: &Graph, evaluators: &[u16], articles: &[u16], mut random: Xoshiro256PlusPlus) -> Vec<[Lanes; 3]> {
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
    sums
}
