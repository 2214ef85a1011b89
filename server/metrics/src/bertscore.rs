//! BERTScore's matching and weights (Zhang et al. 2020), following bert-score 0.3.13.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::f1;

/// Precision, recall and F1.
pub type Scores = [f64; 3];

/// Matches each token with the other text's most similar one. `cosines` has a row for each of the candidate's tokens.
pub fn greedy_match(cosines: &[f32], candidate_weights: &[f64], reference_weights: &[f64]) -> Scores {
    let mut best_of_reference = vec![f32::MIN; reference_weights.len()];
    let mut best_of_candidate = Vec::with_capacity(candidate_weights.len());
    for row in cosines.chunks(reference_weights.len()) {
        best_of_reference.iter_mut().zip(row).for_each(|(best, cosine)| *best = best.max(*cosine));
        best_of_candidate.push(row.iter().copied().fold(f32::MIN, f32::max));
    }
    let precision = weighted_mean(&best_of_candidate, candidate_weights);
    let recall = weighted_mean(&best_of_reference, reference_weights);
    precision.zip(recall).map_or([0.0; 3], |(precision, recall)| [precision, recall, f1(precision, recall)])
}

/// Stretches the scores so that the baseline becomes 0 and 1 stays 1.
pub fn rescale(scores: Scores, baseline: Scores) -> Scores {
    std::array::from_fn(|index| (scores[index] - baseline[index]) / (1.0 - baseline[index]))
}

fn weighted_mean(values: &[f32], weights: &[f64]) -> Option<f64> {
    let total: f64 = weights.iter().sum();
    let sum: f64 = values.iter().zip(weights).map(|(&value, weight)| f64::from(value) * weight).sum();
    (total > 0.0).then(|| sum / total)
}

/// How many references hold each token.
#[derive(Default)]
pub struct Frequencies {
    references: usize,
    holding: FxHashMap<u32, usize>,
}

impl Frequencies {
    pub fn add(&mut self, reference: &[u32]) {
        self.references += 1;
        for &token in reference.iter().collect::<FxHashSet<_>>() {
            *self.holding.entry(token).or_default() += 1;
        }
    }

    fn idf(&self, token: u32) -> f64 {
        ((self.references + 1) as f64 / (self.holding.get(&token).unwrap_or(&0) + 1) as f64).ln()
    }
}

/// The start and end tokens weigh nothing. The others weigh the same, or their idf.
pub fn weights(tokens: &[u32], frequencies: Option<&Frequencies>) -> Vec<f64> {
    let is_marker = |token| Some(token) == tokens.first() || Some(token) == tokens.last();
    let weight = |token| if is_marker(token) { 0.0 } else { frequencies.map_or(1.0, |counts| counts.idf(*token)) };
    tokens.iter().map(weight).collect()
}
