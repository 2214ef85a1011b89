//! A study's results. Serialised, a [`Report`] is what `report --format json` prints.
//!
//! Rates and scores are fractions, and intervals are at 95%.

mod metrics;
mod preferences;
mod quality;

use std::collections::BTreeMap;

use serde::Serialize;

pub use metrics::*;
pub use preferences::*;
pub use quality::*;

use crate::settings::Mode;

/// Rank ranges compare every two systems in every resample, which takes seconds at this number.
pub const MAX_RANKED_SYSTEMS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub study: String,
    #[serde(serialize_with = "preferences::with_sides")]
    pub human_vs_model: Tally,
    pub by_model: Vec<Slice>,
    pub by_prompt: Vec<Slice>,
    pub by_language: Vec<Slice>,
    pub by_writer: Vec<Slice>,
    pub by_criterion: Vec<Slice>,
    pub stopping: Option<Stopping>,
    /// The strongest first.
    pub systems: Vec<SystemResult>,
    /// The plain Bradley-Terry estimate does not exist, so each system was given one imaginary tie.
    pub strengths_regularised: bool,
    pub head_to_head: Vec<Meeting>,
    pub quality: Quality,
    pub metrics: Vec<MetricResult>,
    pub baselines: Baselines,
    pub benchmark: Benchmark,
    /// The newest ones; `counts.comments` says how many there are.
    pub comments: Vec<Comment>,
    pub counts: Counts,
    pub method: Method,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Counts {
    /// Those that count: neither attention checks nor by an excluded evaluator.
    pub votes: u64,
    pub simulated_votes: u64,
    pub evaluators: u64,
    pub articles: u64,
    pub pairs: u64,
    pub comments: u64,
    pub attention_checks: u64,
    pub excluded_evaluators: u64,
    pub excluded_votes: u64,
    /// Skipped ballots, by the reason given.
    pub skips: BTreeMap<String, u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Method {
    /// `None` when no vote was cast on this study's own ballot.
    pub ballot: Option<BallotDesign>,
    pub resamples: usize,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BallotDesign {
    pub mode: Mode,
    pub forced_choice: bool,
}

/// A share of votes, with an interval that allows for shared evaluators and articles.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub comparisons: u64,
    pub rate: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// What the interval says nothing about, because there were too few: "other evaluators", for one.
    pub does_not_cover: Option<&'static str>,
}
