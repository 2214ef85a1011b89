//! What an organiser decides about a study.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::ballot::Answer;
use crate::keyword::keyword_enum;
use crate::{Choice, Criterion};

const MAX_TEXT_CHARACTERS: usize = 10_000;

keyword_enum! {
    /// How a ballot records the order of the criteria.
    Mode {
        /// One choice, and optionally the criterion that decided it.
        Quick = "quick",
        /// One criterion at a time, until one shows a difference.
        Stepwise = "stepwise",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The heading that evaluators see. They never see the study's name, which may give its systems away.
    pub title: String,
    pub instructions: String,
    pub contact: String,
    pub consent: String,
    pub content_warning: String,
    /// The time that the welcome promises. By default it is estimated from the number of pairs.
    pub minutes: Option<NonZeroU32>,
    pub mode: Mode,
    /// Offers A and B alone.
    pub forced_choice: bool,
    pub votes_per_pair: Option<NonZeroU32>,
    pub pairs_per_evaluator: Option<NonZeroU32>,
    /// Also sets models against each other.
    pub model_pairs: bool,
    /// The prompts whose summaries go to the vote. A model that has none of them takes part with its best prompt.
    pub voting_prompts: Vec<String>,
    /// One ballot in this many is an attention check.
    pub check_every: Option<NonZeroU32>,
    /// How long an unanswered ballot keeps its pair from others.
    pub hold_minutes: NonZeroU32,
    /// Admits personal links alone.
    pub invitation_only: bool,
    pub completion_code: String,
    pub completion_url: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: String::new(),
            instructions: String::new(),
            contact: String::new(),
            consent: String::new(),
            content_warning: String::new(),
            minutes: None,
            mode: Mode::Quick,
            forced_choice: false,
            votes_per_pair: None,
            pairs_per_evaluator: None,
            model_pairs: false,
            voting_prompts: Vec::new(),
            check_every: None,
            hold_minutes: const { NonZeroU32::new(30).unwrap() },
            invitation_only: false,
            completion_code: String::new(),
            completion_url: String::new(),
        }
    }
}

impl Settings {
    /// The question that follows this answer, when it is a tie in a stepwise study and so not yet a vote.
    pub fn next_question(&self, answer: &Answer) -> Option<Criterion> {
        let goes_on = self.mode == Mode::Stepwise && answer.choice == Choice::Tie;
        answer.criterion.unwrap_or(Criterion::Relevance).next().filter(|_| goes_on)
    }

    /// How many ballots an evaluator gets, out of the articles that they can read.
    pub fn ballots_out_of(&self, articles: u32) -> u32 {
        self.pairs_per_evaluator.map_or(articles, |limit| articles.min(limit.get()))
    }

    /// The first thing wrong with these settings, in words for the organiser.
    pub fn problem(&self) -> Option<String> {
        let texts = [
            ("title", &self.title),
            ("instructions", &self.instructions),
            ("contact", &self.contact),
            ("consent text", &self.consent),
            ("content warning", &self.content_warning),
            ("completion code", &self.completion_code),
            ("completion address", &self.completion_url),
        ];
        if let Some((name, _)) = texts.iter().find(|(_, text)| text.chars().count() > MAX_TEXT_CHARACTERS) {
            return Some(format!("the {name} may hold at most {MAX_TEXT_CHARACTERS} characters"));
        }
        let url = &self.completion_url;
        let is_web_address =
            (url.starts_with("https://") || url.starts_with("http://")) && url.chars().all(|c| c.is_ascii_graphic());
        if !url.is_empty() && !is_web_address {
            return Some(format!("the completion address {url:?} must start with https:// and hold no spaces"));
        }
        if self.check_every.is_some_and(|every| every.get() == 1) {
            return Some("with an attention check on every ballot, no vote would count; choose 2 or more".into());
        }
        None
    }
}
