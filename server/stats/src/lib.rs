//! Estimators for pairwise votes, without I/O. `docs/statistics.md` explains each in plain words.
//!
//! Every interval is at 95%. Sums are taken in the order given, so the same input gives the same digits.

mod agreement;
mod bradley_terry;
mod correlation;
mod describe;
mod holm;
mod length;
mod rate;
mod sequential;
mod tie_calibration;

pub use agreement::{Agreement, Judgement};
pub use bradley_terry::{Comparison, Ranking, Strength};
pub use correlation::{kendall, pearson, spearman};
pub use describe::{Interval, mean, mean_interval, quantile};
pub use holm::holm;
pub use length::length_adjusted;
pub use rate::{MIN_CLUSTERS, Observation, Rate};
pub use sequential::{DECISIVE_EVIDENCE, evidence, votes_needed};
pub use tie_calibration::{ScoredPair, cross_fitted_thresholds, tie_threshold};

/// The error rate of every interval and test.
pub const ALPHA: f64 = 0.05;
