//! T5 and mT5.

use serde::Deserialize;
use serde_json::Value;

use super::stack::{Cross, FeedForward, Layer, Stack};
use super::{Checkpoint, Network};
use crate::files::Result;
use crate::kernels::{Attention, Bias, Heads};
use crate::ops::{Activation, Norm};

/// What T5 and mT5 were trained on. Their positions are relative, so more is possible.
const CONTEXT: usize = 512;

pub fn load(checkpoint: &Checkpoint) -> Result<Network> {
    let is_mt5 = checkpoint.required::<String>(&["model_type"])? == "mt5";
    let tied = checkpoint.flag("tie_word_embeddings", !is_mt5)?;
    let kind = checkpoint.optional::<String>(&["feed_forward_proj"])?;
    let kind = kind.as_deref().unwrap_or(if is_mt5 { "gated-gelu" } else { "relu" });
    let name = if kind == "gated-gelu" { "gelu_new" } else { kind.trim_start_matches("gated-") };
    let activation = Activation::deserialize(Value::from(name));
    let count = checkpoint.required(&["num_heads"])?;
    let parts = Parts {
        checkpoint,
        heads: checkpoint.heads(count, count, checkpoint.optional(&["d_kv"])?)?,
        epsilon: checkpoint.optional(&["layer_norm_epsilon"])?.unwrap_or(1e-6),
        activation: activation.map_err(|_| checkpoint.unsupported(format!("its activation is {kind:?}")))?,
        gated: kind.starts_with("gated-"),
    };
    let embedding = checkpoint.table("shared.weight")?;
    // A head that is the embedding is scaled down.
    let output_scale = if tied { (embedding.width as f64).sqrt().recip() } else { 1.0 };
    let start = checkpoint.optional(&["decoder_start_token_id"])?.unwrap_or(0);
    Ok(Network {
        encoder: Some((parts.stack("encoder", &["num_layers"], 1.0)?, start)),
        decoder: parts.stack("decoder", &["num_decoder_layers", "num_layers"], output_scale)?,
        head: checkpoint.head(&embedding, tied)?,
        embedding,
        backend: checkpoint.backend.clone(),
        context: checkpoint.optional(&["n_positions"])?.unwrap_or(CONTEXT),
    })
}

struct Parts<'a> {
    checkpoint: &'a Checkpoint<'a>,
    heads: Heads,
    epsilon: f64,
    activation: Activation,
    gated: bool,
}

impl Parts<'_> {
    fn stack(&self, side: &str, layer_count: &[&str], output_scale: f64) -> Result<Stack> {
        let Self { checkpoint, heads, epsilon, activation, gated } = *self;
        let causal = side == "decoder";
        let bias = self.position_bias(side, causal)?;
        let layers = checkpoint.layers(layer_count, |index| {
            let part = |number: usize| format!("{side}.block.{index}.layer.{number}");
            let norm = |number| checkpoint.norm(&format!("{}.layer_norm", part(number)), epsilon);
            let attention = Attention { heads, scale: 1.0, causal: false, window: None, bias: None };
            let cross = || -> Result<Cross> {
                Ok(Cross {
                    norm: norm(1)?,
                    queries: checkpoint.matrix(&part(1), &["EncDecAttention.q"])?,
                    keys_and_values: checkpoint.matrix(&part(1), &["EncDecAttention.k", "EncDecAttention.v"])?,
                    attention: attention.clone(),
                    out: checkpoint.matrix(&part(1), &["EncDecAttention.o"])?,
                })
            };
            let last = if causal { 2 } else { 1 };
            let dense = format!("{}.DenseReluDense", part(last));
            Ok(Layer {
                norm: norm(0)?,
                project: checkpoint.matrix(&part(0), &["SelfAttention.q", "SelfAttention.k", "SelfAttention.v"])?,
                head_norms: None,
                cross: causal.then(cross).transpose()?,
                attention: Attention { causal, bias: Some(bias.clone()), ..attention },
                out: checkpoint.matrix(&part(0), &["SelfAttention.o"])?,
                feed_forward: FeedForward {
                    norm: norm(last)?,
                    parallel: false,
                    up: checkpoint.matrix(&dense, &[if gated { "wi_0" } else { "wi" }])?,
                    activation,
                    factor: gated.then(|| checkpoint.matrix(&dense, &["wi_1"])).transpose()?,
                    down: checkpoint.matrix(&dense, &["wo"])?,
                },
            })
        })?;
        let weight = (checkpoint.vector(&format!("{side}.final_layer_norm.weight"))? * output_scale)?;
        Ok(Stack { first_norm: None, layers, last_norm: Norm::rms(&weight, epsilon)?, frequencies: None })
    }

    fn position_bias(&self, side: &str, causal: bool) -> Result<Bias> {
        let name = format!("{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight");
        let by_head = self.checkpoint.table(&name)?.floats(&candle_core::Device::Cpu)?.t()?.to_vec2::<f32>()?;
        let reach: u16 = self.checkpoint.optional(&["relative_attention_max_distance"])?.unwrap_or(128);
        let reach = reach as isize;
        let table = |biases: &Vec<f32>| {
            (-reach..=reach).map(|distance| biases[bucket(distance, biases.len(), reach, causal)]).collect()
        };
        Ok(Bias::Tables(by_head.iter().map(table).collect()))
    }
}

/// Near keys have a bucket each, and far ones share by the logarithm. An encoder gives half to the keys that follow.
fn bucket(distance: isize, buckets: usize, reach: isize, causal: bool) -> usize {
    let buckets = if causal { buckets } else { buckets / 2 };
    let (first, length) = match (distance > 0, causal) {
        (true, true) => (0, 0),
        (follows, _) => (usize::from(follows) * buckets, distance.unsigned_abs()),
    };
    let exact = buckets / 2;
    if length < exact {
        return first + length;
    }
    // transformers' mix of precisions decides the lengths that fall on a boundary.
    let share = (length as f32 / exact as f32).ln() / (reach as f64 / exact as f64).ln() as f32;
    first + (exact + (share * (buckets - exact) as f32) as usize).min(buckets - 1)
}
