//! The use cases that only the organiser's pages have.

pub mod studies;
