//! A model's own chat template, rendered as transformers renders it.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, ErrorKind, context};
use serde_json::Value;

use crate::files::{Error, ModelFiles, Result};

/// A template comes with the model, and must not be able to loop for ever.
const MOST_INSTRUCTIONS: u64 = 100_000;

pub struct ChatTemplate {
    source: String,
    start: String,
    end: String,
}

pub fn source(files: &ModelFiles, tokenizer_config: &Value) -> Result<Option<String>> {
    const FILE: &str = "chat_template.jinja";
    let inline = &tokenizer_config["chat_template"];
    let by_name = inline.as_array().and_then(|named| named.iter().find(|template| template["name"] == "default"));
    let inline = by_name.map_or(inline, |template| &template["template"]).as_str().map(str::to_owned);
    // transformers saves one or the other, so a cached model with the first need not ask the hub for the second.
    if inline.is_some() && !files.has_at_hand(FILE) {
        return Ok(inline);
    }
    let read = |path| std::fs::read_to_string(path).map_err(|cause| files.damaged(FILE, cause));
    files.optional_path(FILE)?.map(read).transpose()
}

impl ChatTemplate {
    pub fn new(source: String, start: &str, end: &str) -> Self {
        Self { source, start: start.to_owned(), end: end.to_owned() }
    }

    /// One message from the user, and the opening of the answer.
    pub fn render(&self, message: &str) -> Result<String> {
        let values = context! {
            messages => vec![context! { role => "user", content => message }],
            add_generation_prompt => true,
            bos_token => self.start.as_str(),
            eos_token => self.end.as_str(),
            // Otherwise Qwen 3 spends the token limit on reasoning.
            enable_thinking => false,
        };
        environment().and_then(|environment| environment.render_str(&self.source, values)).map_err(|error| {
            Error::Invalid(format!("the model's chat template failed: {error}. --raw does without it"))
        })
    }
}

fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.set_fuel(Some(MOST_INSTRUCTIONS));
    environment.add_function("raise_exception", |message: String| {
        Err::<(), _>(minijinja::Error::new(ErrorKind::InvalidOperation, message))
    });
    Ok(environment)
}
