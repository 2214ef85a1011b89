use serde::{Deserialize, Serialize};

use crate::keyword::keyword_enum;

keyword_enum! {
    Api { Chat = "chat", Completions = "completions" }
}

/// An OpenAI-compatible server. Only the operator makes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    /// The part before `/chat/completions`.
    pub url: String,
    /// `raw` and the noreval preset always use completions.
    pub api: Api,
    /// The environment variable that holds the key for this address.
    pub key_variable: Option<String>,
    /// Requests under way at once.
    pub concurrency: u16,
    pub timeout_seconds: u32,
}
