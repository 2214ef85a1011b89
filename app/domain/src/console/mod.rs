//! What the organiser's and the writer's pages show.

pub mod corpus;
mod fields;
pub mod import_form;
mod settings_form;
pub mod writing;

pub use fields::Fields;

use crate::StudyState;

pub const MIN_PASSWORD_CHARACTERS: usize = 12;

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

#[derive(Debug, Clone)]
pub struct Team {
    pub owner: String,
    pub colleagues: Vec<String>,
    pub invitations: Vec<Invitation>,
}

#[derive(Debug, Clone)]
pub struct Invitation {
    pub id: i64,
    pub note: String,
}

#[derive(Debug, Clone, Copy)]
pub struct Standing {
    pub articles: i64,
    pub human_summaries: i64,
    pub model_summaries: i64,
    pub metrics: i64,
    pub votes: i64,
    pub evaluators: i64,
    pub simulated_votes: i64,
    pub votes_last_hour: i64,
}

/// An answer that, for a large study, may be missing or behind while it is worked out in the background.
#[derive(Debug, Clone)]
pub struct Latest<T> {
    pub value: Option<T>,
    pub is_current: bool,
}

impl<T> Latest<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Latest<U> {
        Latest { value: self.value.map(change), is_current: self.is_current }
    }
}
