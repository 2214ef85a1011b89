//! A vector for each sentence, made as the model's own sentence-transformers modules say.

use std::collections::HashMap;

use candle_core::{DType, Device, Tensor};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use tokenizers::Tokenizer;

use super::config::Config;
use super::normalise;
use super::tokens::{Sequence, tokenizer};
use super::transformer::{Output, Transformer};
use crate::files::{ModelFiles, Notify, Result};
use crate::ops::{Activation, Precision};

#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

#[derive(Clone, Copy)]
enum Pooling {
    First,
    Max,
    Mean,
}

struct Dense {
    weight: Tensor,
    bias: Option<Tensor>,
    activation: Option<Activation>,
}

pub struct SentenceEncoder {
    transformer: Transformer,
    tokenizer: Tokenizer,
    lower_case: bool,
    pooling: Pooling,
    dense: Vec<Dense>,
}

impl SentenceEncoder {
    /// A model without `modules.json` gets mean pooling, as in sentence-transformers.
    pub fn load(files: &ModelFiles, precision: Precision, notify: Notify) -> Result<Self> {
        let config = Config::read(files)?;
        let settings: Settings = files.optional_json("sentence_bert_config.json")?.unwrap_or_default();
        let limit = settings.max_seq_length.unwrap_or(usize::MAX).clamp(3, config.window());
        let (tokenizer, transformer) = rayon::join(
            || tokenizer(files, &config, Some(limit), notify),
            || Transformer::load(files, config.clone(), config.num_hidden_layers, precision),
        );
        let transformer = transformer?;
        let (mut pooling, mut dense) = (Pooling::Mean, Vec::new());
        let modules: Vec<Module> = files.optional_json("modules.json")?.unwrap_or_default();
        for (index, Module { path, class }) in modules.iter().enumerate() {
            match class.rsplit('.').next() {
                Some("Transformer") => {}
                Some("Pooling") => pooling = Pooling::read(files, path)?,
                Some("Dense") => dense.push(Dense::load(files, path, transformer.checkpoint.weights.device())?),
                Some("Normalize") if index + 1 == modules.len() => {}
                _ => return Err(files.unsupported(format!("it has the module {class}"))),
            }
        }
        Ok(Self { transformer, tokenizer: tokenizer?, lower_case: settings.do_lower_case, pooling, dense })
    }

    /// Vectors of length 1.
    pub fn encode(&self, sentences: &[&str]) -> Result<Vec<Vec<f32>>> {
        let sequence = |sentence: &&str| {
            let sentence = if self.lower_case { sentence.to_lowercase() } else { (*sentence).to_owned() };
            Ok(self.tokenizer.encode_fast(sentence.trim(), true)?.into())
        };
        let sequences: Vec<Sequence> = sentences.par_iter().map(sequence).collect::<Result<_>>()?;
        self.transformer.run(&sequences, Output::EveryToken, |hidden, lengths| {
            let pooled = self.pooling.apply(&hidden, lengths)?;
            let mut vectors = self.dense.iter().try_fold(pooled, |input, dense| dense.forward(&input))?.to_vec2()?;
            vectors.iter_mut().for_each(|vector| normalise(vector));
            Ok(vectors)
        })
    }
}

impl Pooling {
    /// Older configs have a flag for each mode, and newer ones name it.
    fn read(files: &ModelFiles, path: &str) -> Result<Self> {
        let config: HashMap<String, Value> = files.json(&format!("{path}/config.json"))?;
        let flagged =
            config.iter().filter(|(_, on)| **on == true).filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let modes: Vec<&str> = flagged.chain(config.get("pooling_mode").and_then(Value::as_str)).collect();
        match modes[..] {
            ["cls" | "cls_token"] => Ok(Self::First),
            ["max" | "max_tokens"] => Ok(Self::Max),
            ["mean" | "mean_tokens"] => Ok(Self::Mean),
            _ => Err(files.unsupported(format!("its pooling is {modes:?}, and must be one of cls, max and mean"))),
        }
    }

    /// On plain vectors, because candle is slow to reduce a matrix along its rows.
    fn apply(self, hidden: &Tensor, lengths: &[usize]) -> candle_core::Result<Tensor> {
        let (mut start, mut pooled) = (0, Vec::new());
        let hidden_rows = hidden.to_vec2::<f32>()?;
        for &length in lengths {
            let mut vector = hidden_rows[start].clone();
            for row in &hidden_rows[start + 1..start + length] {
                match self {
                    Self::First => break,
                    Self::Max => vector.iter_mut().zip(row).for_each(|(best, value)| *best = best.max(*value)),
                    Self::Mean => vector.iter_mut().zip(row).for_each(|(sum, value)| *sum += value),
                }
            }
            let count = if matches!(self, Self::Mean) { length as f32 } else { 1.0 };
            pooled.extend(vector.iter().map(|value| value / count));
            start += length;
        }
        Tensor::from_vec(pooled, (lengths.len(), ()), hidden.device())
    }
}

impl Dense {
    fn load(files: &ModelFiles, path: &str, device: &Device) -> Result<Self> {
        let config: Value = files.json(&format!("{path}/config.json"))?;
        let activation = match config["activation_function"].as_str().and_then(|class| class.rsplit('.').next()) {
            Some("Identity") => None,
            Some("Tanh") | None => Some(Activation::Tanh),
            Some("ReLU") => Some(Activation::Relu),
            Some("GELU") => Some(Activation::Gelu),
            Some(other) => return Err(files.unsupported(format!("its dense layer uses {other}"))),
        };
        let tensors = match files.optional_path(&format!("{path}/model.safetensors"))? {
            Some(file) => candle_core::safetensors::load(file, &Device::Cpu)?,
            None => {
                HashMap::from_iter(candle_core::pickle::read_all(files.path(&format!("{path}/pytorch_model.bin"))?)?)
            }
        };
        let tensor = |name| tensors.get(name).map(|tensor| tensor.to_dtype(DType::F32)?.to_device(device)).transpose();
        let weight = tensor("linear.weight")?.ok_or_else(|| files.damaged(path, "it has no linear.weight"))?;
        Ok(Self { weight, bias: tensor("linear.bias")?, activation })
    }

    fn forward(&self, input: &Tensor) -> candle_core::Result<Tensor> {
        let sum = self.bias.iter().try_fold(input.matmul(&self.weight.t()?)?, |sum, bias| sum.broadcast_add(bias))?;
        self.activation.iter().try_fold(sum, |sum, activation| activation.forward(&sum))
    }
}
