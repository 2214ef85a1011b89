//! One metric's scores, under one signature.

use std::ops::Range;

use blindpair_domain::results::Signature;
use rustc_hash::FxHashMap;

use super::data::{Pair, SummaryKey};
use super::numbers::Numbers;
use super::rows::{ScoreGroup, System, unpack};

struct Score {
    summary: SummaryKey,
    /// Equal for equal references. Having none counts as one more.
    reference: usize,
    value: f64,
}

pub(super) struct Scores {
    pub metric: String,
    pub signature: String,
    pub names_references: bool,
    /// In order of summary.
    scores: Vec<Score>,
    positions: FxHashMap<SummaryKey, Range<usize>>,
}

impl Scores {
    pub fn index(of: Signature, groups: &[ScoreGroup], numbers: &Numbers, systems: &[System]) -> Self {
        let names: FxHashMap<i64, &str> = systems.iter().map(|system| (system.id, system.name.as_str())).collect();
        let mut references = FxHashMap::default();
        let mut scores = Vec::new();
        // An imported table may score a writer against themselves.
        for group in groups.iter().filter(|group| names.get(&group.system_id) != Some(&group.reference.as_str())) {
            let next = references.len();
            let reference = *references.entry(&group.reference).or_insert(next);
            let keys = numbers.summaries(group.system_id, &group.language, &group.prompt, &group.articles);
            let members = keys.into_iter().zip(unpack(&group.scores));
            scores.extend(members.filter_map(|(key, value)| Some(Score { summary: key?, reference, value: value? })));
        }
        scores.sort_unstable_by_key(|score| score.summary);
        let mut positions = FxHashMap::default();
        for (position, score) in scores.iter().enumerate() {
            positions.entry(score.summary).or_insert(position..position).end += 1;
        }
        let names_references = references.keys().any(|name| !name.is_empty());
        Self { metric: of.metric, signature: of.signature, names_references, scores, positions }
    }

    /// Each summary's best score over its references, in order of variant and article.
    pub fn best(&self) -> impl Iterator<Item = (SummaryKey, f64)> {
        let best = |scores: &[Score]| (scores[0].summary, scores.iter().map(|one| one.value).fold(f64::MIN, f64::max));
        self.scores.chunk_by(|a, b| a.summary == b.summary).map(best)
    }

    /// Each side's best score over the references that both have, which leaves out their own writers.
    pub fn of_pair(&self, pair: &Pair) -> Option<[f64; 2]> {
        let [first, second] =
            pair.sides.map(|variant| self.positions.get(&SummaryKey { variant, article: pair.article }));
        let (first, second) = (&self.scores[first?.clone()], &self.scores[second?.clone()]);
        let shared = first.iter().filter_map(|own| {
            second.iter().find(|other| other.reference == own.reference).map(|other| [own.value, other.value])
        });
        shared.reduce(|best, next| [best[0].max(next[0]), best[1].max(next[1])])
    }
}
