//! The corpus audit.
