//! A request for model summaries, and what each summary keeps of it.

mod built_in;
mod decoding;
mod endpoint;
mod prompts;

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

pub use decoding::{DEFAULT_MAX_TOKENS, Decoding};
pub use endpoint::{Api, Endpoint};
pub use prompts::{ARTICLE, Prompt, PromptSet};

use crate::keyword::keyword_enum;

const MAX_NAME_CHARACTERS: usize = 200;
const MAX_MODELS: usize = 100;
const MAX_PROMPTS: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The system that its summaries are stored under.
    pub name: String,
    /// A hub name, an absolute path, or the endpoint's name for the model.
    pub source: String,
}

impl Model {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), source: name.to_owned() }
    }
}

/// Every model gets every prompt on every article.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GenerateRequest {
    pub models: Vec<Model>,
    pub prompts: Vec<Prompt>,
    /// Where the models run, if not on this machine.
    pub endpoint: Option<Endpoint>,
    pub decoding: Decoding,
    /// Keeps to the articles in this language.
    pub article_language: Option<String>,
    /// Keeps to so many articles, taken in the order of their names.
    pub limit: Option<NonZeroU32>,
}

impl GenerateRequest {
    /// The first thing wrong with this request, in words for the organiser.
    pub fn problem(&self) -> Option<String> {
        if !(1..=MAX_MODELS).contains(&self.models.len()) || !(1..=MAX_PROMPTS).contains(&self.prompts.len()) {
            return Some(format!("a run takes 1 to {MAX_MODELS} models and 1 to {MAX_PROMPTS} prompts"));
        }
        if let Some(name) = repeated(self.models.iter().map(|model| &model.name)) {
            return Some(format!("two models are both named {name:?}"));
        }
        if let Some((name, _)) = repeated(self.prompts.iter().map(|prompt| (&prompt.name, &prompt.language))) {
            return Some(format!("the prompt {name:?} is given twice"));
        }
        let Decoding { beams, no_repeat_ngram, min_tokens, context, .. } = self.decoding;
        if self.endpoint.is_some() && (beams > 1 || no_repeat_ngram > 0 || min_tokens > 0 || context.is_some()) {
            return Some("--beams, --no-repeat-ngram, --min-tokens and --context are for local models alone".into());
        }
        (self.models.iter().find_map(|model| name_problem("model", &model.name)))
            .or_else(|| self.prompts.iter().find_map(Prompt::problem))
            .or_else(|| self.decoding.problem())
    }
}

fn repeated<T: Ord + Copy>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = std::collections::BTreeSet::new();
    items.find(|item| !seen.insert(*item))
}

/// Why `name` cannot name a `what`, if it cannot.
pub fn name_problem(what: &str, name: &str) -> Option<String> {
    let is_bad =
        name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARACTERS || name.contains(char::is_control);
    is_bad.then(|| format!("the name of each {what} must be one line of 1 to {MAX_NAME_CHARACTERS} characters"))
}

keyword_enum! {
    /// Why a summary ends where it does.
    Stop {
        /// The model wrote its end token.
        End = "end",
        TokenLimit = "token_limit",
        /// Only under the noreval preset.
        LineBreak = "line_break",
        /// An endpoint's content filter, or another reason of its own.
        Other = "other",
    }
}

/// All that decides a summary besides its article. One system and prompt never mix two recipes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The hub's commit, a fingerprint of local files, or the endpoint's kind.
    pub revision: String,
    pub template: String,
    pub decoding: Decoding,
}

/// What a generated summary keeps of its making.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    #[serde(flatten)]
    pub recipe: Recipe,
    /// The exact model that an endpoint says it used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub served_by: Option<String>,
    pub stop: Stop,
    /// The prompt was too long for the model, which saw only part of the article.
    pub shortened: bool,
    pub prompt_tokens: Option<u64>,
    pub tokens: Option<u64>,
}
