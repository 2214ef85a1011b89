//! Language models and text encoders; no tensor leaves this crate.
