//! Where an endpoint is, and which key it may be sent.

use anyhow::{Context, Result, ensure};
use blindpair_domain::generation::Api;
use reqwest::Url;

const OPENAI: &str = "https://api.openai.com/v1";

/// The base address, and the API if the address names one. Errors do not repeat it, since it may hold a secret.
pub fn checked_url(address: &str) -> Result<(String, Option<Api>)> {
    let url = Url::parse(address).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url = url.context("an endpoint's address looks like http://127.0.0.1:8000/v1")?;
    ensure!(
        url.username().is_empty() && url.password().is_none() && url.query().is_none() && url.fragment().is_none(),
        "an endpoint's address is stored, so it may hold no password and no query. Give a key by --key-env"
    );
    let base = url.as_str().trim_end_matches('/');
    Ok(match (base.strip_suffix("/chat/completions"), base.strip_suffix("/completions")) {
        (Some(base), _) => (base.to_owned(), Some(Api::Chat)),
        (None, Some(base)) => (base.to_owned(), Some(Api::Completions)),
        _ if url.path() == "/" => (format!("{base}/v1"), None),
        _ => (base.to_owned(), None),
    })
}

/// `OPENAI_API_KEY` belongs to `OPENAI_BASE_URL`, or without that to OpenAI. No other address is sent it unasked.
pub fn default_key_variable(url: &str) -> Option<&'static str> {
    let owner = std::env::var("OPENAI_BASE_URL").unwrap_or_else(|_| OPENAI.into());
    checked_url(&owner).is_ok_and(|(owner, _)| owner == url).then_some("OPENAI_API_KEY")
}
