//! An encoder's `config.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::files::{ModelFiles, Result};
use crate::ops::Activation;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Bert,
    DistilBert,
    #[serde(alias = "xlm-roberta", alias = "camembert")]
    Roberta,
    /// DeBERTa-v3's configs also say v2.
    #[serde(rename = "deberta-v2")]
    Deberta,
}

#[derive(Clone, Deserialize)]
pub struct Config {
    pub model_type: Family,
    #[serde(alias = "dim")]
    pub hidden_size: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "activation")]
    pub hidden_act: Activation,
    pub vocab_size: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f64>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    pub id2label: BTreeMap<String, String>,
    #[serde(flatten)]
    pub deberta: DebertaConfig,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct DebertaConfig {
    pub position_buckets: i64,
    pub max_relative_positions: i64,
    pub position_biased_input: Option<bool>,
    pub pooler_hidden_act: Option<Activation>,
    relative_attention: bool,
    share_att_key: bool,
    conv_kernel_size: usize,
    /// A list, or names joined by `|`.
    pos_att_type: serde_json::Value,
}

impl Config {
    pub fn read(files: &ModelFiles) -> Result<Self> {
        let model_type = files.config::<serde_json::Value>()?["model_type"].take();
        if Family::deserialize(&model_type).is_err() {
            let encoders = "BERT, DistilBERT, RoBERTa, XLM-R or DeBERTa-v3";
            return Err(files.unsupported(format!("its model_type is {model_type}, and a metric needs {encoders}")));
        }
        let config: Self = files.config()?;
        config.problem().map_or(Ok(()), |problem| Err(files.unsupported(problem)))?;
        Ok(config)
    }

    fn problem(&self) -> Option<&'static str> {
        let DebertaConfig { relative_attention, share_att_key, conv_kernel_size, position_buckets, .. } = self.deberta;
        let terms = self.deberta.pos_att_type.to_string().to_lowercase();
        let is_v3 = relative_attention && share_att_key && conv_kernel_size == 0 && position_buckets > 1;
        if self.model_type == Family::Deberta && !(is_v3 && terms.contains("c2p") && terms.contains("p2c")) {
            Some("of the DeBERTa models only v3 can be used")
        } else if self.position_embedding_type.as_deref().is_some_and(|kind| kind != "absolute") {
            Some("its position_embedding_type must be absolute")
        } else if self.num_hidden_layers == 0 {
            Some("it has no layers")
        } else if self.hidden_size == 0 || !self.hidden_size.is_multiple_of(self.num_attention_heads) {
            Some("its hidden_size must be a multiple of its num_attention_heads")
        } else {
            (self.window() < 16).then_some("it reads fewer than 16 tokens")
        }
    }

    pub fn epsilon(&self) -> f64 {
        self.layer_norm_eps.unwrap_or(if self.model_type == Family::Deberta { 1e-7 } else { 1e-12 })
    }

    /// A DeBERTa score sums three terms.
    pub fn score_scale(&self) -> f32 {
        let terms = if self.model_type == Family::Deberta { 3 } else { 1 };
        ((terms * self.hidden_size / self.num_attention_heads) as f32).sqrt().recip()
    }

    /// RoBERTa numbers its positions from just past the padding token.
    pub fn first_position(&self) -> usize {
        if self.model_type == Family::Roberta { self.pad_token_id.unwrap_or(1) + 1 } else { 0 }
    }

    /// The most tokens that the model reads at once.
    pub fn window(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position())
    }
}
