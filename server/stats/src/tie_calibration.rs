//! Tie calibration (Deutsch, Foster and Freitag 2023): a metric calls a tie when its two scores are within a
//! threshold, which is chosen to agree with people most often.

const FOLDS: usize = 10;

#[derive(Debug, Clone, Copy)]
pub struct ScoredPair {
    pub article: u32,
    /// The first side's score less the second's.
    pub difference: f64,
    /// The votes for the first side, for a tie and for the second side.
    pub votes: [u32; 3],
}

impl ScoredPair {
    /// The metric's answer, as an index into `votes`.
    pub fn call(&self, threshold: f64) -> usize {
        match self.difference {
            difference if difference.abs() <= threshold => 1,
            difference if difference > 0.0 => 0,
            _ => 2,
        }
    }
}

/// The smallest threshold that suits all these pairs best.
pub fn tie_threshold(pairs: &[ScoredPair]) -> f64 {
    best_threshold(&gains(pairs, std::iter::repeat(0)), None)
}

/// A threshold for each pair, fitted without its article. Articles are dealt into ten folds in the order given.
pub fn cross_fitted_thresholds(pairs: &[ScoredPair]) -> Vec<f64> {
    let articles = pairs.chunk_by(|a, b| a.article == b.article).enumerate();
    let folds = articles.flat_map(|(index, pairs)| std::iter::repeat_n(index % FOLDS, pairs.len()));
    let gains = gains(pairs, folds.clone());
    let thresholds: [f64; FOLDS] = std::array::from_fn(|fold| best_threshold(&gains, Some(fold)));
    folds.map(|fold| thresholds[fold]).collect()
}

/// What calling one pair a tie adds to the number of votes matched.
struct Gain {
    gap: f64,
    votes: i32,
    fold: u8,
}

fn gains(pairs: &[ScoredPair], folds: impl Iterator<Item = usize>) -> Vec<Gain> {
    // With no tied vote, no threshold can gain anything.
    if pairs.iter().all(|pair| pair.votes[1] == 0) {
        return Vec::new();
    }
    let gain = |(pair, fold): (&ScoredPair, usize)| Gain {
        gap: pair.difference.abs(),
        votes: pair.votes[1] as i32 - pair.votes[pair.call(0.0)] as i32,
        fold: fold as u8,
    };
    let mut gains: Vec<Gain> = pairs.iter().zip(folds).map(gain).filter(|gain| gain.votes != 0).collect();
    gains.sort_unstable_by_key(|gain| gain.gap.to_bits());
    gains
}

fn best_threshold(gains: &[Gain], held_out: Option<usize>) -> f64 {
    let (mut total, mut best, mut threshold) = (0, 0, 0.0);
    for equal in gains.chunk_by(|a, b| a.gap == b.gap) {
        let kept = equal.iter().filter(|gain| Some(usize::from(gain.fold)) != held_out);
        total += kept.map(|gain| i64::from(gain.votes)).sum::<i64>();
        if total > best {
            (best, threshold) = (total, equal[0].gap);
        }
    }
    threshold
}
