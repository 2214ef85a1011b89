//! The results, as pages and as documents.
//!
//! `sections` turns a report into paragraphs, tables and charts once; `output` writes those in each format.

mod blocks;
pub mod chart;
mod disagreements;
mod numbers;
mod output;
mod page;
mod sections;

pub use disagreements::DisagreementsPage;
pub use output::{html, latex, text};
pub use page::ResultsPage;
pub use sections::{Part, caveats, chart_named, finding, methods};
