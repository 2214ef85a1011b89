//! Summaries of independent values.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::ALPHA;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Student's interval for the mean of two values or more.
pub fn mean_interval(values: &[f64]) -> Option<Interval> {
    let centre = mean(values).filter(|_| values.len() > 1)?;
    let freedom = (values.len() - 1) as f64;
    let variance = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / freedom;
    let margin = critical_t(freedom) * (variance / values.len() as f64).sqrt();
    Some(Interval { low: centre - margin, high: centre + margin })
}

/// The value below which `share` of the ascending values lie, interpolated as NumPy and R do by default.
pub fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let position = share.clamp(0.0, 1.0) * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(below + (above - below) * position.fract())
}

/// Wilson's (1927) interval: the rates within `critical` standard errors of the one observed, give or take `correction`.
pub(crate) fn wilson(rate: f64, correction: f64, trials: f64, critical: f64) -> Interval {
    let spread = critical * critical / trials;
    let low = |rate: f64| {
        if rate <= 0.0 {
            return 0.0;
        }
        (rate + spread / 2.0 - (spread * (rate * (1.0 - rate) + spread / 4.0)).sqrt()) / (1.0 + spread)
    };
    Interval { low: low(rate - correction), high: 1.0 - low(1.0 - rate - correction) }
}

pub(crate) fn normal_quantile(share: f64) -> f64 {
    Normal::standard().inverse_cdf(share)
}

pub(crate) fn student(freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom).expect("degrees of freedom are positive")
}

pub(crate) fn critical_t(freedom: f64) -> f64 {
    student(freedom).inverse_cdf(1.0 - ALPHA / 2.0)
}
