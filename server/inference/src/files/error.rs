const GIB: f64 = (1u64 << 30) as f64;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "there is no model {model:?} on the Hugging Face Hub or on this machine. Check the spelling; a hub name \
         looks like owner/model"
    )]
    NotFound { model: String },
    /// The hub gives the same answer for a private model and a misspelt one.
    #[error(
        "the Hugging Face Hub refused {model}. Check the spelling. If the model is gated or private, accept its terms \
         at https://huggingface.co/{model} and set HF_TOKEN"
    )]
    Refused { model: String },
    #[error("{model} is not fully downloaded, and HF_HUB_OFFLINE is set. Unset it, or give a folder with the model")]
    Offline { model: String },
    #[error("cannot download {model}: {cause}. Check the network, or give a folder with the model")]
    NoNetwork { model: String, cause: String },
    #[error("cannot download {model}: {cause}")]
    Download { model: String, cause: String },
    #[error("{model} has no {file}")]
    MissingFile { model: String, file: String },
    #[error("{model}: cannot read {file}: {cause}")]
    Damaged { model: String, file: String, cause: String },
    #[error("{model} is not supported: {reason}")]
    Unsupported { model: String, reason: String },
    #[error(
        "{model} needs about {:.1} GiB of memory, and {:.1} GiB is free. Use a smaller model or a larger machine; \
         to generate, a GGUF file or an endpoint also helps",
        *needed as f64 / GIB,
        *available as f64 / GIB
    )]
    TooLarge { model: String, needed: u64, available: u64 },
    /// The request cannot be met as it stands. The message says how to mend it.
    #[error("{0}")]
    Invalid(String),
    #[error("the model failed: {0}")]
    Tensor(candle_core::Error),
    #[error("the tokenizer failed: {0}")]
    Tokenizer(tokenizers::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Tensor(error)
    }
}

impl From<tokenizers::Error> for Error {
    fn from(error: tokenizers::Error) -> Self {
        Self::Tokenizer(error)
    }
}
