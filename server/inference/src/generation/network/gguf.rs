//! A GGUF file of the Llama, Mistral or Qwen families, seen under transformers' names.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use candle_core::quantized::gguf_file::{Content, TensorInfo, Value as Metadatum};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::files::{Error, Result, read_runs};
use crate::kernels::{Format, Table};

const NAMES: [(&str, &str); 15] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("lm_head", "output"),
    ("model.layers", "blk"),
    ("input_layernorm", "attn_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("self_attn.q_norm", "attn_q_norm"),
    ("self_attn.k_norm", "attn_k_norm"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

pub struct Gguf {
    pub name: String,
    path: PathBuf,
    content: Content,
    /// Mistral's files also say `llama`.
    pub family: String,
}

impl Gguf {
    pub fn open(name: &str, path: PathBuf) -> Result<Self> {
        let content = File::open(&path).map_err(Into::into).and_then(|file| Content::read(&mut BufReader::new(file)));
        let content = content.map_err(|cause| Error::Damaged {
            model: name.to_owned(),
            file: "it as a GGUF file with weights of type F32, F16, BF16 or Q2_K to Q8_0".into(),
            cause: cause.to_string(),
        })?;
        let mut gguf = Self { name: name.to_owned(), path, content, family: String::new() };
        gguf.family = gguf.required("general.architecture")?;
        if !["llama", "qwen2", "qwen3"].contains(&&*gguf.family) {
            let family = &gguf.family;
            return Err(gguf.unsupported(format!("a GGUF file must hold a Llama, Mistral or Qwen, not {family:?}")));
        }
        if gguf.optional::<u32>("split.count").is_some_and(|parts| parts > 1) {
            return Err(gguf.unsupported("it is one of several parts. Join them with llama-gguf-split --merge"));
        }
        Ok(gguf)
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { model: self.name.clone(), reason: reason.into() }
    }

    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_value(to_json(self.content.metadata.get(key)?)).ok()
    }

    pub fn required<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        self.optional(key).ok_or_else(|| self.unsupported(format!("it has no {key}")))
    }

    fn setting<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.optional(&format!("{}.{key}", self.family))
    }

    pub(super) fn config(&self) -> Value {
        let setting = |key| self.setting::<Value>(key);
        json!({
            "model_type": self.family,
            "hidden_size": setting("embedding_length"),
            "num_hidden_layers": setting("block_count"),
            "num_attention_heads": setting("attention.head_count"),
            "num_key_value_heads": setting("attention.head_count_kv"),
            "head_dim": setting("attention.key_length"),
            "rms_norm_eps": setting("attention.layer_norm_rms_epsilon"),
            "max_position_embeddings": setting("context_length"),
            "rope_theta": setting("rope.freq_base"),
            "rope_scaling": { "type": setting("rope.scaling.type"), "factor": setting("rope.scaling.factor") },
            "tie_word_embeddings": !self.contains("lm_head.weight"),
        })
    }

    /// The memory that the weights take once packed.
    pub fn packed_bytes(&self) -> Result<u64> {
        let bytes = |info: &TensorInfo| {
            let width = info.shape.dims().last().copied().unwrap_or(1).max(1);
            Ok(Format::of(info.ggml_dtype)?.bytes(info.shape.elem_count() / width, width) as u64)
        };
        self.content.tensor_infos.values().map(bytes).sum()
    }

    fn info(&self, name: &str) -> Option<&TensorInfo> {
        let name = NAMES.iter().fold(name.to_owned(), |name, (theirs, own)| name.replace(theirs, own));
        self.content.tensor_infos.get(&name)
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.info(name).is_some()
    }

    pub(super) fn table(&self, name: &str) -> Result<Table> {
        let info = self.info(name).ok_or_else(|| self.unsupported(format!("it has no tensor for {name}")))?;
        let (kind, start) = (info.ggml_dtype, self.content.tensor_data_offset.saturating_add(info.offset));
        let bytes = read_runs(&self.path, &[start], info.shape.elem_count() / kind.block_size() * kind.type_size())?;
        let table = Table::new(kind, info.shape.dims(), bytes)?;
        let heads: Option<usize> = match &*self.family {
            "llama" if name.contains("q_proj") => self.setting("attention.head_count"),
            "llama" if name.contains("k_proj") => {
                self.setting("attention.head_count_kv").or(self.setting("attention.head_count"))
            }
            _ => None,
        };
        let Some(heads) = heads else { return Ok(table) };
        // llama.cpp's converter puts the values that turn together side by side. Part them again.
        let table = if table.rows == 1 { table.into_column()? } else { table };
        let width = table.rows / heads;
        let head = |first: usize| (first..first + width).step_by(2).chain((first + 1..first + width).step_by(2));
        Ok(table.select((0..heads).flat_map(|index| head(index * width)))?)
    }
}

fn to_json(value: &Metadatum) -> Value {
    match value {
        Metadatum::U8(number) => json!(number),
        Metadatum::I8(number) => json!(number),
        Metadatum::U16(number) => json!(number),
        Metadatum::I16(number) => json!(number),
        Metadatum::U32(number) => json!(number),
        Metadatum::I32(number) => json!(number),
        Metadatum::U64(number) => json!(number),
        Metadatum::I64(number) => json!(number),
        Metadatum::F32(number) => json!(number),
        Metadatum::F64(number) => json!(number),
        Metadatum::Bool(flag) => json!(flag),
        Metadatum::String(text) => json!(text),
        Metadatum::Array(items) => items.iter().map(to_json).collect(),
    }
}
