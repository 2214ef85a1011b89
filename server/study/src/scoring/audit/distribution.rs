//! Percentiles and density of a group's scores.

use blindpair_domain::audit::{Distribution, THRESHOLD_STEPS};
use blindpair_stats::quantile;

use super::at_step;

pub fn describe(name: &str, sorted: &[f64], threshold: f64) -> Option<Distribution> {
    let [p25, median, p70, p75] = [0.25, 0.5, 0.7, 0.75].map(|share| quantile(sorted, share));
    let iqr = p75? - p25?;
    Some(Distribution {
        name: name.to_owned(),
        summaries: sorted.len(),
        kept: sorted.iter().filter(|&&value| value >= threshold).count(),
        p25: p25?,
        median: median?,
        p70: p70?,
        p75: p75?,
        iqr,
        density: density(sorted, iqr),
    })
}

/// A Gaussian kernel estimate with Silverman's width. Scores pile up at 0 and 1, so the kernels are mirrored there.
fn density(values: &[f64], iqr: f64) -> Vec<f64> {
    let count = values.len() as f64;
    let width = (0.9 * iqr / 1.34 * count.powf(-0.2)).clamp(0.02, 0.08);
    let mut bins = [0.0; THRESHOLD_STEPS + 1];
    for value in values {
        bins[(value.clamp(0.0, 1.0) * THRESHOLD_STEPS as f64).round() as usize] += 1.0 / count;
    }
    let kernel = |distance: f64| (-0.5 * (distance / width).powi(2)).exp() / (width * std::f64::consts::TAU.sqrt());
    let mirrored = |x: f64, centre: f64| kernel(x - centre) + kernel(x + centre) + kernel(2.0 - x - centre);
    let at = |x| bins.iter().enumerate().map(|(bin, share)| share * mirrored(x, at_step(bin))).sum();
    (0..=THRESHOLD_STEPS).map(at_step).map(at).collect()
}
