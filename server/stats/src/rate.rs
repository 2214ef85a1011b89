//! A rate over votes that share evaluators and articles.
//!
//! The variance is the two-way cluster jackknife (MacKinnon, Nielsen and Webb 2024). It is turned into an
//! effective number of votes (Korn and Graubard 1998), on which Wilson's interval stays inside 0 to 1 and
//! keeps a width when one side wins every vote.

use rustc_hash::FxHashMap;
use statrs::distribution::ContinuousCDF;

use crate::describe::{Interval, critical_t, student, wilson};

/// With fewer evaluators or articles than this, an interval says little about other ones.
pub const MIN_CLUSTERS: usize = 5;
/// With 1, as two evaluators have, even 30 to 0 would say nothing.
const MIN_FREEDOM: f64 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    pub article: u32,
    pub evaluator: u32,
    /// 1 for a win, 0.5 for a tie and 0 for a loss.
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rate {
    pub estimate: f64,
    pub votes: usize,
    pub evaluators: usize,
    pub articles: usize,
    /// The number of independent votes that would tell as much.
    pub effective_votes: f64,
    /// The degrees of freedom of Student's t.
    pub freedom: f64,
}

impl Rate {
    /// Quickest on observations in order of article, then evaluator.
    pub fn of(mut observations: Vec<Observation>) -> Option<Self> {
        let votes = observations.len();
        if votes == 0 {
            return None;
        }
        if !observations.is_sorted_by_key(|seen| (seen.article, seen.evaluator)) {
            observations.sort_by_key(|seen| (seen.article, seen.evaluator));
        }
        let estimate = (observations.iter().map(|seen| seen.value).sum::<f64>() / votes as f64).clamp(0.0, 1.0);
        let [mut evaluators, mut articles, mut cells] = [Jackknife::new(votes); 3];
        let mut by_evaluator = FxHashMap::<u32, Cluster>::default();
        for on_article in observations.chunk_by(|a, b| a.article == b.article) {
            let mut article = Cluster::default();
            for in_cell in on_article.chunk_by(|a, b| a.evaluator == b.evaluator) {
                let residual = in_cell.iter().map(|seen| seen.value - estimate).sum();
                let cell = Cluster { size: in_cell.len() as f64, residual };
                cells.leave_out(cell);
                article.join(cell);
                by_evaluator.entry(in_cell[0].evaluator).or_default().join(cell);
            }
            articles.leave_out(article);
        }
        by_evaluator.into_values().for_each(|cluster| evaluators.leave_out(cluster));

        let one_way = [evaluators.variance(), articles.variance()];
        let variance = (one_way[0] + one_way[1] - cells.variance()).max(one_way[0]).max(one_way[1]);
        let spread = estimate * (1.0 - estimate);
        let effective_votes = if spread > 0.0 { (spread / variance).min(votes as f64) } else { votes as f64 };
        let freedom = match (evaluators.freedom(), articles.freedom()) {
            (Some(a), Some(b)) => a.min(b),
            (a, b) => a.or(b).unwrap_or(MIN_FREEDOM),
        };
        let (evaluators, articles) = (evaluators.clusters, articles.clusters);
        Some(Self { estimate, votes, evaluators, articles, effective_votes, freedom })
    }

    pub fn interval(&self) -> Interval {
        wilson(self.estimate, self.continuity(), self.effective_votes, critical_t(self.freedom))
    }

    /// Two-sided, against a rate of one half. It is below 0.05 just when the interval leaves one half out.
    pub fn p_value(&self) -> f64 {
        2.0 * student(self.freedom).sf(self.distance_from_half())
    }

    /// In standard errors.
    pub(crate) fn distance_from_half(&self) -> f64 {
        ((self.estimate - 0.5).abs() - self.continuity()).max(0.0) * 2.0 * self.effective_votes.sqrt()
    }

    fn continuity(&self) -> f64 {
        0.5 / self.votes as f64
    }
}

#[derive(Clone, Copy, Default)]
struct Cluster {
    size: f64,
    residual: f64,
}

impl Cluster {
    fn join(&mut self, other: Self) {
        self.size += other.size;
        self.residual += other.residual;
    }
}

/// How far the rate moves when each cluster is left out in turn.
#[derive(Clone, Copy)]
struct Jackknife {
    votes: f64,
    clusters: usize,
    squared_moves: f64,
    squared_sizes: f64,
}

impl Jackknife {
    fn new(votes: usize) -> Self {
        Self { votes: votes as f64, clusters: 0, squared_moves: 0.0, squared_sizes: 0.0 }
    }

    fn leave_out(&mut self, cluster: Cluster) {
        self.clusters += 1;
        self.squared_sizes += cluster.size * cluster.size;
        if cluster.size < self.votes {
            self.squared_moves += (cluster.residual / (self.votes - cluster.size)).powi(2);
        }
    }

    fn variance(&self) -> f64 {
        self.squared_moves * (self.clusters - 1) as f64 / self.clusters as f64
    }

    /// Clusters of unequal size count as fewer (Kish 1965). A lone cluster sets no limit: nothing varies with it.
    fn freedom(&self) -> Option<f64> {
        let equal_clusters = self.votes * self.votes / self.squared_sizes;
        (self.clusters > 1).then(|| (equal_clusters - 1.0).max(MIN_FREEDOM))
    }
}
