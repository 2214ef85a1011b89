//! Correlations of two equally long lists. Each is `None` when either list does not vary.

use crate::mean;

pub fn pearson(x: &[f64], y: &[f64]) -> Option<f64> {
    let varies = |values: &[f64]| values.iter().any(|value| *value != values[0]);
    let (centre_x, centre_y) = (mean(x)?, mean(y)?);
    let deviations = x.iter().zip(y).map(|(x, y)| (x - centre_x, y - centre_y));
    cosine(deviations).filter(|_| varies(x) && varies(y))
}

/// Tied values share their mean rank.
pub fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    pearson(&ranks(x), &ranks(y))
}

/// Kendall's tau-b. It looks at every pair, so it suits systems and not summaries.
pub fn kendall(x: &[f64], y: &[f64]) -> Option<f64> {
    let sign = |values: &[f64], i: usize, j: usize| {
        f64::from(i8::from(values[i] > values[j]) - i8::from(values[i] < values[j]))
    };
    cosine((0..x.len()).flat_map(|i| (0..i).map(move |j| (sign(x, i, j), sign(y, i, j)))))
}

fn cosine(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (xy, xx, yy) = pairs.fold((0.0, 0.0, 0.0), |(xy, xx, yy), (x, y)| (xy + x * y, xx + x * x, yy + y * y));
    let lengths = f64::sqrt(xx) * f64::sqrt(yy);
    (lengths > 0.0).then(|| (xy / lengths).clamp(-1.0, 1.0))
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value: &f64| sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value);
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}
