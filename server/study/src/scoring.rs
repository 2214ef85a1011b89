//! Storing scores.
