//! One transformer, which each family's checkpoint sets up in its own way.

mod bloom;
mod checkpoint;
mod gguf;
mod llama;
mod stack;
mod t5;

use candle_core::{Device, Tensor};

pub use checkpoint::Checkpoint;
pub use gguf::Gguf;
pub use stack::Feed;
use stack::Stack;

use crate::files::{Error, Result};
use crate::kernels::{Backend, Cache, Matrix, Table};

pub struct Network {
    embedding: Table,
    /// With the token that starts the decoder's text.
    encoder: Option<(Stack, u32)>,
    decoder: Stack,
    head: Matrix,
    backend: Backend,
    /// The tokens that the model was trained to take: its encoder's, if it has one.
    pub context: usize,
}

impl Network {
    /// Picked before any weights are downloaded, so that an unsupported model is refused at once.
    pub fn loader(family: &str) -> Result<fn(&Checkpoint) -> Result<Self>, String> {
        match family {
            "llama" | "mistral" | "qwen2" | "qwen3" => Ok(llama::load),
            "bloom" => Ok(bloom::load_bloom),
            "falcon" => Ok(bloom::load_falcon),
            "t5" | "mt5" => Ok(t5::load),
            _ => Err(format!(
                "its architecture is {family:?}. Blindpair runs Llama, Mistral, Qwen 2 and 3, BLOOM, Falcon, T5 and \
                 mT5 itself; any other can take part through an endpoint"
            )),
        }
    }

    /// `None` for a model without an encoder.
    pub fn start_token(&self) -> Option<u32> {
        self.encoder.as_ref().map(|(_, token)| *token)
    }

    pub fn vocabulary(&self) -> usize {
        self.head.outputs()
    }

    pub fn cache(&self, tokens: usize) -> Result<Cache> {
        Ok(Cache::new(self.decoder.layers.len(), self.decoder.heads(), tokens, &self.backend)?)
    }

    pub fn cache_bytes(&self, tokens: usize) -> usize {
        Cache::bytes(self.decoder.layers.len(), self.decoder.heads(), tokens)
    }

    pub fn device(&self) -> &Device {
        self.backend.device()
    }

    /// One prompt that the model cannot read must not fail the batch that it would join.
    pub fn check(&self, tokens: &[u32]) -> Result<()> {
        match tokens.iter().find(|&&token| token as usize >= self.embedding.rows) {
            Some(token) => Err(Error::Invalid(format!("the model has no embedding for its tokenizer's token {token}"))),
            None => Ok(()),
        }
    }

    fn embed(&self, feeds: &[Feed]) -> Result<Tensor> {
        let tokens = feeds.iter().flat_map(|feed| feed.tokens).map(|&token| token as usize);
        Ok(self.embedding.select(tokens)?.floats(self.device())?)
    }

    /// Runs the encoder, if there is one, and gives the keys and values that the decoder's layers read it by.
    pub fn encode(&self, tokens: &[u32]) -> Result<Option<Cache>> {
        let Some((encoder, _)) = &self.encoder else { return Ok(None) };
        let mut cache = Cache::new(1, encoder.heads(), tokens.len(), &self.backend)?;
        let feeds = &mut [Feed { tokens, cache: &mut cache, memory: None, outputs: tokens.len() }];
        let encoded = encoder.forward(self.embed(feeds)?, feeds, &self.backend)?.expect("outputs were asked for");
        let mut memory = self.cache(tokens.len())?;
        for (index, layer) in self.decoder.layers.iter().enumerate() {
            let cross = layer.cross.as_ref().expect("a decoder with an encoder attends to it");
            memory.write(index, &cross.keys_and_values.forward(&encoded)?)?;
        }
        memory.length = tokens.len();
        Ok(Some(memory))
    }

    /// Adds each feed to its cache, and gives a row of logits for each output that is asked for.
    pub fn step(&self, feeds: &mut [Feed]) -> Result<Option<Tensor>> {
        let Some(hidden) = self.decoder.forward(self.embed(feeds)?, feeds, &self.backend)? else { return Ok(None) };
        Ok(Some(self.head.forward(&hidden)?.to_device(&Device::Cpu)?))
    }
}
