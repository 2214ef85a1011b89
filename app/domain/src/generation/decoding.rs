use serde::{Deserialize, Serialize};

/// The NorSumm benchmark's limit.
pub const DEFAULT_MAX_TOKENS: u32 = 256;
const MOST_TOKENS: u32 = 32_768;
const MOST_BEAMS: u32 = 16;

/// How a model's text is chosen. The default is greedy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decoding {
    pub max_tokens: u32,
    /// The model may not end its text before so many tokens.
    pub min_tokens: u32,
    /// The most tokens that the model is given room for, if not what its own files say.
    pub context: Option<u32>,
    /// Above 0, tokens are sampled.
    pub temperature: f64,
    pub top_p: f64,
    pub seed: u32,
    pub beams: u32,
    /// Beams are ranked by their log-probability over their length to this power.
    pub length_penalty: f64,
    /// No run of so many tokens is written twice; 0 allows all.
    pub no_repeat_ngram: u32,
    /// Leaves out the model's chat template.
    pub raw: bool,
    /// Follows the NorSumm authors' harness: no chat template, a stop at the first line break,
    /// and a prompt that is too long cut from the left.
    pub noreval: bool,
}

impl Default for Decoding {
    fn default() -> Self {
        Self {
            max_tokens: DEFAULT_MAX_TOKENS,
            min_tokens: 0,
            context: None,
            temperature: 0.0,
            top_p: 1.0,
            seed: 0,
            beams: 1,
            length_penalty: 1.0,
            no_repeat_ngram: 0,
            raw: false,
            noreval: false,
        }
    }
}

impl Decoding {
    pub fn uses_chat(&self) -> bool {
        !self.raw && !self.noreval
    }

    pub(super) fn problem(&self) -> Option<String> {
        let rules = [
            ((1..=MOST_TOKENS).contains(&self.max_tokens), format!("the token limit must be from 1 to {MOST_TOKENS}")),
            (self.min_tokens <= self.max_tokens, "the fewest tokens cannot be above the token limit".into()),
            ((0.0..=10.0).contains(&self.temperature), "the temperature must be from 0 to 10".into()),
            (self.top_p > 0.0 && self.top_p <= 1.0, "top-p must be above 0 and at most 1".into()),
            (self.top_p == 1.0 || self.temperature > 0.0, "top-p needs a temperature above 0".into()),
            ((1..=MOST_BEAMS).contains(&self.beams), format!("the number of beams must be from 1 to {MOST_BEAMS}")),
            (self.beams == 1 || self.temperature == 0.0, "choose either beams or a temperature, not both".into()),
            ((-10.0..=10.0).contains(&self.length_penalty), "the length penalty must be from -10 to 10".into()),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, problem)| problem)
    }
}
