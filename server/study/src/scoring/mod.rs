//! The texts that metrics read, and the scores that they leave.

mod scores;
mod texts;
mod trials;

pub use scores::{Score, Signature};
pub use texts::{Article, Pages, Summary};
pub use trials::Trial;
