//! How far the votes can be trusted.

use serde::Serialize;

use super::Estimate;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Quality {
    /// Krippendorff's nominal alpha on the system chosen.
    pub alpha: Option<f64>,
    pub pairs_judged_by_several: u64,
    /// How often another evaluator of the same pair gave the same answer.
    pub agreement: Option<Estimate>,
    pub side_a: Option<Estimate>,
    /// The longer summary's win-rate, where the lengths differ.
    pub longer: Option<Estimate>,
    /// The human side's win-rate at equal length.
    pub length_adjusted: Option<Estimate>,
    pub evaluators: Vec<EvaluatorResult>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct EvaluatorResult {
    pub evaluator: String,
    pub excluded: bool,
    pub simulated: bool,
    pub votes: u64,
    pub median_seconds: Option<f64>,
    pub side_a: Option<f64>,
    pub checks: u64,
    pub checks_passed: u64,
    /// Their votes on pairs that someone else judged too.
    pub shared_votes: u64,
    pub agreement: Option<f64>,
}
