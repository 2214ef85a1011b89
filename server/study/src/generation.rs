//! Storing generated summaries.
