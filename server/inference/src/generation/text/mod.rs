//! Between text and a model's tokens.

mod chat;
mod gguf;
mod sentencepiece;

use serde::Deserialize;
use serde_json::Value;
use tokenizers::Tokenizer;

use chat::ChatTemplate;

use super::Settings;
use crate::files::{Error, ModelFiles, Result};

/// Far more than any real token takes. It spares the tokenizer the part of a huge article that cannot fit.
const MOST_BYTES_IN_TOKEN: usize = 64;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    chat: Option<ChatTemplate>,
    /// The tokens by which the model ends its text.
    pub ends: Vec<u32>,
}

pub struct Prompt {
    pub tokens: Vec<u32>,
    /// Part of it was left out, to fit the model.
    pub shortened: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Ids {
    One(u32),
    Many(Vec<u32>),
}

impl Vocabulary {
    pub fn from_files(files: &ModelFiles, config: &Value) -> Result<Self> {
        let tokenizer = sentencepiece::from_files(files)?.map_or_else(|| files.tokenizer(), Ok)?;
        let settings: Value = files.optional_json("tokenizer_config.json")?.unwrap_or_default();
        let special = |name: &str| settings[name].as_str().or(settings[name]["content"].as_str()).unwrap_or_default();
        let chat = chat::source(files, &settings)?
            .map(|source| ChatTemplate::new(source, special("bos_token"), special("eos_token")));
        let generation: Value = files.optional_json("generation_config.json")?.unwrap_or_default();
        let mut ends = match [&generation, config].iter().find_map(|file| Ids::deserialize(&file["eos_token_id"]).ok())
        {
            Some(Ids::One(id)) => vec![id],
            Some(Ids::Many(ids)) => ids,
            None => Vec::new(),
        };
        // Many tuned models name the token that ends a turn only here.
        ends.extend(tokenizer.token_to_id(special("eos_token")).filter(|id| !ends.contains(id)));
        Ok(Self { tokenizer, chat, ends })
    }

    pub fn decode(&self, tokens: &[u32]) -> Result<String> {
        Ok(self.tokenizer.decode(tokens, true)?)
    }

    fn encode(&self, text: &str, chat: bool) -> Result<Vec<u32>> {
        let encoding = match self.chat.as_ref().filter(|_| chat) {
            // A template writes the special tokens itself.
            Some(template) => self.tokenizer.encode_fast(template.render(text)?, false)?,
            None => self.tokenizer.encode_fast(text, true)?,
        };
        Ok(encoding.get_ids().to_vec())
    }

    /// The prompt that `fill` makes of the article, in at most `room` tokens.
    pub fn fit(
        &self,
        fill: &dyn Fn(&str) -> String,
        article: &str,
        room: usize,
        settings: &Settings,
    ) -> Result<Prompt> {
        let most_bytes = room.saturating_mul(MOST_BYTES_IN_TOKEN);
        if settings.cut_from_left {
            let text = fill(article);
            let tail = &text[text.floor_char_boundary(text.len().saturating_sub(most_bytes))..];
            let mut tokens = self.encode(tail, settings.chat)?;
            let excess = tokens.len().saturating_sub(room);
            return Ok(Prompt { tokens: tokens.split_off(excess), shortened: excess > 0 || tail.len() < text.len() });
        }
        let mut kept = &article[..article.floor_char_boundary(most_bytes)];
        let mut tokens = self.encode(&fill(kept), settings.chat)?;
        if tokens.len() > room {
            let overhead = self.encode(&fill(""), settings.chat)?.len();
            let pieces = self.tokenizer.encode(kept, false)?;
            let mut count = pieces.len();
            // In proportion, since a prompt may hold the article twice. Tokens can merge at the cut, hence the loop.
            while tokens.len() > room {
                count = count * room.saturating_sub(overhead) / tokens.len().saturating_sub(overhead).max(1);
                if count == 0 {
                    return Err(Error::Invalid(format!(
                        "the prompt takes {overhead} tokens without the article, and the model has room for {room}"
                    )));
                }
                kept = article[..article.floor_char_boundary(pieces.get_offsets()[count].0)].trim_end();
                tokens = self.encode(&fill(kept), settings.chat)?;
            }
        }
        Ok(Prompt { tokens, shortened: kept.len() < article.len() })
    }
}
