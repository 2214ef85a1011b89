//! SummaC's zero-shot score (Laban et al. 2022), as Bauzha, Kramov and Yavorskyi (2023) define it.

use crate::sentences;

/// About 250 tokens: far above a real sentence, and two fit an encoder's window.
const LONGEST_UNIT_CHARACTERS: usize = 800;

/// A text's sentences, with any endless one in pieces, so that no part of it falls outside the encoder's window.
pub fn units<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    let mut units = Vec::new();
    for mut rest in sentences(text, language) {
        while let Some((limit, _)) = rest.char_indices().nth(LONGEST_UNIT_CHARACTERS) {
            let (piece, tail) = rest.split_at(rest[..limit].rfind(char::is_whitespace).unwrap_or(limit));
            units.push(piece);
            rest = tail.trim_start();
        }
        units.push(rest);
    }
    units
}

/// The article sentence that scores best with a summary sentence; the earliest among equals.
pub fn best_source(scores: impl IntoIterator<Item = f32>) -> Option<(usize, f32)> {
    scores.into_iter().enumerate().reduce(|best, other| if other.1 > best.1 { other } else { best })
}

/// A summary gets the mean of its sentences' scores, and 0 if it has none.
pub fn summary_score(sentence_scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = sentence_scores.len().max(1);
    sentence_scores.fold(0.0, |sum, score| sum + score) / count as f64
}
