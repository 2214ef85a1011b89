//! One request to an endpoint, with its retries.

use std::time::Duration;

use anyhow::{Context, Result};
use blindpair_domain::generation::{Api, Endpoint};
use jiff::Timestamp;
use reqwest::header::RETRY_AFTER;
use reqwest::{Response, StatusCode, redirect};
use serde_json::Value;

use super::address::default_key_variable;

const ATTEMPTS: u32 = 5;
/// A rate limit is no fault, and says when it will be over.
const RATE_LIMITED_ATTEMPTS: u32 = 20;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_REPLY_BYTES: usize = 8 << 20;
const MOST_REASON_BYTES: usize = 400;
/// How OpenAI, vLLM, llama.cpp, TGI and Anthropic's compatible API say it.
const TOO_LONG: [&str; 7] = [
    "context_length",
    "context length",
    "context size",
    "context window",
    "maximum model length",
    "`inputs` tokens",
    "prompt is too long",
];

pub enum Failure {
    /// No other request would fare better.
    Fatal(String),
    /// The server failed, or was silent.
    Server(String),
    /// The server refused this request.
    Refused(String),
    TooLong(String),
}

/// A failure, and whether another attempt may help.
enum Setback {
    Final(Failure),
    Passing { failure: Failure, is_rate_limit: bool, pause: Option<Duration> },
}

pub struct Client {
    http: reqwest::Client,
    url: String,
    key_variable: Option<String>,
    key: Option<String>,
}

impl Client {
    pub fn new(endpoint: &Endpoint, api: Api) -> Result<Self> {
        let read = |variable: &str| {
            std::env::var(variable).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
        };
        let key_variable = endpoint.key_variable.clone().or(default_key_variable(&endpoint.url).map(String::from));
        let key = key_variable.as_deref().and_then(read);
        if endpoint.key_variable.is_some() {
            key.as_ref().context("the environment variable that --key-env named is not set where this job runs")?;
        }
        // A redirect could lead the key, or the articles, to another server.
        let http = reqwest::Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        let http = http.timeout(Duration::from_secs(endpoint.timeout_seconds.into())).build()?;
        let path = if api == Api::Chat { "chat/completions" } else { "completions" };
        Ok(Self { http, url: format!("{}/{path}", endpoint.url), key_variable, key })
    }

    /// A server may repeat the key in what it answers. A placeholder such as `x` is no secret, and is part of words.
    pub fn without_key(&self, text: &str) -> String {
        self.key.as_ref().filter(|key| key.len() >= 8).map_or(text.to_owned(), |key| text.replace(key, "[key]"))
    }

    pub async fn post(&self, body: &Value) -> Result<Value, Failure> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            match self.attempt(body).await {
                Ok(reply) => return Ok(reply),
                Err(Setback::Final(failure)) => return Err(failure),
                Err(Setback::Passing { failure, is_rate_limit, pause }) => {
                    if attempts >= if is_rate_limit { RATE_LIMITED_ATTEMPTS } else { ATTEMPTS } {
                        return Err(failure);
                    }
                    // Jitter keeps requests that failed together from returning together.
                    let backoff = (FIRST_PAUSE * (1 << (attempts - 1).min(7))).mul_f64(rand::random_range(1.0..1.5));
                    tokio::time::sleep(pause.unwrap_or(backoff).max(FIRST_PAUSE)).await;
                }
            }
        }
    }

    async fn attempt(&self, body: &Value) -> Result<Value, Setback> {
        let request = self.http.post(&self.url).json(body);
        let request = self.key.iter().fold(request, |request, key| request.bearer_auth(key));
        let response = request.send().await.map_err(unanswered)?;
        let (status, pause) = (response.status(), retry_after(&response));
        let bytes = read_bounded(response).await?;
        let reply: Option<Value> = serde_json::from_slice(&bytes).ok();
        if status.is_success() {
            return reply.ok_or_else(|| Setback::Final(Failure::Server("the reply is not JSON".into())));
        }
        let text = String::from_utf8_lossy(&bytes);
        let message = reply.as_ref().and_then(|reply| reply["error"]["message"].as_str().or(reply["message"].as_str()));
        let message = self.without_key(message.unwrap_or(&text)).replace(char::is_control, " ");
        let reason =
            format!("the endpoint answered {status}: {}", &message[..message.floor_char_boundary(MOST_REASON_BYTES)]);
        let lowercase = text.to_lowercase();
        Err(Setback::Final(match status {
            // Its own words are left out, since some quote part of the key.
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Failure::Fatal(self.key_advice(status)),
            StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED => {
                Failure::Fatal(format!("{reason}. Check the model's name, and the address, which often ends in /v1"))
            }
            _ if status.is_redirection() => {
                Failure::Fatal(format!("the endpoint answered {status}. Give its final address"))
            }
            _ if status == StatusCode::PAYMENT_REQUIRED || lowercase.contains("insufficient_quota") => {
                Failure::Fatal(reason)
            }
            _ if pause.is_some_and(|pause| pause > LONGEST_PAUSE) => {
                Failure::Fatal(format!("{reason}. It asks for a wait of over {LONGEST_PAUSE:?}; run again later"))
            }
            StatusCode::TOO_MANY_REQUESTS => {
                return Err(Setback::Passing { failure: Failure::Fatal(reason), is_rate_limit: true, pause });
            }
            StatusCode::PAYLOAD_TOO_LARGE => Failure::TooLong(reason),
            _ if TOO_LONG.iter().any(|phrase| lowercase.contains(phrase)) => Failure::TooLong(reason),
            _ if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT => {
                return Err(Setback::Passing { failure: Failure::Server(reason), is_rate_limit: false, pause });
            }
            _ => Failure::Refused(reason),
        }))
    }

    fn key_advice(&self, status: StatusCode) -> String {
        match (&self.key_variable, &self.key) {
            (Some(variable), Some(_)) => format!("the endpoint refused the key in {variable} ({status})"),
            (Some(variable), None) => format!("the endpoint wants a key ({status}). Set {variable}"),
            (None, _) => format!(
                "the endpoint wants a key ({status}). Put it in an environment variable, and name that with --key-env"
            ),
        }
    }
}

fn unanswered(error: reqwest::Error) -> Setback {
    let (is_unreachable, is_timeout, is_malformed) = (error.is_connect(), error.is_timeout(), error.is_builder());
    let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
    let failure = if is_malformed {
        return Setback::Final(Failure::Fatal(format!("cannot make the request: {cause}. Check the key")));
    } else if is_unreachable {
        Failure::Fatal(format!("cannot reach the endpoint: {cause}"))
    } else if is_timeout {
        Failure::Server("the endpoint did not answer in time. A slow one needs a longer --timeout".into())
    } else {
        Failure::Server(format!("the connection to the endpoint broke: {cause}"))
    };
    Setback::Passing { failure, is_rate_limit: false, pause: None }
}

async fn read_bounded(mut response: Response) -> Result<Vec<u8>, Setback> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unanswered)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MOST_REPLY_BYTES {
            return Err(Setback::Final(Failure::Server(format!("the reply is over {} MiB", MOST_REPLY_BYTES >> 20))));
        }
    }
    Ok(bytes)
}

/// The header holds seconds or a date.
fn retry_after(response: &Response) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(value).ok()?;
    Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default())
}
