//! The evaluators' pages in four languages. Each fills in the whole of [`Messages`], or the build fails.
//!
//! No message may say what kinds of author a pair has.

mod en;
mod nb;
mod nn;
mod uk;

use blindpair_domain::ballot::SkipReason;
use blindpair_domain::{Choice, Criterion, Fault};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Bokmal,
    Nynorsk,
    Ukrainian,
}

impl Locale {
    pub const ALL: [Self; 4] = [Self::English, Self::Bokmal, Self::Nynorsk, Self::Ukrainian];

    /// Reads a BCP 47 tag. Plain Norwegian gets Bokmål.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.split('-').next()?.to_ascii_lowercase().as_str() {
            "no" => Some(Self::Bokmal),
            language => Self::ALL.into_iter().find(|locale| locale.messages().tag == language),
        }
    }

    pub fn messages(self) -> &'static Messages {
        match self {
            Self::English => &en::MESSAGES,
            Self::Bokmal => &nb::MESSAGES,
            Self::Nynorsk => &nn::MESSAGES,
            Self::Ukrainian => &uk::MESSAGES,
        }
    }
}

type Text = &'static str;

pub struct Wording {
    pub name: Text,
    pub meaning: Text,
    /// What a stepwise ballot asks.
    pub question: Text,
}

pub struct Messages {
    pub tag: Text,
    pub own_name: Text,
    pub title: Text,
    pub menu: Text,
    pub page_language: Text,
    pub use_shortcuts: Text,
    pub preview: Text,
    pub leave_preview: Text,

    pub task: Text,
    pub criteria_order: Text,
    pub criterion: fn(Criterion) -> Wording,
    /// From the number of pairs and of minutes.
    pub duration: fn(u32, u32) -> String,
    pub open_ended: Text,
    pub content_warning: Text,
    pub consent: Text,
    pub contact: Text,
    pub privacy: Text,
    pub participant_id_kept: Text,
    pub reading_languages: Text,
    pub start: Text,
    pub agree_and_start: Text,

    pub pair: fn(u32) -> String,
    pub pair_of: fn(u32, u32) -> String,
    pub article: Text,
    pub summary: Text,
    pub show: Text,
    pub which_is_better: Text,
    pub choice: fn(Choice) -> Text,
    pub decided_by: Text,
    pub clear: Text,
    pub notes: Text,
    pub faults_in: Text,
    pub fault: fn(Fault) -> Text,
    pub comment: Text,
    pub notes_go_with_choice: Text,
    pub skip: Text,
    pub why_skip: Text,
    pub skip_reason: fn(SkipReason) -> Text,
    pub undo: Text,

    pub saving: Text,
    pub saved: Text,
    pub retrying: Text,
    pub superseded: Text,
    pub not_saved: Text,

    pub thanks: Text,
    pub votes_saved: fn(u32) -> String,
    pub no_more_pairs: Text,
    pub completion_code: Text,
    pub complete: Text,
    pub undo_last_vote: Text,

    pub about: Text,
    pub back_to_pairs: Text,
    pub other_device: Text,
    pub other_device_how: Text,
    pub withdraw: Text,
    pub withdraw_how: Text,
    pub withdraw_confirm: Text,
    pub withdrawn: Text,

    pub not_open: Text,
    pub closed: Text,
    pub invitation_needed: Text,
    pub participant_id_taken: Text,
    pub link_expired: Text,
    pub cookies_needed: Text,
    pub too_many: Text,
}
