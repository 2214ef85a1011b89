//! The texts that metrics read, and the scores that they leave.

pub mod audit;
mod scores;
mod texts;
mod trials;

pub use scores::{Score, Signature};
pub use texts::{Article, Pages, Summary, usual_characters};
pub use trials::{Trial, trials};
