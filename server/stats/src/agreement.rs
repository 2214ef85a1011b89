//! How far evaluators agree on the same pair: Krippendorff's (2011) nominal alpha, and plain agreement.
//!
//! An evaluator who judged one pair several times counts once, spread over their answers, and is never compared
//! with themselves.

/// One vote on a pair.
#[derive(Debug, Clone, Copy)]
pub struct Judgement {
    pub evaluator: u32,
    /// 0, 1 or 2, for the first system, a tie or the second system.
    pub category: usize,
}

#[derive(Debug, Default)]
pub struct Agreement {
    /// Pairs judged by two people or more.
    pub units: usize,
    /// The margins of the coincidence matrix.
    totals: [f64; 3],
    /// The sum of its diagonal.
    matches: f64,
}

impl Agreement {
    /// Adds one pair's votes, given in order of evaluator.
    /// Tells `shared` of each vote's evaluator, and of the share of the other evaluators who chose the same.
    pub fn add(&mut self, unit: &[Judgement], mut shared: impl FnMut(u32, f64)) {
        let evaluators = || unit.chunk_by(|a, b| a.evaluator == b.evaluator);
        let others = evaluators().count().saturating_sub(1) as f64;
        if others == 0.0 {
            return;
        }
        self.units += 1;
        let all = evaluators().map(shares).fold([0.0; 3], |sum, own| [0, 1, 2].map(|c| sum[c] + own[c]));
        for votes in evaluators() {
            let own = shares(votes);
            let same = [0, 1, 2].map(|category| (all[category] - own[category]) / others);
            for category in 0..3 {
                self.totals[category] += own[category];
                self.matches += own[category] * same[category];
            }
            votes.iter().for_each(|vote| shared(vote.evaluator, same[vote.category]));
        }
    }

    /// `None` when no pair has two evaluators, or when all votes are alike and chance alone would explain it.
    pub fn alpha(&self) -> Option<f64> {
        let total: f64 = self.totals.iter().sum();
        let [a, b, c] = self.totals;
        let unlike_by_chance = 2.0 * (a * b + a * c + b * c);
        (unlike_by_chance > 0.0).then(|| 1.0 - (total - 1.0) * (total - self.matches) / unlike_by_chance)
    }
}

fn shares(votes: &[Judgement]) -> [f64; 3] {
    let mut counts = [0.0; 3];
    votes.iter().for_each(|vote| counts[vote.category] += 1.0);
    counts.map(|count| count / votes.len() as f64)
}
