//! A study's results.
