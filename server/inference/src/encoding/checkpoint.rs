//! Finds an encoder's tensors under the names that each family gives them.

use candle_core::Tensor;

use super::config::{Config, Family};
use crate::files::{ModelFiles, Result, Weights};
use crate::ops::{Linear, Norm, Precision};

pub struct BlockNames {
    pub blocks: &'static str,
    pub query_key_value: [&'static str; 3],
    pub attention_output: &'static str,
    pub attention_norm: &'static str,
    pub expand: &'static str,
    pub contract: &'static str,
    pub output_norm: &'static str,
}

const BERT: BlockNames = BlockNames {
    blocks: "encoder.layer",
    query_key_value: ["attention.self.query", "attention.self.key", "attention.self.value"],
    attention_output: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    expand: "intermediate.dense",
    contract: "output.dense",
    output_norm: "output.LayerNorm",
};
const DEBERTA: BlockNames = BlockNames {
    query_key_value: ["attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"],
    ..BERT
};
const DISTILBERT: BlockNames = BlockNames {
    blocks: "transformer.layer",
    query_key_value: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    attention_output: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    expand: "ffn.lin1",
    contract: "ffn.lin2",
    output_norm: "output_layer_norm",
};

pub struct Checkpoint {
    pub config: Config,
    pub weights: Weights,
    pub names: BlockNames,
    /// A checkpoint with a head keeps its encoder under the family's name.
    prefix: &'static str,
}

impl Checkpoint {
    pub fn open(files: &ModelFiles, config: Config) -> Result<Self> {
        let (prefix, names) = match config.model_type {
            Family::Bert => ("bert.", BERT),
            Family::Roberta => ("roberta.", BERT),
            Family::Deberta => ("deberta.", DEBERTA),
            Family::DistilBert => ("distilbert.", DISTILBERT),
        };
        Ok(Self { config, weights: files.weights()?, names, prefix })
    }

    /// The checkpoint's own name for a tensor. The first BERTs call a norm's weight `gamma` and its bias `beta`.
    pub fn name_of(&self, name: &str) -> String {
        let old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let mut spellings = [name, &old].into_iter().flat_map(|name| [format!("{}{name}", self.prefix), name.into()]);
        spellings.find(|spelling| self.weights.contains(spelling)).unwrap_or_else(|| name.into())
    }

    pub fn has(&self, name: &str) -> bool {
        self.weights.contains(&self.name_of(name))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        self.weights.get(&self.name_of(name))
    }

    /// One layer that gives the outputs of all the named ones, side by side.
    pub fn linear(&self, layers: &[impl AsRef<str>], precision: Precision) -> Result<Linear> {
        let (mut tables, mut biases) = (Vec::new(), Vec::new());
        for layer in layers.iter().map(AsRef::as_ref) {
            tables.push(self.weights.table(&self.name_of(&format!("{layer}.weight")))?);
            biases.push(self.tensor(&format!("{layer}.bias"))?);
        }
        Ok(Linear::new(&Vec::from_iter(&tables), Tensor::cat(&biases, 0)?, precision)?)
    }

    pub fn norm(&self, name: &str) -> Result<Norm> {
        let (weight, bias) = (self.tensor(&format!("{name}.weight"))?, self.tensor(&format!("{name}.bias"))?);
        Ok(Norm::layer(&weight, &bias, self.config.epsilon())?)
    }
}
