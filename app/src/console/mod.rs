//! The organiser's pages.

mod frame;
pub mod parts;
pub mod sign_in;
pub mod studies;

pub use frame::{ConsolePage, StudyPage, Tab};
