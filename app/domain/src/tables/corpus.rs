//! A study's texts on their way out, and the layouts in which they are written.

use serde::{Deserialize, Serialize};

use super::{Format, Role, Withheld};
use crate::{Kind, SummaryId};

#[derive(Debug, Clone, PartialEq)]
pub struct ExportedArticle {
    pub id: String,
    pub language: String,
    pub title: String,
    pub url: String,
    pub text: String,
    /// People's first, then by system, prompt and language.
    pub summaries: Vec<ExportedSummary>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ExportedSummary {
    pub id: SummaryId,
    pub system: String,
    pub kind: Kind,
    pub prompt: String,
    pub language: String,
    pub text: String,
    pub withheld: Option<Withheld>,
    pub generation: Option<String>,
}

/// The shape of a file of summaries, kept so that a part of them can go out as it came in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub syntax: Syntax,
    pub columns: Vec<(String, Holds)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Holds {
    Role(Role),
    SummaryBy(String),
    /// As NorSumm lists them, in this language.
    WritersSummaries(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Syntax {
    Separated(u8),
    JsonLines,
    JsonList,
    Xlsx,
}

impl From<Format> for Syntax {
    fn from(format: Format) -> Self {
        match format {
            Format::Csv => Self::Separated(b','),
            Format::Jsonl => Self::JsonLines,
            Format::Xlsx => Self::Xlsx,
        }
    }
}

impl Syntax {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Separated(b'\t') => "tsv",
            Self::Separated(_) => "csv",
            Self::JsonLines => "jsonl",
            Self::JsonList => "json",
            Self::Xlsx => "xlsx",
        }
    }
}
