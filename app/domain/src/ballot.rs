//! All that an evaluator learns.
