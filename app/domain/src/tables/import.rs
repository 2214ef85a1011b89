//! What an organiser says about an import, and what it answers.

use serde::{Deserialize, Serialize};

use super::{Layout, Role};
use crate::Kind;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportOptions {
    /// For rows that give none.
    pub language: Option<String>,
    /// Such as `windows-1252`, for text files that are neither UTF-8 nor UTF-16.
    pub encoding: Option<String>,
    /// For a file with one system's output, which it does not name.
    pub system: Option<String>,
    /// Once these are given, every other system of unstated kind is a model.
    pub human: Vec<String>,
    pub model: Vec<String>,
}

/// What an import did or would do. With any problem it does nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ImportReport {
    pub files: Vec<FileReport>,
    pub systems: Vec<SystemReport>,
    pub added: Counts,
    /// What the study had before.
    pub known: Counts,
    pub problems: Vec<String>,
    /// The number of problems past those listed.
    pub unlisted_problems: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FileReport {
    pub name: String,
    /// What it was taken for, such as "a votes table".
    pub shape: String,
    pub rows: u64,
    pub columns: Vec<Column>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    /// None for a shape that is only read.
    pub layout: Option<Layout>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    pub role: Role,
    /// The start of its first value.
    pub example: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SystemReport {
    pub name: String,
    pub kind: Kind,
    pub summaries: u64,
    /// The import cannot go on until the organiser gives its kind.
    pub must_ask: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    pub articles: u64,
    pub summaries: u64,
    pub votes: u64,
    pub scores: u64,
}

impl Counts {
    /// Such as "30 articles and 1 summary"; none when all are 0.
    pub fn in_words(self) -> Option<String> {
        let counts = [
            (self.articles, "article", "articles"),
            (self.summaries, "summary", "summaries"),
            (self.votes, "vote", "votes"),
            (self.scores, "score", "scores"),
        ];
        let phrases: Vec<String> = (counts.into_iter().filter(|(count, ..)| *count > 0))
            .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
            .collect();
        let (last, others) = phrases.split_last()?;
        Some(if others.is_empty() { last.clone() } else { format!("{} and {last}", others.join(", ")) })
    }
}

impl ImportReport {
    const LISTED_PROBLEMS: usize = 200;

    pub fn add_problem(&mut self, problem: String) {
        if self.problems.len() < Self::LISTED_PROBLEMS {
            self.problems.push(problem);
        } else {
            self.unlisted_problems += 1;
        }
    }

    /// The outcome, once the import has run.
    pub fn sentence(&self) -> String {
        if !self.problems.is_empty() {
            return "Nothing was imported.".into();
        }
        let added = self.added.in_words().unwrap_or_else(|| "nothing".into());
        let known = self.known.in_words().map(|known| format!(" The study had {known} of these already."));
        format!("Added {added}.{}", known.unwrap_or_default())
    }

    /// Every problem, one to a line, if there is any.
    pub fn refusal(&self) -> Option<String> {
        let listed = self.problems.join("\n");
        match (self.problems.len(), self.unlisted_problems) {
            (0, _) => None,
            (1, _) => Some(format!("{listed}. {}", self.sentence())),
            (count, 0) => Some(format!("{count} problems:\n{listed}\n{}", self.sentence())),
            (count, more) => {
                Some(format!("the first {count} problems:\n{listed}\nand {more} more. {}", self.sentence()))
            }
        }
    }
}
