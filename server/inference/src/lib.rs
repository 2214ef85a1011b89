//! Language models and text encoders; no tensor leaves this crate.

pub mod encoding;
pub mod files;
pub mod generation;
mod kernels;
mod ops;

pub use ops::Precision;
