//! Summaries from an OpenAI-compatible server.

mod address;
mod client;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow, bail};
use blindpair_domain::generation::{Api, Endpoint, GenerateRequest, Model, Prompt, Stop};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;

pub use address::checked_url;
use client::{Client, Failure};

use super::{Answers, Task, Written};
use crate::jobs::Progress;

/// So many failures without one success between them mean that the server is at fault, and not the articles.
const MOST_FAILURES_IN_A_ROW: usize = 8;
/// The server's tokenizer is not ours, so a prompt that it finds too long is shortened by this much and sent again.
const SHORTENING: f64 = 0.8;
const FEWEST_ARTICLE_BYTES: usize = 200;

pub struct Writer {
    client: Client,
    api: Api,
    concurrency: usize,
    model: String,
    request: GenerateRequest,
    /// OpenAI's newer models refuse `max_tokens`, and many other servers do not know its successor.
    newer_limit_name: AtomicBool,
}

impl Writer {
    pub fn new(endpoint: &Endpoint, request: &GenerateRequest, model: &Model) -> Result<Self> {
        let api = if request.decoding.uses_chat() { endpoint.api } else { Api::Completions };
        Ok(Self {
            client: Client::new(endpoint, api)?,
            api,
            concurrency: endpoint.concurrency.max(1).into(),
            model: model.source.clone(),
            request: request.clone(),
            newer_limit_name: AtomicBool::new(false),
        })
    }

    /// Without the address, which exports must not carry, and which may change while the model stays.
    pub fn revision(&self) -> String {
        format!("{} at a {} endpoint", self.model, self.api)
    }

    pub(super) async fn write(&self, mut tasks: Receiver<Task>, answers: Answers, progress: &Progress) -> Result<()> {
        let ask = |Task { gap, article }| async move {
            let outcome = self.summarise(&self.request.prompts[gap.prompt], &article).await;
            (gap, outcome)
        };
        let outcomes = stream::poll_fn(|context| tasks.poll_recv(context)).map(ask).buffer_unordered(self.concurrency);
        let mut outcomes = std::pin::pin!(outcomes.take_until(progress.stopped()));
        let mut failures_in_a_row = 0;
        while let Some((gap, outcome)) = outcomes.next().await {
            failures_in_a_row = if matches!(outcome, Err(Failure::Server(_))) { failures_in_a_row + 1 } else { 0 };
            let answer = match outcome {
                Ok(written) => Ok(written),
                Err(Failure::Fatal(reason)) => bail!(reason),
                Err(Failure::Server(reason)) if failures_in_a_row >= MOST_FAILURES_IN_A_ROW => {
                    bail!("gave up after {failures_in_a_row} failures in a row: {reason}")
                }
                Err(Failure::TooLong(reason)) => Err(anyhow!("the prompt is too long for the model: {reason}")),
                Err(Failure::Server(reason) | Failure::Refused(reason)) => Err(anyhow!(reason)),
            };
            if answers.send((gap, answer)).is_err() {
                break;
            }
        }
        Ok(())
    }

    async fn summarise(&self, prompt: &Prompt, article: &str) -> Result<Written, Failure> {
        let mut kept = article.len();
        loop {
            let text = if self.request.decoding.noreval {
                let whole = prompt.fill(article);
                whole[whole.floor_char_boundary(article.len() - kept)..].to_owned()
            } else {
                prompt.fill(&article[..article.floor_char_boundary(kept)])
            };
            let newer_limit_name = self.newer_limit_name.load(Ordering::Relaxed);
            match self.client.post(&self.body(text, newer_limit_name)).await {
                Ok(reply) => return self.written(&reply, kept < article.len()),
                Err(Failure::TooLong(_)) if kept > FEWEST_ARTICLE_BYTES => kept = (kept as f64 * SHORTENING) as usize,
                Err(Failure::Refused(reason)) if !newer_limit_name && reason.contains("max_completion_tokens") => {
                    self.newer_limit_name.store(true, Ordering::Relaxed);
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    fn body(&self, text: String, newer_limit_name: bool) -> Value {
        let decoding = &self.request.decoding;
        let mut body = json!({ "model": self.model, "temperature": decoding.temperature });
        body[if newer_limit_name { "max_completion_tokens" } else { "max_tokens" }] = decoding.max_tokens.into();
        match self.api {
            Api::Chat => body["messages"] = json!([{ "role": "user", "content": text }]),
            Api::Completions => body["prompt"] = text.into(),
        }
        if decoding.temperature > 0.0 {
            (body["top_p"], body["seed"]) = (decoding.top_p.into(), decoding.seed.into());
        }
        if decoding.noreval {
            body["stop"] = json!(["\n"]);
        }
        body
    }

    fn written(&self, reply: &Value, shortened: bool) -> Result<Written, Failure> {
        let choice = &reply["choices"][0];
        let stop = match choice["finish_reason"].as_str() {
            // vLLM and llama.cpp do not say in one way whether it was the line break, so it counts as the end.
            Some("stop" | "eos" | "eos_token") => Stop::End,
            Some("length") => Stop::TokenLimit,
            _ => Stop::Other,
        };
        let text = match self.api {
            // A model that spends its tokens on reasoning, or is filtered, has a message without content.
            Api::Chat if choice["message"].is_object() && choice["message"]["content"].is_null() => Some(""),
            Api::Chat => choice["message"]["content"].as_str(),
            Api::Completions => choice["text"].as_str(),
        };
        let text = text.ok_or_else(|| Failure::Server(format!("the reply is not that of a {} endpoint", self.api)))?;
        Ok(Written {
            text: self.client.without_key(text),
            stop,
            shortened,
            prompt_tokens: reply["usage"]["prompt_tokens"].as_u64(),
            tokens: reply["usage"]["completion_tokens"].as_u64(),
            served_by: reply["model"].as_str().map(|model| self.client.without_key(model)),
        })
    }
}
