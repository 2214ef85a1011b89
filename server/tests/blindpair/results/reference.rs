//! Published figures, from the public data.

use super::*;
use crate::product::reference_file;

#[tokio::test]
#[ignore = "needs the reference data"]
async fn llmfao_gives_evalicas_strengths_and_the_krippendorff_packages_alpha() {
    let product = Product::new().await;
    product.run(&["import", "s", "--votes", &reference_file("data/llmfao/crowd-comparisons.csv")]);
    let report = report(&product);
    assert_eq!(figures(&report["counts"], ["votes", "evaluators", "articles", "pairs"]), [8931.0, 124.0, 13.0, 2139.0]);
    assert_eq!(figures(&report["quality"], ["alpha"]), [0.290345]);

    let mut golden = csv::Reader::from_path(reference_file("data/llmfao/evalica-llmfao-golden.csv")).unwrap();
    let mut rows: Vec<(String, String, f64)> = golden.deserialize().map(Result::unwrap).collect();
    rows.retain(|row| row.0 == "bradley_terry");
    assert_eq!(rows.len(), 59);
    for (_, system, expected) in rows {
        let found = named(&report["systems"], "system", &system)["strength"].as_f64().unwrap();
        assert!((found - expected).abs() < 1e-6, "{system}: {found} against {expected}");
    }
}

#[tokio::test]
#[ignore = "needs the reference data"]
async fn norsumms_benchmark_table_has_the_reference_packages_rouge() {
    let product = Product::new().await;
    let [articles, outputs] =
        ["NorSumm_dev.json", "predictions.tsv"].map(|file| reference_file(&format!("data/norsumm/{file}")));
    product.run(&["import", "s", &articles, &outputs]);
    product.run(&["score", "s", "--metric", "rougeLsum", "--preset", "noreval"]);
    let report = report(&product);
    for (model, rouge, empty) in [
        ("LumiOpen/Viking-13B", 0.362948, 0),
        ("norallm/norbloom-7b-scratch", 0.225888, 7),
        ("norallm/normistral-7b-warm", 0.165318, 8),
    ] {
        let cell = named(&report["benchmark"]["grid"], "model", model);
        assert_eq!(figures(&cell["scores"], ["rougeLsum"]), [rouge]);
        assert_eq!(cell["empty_outputs"], empty);
    }
}
