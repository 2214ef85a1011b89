//! The pages that evaluators see. They are given nothing that tells who wrote a summary.

mod about;
mod ballot;
mod choices;
mod ending;
mod frame;
mod welcome;

pub use about::AboutPage;
pub use ballot::{BallotPage, BallotSheet};
pub use ending::{NoticePage, ThanksPage};
pub use frame::Venue;
pub use welcome::WelcomePage;
