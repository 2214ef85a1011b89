use std::collections::HashMap;

use serde_json::Value;

use super::{any_article, exported, import, tiny_model, values};
use crate::product::{Product, reference_file};

const BERTSCORE: [&str; 3] = ["bertscore_p", "bertscore_r", "bertscore"];

fn from_python(model: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{model}/expected.json")).unwrap()).unwrap()
}

#[tokio::test]
async fn bertscore_matches_bert_score_with_and_without_idf() {
    for family in ["bert", "distilbert", "roberta", "deberta-v2"] {
        let (product, model) = (Product::new().await, tiny_model(family));
        let expected = from_python(&model);
        let [first, candidate, second] = [0, 1, 2].map(|index| expected["texts"][index].as_str().unwrap());
        let rows = [("a", "writer1", first), ("a", "m", candidate), ("b", "writer1", second), ("b", "m", candidate)];
        import(&product, "en", any_article, &rows);
        let score = ["score", "s", "--metric", &format!("bertscore:{model}"), "--layer", "1"];
        product.run(&score);
        product.run(&[&score[..], &["--idf"]].concat());
        for (key, signature) in [("bertscore", "idf:no"), ("bertscore_idf", "idf:references")] {
            for (part, metric) in BERTSCORE.iter().enumerate() {
                let found = values(&product, metric, signature);
                for (row, pair) in ["a m writer1", "b m writer1"].iter().enumerate() {
                    let difference = found[*pair] - expected[key][row][part].as_f64().unwrap();
                    assert!(difference.abs() < 1e-5, "{family} {key} {metric} {pair}: {difference}");
                }
            }
        }
    }
}

#[tokio::test]
async fn rescaling_puts_references_of_different_articles_at_zero() {
    let product = Product::new().await;
    let (pool, hall) = ("the pool is new.", "the old hall is shut");
    let rows =
        [("a", "writer1", pool), ("a", "other", hall), ("a", "same", pool), ("a", "mute", ""), ("b", "writer1", hall)];
    import(&product, "en", any_article, &rows);
    let score = ["score", "s", "--metric", &format!("bertscore:{}", tiny_model("bert"))];
    for options in [&[][..], &["--rescale"], &["--baseline", "0.1,0.2,0.5"]] {
        product.run(&[&score[..], options].concat());
    }
    let [plain, estimated, given] =
        ["no", "references", "0.1"].map(|baseline| values(&product, "bertscore", &format!("baseline:{baseline}")));
    assert!(estimated["a other writer1"].abs() < 1e-3 && (estimated["a same writer1"] - 1.0).abs() < 1e-3);
    assert!((given["a other writer1"] - (2.0 * plain["a other writer1"] - 1.0)).abs() < 1e-6);
    assert_eq!([plain, estimated, given].map(|values| values["a mute writer1"]), [0.0; 3]);
    assert!(exported(&product).iter().all(|row| row.signature.starts_with("model:bert|revision:local-")));
}

#[tokio::test]
async fn summac_is_the_mean_of_each_sentences_best_score() {
    let (product, model) = (Product::new().await, tiny_model("roberta"));
    let expected = from_python(&model);
    let texts = [0, 1, 2].map(|index| expected["texts"][index].as_str().unwrap());
    let both = format!("{}\n\n{}", texts[1], texts[2]);
    import(&product, "en", |_| format!("{}\n\n{}", texts[0], texts[2]), &[("a", "one", texts[1]), ("a", "two", &both)]);
    product.run(&["score", "s", "--metric", &format!("summac-ent:{model},summac-emb:{model}")]);
    let vectors: Vec<Vec<f64>> = serde_json::from_value(expected["vectors"].clone()).unwrap();
    let cosine = |index: usize| vectors[index].iter().zip(&vectors[1]).map(|(a, b)| a * b).sum::<f64>();
    let entailment = |index: usize| expected["entailment"][index].as_f64().unwrap();
    assert!((values(&product, "summac-ent", "")["a one"] - entailment(0).max(entailment(2))).abs() < 1e-5);
    assert!((values(&product, "summac-emb", "")["a two"] - (cosine(0).max(cosine(2)) + 1.0) / 2.0).abs() < 1e-5);
}

