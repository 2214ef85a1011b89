//! As much of an import as one short transaction writes. It names articles, systems and evaluators, and their ids are
//! looked up when it is applied, so it stays valid whatever happens to the study meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use blindpair_domain::tables::{ScoreRow, VoteRow};
use serde::{Deserialize, Serialize};

/// On SQLite a batch of this weight is written in about 20 ms.
const FULL_WEIGHT: usize = 3 << 19;
/// A row's index entries cost about as much as this many bytes of text.
const ROW_WEIGHT: usize = 2000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Batch {
    pub articles: BTreeMap<String, ArticleChange>,
    pub summaries: Vec<NewSummary>,
    pub summary_languages: Vec<(i64, String)>,
    /// Each with its summaries, where the study has them.
    pub votes: Vec<(VoteRow, [Option<i64>; 2])>,
    pub excluded: BTreeSet<String>,
    pub scores: Vec<ScoreRow>,
    pub vote_links: Vec<VoteLink>,
    pub score_links: Vec<ScoreLink>,
    #[serde(skip)]
    weight: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ArticleChange {
    pub is_new: bool,
    pub language: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub body: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NewSummary {
    pub id: i64,
    pub article: String,
    pub system: String,
    pub prompt: String,
    pub language: String,
    pub characters: i64,
    pub withheld: bool,
    pub generation: Option<String>,
    pub body: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct VoteLink {
    pub id: i64,
    pub prompts: [String; 2],
    pub language: String,
    pub summaries: [Option<i64>; 2],
}

/// Moves a summary's scores from one prompt and language to another.
#[derive(Serialize, Deserialize)]
pub(super) struct ScoreLink {
    pub article: i64,
    pub system: i64,
    pub from: [String; 2],
    pub to: [String; 2],
}

impl Batch {
    pub(super) fn is_empty(&self) -> bool {
        self.weight == 0
    }

    pub(super) fn is_full(&self) -> bool {
        self.weight >= FULL_WEIGHT
    }

    /// The last of the batches, which is a new one if need be.
    pub(super) fn open(batches: &mut Vec<Self>) -> &mut Self {
        if batches.last().is_none_or(Self::is_full) {
            batches.push(Self::default());
        }
        let last = batches.len() - 1;
        &mut batches[last]
    }

    pub(super) fn article(&mut self, name: &str, bytes: usize) -> &mut ArticleChange {
        self.weight += bytes;
        self.articles.entry(name.into()).or_insert_with(|| {
            self.weight += ROW_WEIGHT;
            ArticleChange::default()
        })
    }

    pub(super) fn add_summary(&mut self, summary: NewSummary) {
        self.weight += ROW_WEIGHT + summary.body.len();
        self.summaries.push(summary);
    }

    pub(super) fn set_summary_language(&mut self, id: i64, language: &str) {
        self.weight += ROW_WEIGHT;
        self.summary_languages.push((id, language.into()));
    }

    pub(super) fn add_vote(&mut self, vote: VoteRow, summaries: [Option<i64>; 2]) {
        self.weight += ROW_WEIGHT + vote.comment.len();
        if vote.excluded {
            self.excluded.insert(vote.evaluator.clone());
        }
        self.votes.push((vote, summaries));
    }

    pub(super) fn add_score(&mut self, score: ScoreRow) {
        self.weight += ROW_WEIGHT / 2;
        self.scores.push(score);
    }

    pub(super) fn link_vote(&mut self, link: VoteLink) {
        self.weight += ROW_WEIGHT * 2;
        self.vote_links.push(link);
    }

    pub(super) fn link_score(&mut self, link: ScoreLink) {
        self.weight += ROW_WEIGHT * 4;
        self.score_links.push(link);
    }
}
