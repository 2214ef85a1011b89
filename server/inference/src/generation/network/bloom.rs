//! BLOOM, and Falcon, which grew out of it.

use super::stack::{FeedForward, Layer, Stack};
use super::{Checkpoint, Network, llama};
use crate::files::Result;
use crate::kernels::{Attention, Bias, Heads, Matrix};
use crate::ops::Activation;

/// Both were trained on so many tokens, which their first configurations do not say.
const CONTEXT: usize = 2048;

struct Variant {
    heads: Heads,
    bias: Option<Bias>,
    frequencies: Option<Vec<f32>>,
    activation: Activation,
    parallel: bool,
}

pub fn load_bloom(checkpoint: &Checkpoint) -> Result<Network> {
    if checkpoint.flag("apply_residual_connection_post_layernorm", false)? {
        return Err(checkpoint.unsupported("it takes its residual after the norm"));
    }
    let count = checkpoint.required(&["n_head", "num_attention_heads"])?;
    let heads = checkpoint.heads(count, count, None)?;
    let bias = Some(Bias::Slopes(alibi_slopes(count).collect()));
    load(checkpoint, Variant { heads, bias, frequencies: None, activation: Activation::GeluTanh, parallel: false })
}

pub fn load_falcon(checkpoint: &Checkpoint) -> Result<Network> {
    if checkpoint.flag("alibi", false)? {
        return Err(checkpoint.unsupported("it is a Falcon with ALiBi in place of rotary positions"));
    }
    let queries = checkpoint.required(&["num_attention_heads"])?;
    let is_new = checkpoint.flag("new_decoder_architecture", false)?;
    let keys = match (is_new, checkpoint.flag("multi_query", true)?) {
        (true, _) => checkpoint.optional(&["num_kv_heads"])?.unwrap_or(queries),
        (false, true) => 1,
        (false, false) => queries,
    };
    let heads = checkpoint.heads(queries, keys, None)?;
    let variant = Variant {
        heads,
        bias: None,
        frequencies: Some(llama::frequencies(checkpoint, heads.width)?),
        activation: checkpoint.optional(&["activation"])?.unwrap_or(Activation::Gelu),
        parallel: is_new || checkpoint.flag("parallel_attn", true)?,
    };
    load(checkpoint, variant)
}

fn load(checkpoint: &Checkpoint, variant: Variant) -> Result<Network> {
    let Variant { heads, bias, frequencies, activation, parallel } = variant;
    let epsilon = checkpoint.optional(&["layer_norm_epsilon"])?.unwrap_or(1e-5);
    let has = |name: &str| checkpoint.contains(&format!("{name}.weight"));
    let layers = checkpoint.layers(&["n_layer", "num_hidden_layers"], |index| {
        let prefix = format!("transformer.h.{index}");
        let norm = |names: &[&str]| {
            let own = names.iter().find(|name| has(&format!("{prefix}.{name}")));
            checkpoint.norm(&format!("{prefix}.{}", own.unwrap_or(&"input_layernorm")), epsilon)
        };
        let scale = (heads.width as f32).sqrt().recip();
        Ok(Layer {
            norm: norm(&["ln_attn"])?,
            project: regrouped(checkpoint, &format!("{prefix}.self_attention.query_key_value"), heads)?,
            head_norms: None,
            attention: Attention { heads, scale, causal: true, window: None, bias: bias.clone() },
            out: checkpoint.matrix(&prefix, &["self_attention.dense"])?,
            cross: None,
            feed_forward: FeedForward {
                norm: norm(&["ln_mlp", "post_attention_layernorm"])?,
                parallel,
                up: checkpoint.matrix(&prefix, &["mlp.dense_h_to_4h"])?,
                activation,
                factor: None,
                down: checkpoint.matrix(&prefix, &["mlp.dense_4h_to_h"])?,
            },
        })
    })?;
    let first_norm = "transformer.word_embeddings_layernorm";
    let first_norm = has(first_norm).then(|| checkpoint.norm(first_norm, epsilon)).transpose()?;
    let embedding = checkpoint.table("transformer.word_embeddings.weight")?;
    Ok(Network {
        head: checkpoint.head(&embedding, checkpoint.flag("tie_word_embeddings", true)?)?,
        embedding,
        encoder: None,
        decoder: Stack { first_norm, layers, last_norm: checkpoint.norm("transformer.ln_f", epsilon)?, frequencies },
        backend: checkpoint.backend.clone(),
        context: checkpoint.optional(&["max_position_embeddings", "seq_length"])?.unwrap_or(CONTEXT),
    })
}

/// The checkpoint has each key head's queries, key and value together. Puts all queries first, then all keys.
fn regrouped(checkpoint: &Checkpoint, name: &str, heads: Heads) -> Result<Matrix> {
    let group = heads.queries / heads.keys;
    let order = || {
        [0..group, group..group + 1, group + 1..group + 2].into_iter().flat_map(move |part| {
            let first_row = move |key_head: usize, place: usize| (key_head * (group + 2) + place) * heads.width;
            (0..heads.keys).flat_map(move |key_head| first_row(key_head, part.start)..first_row(key_head, part.end))
        })
    };
    let (weight, bias) = (checkpoint.table(&format!("{name}.weight"))?.select(order())?, format!("{name}.bias"));
    let bias = checkpoint.contains(&bias).then(|| checkpoint.table(&bias)).transpose()?;
    let bias = bias.map(|bias| bias.into_column()?.select(order())?.floats(checkpoint.backend.device())?.flatten_all());
    Ok(Matrix::new(&[&weight], bias.transpose()?, &checkpoint.backend)?)
}

/// Press, Smith and Lewis (2022): a geometric series, and for the heads beyond a power of two, the slopes between.
fn alibi_slopes(heads: usize) -> impl Iterator<Item = f32> {
    let whole = 1 << heads.ilog2();
    let steps = (1..=whole).map(|head| head as f32).chain((0..heads - whole).map(|head| head as f32 + 0.5));
    steps.map(move |step| (-8.0 * step / whole as f32).exp2())
}
