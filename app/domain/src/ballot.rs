//! All that an evaluator's browser learns, and all that it sends. Who wrote which side stays in the database.

use serde::Deserialize;

use crate::keyword::keyword_enum;
use crate::{BallotId, Choice, Criterion, Fault};

pub const MAX_COMMENT_CHARACTERS: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub struct Ballot {
    pub ticket: Ticket,
    /// Counts from 1, and passes over skipped ballots.
    pub number: u32,
    /// How many ballots this evaluator can get.
    pub total: u32,
    /// The vote before this ballot, if it can be undone.
    pub undo: Option<Ticket>,
    pub article: ArticleText,
    pub language: String,
    pub sides: [String; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub struct ArticleText {
    pub title: String,
    pub paragraphs: Vec<String>,
    pub language: String,
}

/// Names a ballot as it stood when it was shown. An undo makes earlier tickets void.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Ticket {
    pub ballot: BallotId,
    pub revision: i64,
}

impl std::fmt::Display for Ticket {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.ballot, self.revision)
    }
}

impl TryFrom<String> for Ticket {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (ballot, revision) = text.split_once('.').unwrap_or_default();
        Ok(Self { ballot: BallotId(ballot.parse()?), revision: revision.parse()? })
    }
}

/// The ballot's form, as it is posted.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Answer {
    pub ticket: Ticket,
    pub choice: Choice,
    /// In a stepwise study, the question that was asked.
    pub criterion: Option<Criterion>,
    #[serde(default)]
    pub faults_a: Vec<Fault>,
    #[serde(default)]
    pub faults_b: Vec<Fault>,
    #[serde(default)]
    pub comment: String,
    /// Measured by the browser, where scripts run.
    pub seconds: Option<f64>,
}

impl Answer {
    pub fn new(ticket: Ticket, choice: Choice) -> Self {
        let (faults_a, faults_b, comment) = Default::default();
        Self { ticket, choice, criterion: None, faults_a, faults_b, comment, seconds: None }
    }
}

keyword_enum! {
    SkipReason {
        Language = "language",
        Distressing = "distressing",
        Broken = "broken",
        Other = "other",
    }
}

keyword_enum! {
    /// What became of something that an evaluator sent.
    Outcome {
        /// It is on disk, from this request or from an earlier copy of it.
        Saved = "saved",
        /// The ballot has a different answer already, or has been undone since.
        Superseded = "superseded",
        Closed = "closed",
        /// It was no answer that this evaluator's ballot offers.
        Refused = "refused",
    }
}

/// A recruitment service's name for an evaluator.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParticipantId(String);

impl ParticipantId {
    const MAX_LENGTH: usize = 100;

    /// Takes only characters that need no escaping anywhere, which also keeps e-mail addresses out.
    pub fn parse(id: &str) -> Option<Self> {
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        (is_plain && (1..=Self::MAX_LENGTH).contains(&id.len())).then(|| Self(id.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The articles that a study has pairs for, grouped by the languages of those pairs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Offer(pub Vec<(Vec<String>, u32)>);

impl Offer {
    pub fn languages(&self) -> Vec<String> {
        let mut languages: Vec<String> = self.0.iter().flat_map(|group| group.0.clone()).collect();
        languages.sort();
        languages.dedup();
        languages
    }

    pub fn articles_in(&self, languages: &[String]) -> u32 {
        let readable = self.0.iter().filter(|group| group.0.iter().any(|language| languages.contains(language)));
        readable.map(|group| group.1).sum()
    }
}
