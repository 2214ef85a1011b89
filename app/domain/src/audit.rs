//! What the corpus audit shows.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::scoring::Metric;
use crate::{Kind, SummaryId};

/// A summary sentence with its consistency score. Ranges are in bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub span: Range<usize>,
    pub score: f64,
    /// The article sentences that it was judged by, the best first.
    pub sources: Vec<Range<usize>>,
}

/// Thresholds are suggested and counted in hundredths.
pub const THRESHOLD_STEPS: usize = 100;
/// Used until evaluators' tags suggest another.
pub const DEFAULT_THRESHOLD: f64 = 0.5;

/// One consistency metric's scores, under its newest signature. Empty outputs are left out.
#[derive(Debug, Clone, Serialize)]
pub struct Consistency {
    pub metric: Metric,
    pub signature: String,
    /// Summaries that have no score yet.
    pub unscored: usize,
    /// People's summaries and models', each named by its kind.
    pub kinds: Vec<Distribution>,
    pub systems: Vec<Distribution>,
    pub lowest: Vec<Scored>,
    pub threshold: f64,
    pub suggestion: Option<Suggestion>,
    pub corpus: Corpus,
}

/// The summaries that a threshold filters: people's, unless there are none or models' are asked for too.
#[derive(Debug, Clone, Serialize)]
pub struct Corpus {
    pub with_models: bool,
    pub summaries: u32,
    #[serde(skip)]
    pub kept: HashSet<SummaryId>,
    /// How many reach each threshold from 0 to 1.
    #[serde(skip)]
    pub kept_by_step: Vec<u32>,
}

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    /// By default the one that evaluators' tags suggest.
    pub threshold: Option<f64>,
    pub with_models: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Distribution {
    pub name: String,
    pub summaries: usize,
    /// Those that reach the threshold.
    pub kept: usize,
    pub p25: f64,
    pub median: f64,
    pub p70: f64,
    pub p75: f64,
    pub iqr: f64,
    /// At even steps from 0 to 1.
    #[serde(skip)]
    pub density: Vec<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Scored {
    #[serde(skip)]
    pub id: SummaryId,
    pub article_id: String,
    pub system: String,
    pub language: String,
    pub value: f64,
    pub summary: String,
}

/// The threshold that best parts the summaries that evaluators tagged as inconsistent from the others that they saw.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    pub threshold: f64,
    pub tagged: usize,
    pub tagged_below: usize,
    pub untagged: usize,
    pub untagged_kept: usize,
}

/// A summary beside its article, sentence by sentence.
#[derive(Debug, Clone, Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub scored: Scored,
    pub article: String,
    pub article_language: String,
    /// Empty for an imported score.
    pub claims: Vec<Claim>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Discrimination {
    pub metric: String,
    pub signature: String,
    pub cases: usize,
    /// The share of cases in which the article's own summary scored above the decoy.
    pub accuracy: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    pub pearson_with_rouge1: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FlagRates {
    pub system: String,
    pub kind: Kind,
    pub empty: usize,
    /// Those that are not empty.
    pub summaries: usize,
    pub flags: Vec<FlagRate>,
}

#[derive(Debug, Clone, Serialize)]
pub struct FlagRate {
    pub flag: &'static str,
    pub rate: Option<f64>,
}

/// All that the `audit` command prints.
#[derive(Debug, Clone, Serialize)]
pub struct Audit {
    pub consistency: Option<Consistency>,
    pub faults: Vec<FlagRates>,
    pub discrimination: Vec<Discrimination>,
}
