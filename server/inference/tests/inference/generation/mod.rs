//! The tiny models and their expected values come from `scripts/fixtures/generators.py`.

mod architectures;
mod decoding;
mod files;
mod published;
mod quantised;

use std::sync::Arc;

use blindpair_inference::generation::{Completion, Generator, Search, Settings};

const ARTICLE: &str = include_str!("models/article.txt");

const GREEDY: Settings = Settings {
    max_tokens: 40,
    min_tokens: 0,
    context: None,
    search: Search::Greedy,
    no_repeat_ngram: 0,
    chat: true,
    stop_at_line_break: false,
    cut_from_left: false,
};

fn fixture(name: &str) -> String {
    format!("{}/tests/inference/generation/models/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn open(name: &str) -> Generator {
    Generator::open(name, Arc::new(drop)).unwrap()
}

fn tokens(generator: &Generator, text: &str, settings: &Settings) -> Vec<u32> {
    generator.prompt(str::to_owned, text, settings).unwrap().tokens
}

/// The completions of one batch, in the order of its prompts.
fn complete(generator: &Generator, settings: &Settings, prompts: &[Vec<u32>]) -> Vec<Completion> {
    let mut done = std::collections::BTreeMap::new();
    let deliver = |index, completion: Result<_, _>| assert!(done.insert(index, completion.unwrap()).is_none());
    generator.generate(settings, prompts.iter().cloned().enumerate(), deliver, || false).unwrap();
    assert_eq!(done.len(), prompts.len());
    done.into_values().collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{what}: {found} is not {expected}");
    }
}
