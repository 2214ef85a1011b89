//! The stack of blocks that every family shares.

use candle_core::Tensor;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::config::{Config, Family};
use super::embeddings::Embeddings;
use super::relative::{Distances, RelativeBias};
use super::tokens::Sequence;
use crate::files::{ModelFiles, Result};
use crate::ops::{Linear, Norm, Precision, ScoreBias, self_attention};

/// Enough rows to pay for reading the weights from memory, and few enough to keep the activations in the cache.
const CPU_BATCH_TOKENS: usize = 576;
const GPU_BATCH_TOKENS: usize = 8192;

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    EveryToken,
    /// Lets the last block skip most of its work.
    FirstToken,
}

pub struct Transformer {
    pub checkpoint: Checkpoint,
    embeddings: Embeddings,
    blocks: Vec<Block>,
}

impl Transformer {
    /// Loads the first `blocks` blocks.
    pub fn load(files: &ModelFiles, config: Config, blocks: usize, precision: Precision) -> Result<Self> {
        let checkpoint = Checkpoint::open(files, config)?;
        let is_relative = checkpoint.config.model_type == Family::Deberta;
        let distances = is_relative.then(|| Distances::load(&checkpoint)).transpose()?;
        let block = |index| Block::load(&checkpoint, index, distances.as_ref(), precision);
        let blocks = (0..blocks).into_par_iter().map(block).collect::<Result<_>>()?;
        Ok(Self { embeddings: Embeddings::load(&checkpoint)?, blocks, checkpoint })
    }

    /// Encodes the sequences in batches without padding. `finish` turns a batch's rows into a result for each sequence.
    pub fn run<T: Send>(
        &self,
        sequences: &[Sequence],
        output: Output,
        finish: impl Fn(Tensor, &[usize]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let encode = |batch: &[Sequence]| {
            let lengths: Vec<usize> = batch.iter().map(|sequence| sequence.ids.len()).collect();
            let mut hidden = self.embeddings.forward(&self.checkpoint, batch)?;
            for (index, block) in self.blocks.iter().enumerate() {
                let output = if index + 1 == self.blocks.len() { output } else { Output::EveryToken };
                hidden = block.forward(&self.checkpoint.config, hidden, &lengths, output)?;
            }
            finish(hidden, &lengths)
        };
        // A batch to a thread, so that none waits for another at the end of each operation. The operations are parallel
        // too, which lets a thread that has run out of batches help with the last ones.
        let results: Result<Vec<Vec<T>>> = if self.checkpoint.weights.device().is_cpu() {
            batches(sequences, CPU_BATCH_TOKENS).into_par_iter().with_max_len(1).map(encode).collect()
        } else {
            batches(sequences, GPU_BATCH_TOKENS).into_iter().map(encode).collect()
        };
        Ok(results?.into_iter().flatten().collect())
    }
}

/// Batches of about equal size, so that the last is no small remainder.
fn batches(sequences: &[Sequence], budget: usize) -> Vec<&[Sequence]> {
    let total: usize = sequences.iter().map(|sequence| sequence.ids.len()).sum();
    let size = total.div_ceil((total / budget).max(1));
    let mut tokens = 0;
    let ends_batch = |sequence: &Sequence| {
        let before = tokens / size;
        tokens += sequence.ids.len();
        tokens / size > before
    };
    sequences.split_inclusive(ends_batch).collect()
}

struct Block {
    query_key_value: Linear,
    relative: Option<RelativeBias>,
    attention_output: Linear,
    attention_norm: Norm,
    expand: Linear,
    contract: Linear,
    output_norm: Norm,
}

impl Block {
    fn load(
        checkpoint: &Checkpoint,
        index: usize,
        distances: Option<&Distances>,
        precision: Precision,
    ) -> Result<Self> {
        let names = &checkpoint.names;
        let name = |part: &str| format!("{}.{index}.{part}", names.blocks);
        let linear = |part| checkpoint.linear(&[name(part)], precision);
        let query_key_value = checkpoint.linear(&names.query_key_value.map(name), precision)?;
        Ok(Self {
            relative: distances.map(|table| table.bias(&query_key_value, &checkpoint.config)).transpose()?,
            query_key_value,
            attention_output: linear(names.attention_output)?,
            attention_norm: checkpoint.norm(&name(names.attention_norm))?,
            expand: linear(names.expand)?,
            contract: linear(names.contract)?,
            output_norm: checkpoint.norm(&name(names.output_norm))?,
        })
    }

    fn forward(&self, config: &Config, mut input: Tensor, lengths: &[usize], output: Output) -> Result<Tensor> {
        let bias = self.relative.as_ref().map(|bias| bias as &dyn ScoreBias);
        let projected = self.query_key_value.forward(&input)?;
        let mut context = self_attention(&projected, lengths, config.num_attention_heads, config.score_scale(), bias)?;
        if output == Output::FirstToken {
            let starts =
                lengths.iter().scan(0, |start, &length| Some(std::mem::replace(start, *start + length as u32)));
            let starts = Tensor::from_iter(starts, input.device())?;
            (context, input) = (context.index_select(&starts, 0)?, input.index_select(&starts, 0)?);
        }
        let attended = self.attention_norm.forward_sum(&self.attention_output.forward(&context)?, &input)?;
        let expanded = self.expand.forward_activated(&attended, config.hidden_act)?;
        Ok(self.output_norm.forward_sum(&self.contract.forward(&expanded)?, &attended)?)
    }
}
