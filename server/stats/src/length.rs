//! The win-rate that is left when both summaries are equally long, after Dubois et al. (2024).

use crate::{Observation, Rate};

const MAX_STEPS: usize = 30;
const TOLERANCE: f64 = 1e-7;

/// Fits a logistic regression of each outcome on its `log_ratio` of lengths, and reads it at equal length.
///
/// `None` when the fit has no finite answer: one side won everything, length alone sorts wins from losses, or
/// the ratio never varies.
pub fn length_adjusted(mut observations: Vec<Observation>, log_ratios: &[f64]) -> Option<Rate> {
    let (mut intercept, mut slope) = (0.0, 0.0);
    for _ in 0..MAX_STEPS {
        let (mut gradient, mut hessian) = ([0.0; 2], [0.0; 3]);
        for (seen, &x) in observations.iter().zip(log_ratios) {
            let expected = logistic(intercept + slope * x);
            let (residual, weight) = (seen.value - expected, expected * (1.0 - expected));
            gradient = [gradient[0] + residual, gradient[1] + residual * x];
            hessian = [hessian[0] + weight, hessian[1] + weight * x, hessian[2] + weight * x * x];
        }
        let determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
        if determinant <= 1e-9 * hessian[0] * hessian[2] {
            return None;
        }
        let intercept_step = |g: [f64; 2]| (hessian[2] * g[0] - hessian[1] * g[1]) / determinant;
        let step = [intercept_step(gradient), (hessian[0] * gradient[1] - hessian[1] * gradient[0]) / determinant];
        (intercept, slope) = (intercept + step[0], slope + step[1]);
        if step.iter().all(|change| change.abs() < TOLERANCE) {
            // Each vote becomes the rate plus its pull on the rate, whose clustered variance is the sandwich's.
            let rate = logistic(intercept);
            let scale = observations.len() as f64 * rate * (1.0 - rate);
            for (seen, &x) in observations.iter_mut().zip(log_ratios) {
                let residual = seen.value - logistic(intercept + slope * x);
                seen.value = rate + scale * intercept_step([residual, residual * x]);
            }
            return Rate::of(observations);
        }
    }
    None
}

pub(crate) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
