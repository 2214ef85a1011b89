//! Words, sentences and summary metrics on plain slices.

pub mod bertscore;
mod bleu;
mod chrf;
pub mod consistency;
mod decoys;
mod evidence;
mod flags;
mod grams;
mod lcs;
pub mod rouge;
mod text;

pub use bleu::bleu;
pub use chrf::chrf;
pub use decoys::{Decoy, DecoyIndex};
pub use evidence::EvidenceIndex;
pub use flags::{Flag, FlagReader, Flagged};
pub use text::{sentences, span_in, words};

/// The harmonic mean of precision and recall.
fn f1(precision: f64, recall: f64) -> f64 {
    if precision + recall == 0.0 { 0.0 } else { 2.0 * precision * recall / (precision + recall) }
}
