//! A request for model summaries.
