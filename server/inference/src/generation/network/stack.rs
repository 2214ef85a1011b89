//! The layers of an encoder or a decoder, run on the tokens of many sequences laid end to end.

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use crate::kernels::{Attention, Backend, Cache, Heads, Matrix, Reader, Rotation};
use crate::ops::{Activation, Norm};

/// The next tokens of one sequence.
pub struct Feed<'a> {
    pub tokens: &'a [u32],
    pub cache: &'a mut Cache,
    /// What the encoder made of the prompt.
    pub memory: Option<&'a Cache>,
    /// How many of the last tokens need an output.
    pub outputs: usize,
}

pub struct Stack {
    pub first_norm: Option<Norm>,
    pub layers: Vec<Layer>,
    pub last_norm: Norm,
    /// Set for rotary positions.
    pub frequencies: Option<Vec<f32>>,
}

pub struct Layer {
    pub norm: Norm,
    /// Gives queries, keys and values, in that order.
    pub project: Matrix,
    /// For each head's query and key.
    pub head_norms: Option<[Norm; 2]>,
    pub attention: Attention,
    pub out: Matrix,
    pub cross: Option<Cross>,
    pub feed_forward: FeedForward,
}

pub struct Cross {
    pub norm: Norm,
    pub queries: Matrix,
    pub keys_and_values: Matrix,
    pub attention: Attention,
    pub out: Matrix,
}

pub struct FeedForward {
    pub norm: Norm,
    /// It reads the layer's input, not what attention made of it.
    pub parallel: bool,
    pub up: Matrix,
    pub activation: Activation,
    /// In a gated layer, what the activated values are multiplied by.
    pub factor: Option<Matrix>,
    pub down: Matrix,
}

impl Stack {
    pub fn heads(&self) -> Heads {
        self.layers[0].attention.heads
    }

    /// Gives the rows that the feeds ask for, if any.
    pub fn forward(&self, mut hidden: Tensor, feeds: &mut [Feed], backend: &Backend) -> Result<Option<Tensor>> {
        let positions: Vec<usize> =
            feeds.iter().flat_map(|feed| feed.cache.length..feed.cache.length + feed.tokens.len()).collect();
        let rotation = self.frequencies.as_ref().map(|rates| Rotation::new(rates, &positions, backend.device()));
        let rotation = rotation.transpose()?;
        if let Some(norm) = &self.first_norm {
            hidden = norm.forward(&hidden)?;
        }
        let (mut queries, wanted) =
            (feeds.iter().map(|feed| feed.tokens.len()).collect::<Vec<_>>(), wanted_rows(feeds));
        for (index, layer) in self.layers.iter().enumerate() {
            let mut projected = layer.project(&hidden, rotation.as_ref(), backend)?;
            // No encoder layer is read again, so they can all use one place.
            let place = if layer.attention.causal { index } else { 0 };
            remember(&projected, feeds, place)?;
            // Of the last layer, most of a prompt's tokens need only their keys and values.
            if index + 1 == self.layers.len() && wanted.len() < positions.len() {
                if wanted.is_empty() {
                    break;
                }
                let rows = Tensor::new(&*wanted, backend.device())?;
                (hidden, projected) = (hidden.index_select(&rows, 0)?, projected.index_select(&rows, 0)?);
                queries = feeds.iter().map(|feed| feed.outputs).collect();
            }
            hidden = layer.finish(&hidden, &projected, feeds, &queries, place)?;
        }
        feeds.iter_mut().for_each(|feed| feed.cache.length += feed.tokens.len());
        (!wanted.is_empty()).then(|| self.last_norm.forward(&hidden)).transpose()
    }
}

fn ends(feeds: &[Feed]) -> Vec<usize> {
    let add = |end: &mut usize, feed: &Feed| {
        *end += feed.tokens.len();
        Some(*end)
    };
    feeds.iter().scan(0, add).collect()
}

fn wanted_rows(feeds: &[Feed]) -> Vec<u32> {
    feeds.iter().zip(ends(feeds)).flat_map(|(feed, end)| (end - feed.outputs) as u32..end as u32).collect()
}

fn remember(projected: &Tensor, feeds: &mut [Feed], place: usize) -> Result<()> {
    let ends = ends(feeds);
    feeds.par_iter_mut().zip(ends).try_for_each(|(feed, end)| {
        feed.cache.write(place, &projected.narrow(0, end - feed.tokens.len(), feed.tokens.len())?)
    })
}

impl Layer {
    fn project(&self, hidden: &Tensor, rotation: Option<&Rotation>, backend: &Backend) -> Result<Tensor> {
        let Heads { queries, keys, width } = self.attention.heads;
        let mut projected = self.project.forward(&self.norm.forward(hidden)?)?;
        if let Some([query_norm, key_norm]) = &self.head_norms {
            let heads = |first: usize, count: usize| projected.narrow(1, first * width, count * width);
            let normed =
                |norm: &Norm, heads: Tensor| norm.forward(&heads.reshape(((), width))?)?.reshape(heads.shape());
            let (new_queries, new_keys) =
                (normed(query_norm, heads(0, queries)?)?, normed(key_norm, heads(queries, keys)?)?);
            projected = Tensor::cat(&[new_queries, new_keys, heads(queries + keys, keys)?.contiguous()?], 1)?;
        }
        rotation.map_or(Ok(projected.clone()), |rotation| rotation.apply(&projected, queries + keys, backend))
    }

    /// `queries` counts each feed's rows.
    fn finish(
        &self,
        input: &Tensor,
        projected: &Tensor,
        feeds: &[Feed],
        queries: &[usize],
        layer: usize,
    ) -> Result<Tensor> {
        let feeds = || feeds.iter().zip(queries.iter().copied());
        let readers: Vec<_> = feeds()
            .map(|(feed, queries)| Reader {
                cache: feed.cache,
                layer,
                queries,
                keys: feed.cache.length + feed.tokens.len(),
            })
            .collect();
        let mut hidden = self.out.forward_onto(&self.attention.forward(projected, &readers)?, input)?;
        if let Some(cross) = &self.cross {
            let readers: Vec<_> = feeds()
                .filter_map(|(feed, queries)| {
                    feed.memory.map(|cache| Reader { cache, layer, queries, keys: cache.length })
                })
                .collect();
            let projected = cross.queries.forward(&cross.norm.forward(&hidden)?)?;
            hidden = cross.out.forward_onto(&cross.attention.forward(&projected, &readers)?, &hidden)?;
        }
        let FeedForward { norm, parallel, up, activation, factor, down } = &self.feed_forward;
        let normed = norm.forward(if *parallel { input } else { &hidden })?;
        down.forward_onto(&up.forward_gated(&normed, *activation, factor.as_ref())?, &hidden)
    }
}
