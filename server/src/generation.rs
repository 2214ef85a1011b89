//! The job that generates summaries.
