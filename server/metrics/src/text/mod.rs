//! Cutting text into sentences, words and stems.

mod abbreviations;
mod sentences;
mod stem;
mod words;

pub(crate) use sentences::unwrap_lines;
pub use sentences::{sentences, span_in};
pub(crate) use stem::Stemmer;
pub use words::words;
pub(crate) use words::{Vocabulary, each_word};

/// `nb` for `nb-NO`.
fn primary_language(tag: &str) -> String {
    tag.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase()
}
