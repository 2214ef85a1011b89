//! Words, sentences and summary metrics on plain slices.
