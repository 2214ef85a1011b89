//! A study's tables.
