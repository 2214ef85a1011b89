//! One sequence's keys and values. Room for all of it is taken at the start, so it is never copied as it grows.

use candle_core::{DType, Result, Tensor, bail};
use rayon::prelude::*;

use super::memory::Words;
use super::product::{PANEL, Panels};
use super::{Backend, Format, Heads};
use crate::ops::floats;

pub struct Cache {
    /// The tokens that every layer holds.
    pub length: usize,
    shape: Shape,
    store: Store,
}

enum Store {
    /// For each layer and head, the keys and then the values, both ready to be the right side of a product.
    Packed(Words),
    /// For each layer, keys and values of `[heads, capacity, width]`.
    Candle(Vec<[Tensor; 2]>),
}

#[derive(Clone, Copy)]
struct Shape {
    heads: usize,
    width: usize,
    capacity: usize,
}

impl Shape {
    fn new(heads: Heads, tokens: usize) -> Self {
        Self { heads: heads.keys, width: heads.width, capacity: tokens.next_multiple_of(*PANEL) }
    }

    /// A panel of keys has a column for each token.
    fn key_words(self) -> usize {
        self.capacity * self.width
    }

    /// A panel of values has a row for each token.
    fn value_panel_words(self) -> usize {
        self.capacity * *PANEL
    }

    fn head_words(self) -> usize {
        self.key_words() + self.width.div_ceil(*PANEL) * self.value_panel_words()
    }

    fn write(self, head: &mut [u32], position: usize, key: &[f32], value: &[f32]) {
        let (keys, values) = bytemuck::cast_slice_mut::<u32, f32>(head).split_at_mut(self.key_words());
        let panel = *PANEL;
        for (row, part) in keys[position / panel * panel * self.width..].chunks_exact_mut(panel).zip(key) {
            row[position % panel] = *part;
        }
        for (rows, part) in values.chunks_exact_mut(self.value_panel_words()).zip(value.chunks(panel)) {
            rows[position * panel..][..part.len()].copy_from_slice(part);
        }
    }
}

impl Cache {
    pub fn new(layers: usize, heads: Heads, tokens: usize, backend: &Backend) -> Result<Self> {
        let shape = Shape::new(heads, tokens);
        let store = match backend {
            Backend::Simd => Store::Packed(Words::zeroed(layers * shape.heads * shape.head_words())?),
            Backend::Candle(device) => {
                let empty = || Tensor::zeros((shape.heads, shape.capacity, shape.width), DType::F32, device);
                Store::Candle((0..layers).map(|_| Ok([empty()?, empty()?])).collect::<Result<_>>()?)
            }
        };
        Ok(Self { length: 0, shape, store })
    }

    pub fn bytes(layers: usize, heads: Heads, tokens: usize) -> usize {
        layers * heads.keys * Shape::new(heads, tokens).head_words() * size_of::<u32>()
    }

    /// Writes one layer's next tokens, from rows that end with the keys and the values. `length` is the caller's to
    /// raise, once every layer has them.
    pub fn write(&mut self, layer: usize, rows: &Tensor) -> Result<()> {
        let (shape, start, (tokens, width)) = (self.shape, self.length, rows.dims2()?);
        let size = shape.heads * shape.width;
        if width < 2 * size || start + tokens > shape.capacity {
            bail!("{rows:?} does not fit a cache that holds {start} of {} tokens", shape.capacity);
        }
        let firsts = [width - 2 * size, width - size];
        match &mut self.store {
            Store::Packed(words) => {
                let rows = &*floats(rows)?;
                let heads = &mut words[layer * shape.heads * shape.head_words()..][..shape.heads * shape.head_words()];
                let together = if tokens == 1 { shape.heads } else { 1 };
                heads.par_chunks_mut(shape.head_words()).with_min_len(together).enumerate().for_each(
                    |(index, head)| {
                        for (row, position) in rows.chunks(width).zip(start..) {
                            let [key, value] = firsts.map(|first| &row[first + index * shape.width..][..shape.width]);
                            shape.write(head, position, key, value);
                        }
                    },
                );
                Ok(())
            }
            Store::Candle(layers) => layers[layer].iter().zip(firsts).try_for_each(|(store, first)| {
                let new = rows.narrow(1, first, size)?.reshape((tokens, shape.heads, shape.width))?;
                store.slice_set(&new.transpose(0, 1)?.contiguous()?, 1, start)
            }),
        }
    }

    /// Becomes the first `tokens` of another sequence of the same model.
    pub fn copy_from(&mut self, other: &Self, tokens: usize) -> Result<()> {
        let (mine, theirs) = (self.shape, other.shape);
        match (&mut self.store, &other.store) {
            (Store::Packed(target), Store::Packed(source)) => {
                let heads = target.par_chunks_mut(mine.head_words()).zip(source.par_chunks(theirs.head_words()));
                heads.for_each(|(target, source)| {
                    let used = tokens.next_multiple_of(*PANEL) * mine.width;
                    target[..used].copy_from_slice(&source[..used]);
                    let targets = target[mine.key_words()..].chunks_mut(mine.value_panel_words());
                    for (target, source) in targets.zip(source[theirs.key_words()..].chunks(theirs.value_panel_words()))
                    {
                        target[..tokens * *PANEL].copy_from_slice(&source[..tokens * *PANEL]);
                    }
                });
            }
            (Store::Candle(target), Store::Candle(source)) => {
                for (target, source) in target.iter().flatten().zip(source.iter().flatten()) {
                    target.slice_set(&source.narrow(1, 0, tokens)?.contiguous()?, 1, 0)?;
                }
            }
            _ => bail!("the caches are on different backends"),
        }
        self.length = tokens;
        Ok(())
    }

    /// One head's keys and values for `tokens` from `first` on, where `first` starts a panel.
    pub(super) fn panels(&self, layer: usize, head: usize, first: usize, tokens: usize) -> [Panels<'_>; 2] {
        let (Store::Packed(words), shape) = (&self.store, self.shape) else { unreachable!("the cache is packed") };
        let head = &words[(layer * shape.heads + head) * shape.head_words()..][..shape.head_words()];
        let (keys, values) = head.split_at(shape.key_words());
        let format = Format::F32;
        [
            Panels { words: &keys[first * shape.width..], format, stride: *PANEL * shape.width, depth: shape.width },
            Panels { words: &values[first * *PANEL..], format, stride: shape.value_panel_words(), depth: tokens },
        ]
    }

    /// `None` for a packed cache.
    pub(super) fn tensors(&self, layer: usize) -> Option<&[Tensor; 2]> {
        match &self.store {
            Store::Packed(_) => None,
            Store::Candle(layers) => Some(&layers[layer]),
        }
    }
}
