//! Real checkpoints. `published.jsonl` holds greedy texts from transformers 4.57.6 in f32, on an invented article.

use std::sync::Arc;

use blindpair_inference::files::ModelFiles;
use blindpair_inference::generation::Settings;
use serde::Deserialize;

use super::{ARTICLE, GREEDY, assert_close, complete, open, tokens};

#[derive(Deserialize)]
struct Row {
    model: String,
    mode: String,
    prompt: String,
    max_new_tokens: usize,
    input_ids: Vec<u32>,
    output_ids: Vec<u32>,
    log_probs: Vec<f32>,
    text: String,
}

#[test]
#[ignore = "needs SmolLM2-135M-Instruct and flan-t5-small"]
fn real_models_match_transformers_token_for_token() {
    let rows: Vec<Row> =
        include_str!("published.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 5);
    for rows in rows.chunk_by(|first, second| first.model == second.model) {
        let generator = open(&rows[0].model);
        let settings = Settings { max_tokens: rows[0].max_new_tokens, ..GREEDY };
        let prompt = |row: &Row| tokens(&generator, &row.prompt, &Settings { chat: row.mode == "chat", ..settings });
        let prompts: Vec<Vec<u32>> = rows.iter().map(prompt).collect();
        for ((row, prompt), found) in rows.iter().zip(prompts.chunks(1)).zip(complete(&generator, &settings, &prompts))
        {
            assert_eq!(prompt[0], row.input_ids);
            assert_eq!((&found.tokens, &found.text), (&row.output_ids, &row.text));
            assert_close(&found.log_probabilities, &row.log_probs, 1e-3, &row.model);
            assert_eq!(complete(&generator, &settings, prompt), [found]);
        }
    }
}

#[test]
#[ignore = "needs flan-t5-small"]
fn a_sentencepiece_file_stands_in_for_tokenizer_json() {
    const MODEL: &str = "google/flan-t5-small";
    let (files, folder) = (ModelFiles::open(MODEL, Arc::new(drop)).unwrap(), tempfile::TempDir::new().unwrap());
    for file in ["config.json", "model.safetensors", "spiece.model"] {
        std::fs::copy(files.path(file).unwrap(), folder.path().join(file)).unwrap();
    }
    files.tokenizer().unwrap();
    let text = format!("Ｗide ﬁgures,  tabs\tand ½. {}", ARTICLE.trim());
    assert_eq!(tokens(&open(folder.path().to_str().unwrap()), &text, &GREEDY), tokens(&open(MODEL), &text, &GREEDY));
}
