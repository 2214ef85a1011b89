//! A vector for every token of a text, for BERTScore.

use std::ops::Range;

use rayon::prelude::*;
use tokenizers::{ModelWrapper, Tokenizer};

use super::config::Config;
use super::normalise;
use super::tokens::{Sequence, tokenizer};
use super::transformer::{Output, Transformer};
use crate::files::{Error, ModelFiles, Notify, Result};
use crate::ops::{Precision, columns, multiply};

/// The blocks that bert-score 0.3.13 chose on WMT16.
const TUNED_LAYERS: &[(&str, usize)] = &[
    ("bert-base-multilingual-cased", 9),
    ("bert-base-uncased", 9),
    ("bert-large-uncased", 18),
    ("bert-base-chinese", 8),
    ("distilbert-base-multilingual-cased", 5),
    ("distilbert-base-uncased", 5),
    ("distilroberta-base", 5),
    ("roberta-base", 10),
    ("roberta-large", 17),
    ("roberta-large-mnli", 19),
    ("xlm-roberta-base", 9),
    ("xlm-roberta-large", 17),
    ("deberta-v3-xsmall", 10),
    ("deberta-v3-small", 4),
    ("deberta-v3-base", 9),
    ("deberta-v3-large", 12),
    ("mdeberta-v3-base", 10),
];

/// bert-score's block for the model, or else the one three quarters of the way up.
pub fn default_layer(files: &ModelFiles) -> Result<usize> {
    let name = files.name().split('@').next().and_then(|name| name.trim_end_matches('/').rsplit('/').next());
    let tuned = TUNED_LAYERS.iter().find(|(model, _)| name == Some(model)).map(|(_, layer)| *layer);
    Ok(tuned.unwrap_or((3 * Config::read(files)?.num_hidden_layers).div_ceil(4)))
}

pub struct TokenVectors {
    pub ids: Vec<u32>,
    /// A row of length 1 for each token.
    values: Vec<f32>,
}

impl TokenVectors {
    /// A row for each of this text's tokens, and a column for each of the other's.
    pub fn cosines(&self, other: &Self) -> Result<Vec<f32>> {
        let width = self.values.len() / self.ids.len();
        let [mine, theirs] = [self, other].map(|text| columns(&text.values, width, 0..text.ids.len(), 0..width));
        Ok(multiply(mine, theirs.transposed(), 1.0)?)
    }
}

pub struct TokenEncoder {
    transformer: Transformer,
    tokenizer: Tokenizer,
}

impl TokenEncoder {
    /// Gives the output of block `layer`. With `cut`, a text ends where the model's window does.
    pub fn load(files: &ModelFiles, layer: usize, cut: bool, precision: Precision, notify: Notify) -> Result<Self> {
        let config = Config::read(files)?;
        if layer > config.num_hidden_layers {
            let (model, layers) = (files.name(), config.num_hidden_layers);
            return Err(Error::Invalid(format!("{model} has no layer {layer}: choose one from 0 to {layers}")));
        }
        let (tokenizer, transformer) = rayon::join(
            || tokenizer(files, &config, cut.then(|| config.window()), notify),
            || Transformer::load(files, config.clone(), layer, precision),
        );
        Ok(Self { transformer: transformer?, tokenizer: tokenizer? })
    }

    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        let text = text.trim();
        // In RoBERTa's vocabulary a word includes the space before it.
        let needs_space = matches!(self.tokenizer.get_model(), ModelWrapper::BPE(_)) && !text.is_empty();
        let text = if needs_space { format!(" {text}") } else { text.to_owned() };
        Ok(self.tokenizer.encode_fast(text, true)?.get_ids().to_vec())
    }

    pub fn encode(&self, texts: &[&str]) -> Result<Vec<TokenVectors>> {
        let texts: Vec<Vec<u32>> = texts.par_iter().map(|text| self.ids(text)).collect::<Result<_>>()?;
        let config = &self.transformer.checkpoint.config;
        let (mut sequences, mut kept) = (Vec::new(), Vec::new());
        for (text, ids) in texts.iter().enumerate() {
            for Window { read, keep } in windows(ids.len(), config.window()) {
                let ids = [&ids[..1], &ids[read], &ids[ids.len() - 1..]].concat();
                sequences.push(Sequence { segments: vec![0; ids.len()], ids });
                kept.push((text, keep));
            }
        }
        let width = config.hidden_size;
        let encoded = self.transformer.run(&sequences, Output::EveryToken, |hidden, lengths| {
            let mut values = hidden.flatten_all()?.to_vec1::<f32>()?;
            values.par_chunks_mut(width).for_each(normalise);
            let mut rest = values.as_slice();
            Ok(lengths.iter().filter_map(|length| Some(rest.split_off(..length * width)?.to_vec())).collect())
        })?;
        let mut vectors: Vec<_> = texts.into_iter().map(|ids| TokenVectors { ids, values: Vec::new() }).collect();
        for (values, (text, keep)) in encoded.into_iter().zip(kept) {
            vectors[text].values.extend_from_slice(&values[keep.start * width..keep.end * width]);
        }
        Ok(vectors)
    }
}

struct Window {
    /// The text's tokens that go between the start and the end token.
    read: Range<usize>,
    /// The window's rows that stand for the text.
    keep: Range<usize>,
}

/// Windows overlap by at least a quarter, and each token is taken from the one that gives it context on both sides.
fn windows(tokens: usize, window: usize) -> Vec<Window> {
    let (size, slack) = (window.min(tokens) - 2, tokens.saturating_sub(window));
    let steps = slack.div_ceil((size * 3 / 4).max(1));
    let start = |step: usize| slack * step / steps.max(1);
    let handover = |step: usize| 1 + (start(step - 1) + size + start(step)) / 2;
    let window = |step: usize| {
        let first = if step == 0 { 0 } else { handover(step) };
        let end = if step == steps { tokens } else { handover(step + 1) };
        Window { read: 1 + start(step)..1 + start(step) + size, keep: first - start(step)..end - start(step) }
    };
    (0..=steps).map(window).collect()
}
