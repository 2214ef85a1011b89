//! Writing the human summaries.

use super::corpus::Article;
use crate::presentation::shown_characters;

/// NorSumm's limit, spaces included.
pub const SUMMARY_CHARACTERS: usize = 700;

#[derive(Debug, Clone)]
pub struct NewWriter {
    pub name: String,
    /// The language, or written standard, that they write in.
    pub language: String,
    pub translates_only: bool,
}

#[derive(Debug, Clone)]
pub struct WriterEntry {
    pub id: i64,
    pub name: String,
    pub language: String,
    pub translates_only: bool,
    pub has_link: bool,
    pub progress: Progress,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub summaries: Share,
    pub translations: Share,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub done: i64,
    pub all: i64,
}

/// A task's id is that of the article to summarise, or of the summary to translate.
#[derive(Debug, Clone)]
pub struct TaskEntry {
    pub id: i64,
    pub is_translation: bool,
    pub has_draft: bool,
    /// The article's title, or how it begins.
    pub opening: String,
    pub article_language: String,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub id: i64,
    pub article: Article,
    /// The language to write in.
    pub language: String,
    pub source: Option<Source>,
    pub draft: String,
}

/// A summary to translate. Its author is not named.
#[derive(Debug, Clone)]
pub struct Source {
    pub body: String,
    pub language: String,
}

impl Task {
    /// A faithful translation may come out a little longer than its source.
    pub fn limit(&self) -> usize {
        let source = self.source.as_ref().map_or(0, |source| source.body.chars().count());
        SUMMARY_CHARACTERS.max(source + source / 10)
    }

    /// Why the draft cannot be handed in, if it cannot.
    pub fn problem(&self) -> Option<String> {
        let (characters, limit) = (self.draft.chars().count(), self.limit());
        if shown_characters(&self.draft) == 0 {
            return Some("there is no text to hand in".into());
        }
        (characters > limit)
            .then(|| format!("the text has {characters} characters, and the limit is {limit}. It is saved as a draft"))
    }
}

/// Nynorsk for Bokmål, and the reverse.
pub fn other_standard(language: &str) -> Option<&'static str> {
    match language {
        "nb" => Some("nn"),
        "nn" => Some("nb"),
        _ => None,
    }
}
