//! The job that computes scores.
