//! Bradley and Terry's (1952) strengths, with a tie as half a win for each side.

mod fit;
mod graph;
mod resample;

use rayon::prelude::*;

use crate::describe::{Interval, critical_t, normal_quantile, quantile};
use crate::length::logistic;
use crate::{ALPHA, Observation, Rate};
use graph::Graph;

#[derive(Debug, Clone, Copy)]
pub struct Comparison {
    /// Two different systems, numbered from 0 with none left out.
    pub systems: [u32; 2],
    /// The first system's outcome.
    pub outcome: Observation,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Strength {
    /// Strengths sum to 1.
    pub estimate: f64,
    pub interval: Interval,
    /// The best and worst rank that the votes allow. Its comparisons with all the others are corrected for.
    pub ranks: [usize; 2],
    /// Systems in different groups have no chain of comparisons between them.
    pub group: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    pub strengths: Vec<Strength>,
    /// The plain estimate does not exist, so each system was also given one tie with an imaginary opponent.
    pub regularised: bool,
}

impl Ranking {
    /// `None` without comparisons.
    pub fn of(comparisons: &[Comparison], resamples: usize, seed: u64) -> Option<Self> {
        let design = Rate::of(comparisons.iter().map(|comparison| comparison.outcome).collect())?;
        let graph = Graph::new(comparisons);
        let mut estimate = fit::log_strengths(&graph.edges, &graph.wins, vec![0.0; graph.nodes()], 1e-10);
        let mut draws = resample::log_strengths(&graph, comparisons, &design, &estimate, resamples, seed);
        for log_strengths in draws.iter_mut().chain([&mut estimate]) {
            log_strengths.truncate(graph.systems);
        }
        // Resampling few clusters understates their spread, as the normal distribution does beside Student's.
        let stretch = critical_t(design.freedom) / normal_quantile(1.0 - ALPHA / 2.0);
        let groups = graph.groups();
        let ranks = rank_ranges(&estimate, &draws, &groups, stretch);
        let share_draws: Vec<Vec<f64>> = draws.iter().map(|draw| log_odds_of_shares(draw)).collect();
        let strength = |(system, centre): (usize, f64)| {
            let mut drawn: Vec<f64> = share_draws.iter().map(|draw| draw[system]).collect();
            drawn.sort_unstable_by(f64::total_cmp);
            let reach = |share| quantile(&drawn, share).map_or(0.0, |end| stretch * (end - centre));
            let interval = Interval {
                low: logistic(centre + reach(ALPHA / 2.0).min(0.0)),
                high: logistic(centre + reach(1.0 - ALPHA / 2.0).max(0.0)),
            };
            Strength { estimate: logistic(centre), interval, ranks: ranks[system], group: groups[system] }
        };
        let strengths = log_odds_of_shares(&estimate).into_par_iter().enumerate().map(strength).collect();
        Some(Self { strengths, regularised: graph.regularised })
    }
}

fn log_odds_of_shares(log_strengths: &[f64]) -> Vec<f64> {
    let top = log_strengths.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = log_strengths.iter().map(|own| (own - top).exp()).sum();
    log_strengths.iter().map(|own| own - top - (total - (own - top).exp()).max(f64::EPSILON).ln()).collect()
}

/// Each system's ranks, from simultaneous intervals for its differences from all the others (the marginal
/// confidence sets of Mogstad, Romano, Shaikh and Wilhelm 2024).
fn rank_ranges(estimate: &[f64], draws: &[Vec<f64>], groups: &[usize], stretch: f64) -> Vec<[usize; 2]> {
    let systems = estimate.len();
    let errors: Vec<Vec<f64>> =
        (0..systems).map(|system| draws.iter().map(|draw| draw[system] - estimate[system]).collect()).collect();
    let range = |own: usize| {
        let mut largest = vec![0.0_f64; draws.len()];
        let mut leads = Vec::new();
        for other in (0..systems).filter(|&other| other != own && groups[other] == groups[own]) {
            let gaps = errors[own].iter().zip(&errors[other]).map(|(a, b)| (a - b).abs());
            let variance = gaps.clone().map(|gap| gap * gap).sum::<f64>() / draws.len() as f64;
            let per_error = 1.0 / variance.sqrt().max(1e-6);
            largest.iter_mut().zip(gaps).for_each(|(largest, gap)| *largest = largest.max(gap * per_error));
            leads.push((estimate[own] - estimate[other]) * per_error);
        }
        largest.sort_unstable_by(f64::total_cmp);
        let critical = stretch * quantile(&largest, 1.0 - ALPHA).unwrap_or(f64::INFINITY);
        let clearly = |sign: f64| leads.iter().filter(|&lead| sign * lead > critical).count();
        [1 + clearly(-1.0), systems - clearly(1.0)]
    };
    (0..systems).into_par_iter().map(range).collect()
}
