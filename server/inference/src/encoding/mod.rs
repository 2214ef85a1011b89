//! Text encoders for the metrics: BERT, DistilBERT, RoBERTa, XLM-R and DeBERTa-v3.

mod checkpoint;
mod config;
mod embeddings;
mod entailment;
mod relative;
mod sentence;
mod token_vectors;
mod tokens;
mod transformer;

pub use entailment::Entailment;
pub use sentence::SentenceEncoder;
pub use token_vectors::{TokenEncoder, TokenVectors, default_layer};

/// Scales a vector to length 1, so that dot products are cosines.
fn normalise(vector: &mut [f32]) {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
}
