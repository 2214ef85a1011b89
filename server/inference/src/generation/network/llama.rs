//! Llama, and its close kin Mistral and Qwen.

use std::f32::consts::TAU;

use super::stack::{FeedForward, Layer, Stack};
use super::{Checkpoint, Network};
use crate::files::Result;
use crate::kernels::Attention;
use crate::ops::Activation;

pub fn load(checkpoint: &Checkpoint) -> Result<Network> {
    let queries = checkpoint.required(&["num_attention_heads"])?;
    let keys = checkpoint.optional(&["num_key_value_heads"])?.unwrap_or(queries);
    let heads = checkpoint.heads(queries, keys, checkpoint.optional(&["head_dim"])?)?;
    let epsilon = checkpoint.optional(&["rms_norm_eps"])?.unwrap_or(1e-6);
    let activation = checkpoint.optional(&["hidden_act"])?.unwrap_or(Activation::Silu);
    let layers = checkpoint.layers(&["num_hidden_layers"], |index| {
        let prefix = format!("model.layers.{index}");
        let norm = |name: &str| checkpoint.norm(&format!("{prefix}.{name}"), epsilon);
        let has_head_norms = checkpoint.contains(&format!("{prefix}.self_attn.q_norm.weight"));
        let (scale, window) = ((heads.width as f32).sqrt().recip(), window(checkpoint, index)?);
        Ok(Layer {
            norm: norm("input_layernorm")?,
            project: checkpoint.matrix(&prefix, &["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"])?,
            head_norms: if has_head_norms {
                Some([norm("self_attn.q_norm")?, norm("self_attn.k_norm")?])
            } else {
                None
            },
            attention: Attention { heads, scale, causal: true, window, bias: None },
            out: checkpoint.matrix(&prefix, &["self_attn.o_proj"])?,
            cross: None,
            feed_forward: FeedForward {
                norm: norm("post_attention_layernorm")?,
                parallel: false,
                up: checkpoint.matrix(&prefix, &["mlp.gate_proj"])?,
                activation,
                factor: Some(checkpoint.matrix(&prefix, &["mlp.up_proj"])?),
                down: checkpoint.matrix(&prefix, &["mlp.down_proj"])?,
            },
        })
    })?;
    let embedding = checkpoint.table("model.embed_tokens.weight")?;
    let (last_norm, frequencies) = (checkpoint.norm("model.norm", epsilon)?, frequencies(checkpoint, heads.width)?);
    Ok(Network {
        head: checkpoint.head(&embedding, checkpoint.flag("tie_word_embeddings", false)?)?,
        embedding,
        encoder: None,
        decoder: Stack { first_norm: None, layers, last_norm, frequencies: Some(frequencies) },
        backend: checkpoint.backend.clone(),
        context: checkpoint.required(&["max_position_embeddings"])?,
    })
}

fn window(checkpoint: &Checkpoint, layer: usize) -> Result<Option<usize>> {
    let slides = match &*checkpoint.required::<String>(&["model_type"])? {
        "llama" => false,
        "mistral" => true,
        _ if !checkpoint.flag("use_sliding_window", false)? => false,
        _ => match checkpoint.optional::<String>(&[&format!("layer_types/{layer}")])? {
            Some(kind) => kind == "sliding_attention",
            None => layer >= checkpoint.required(&["max_window_layers"])?,
        },
    };
    if slides { checkpoint.optional(&["sliding_window"]) } else { Ok(None) }
}

/// The rate at which each pair of a head's values turns with the position.
pub fn frequencies(checkpoint: &Checkpoint, head_width: usize) -> Result<Vec<f32>> {
    // transformers 5 gathers these settings under one name.
    let section = if checkpoint.optional::<f32>(&["rope_parameters/rope_theta"])?.is_some() {
        "rope_parameters"
    } else {
        "rope_scaling"
    };
    let setting = |name: &str| checkpoint.required::<f32>(&[&format!("{section}/{name}")]);
    let base: f32 = checkpoint.optional(&["rope_parameters/rope_theta", "rope_theta"])?.unwrap_or(10_000.0);
    let plain = (0..head_width / 2).map(|pair| base.powf((2 * pair) as f32 / head_width as f32).recip());
    let kind: Option<String> = checkpoint.optional(&[&format!("{section}/rope_type"), &format!("{section}/type")])?;
    let mut rates: Vec<f32> = match kind.as_deref() {
        // Dynamic scaling sets in only beyond the length that the model was trained on.
        None | Some("default" | "none" | "dynamic") => plain.collect(),
        Some("linear") => setting("factor").map(|factor| plain.map(|rate| rate / factor).collect())?,
        Some("llama3") => {
            let (factor, length) = (setting("factor")?, setting("original_max_position_embeddings")?);
            let (low, high) = (setting("low_freq_factor")?, setting("high_freq_factor")?);
            let kept = |rate: f32| ((length * rate / TAU - low) / (high - low)).clamp(0.0, 1.0);
            plain.map(|rate| (1.0 - kept(rate)) * rate / factor + kept(rate) * rate).collect()
        }
        Some(other) => return Err(checkpoint.unsupported(format!("it scales its positions by {other:?}"))),
    };
    // A GGUF file stores Llama 3's scaling as a divisor for each rate.
    if checkpoint.contains("rope_freqs.weight") {
        let divisors = checkpoint.vector("rope_freqs.weight")?.to_vec1::<f32>()?;
        rates.iter_mut().zip(divisors).for_each(|(rate, divisor)| *rate /= divisor);
    }
    Ok(rates)
}
