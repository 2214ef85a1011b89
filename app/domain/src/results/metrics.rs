//! Automatic metrics, beside people and beside each other.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Comment, Estimate};
use crate::Criterion;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct MeanScore {
    pub mean: f64,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub summaries: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MetricResult {
    pub metric: String,
    pub signature: String,
    /// False for a metric that reads the article alone, and for scores imported without their references.
    pub names_references: bool,
    pub pairs_judged: u64,
    /// A side had no score, or the sides had no reference in common.
    pub pairs_not_judged: u64,
    #[serde(flatten)]
    pub accuracy: Accuracy,
    /// Fitted on all articles, for use on new ones. The accuracy uses thresholds fitted on other articles.
    pub tie_threshold: f64,
    /// Over the votes that name the criterion and a winner.
    pub by_criterion: BTreeMap<Criterion, Estimate>,
    pub correlation: Option<Correlation>,
    /// The widest first.
    pub disagreements: Vec<Disagreement>,
}

/// How often a judge answers as people did.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Accuracy {
    /// Over all votes: A, B or a tie.
    pub agreement: Option<Estimate>,
    /// Over the votes that name a winner. A judge that cannot choose gets half.
    pub agreement_without_ties: Option<Estimate>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Baselines {
    pub coin: Accuracy,
    pub longer_wins: Accuracy,
    pub human_wins: Accuracy,
    pub another_person: Accuracy,
}

/// Between systems' win-rates and their mean scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Correlation {
    pub systems: usize,
    pub pearson: f64,
    pub spearman: f64,
    pub kendall: f64,
}

/// A pair on which most people chose one side and the metric the other.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Disagreement {
    pub article_id: String,
    pub language: String,
    pub people_chose: DisputedSide,
    pub metric_chose: DisputedSide,
    pub ties: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DisputedSide {
    pub system: String,
    pub prompt: String,
    pub score: f64,
    pub votes: u32,
}

/// What there is to read about a disagreement. A text is empty when only votes and scores were imported.
#[derive(Debug, Clone, PartialEq)]
pub struct DisputedTexts {
    pub title: String,
    pub article: String,
    pub article_language: String,
    /// People's choice, then the metric's.
    pub summaries: [String; 2],
    pub comments: Vec<Comment>,
}

/// Models' scores over all their outputs, with an empty one as 0.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Benchmark {
    pub grid: Vec<PromptResult>,
    /// For each model that has every language: the mean over languages of its best prompt's scores.
    pub overall: BTreeMap<String, BTreeMap<String, f64>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PromptResult {
    pub model: String,
    pub language: String,
    pub prompt: String,
    /// The model's best prompt in this language.
    pub best: bool,
    pub outputs: u64,
    pub empty_outputs: u64,
    pub scores: BTreeMap<String, f64>,
}

/// One of the ways in which a metric has been computed.
#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub metric: String,
    pub signature: String,
    pub in_use: bool,
}
