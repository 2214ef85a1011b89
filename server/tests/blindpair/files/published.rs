//! Other projects' files, as they were published.

use serde_json::Value;

use super::json_lines;
use crate::product::{Product, reference_file};

fn export(product: &Product, study: &str, table: &str) -> Vec<Value> {
    json_lines(&product.run(&["export", study, table, "--format", "jsonl"]))
}

#[tokio::test]
#[ignore = "needs the reference data"]
async fn norsumm_is_the_same_study_in_any_order() {
    let [dev, test, predictions] = ["NorSumm_dev.json", "NorSumm_test.json", "predictions.tsv"]
        .map(|name| reference_file(&format!("data/norsumm/{name}")));
    let product = Product::new().await;
    product.run(&["import", "together", &predictions, &test, &dev]);
    for file in [&predictions, &test, &dev, &predictions] {
        product.run(&["import", "apart", file]);
    }
    let rows = export(&product, "together", "summaries");
    let count = |kind: &str, language: &str| {
        rows.iter().filter(|row| row["kind"] == kind && row["language"] == language).count()
    };
    assert_eq!([count("human", "nb"), count("human", "nn"), count("model", "nb"), rows.len()], [189, 189, 90, 468]);
    assert_eq!(rows.iter().filter(|row| row["summary"] == "").count(), 15);

    let published: Value = serde_json::from_str(&std::fs::read_to_string(&dev).unwrap()).unwrap();
    let stored = rows.iter().find(|row| row["article_id"] == published[0]["id"]).unwrap();
    assert_eq!(stored["summary"], published[0]["summaries_nb"][0]["summary1"].as_str().unwrap().trim());
    // The two files differ in the spaces around a line break.
    let plain = |study| product.run(&["export", study, "summaries"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(plain("together") == plain("apart"));
}

#[tokio::test]
#[ignore = "needs the reference data"]
async fn each_published_shape_imports_whole_and_once() {
    let product = Product::new().await;
    let samples = "lm-eval/samples_truthfulqa_gen_2025-05-31T14-30-51.983293.jsonl";
    for (study, file, summaries, votes) in [
        ("llmfao", "llmfao/crowd-comparisons.csv", 0, 8931),
        ("bbc", "news-preferences/bbc_human.json", 300, 900),
        ("label-studio", "label-studio/export.json", 6, 2),
        ("xlsum", "xlsum-uk/ukrainian_sample.jsonl", 151, 0),
        ("harness", samples, 20, 0),
    ] {
        for _ in 0..2 {
            product.run(&["import", study, &reference_file(&format!("data/{file}"))]);
        }
        assert_eq!(
            (export(&product, study, "summaries").len(), export(&product, study, "votes").len()),
            (summaries, votes),
            "{study}"
        );
    }
    assert_eq!(export(&product, "llmfao", "tallies").len(), 59);
}
