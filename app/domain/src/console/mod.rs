//! What the organiser's pages show.

use crate::StudyState;

/// What the frame around a study's pages shows.
#[derive(Debug, Clone)]
pub struct Frame {
    pub organiser: String,
    pub study: String,
    /// The study's overview. Its other pages lie beneath.
    pub path: String,
    pub state: StudyState,
}

#[derive(Debug, Clone)]
pub struct StudyEntry {
    pub name: String,
    pub path: String,
    pub state: StudyState,
    pub articles: i64,
    pub votes: i64,
}
