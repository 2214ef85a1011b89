//! The corpus as the organiser browses it.

use crate::{ArticleId, Kind, SummaryId, SystemId};

pub const ARTICLES_PER_PAGE: usize = 25;

#[derive(Debug, Clone)]
pub struct ArticleList {
    /// How many there are on all pages.
    pub total: usize,
    pub articles: Vec<ArticleEntry>,
}

#[derive(Debug, Clone)]
pub struct ArticleEntry {
    pub id: ArticleId,
    pub name: String,
    pub title: String,
    pub language: String,
    /// A run of words, each with whether the search matched it.
    pub excerpt: Vec<(String, bool)>,
    pub summaries: i64,
}

#[derive(Debug, Clone)]
pub struct Article {
    pub name: String,
    pub title: String,
    pub language: String,
    pub body: String,
}

#[derive(Debug, Clone)]
pub struct SummaryDetail {
    pub id: SummaryId,
    pub system: String,
    pub kind: Kind,
    pub prompt: String,
    pub language: String,
    pub body: String,
    /// The length that an evaluator sees.
    pub characters: i64,
    pub withheld: bool,
    pub system_withheld: bool,
    pub votes: i64,
    /// Each metric's value under its newest signature, the best over the references.
    pub scores: Vec<(String, f64)>,
    pub flags: Vec<&'static str>,
}

#[derive(Debug, Clone)]
pub struct SystemEntry {
    pub id: SystemId,
    pub name: String,
    pub kind: Kind,
    pub withheld: bool,
    pub summaries: i64,
    pub empty: i64,
    pub withheld_summaries: i64,
}

/// One system's summaries in one language. Empty outputs are left out.
#[derive(Debug, Clone, PartialEq)]
pub struct Lengths {
    pub system: String,
    pub kind: Kind,
    pub language: String,
    pub summaries: usize,
    pub sentences: usize,
    pub words: usize,
    pub characters: usize,
    /// The least, the three quartiles and the greatest, in words.
    pub spread: [f64; 5],
}
