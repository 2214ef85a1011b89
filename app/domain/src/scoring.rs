//! A request for scores.
