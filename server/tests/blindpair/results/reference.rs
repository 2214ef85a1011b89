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
#[ignore = "needs the reference data and multilingual BERT"]
async fn norsumms_benchmark_table_has_the_reference_packages_scores() {
    let product = Product::new().await;
    let [articles, outputs] =
        ["NorSumm_dev.json", "predictions.tsv"].map(|file| reference_file(&format!("data/norsumm/{file}")));
    product.run(&["import", "s", &articles, &outputs]);
    product.run(&["score", "s", "--metric", "rougeLsum,bertscore", "--preset", "noreval"]);
    let report = report(&product);
    for (model, rouge, bertscore, when_shown, empty) in [
        ("LumiOpen/Viking-13B", 0.362948, 0.713056, 0.713, 0),
        ("norallm/norbloom-7b-scratch", 0.225888, 0.535882, 0.699, 7),
        ("norallm/normistral-7b-warm", 0.165318, 0.501722, 0.684, 8),
    ] {
        let cell = named(&report["benchmark"]["grid"], "model", model);
        assert_eq!(figures(&cell["scores"], ["rougeLsum"]), [rouge]);
        assert!((cell["scores"]["bertscore"].as_f64().unwrap() - bertscore).abs() < 1e-4, "{cell}");
        let beside_win_rate = &named(&report["systems"], "system", model)["scores"]["bertscore"]["mean"];
        assert!((beside_win_rate.as_f64().unwrap() - when_shown).abs() < 5e-4, "{model}: {beside_win_rate}");
        assert_eq!(cell["empty_outputs"], empty);
    }
}
