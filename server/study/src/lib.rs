//! Blindpair's use cases, each with its SQL. Pages and commands call the same ones.

pub mod accounts;
pub mod backup;
pub mod console;
pub mod corpus;
mod db;
pub mod design;
mod error;
pub mod export;
pub mod generation;
pub mod jobs;
mod random;
pub mod results;
pub mod scoring;
pub mod site;
mod study;
pub mod voting;

pub use db::Db;
pub use error::{Error, Result};
pub use study::Study;