#[tokio::test]
async fn support_runs_the_model_on_the_evidence_alone() {
    let (product, model) = (Product::new().await, tiny_model("deberta-v2"));
    let expected = from_python(&model);
    import(&product, "en", |_| "The pool is new. The old hall is shut.".into(), &[("a", "m", "A new pool")]);
    product.run(&["score", "s", "--metric", &format!("support:{model}")]);
    let by_hand = 0.8 * expected["entailment"][0].as_f64().unwrap() + 0.2 * 7.0 / 8.0;
    assert!((values(&product, "support", "")["a m"] - by_hand).abs() < 1e-5);
}

#[tokio::test]
async fn an_unfit_model_is_named_with_the_cause_and_stores_nothing() {
    let product = Product::new().await;
    import(&product, "en", any_article, &[("a", "writer1", "a pool"), ("a", "m", "a hall")]);
    let config = std::fs::read_to_string(format!("{}/config.json", tiny_model("bert"))).unwrap();
    product.write("model.safetensors", std::fs::read(format!("{}/model.safetensors", tiny_model("bert"))).unwrap());
    for (config, metric, cause) in [
        (config.replace("\"bert\"", "\"gpt2\""), "bertscore:.", "a metric needs BERT"),
        (config.replace("entailment", "positive"), "support:.", "trained on MNLI or XNLI"),
        (config.clone(), "summac-emb:.", "has no vocab.txt"),
    ] {
        product.write("config.json", config);
        let message = product.fail(&["score", "s", "--metric", metric]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(product.fail(&["score", "s", "--metric", "bertscore:.", "--layer", "3"]).contains("from 0 to 2"));
    assert_eq!(product.run(&["signatures", "s"]), "");
}

#[tokio::test]
#[ignore = "needs multilingual BERT from the hub, and BLINDPAIR_REFERENCE"]
async fn the_preset_reproduces_every_norsumm_score_also_after_a_kill() {
    let product = Product::new().await;
    let files = ["NorSumm_dev.json", "predictions.tsv"].map(|file| reference_file(&format!("data/norsumm/{file}")));
    product.run(&["import", "s", &files[0], &files[1]]);
    let score = ["score", "s", "--metric", "bertscore,rouge,bleu,chrf", "--preset", "noreval"];
    let mut first_run = product.command(&score).spawn().unwrap();
    while exported(&product).is_empty() {
        assert!(first_run.try_wait().unwrap().is_none(), "the first run ended without a score");
        std::thread::sleep(std::time::Duration::from_millis(500));
    }
    first_run.kill().unwrap();
    first_run.wait().unwrap();
    product.run(&score);
    let bokmål = exported(&product).into_iter().filter(|row| row.language == "nb");
    let found: HashMap<_, _> =
        bokmål.map(|row| ([row.article_id, row.system, row.reference, row.metric], row.value)).collect();
    let mut compared = 0;
    for row in csv::Reader::from_path(reference_file("expected/norsumm-scores.csv")).unwrap().deserialize() {
        let mut row: HashMap<String, String> = row.unwrap();
        let [article, system, writer] = ["article_id", "system", "reference"].map(|key| row.remove(key).unwrap());
        for (metric, expected) in row {
            let tolerance = if BERTSCORE.contains(&&*metric) { 1e-4 } else { 1e-6 };
            let key = [article.clone(), system.clone(), format!("writer{writer}"), metric];
            assert!((found[&key] - expected.parse::<f64>().unwrap()).abs() < tolerance, "{key:?}: {}", found[&key]);
            compared += 1;
        }
    }
    assert_eq!(compared, 270 * 9);
}
