//! The corpus audit, as pages and for a terminal.

mod density;
mod pages;
mod sections;
mod sentences;
mod text;

pub use density::density_chart;
pub use pages::{ConsistencyPage, DiscriminationPage, FaultsPage};
pub use sentences::SentencesPage;
pub use text::{explained_text, text};

/// Scores stay fractions here, as thresholds are given.
fn fraction(value: f64) -> String {
    format!("{value:.3}")
}
