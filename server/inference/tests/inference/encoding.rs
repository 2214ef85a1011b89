//! The checkpoints in `encoders/`, and the values that they must give, come from scripts/fixtures/encoders.py.

use std::sync::Arc;

use blindpair_inference::Precision;
use blindpair_inference::encoding::{Entailment, SentenceEncoder, TokenEncoder};
use blindpair_inference::files::{ModelFiles, Notify};
use serde::Deserialize;

const FAMILIES: [&str; 4] = ["bert", "distilbert", "roberta", "deberta-v2"];

#[derive(Deserialize)]
struct Expected {
    texts: Vec<String>,
    entailment: Vec<f32>,
    vectors: Vec<Vec<f32>>,
}

fn quiet() -> Notify {
    Arc::new(|_| {})
}

fn tiny(family: &str) -> (ModelFiles, Expected) {
    let folder = format!("{}/tests/inference/encoders/{family}", env!("CARGO_MANIFEST_DIR"));
    let files = ModelFiles::open(&folder, quiet()).unwrap();
    let expected = files.json("expected.json").unwrap();
    (files, expected)
}

fn slices(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    let is_close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance);
    assert!(is_close, "{what}: {found:?} is not {expected:?}");
}

#[test]
fn entailment_matches_transformers_in_every_family() {
    for family in FAMILIES {
        let (files, Expected { texts, entailment, .. }) = tiny(family);
        let pairs: Vec<(&str, &str)> = texts.iter().map(|text| (text.as_str(), texts[1].as_str())).collect();
        let [exact, rough] = [Precision::F32, Precision::Int8]
            .map(|precision| Entailment::load(&files, precision, quiet()).unwrap().probabilities(&pairs).unwrap());
        assert_close(&exact, &entailment, 1e-5, family);
        assert_close(&rough, &entailment, 2e-2, family);
        assert_ne!(exact, rough);
    }
}

#[test]
fn sentence_vectors_match_sentence_transformers_in_any_batch() {
    for family in FAMILIES {
        let (files, Expected { texts, vectors, .. }) = tiny(family);
        let encoder = SentenceEncoder::load(&files, Precision::F32, quiet()).unwrap();
        assert_close(&encoder.encode(&[&texts[2]]).unwrap()[0], &vectors[2], 1e-5, family);
        let many = encoder.encode(&slices(&texts).repeat(700)).unwrap();
        assert_close(&many.concat(), &vectors.concat().repeat(700), 1e-5, family);
        assert!(encoder.encode(&[]).unwrap().is_empty());
    }
}

#[test]
fn a_text_past_the_window_keeps_every_token_unless_cut() {
    let (files, Expected { texts, .. }) = tiny("bert");
    let load = |cut| TokenEncoder::load(&files, 2, cut, Precision::F32, quiet()).unwrap();
    let (whole, cut) = (load(false), load(true));
    let words: Vec<&str> = texts[2].split([' ', ',', '.']).filter(|word| !word.is_empty()).cycle().take(130).collect();
    for length in 0..words.len() {
        let text = words[..length].join(" ");
        let [whole, cut] = [&whole, &cut].map(|encoder| encoder.encode(&[&text]).unwrap().remove(0));
        assert_eq!((whole.ids.len(), cut.ids.len()), (length + 2, (length + 2).min(34)));
        let cosines = whole.cosines(&cut).unwrap();
        let opening = cosines.iter().step_by(cut.ids.len() + 1).take(16);
        assert!(cosines.len() == whole.ids.len() * cut.ids.len() && opening.into_iter().all(|&cosine| cosine > 0.9999));
    }
    let [text, tail] =
        [&words[..], &words[130 - 32..]].map(|words| whole.encode(&[&words.join(" ")]).unwrap().remove(0));
    assert!(text.cosines(&tail).unwrap().iter().rev().step_by(35).take(16).all(|&cosine| cosine > 0.9999));
}

#[derive(Deserialize)]
struct SummacCase {
    article: Vec<String>,
    summary: Vec<String>,
    scores: std::collections::BTreeMap<String, SummacScores>,
}

#[derive(Deserialize)]
struct SummacScores {
    kind: String,
    matrix: Vec<Vec<f32>>,
}

#[test]
#[ignore = "needs five models from the hub, and BLINDPAIR_REFERENCE"]
fn summac_matrices_match_the_python_packages_with_real_models() {
    let path = format!("{}/expected/summac.jsonl", std::env::var("BLINDPAIR_REFERENCE").unwrap());
    let lines = std::fs::read_to_string(path).unwrap();
    let cases: Vec<SummacCase> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut pairs = Vec::new();
    for SummacCase { article, summary, .. } in &cases {
        pairs.extend(article.iter().flat_map(|premise| summary.iter().map(move |claim| (&**premise, &**claim))));
    }
    assert_eq!(cases[0].scores.len(), 5);
    for (model, SummacScores { kind, .. }) in &cases[0].scores {
        let files = ModelFiles::open(model, quiet()).unwrap();
        let found = if kind == "cosine" {
            let sentences: Vec<&str> = pairs.iter().flat_map(|&(premise, claim)| [premise, claim]).collect();
            let vectors = SentenceEncoder::load(&files, Precision::F32, quiet()).unwrap().encode(&sentences).unwrap();
            vectors.chunks(2).map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a * b).sum()).collect()
        } else {
            Entailment::load(&files, Precision::F32, quiet()).unwrap().probabilities(&pairs).unwrap()
        };
        let expected: Vec<f32> = cases.iter().flat_map(|case| case.scores[model].matrix.concat()).collect();
        assert_close(&found, &expected, 1e-3, model);
    }
}
