//! From token ids to the first block's input.

use candle_core::Tensor;

use super::{checkpoint::Checkpoint, tokens::Sequence};
use crate::files::Result;
use crate::ops::Norm;

const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";

/// The table of words stays in the file: it is most of a multilingual model, and a study uses few of its rows.
pub struct Embeddings {
    words: String,
    positions: Option<Tensor>,
    segments: Option<Tensor>,
    norm: Norm,
}

impl Embeddings {
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let has_positions = checkpoint.config.deberta.position_biased_input.unwrap_or(true);
        Ok(Self {
            words: checkpoint.name_of("embeddings.word_embeddings.weight"),
            positions: has_positions.then(|| checkpoint.tensor("embeddings.position_embeddings.weight")).transpose()?,
            segments: checkpoint.has(SEGMENTS).then(|| checkpoint.tensor(SEGMENTS)).transpose()?,
            norm: checkpoint.norm("embeddings.LayerNorm")?,
        })
    }

    pub fn forward(&self, checkpoint: &Checkpoint, batch: &[Sequence]) -> Result<Tensor> {
        let ids: Vec<u32> = batch.iter().flat_map(|sequence| &sequence.ids).copied().collect();
        let mut sum = checkpoint.weights.rows(&self.words, &ids)?;
        let rows = |table: &Tensor, rows: Vec<u32>| table.index_select(&Tensor::new(rows, table.device())?, 0);
        if let Some(table) = &self.positions {
            let first = checkpoint.config.first_position() as u32;
            let positions = batch.iter().flat_map(|sequence| first..first + sequence.ids.len() as u32);
            sum = (sum + rows(table, positions.collect())?)?;
        }
        if let Some(table) = &self.segments {
            let last = table.dim(0)?.saturating_sub(1) as u32;
            let segments = batch.iter().flat_map(|sequence| &sequence.segments).map(|&segment| segment.min(last));
            sum = (sum + rows(table, segments.collect())?)?;
        }
        Ok(self.norm.forward(&sum)?)
    }
}
