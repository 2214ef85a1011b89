//! What the corpus audit shows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A summary sentence with its consistency score. Ranges are in bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub span: Range<usize>,
    pub score: f64,
    /// The article sentences that it was judged by, the best first.
    pub sources: Vec<Range<usize>>,
}
