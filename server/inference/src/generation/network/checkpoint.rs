//! A model's configuration and weights under transformers' names, whichever kind of file holds them.

use std::ops::RangeInclusive;

use candle_core::Tensor;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Gguf;
use super::stack::Layer;
use crate::files::{Error, Result, Weights};
use crate::kernels::{Backend, Heads, Matrix, Table};
use crate::ops::Norm;

/// For the numbers of layers and heads, and a head's width. A configuration must not be able to use up the memory.
const SIZES: RangeInclusive<usize> = 1..=1024;

enum Source<'a> {
    Transformers(Weights),
    Gguf(&'a Gguf),
}

pub struct Checkpoint<'a> {
    model: &'a str,
    config: Value,
    source: Source<'a>,
    pub backend: Backend,
}

impl<'a> Checkpoint<'a> {
    pub fn transformers(model: &'a str, config: Value, weights: Weights, backend: Backend) -> Self {
        Self { model, config, source: Source::Transformers(weights), backend }
    }

    pub fn gguf(gguf: &'a Gguf, backend: Backend) -> Self {
        Self { model: &gguf.name, config: gguf.config(), source: Source::Gguf(gguf), backend }
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { model: self.model.to_owned(), reason: reason.into() }
    }

    /// The first of some spellings that is set. One may be a path, such as `rope_scaling/factor`.
    pub fn optional<T: DeserializeOwned>(&self, names: &[&str]) -> Result<Option<T>> {
        let value = |name| self.config.pointer(&format!("/{name}")).filter(|value| !value.is_null());
        let Some((name, value)) = names.iter().find_map(|name| Some((name, value(name)?))) else { return Ok(None) };
        T::deserialize(value).map(Some).map_err(|_| self.unsupported(format!("its {name} is {value}")))
    }

    pub fn required<T: DeserializeOwned>(&self, names: &[&str]) -> Result<T> {
        self.optional(names)?.ok_or_else(|| self.unsupported(format!("its configuration has no {}", names[0])))
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.optional(&[name])?.unwrap_or(default))
    }

    /// Without a `width`, the heads share the model's.
    pub fn heads(&self, queries: usize, keys: usize, width: Option<usize>) -> Result<Heads> {
        let model_width: usize = self.required(&["hidden_size", "n_embed", "d_model"])?;
        let width = width.or(model_width.checked_div(queries)).unwrap_or(0);
        if [queries, width].iter().all(|size| SIZES.contains(size)) && queries.is_multiple_of(keys) {
            return Ok(Heads { queries, keys, width });
        }
        Err(self.unsupported(format!("it has {queries} query heads and {keys} key heads of width {width}")))
    }

    pub fn layers(&self, count: &[&str], load: impl Fn(usize) -> Result<Layer> + Sync + Send) -> Result<Vec<Layer>> {
        let count: usize = self.required(count)?;
        if !SIZES.contains(&count) {
            return Err(self.unsupported(format!("it has {count} layers")));
        }
        // On many cores, loading all layers at once would hold them all twice.
        let layers: Vec<Layer> =
            (0..count).into_par_iter().with_min_len(count.div_ceil(4)).map(load).collect::<Result<_>>()?;
        let fits = |layer: &Layer| {
            let Heads { queries, keys, width } = layer.attention.heads;
            layer.project.outputs() == (queries + 2 * keys) * width
        };
        if layers.iter().all(fits) {
            Ok(layers)
        } else {
            Err(self.unsupported("its weights do not fit its configuration"))
        }
    }

    /// A checkpoint saved without its head lacks the first part of each name.
    fn stored_name<'n>(weights: &Weights, name: &'n str) -> &'n str {
        let short = name.strip_prefix("model.").or(name.strip_prefix("transformer."));
        short.filter(|short| weights.contains(short)).unwrap_or(name)
    }

    pub fn contains(&self, name: &str) -> bool {
        match &self.source {
            Source::Transformers(weights) => weights.contains(Self::stored_name(weights, name)),
            Source::Gguf(gguf) => gguf.contains(name),
        }
    }

    pub fn table(&self, name: &str) -> Result<Table> {
        match &self.source {
            Source::Transformers(weights) => weights.table(Self::stored_name(weights, name)),
            Source::Gguf(gguf) => gguf.table(name),
        }
    }

    pub fn vector(&self, name: &str) -> Result<Tensor> {
        Ok(self.table(name)?.floats(self.backend.device())?.flatten_all()?)
    }

    /// Linear layers that read the same input, as one.
    pub fn matrix(&self, prefix: &str, layers: &[&str]) -> Result<Matrix> {
        let names = |part: &'static str| layers.iter().map(move |layer| format!("{prefix}.{layer}.{part}"));
        let tables = names("weight").map(|name| self.table(&name)).collect::<Result<Vec<_>>>()?;
        let biases = names("bias").filter(|name| self.contains(name)).map(|name| self.vector(&name));
        let biases = biases.collect::<Result<Vec<_>>>()?;
        let bias = (!biases.is_empty()).then(|| Tensor::cat(&biases, 0)).transpose()?;
        Ok(Matrix::new(&tables.iter().collect::<Vec<_>>(), bias, &self.backend)?)
    }

    /// Layer normalisation where there is a bias, and otherwise RMS.
    pub fn norm(&self, name: &str, epsilon: f64) -> Result<Norm> {
        let (weight, bias) = (self.vector(&format!("{name}.weight"))?, format!("{name}.bias"));
        Ok(if self.contains(&bias) {
            Norm::layer(&weight, &self.vector(&bias)?, epsilon)?
        } else {
            Norm::rms(&weight, epsilon)?
        })
    }

    pub fn head(&self, embedding: &Table, tied: bool) -> Result<Matrix> {
        let own = (!tied).then(|| self.table("lm_head.weight")).transpose()?;
        Ok(Matrix::new(&[own.as_ref().unwrap_or(embedding)], None, &self.backend)?)
    }
}
