//! Every architecture against transformers.

use std::sync::Arc;

use blindpair_inference::generation::{Generator, Search, Settings};
use candle_core::Device;

use super::{ARTICLE, GREEDY, assert_close, complete, fixture, open, tokens};

const MODELS: [&str; 12] = [
    "llama2",
    "llama2/model.gguf",
    "llama3",
    "mistral",
    "qwen2",
    "qwen3",
    "qwen3/model.gguf",
    "bloom",
    "falcon7",
    "falcon40",
    "t5",
    "mt5",
];

fn check(model: &str, generator: &Generator) {
    let file = fixture(model.trim_end_matches("/model.gguf")) + "/expected.safetensors";
    let expected = candle_core::safetensors::load(file, &Device::Cpu).unwrap();
    let ids = |name: &str| expected[name].to_vec1::<u32>().unwrap();
    let prompt = tokens(generator, ARTICLE, &GREEDY);
    assert_eq!(prompt, ids("prompt"), "{model}'s tokenizer");

    let logits = generator.logits(&prompt, &ids("text")).unwrap();
    assert_eq!(logits.len(), 40);
    for (step, (found, last)) in logits.iter().zip(expected["logits"].to_vec2::<f32>().unwrap()).enumerate() {
        assert_close(&found[found.len() - last.len()..], &last, 1e-4, &format!("{model} at step {step}"));
    }

    let beams = |width, length_penalty| Settings { search: Search::Beams { width, length_penalty }, ..GREEDY };
    let short = Settings { no_repeat_ngram: 2, ..beams(4, 0.6) };
    for (name, settings) in [("greedy", GREEDY), ("beams", beams(3, 1.0)), ("short_beams", short)] {
        if name != "short_beams" || model.ends_with("t5") {
            let found = complete(generator, &settings, std::slice::from_ref(&prompt));
            assert_eq!(found[0].tokens, ids(name), "{model}, {name}");
        }
    }
}

#[test]
fn each_architecture_matches_transformers() {
    MODELS.iter().for_each(|model| check(model, &open(&fixture(model))));
}

#[test]
fn so_do_the_operations_that_a_gpu_would_run() {
    for model in MODELS {
        check(model, &Generator::open_without_kernels(&fixture(model), Arc::new(drop)).unwrap());
    }
}

/// More prompts than a batch holds, of all lengths, and many with a shared start.
#[test]
fn a_text_is_the_same_to_the_bit_alone_as_in_a_batch() {
    let sample = Search::Sample { temperature: 0.9, top_p: 0.9, seed: 3 };
    for model in ["llama2", "mistral", "bloom", "falcon7", "t5"] {
        let generator = open(&fixture(model));
        let whole = tokens(&generator, ARTICLE, &GREEDY);
        let prompts: Vec<Vec<u32>> = (0..70).map(|index| whole[index % 2..2 + index * 37 % 190].to_vec()).collect();
        for search in [Search::Greedy, sample, Search::Beams { width: 3, length_penalty: 1.0 }] {
            let settings = Settings { search, max_tokens: 12, ..GREEDY };
            for (prompt, together) in prompts.chunks(1).zip(complete(&generator, &settings, &prompts)).step_by(3) {
                assert_eq!(complete(&generator, &settings, prompt), [together], "{model}, {search:?}");
            }
        }
    }
}
