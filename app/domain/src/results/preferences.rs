//! What people chose.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Estimate, MeanScore};
use crate::{Fault, Kind};

/// One side's record. A tie is half a win.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Tally {
    pub comparisons: u64,
    pub wins: u64,
    pub ties: u64,
    /// Also counted among the ties.
    pub both_bad: u64,
    pub losses: u64,
    pub win_rate: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub does_not_cover: Option<&'static str>,
    /// Against a win-rate of one half.
    pub p_value: Option<f64>,
    /// Corrected by Holm's method for the other rows of the same table.
    pub p_adjusted: Option<f64>,
}

impl Tally {
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate {
            comparisons: self.comparisons,
            rate: self.win_rate?,
            ci_low: self.ci_low?,
            ci_high: self.ci_high?,
            does_not_cover: self.does_not_cover,
        })
    }

    /// Whether the side is shown to be the better one, or the worse; `None` when the votes do not settle it.
    pub fn is_better(&self) -> Option<bool> {
        (self.p_adjusted? < 0.05).then_some(self.wins > self.losses)
    }
}

/// Spells out whose wins and losses the human side's tally holds.
pub(super) fn with_sides<S: Serializer>(tally: &Tally, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Sides<'a> {
        human_wins: u64,
        model_wins: u64,
        #[serde(flatten)]
        tally: &'a Tally,
    }
    Sides { human_wins: tally.wins, model_wins: tally.losses, tally }.serialize(serializer)
}

/// The human side's record in a part of the human-against-model votes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Slice {
    /// Empty for the votes with no prompt, or no deciding criterion.
    pub name: String,
    #[serde(flatten, serialize_with = "with_sides")]
    pub tally: Tally,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SystemResult {
    pub system: String,
    pub kind: Kind,
    /// Against every other system.
    #[serde(flatten)]
    pub tally: Tally,
    /// Bradley-Terry, summing to 1 over the systems that have votes.
    pub strength: Option<f64>,
    pub standing: Option<Standing>,
    /// Means over the summaries that evaluators can be shown.
    pub scores: BTreeMap<String, MeanScore>,
    pub summaries: u64,
    pub empty_outputs: u64,
    pub withheld_summaries: u64,
    pub withheld: bool,
    pub faults: BTreeMap<Fault, u64>,
}

/// How sure a system's strength is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Standing {
    pub strength_low: f64,
    pub strength_high: f64,
    pub best_rank: usize,
    pub worst_rank: usize,
    /// From 1. Systems in different groups have no chain of comparisons between them.
    pub group: usize,
}

/// A system's record against one opponent. Each two systems are listed once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Meeting {
    pub system: String,
    pub opponent: String,
    #[serde(flatten)]
    pub tally: Tally,
}

/// Whether the human-against-model question is settled, however often it has been looked at.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Stopping {
    pub preferred: Option<Kind>,
    /// An e-value; 20 settles the question. It takes five evaluators and five articles.
    pub evidence: Option<f64>,
    /// How many votes are worth one independent vote.
    pub design_effect: f64,
    pub votes_needed: Vec<VotesNeeded>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct VotesNeeded {
    /// Between the true win-rate and one half.
    pub difference: f64,
    pub in_all: u64,
    pub still: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Comment {
    pub article_id: String,
    pub system_a: String,
    pub system_b: String,
    pub choice: crate::Choice,
    pub evaluator: String,
    pub comment: String,
}
