//! DeBERTa's disentangled attention (He et al. 2021): queries and keys also meet an embedding of their distance.

use candle_core::{D, Tensor};
use rten_tensor::{Matrix, MatrixLayout};

use super::{checkpoint::Checkpoint, config::Config};
use crate::files::Result;
use crate::ops::{Linear, ScoreBias, columns, floats, multiply};

/// The embeddings of distances, which all blocks share.
pub struct Distances {
    table: Tensor,
    /// The table's row for each value of `query − key`, from `1 − window` to `window − 1`.
    rows: Vec<u32>,
}

impl Distances {
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let config = &checkpoint.config;
        let (buckets, window) = (config.deberta.position_buckets, config.window() as i64);
        let mut table = checkpoint.tensor("encoder.rel_embeddings.weight")?.narrow(0, 0, 2 * buckets as usize)?;
        if checkpoint.has("encoder.LayerNorm.weight") {
            table = checkpoint.norm("encoder.LayerNorm")?.forward(&table)?;
        }
        let farthest = Some(config.deberta.max_relative_positions).filter(|&most| most > 0).unwrap_or(window);
        let row = |distance| (bucket(distance, buckets / 2, farthest) + buckets).clamp(0, 2 * buckets - 1) as u32;
        Ok(Self { table, rows: (1 - window..window).map(row).collect() })
    }

    /// A block projects the distances with its own weights, which no input changes.
    pub fn bias(&self, query_key_value: &Linear, config: &Config) -> Result<RelativeBias> {
        let projected = query_key_value.forward(&self.table)?;
        let by_head = |part: usize| {
            let width = config.hidden_size;
            let scaled = (projected.narrow(1, part * width, width)? * f64::from(config.score_scale()))?;
            scaled.reshape((self.table.dim(0)?, config.num_attention_heads, ()))?.permute((1, 2, 0))?.contiguous()
        };
        Ok(RelativeBias { queries: by_head(0)?, keys: by_head(1)?, rows: self.rows.clone() })
    }
}

/// Distances up to `exact` keep their value, and longer ones share buckets on a logarithmic scale.
fn bucket(distance: i64, exact: i64, farthest: i64) -> i64 {
    if distance.abs() <= exact {
        return distance;
    }
    let share = (distance.abs() as f32 / exact as f32).ln() / ((farthest - 1) as f32 / exact as f32).ln();
    ((share * (exact - 1) as f32).ceil() as i64 + exact) * distance.signum()
}

pub struct RelativeBias {
    /// Both `[heads, head width, distances]`, and already scaled.
    queries: Tensor,
    keys: Tensor,
    rows: Vec<u32>,
}

impl RelativeBias {
    /// The rows for the distances within a sequence; query `q` and key `k` use item `length − 1 + q − k`.
    fn rows_within(&self, length: usize) -> &[u32] {
        &self.rows[self.rows.len() / 2 + 1 - length..][..2 * length - 1]
    }
}

impl ScoreBias for RelativeBias {
    fn add_to(&self, scores: &mut [f32], head: usize, queries: Matrix, keys: Matrix) -> candle_core::Result<()> {
        let length = queries.rows();
        let rows = self.rows_within(length);
        let used = rows[0] as usize..rows[rows.len() - 1] as usize + 1;
        let (_, size, distances) = self.keys.dims3()?;
        let against = |content, table: &Tensor| {
            multiply(content, columns(&floats(table)?, distances, head * size..(head + 1) * size, used.clone()), 1.0)
        };
        let (by_query, by_key) = (against(queries, &self.keys)?, against(keys, &self.queries)?);
        for (query, (scores, by_query)) in scores.chunks_mut(length).zip(by_query.chunks(used.len())).enumerate() {
            let keys = rows[query..query + length].iter().rev().zip(by_key.chunks(used.len()));
            for (score, (&row, by_key)) in scores.iter_mut().zip(keys) {
                let column = row as usize - used.start;
                *score += by_query[column] + by_key[column];
            }
        }
        Ok(())
    }

    fn tensor(&self, queries: &Tensor, keys: &Tensor) -> candle_core::Result<Tensor> {
        let (heads, length, _) = queries.dims3()?;
        let rows = self.rows_within(length);
        let index = Tensor::from_iter(rows.windows(length).flat_map(|row| row.iter().rev().copied()), keys.device())?;
        let index = index.reshape((length, length))?.broadcast_left(heads)?;
        let by_query = queries.matmul(&self.keys)?.gather(&index.contiguous()?, D::Minus1)?;
        let by_key = keys.matmul(&self.queries)?.gather(&index.t()?.contiguous()?, D::Minus1)?;
        by_query + by_key.t()?
    }
}
