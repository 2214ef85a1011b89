//! Each estimator against an independent package. `scripts/fixtures/estimators.py` writes the expected values.

use blindpair_stats::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn oracle<T: DeserializeOwned>(path: &str) -> T {
    let all: Value = serde_json::from_str(include_str!("oracles.json")).unwrap();
    T::deserialize(all.pointer(path).unwrap()).unwrap()
}

fn votes(case: &str) -> Vec<Observation> {
    let [articles, evaluators, values] =
        ["article", "evaluator", "value"].map(|column| oracle::<Vec<f64>>(&format!("/{case}/votes/{column}")));
    let vote =
        |i: usize| Observation { article: articles[i] as u32, evaluator: evaluators[i] as u32, value: values[i] };
    (0..values.len()).map(vote).collect()
}

#[track_caller]
fn assert_matches(found: &[f64], path: &str) {
    let expected: Vec<f64> = match oracle(path) {
        Value::Number(number) => vec![number.as_f64().unwrap()],
        _ => oracle(path),
    };
    assert_eq!(found.len(), expected.len());
    let is_close = found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-8);
    assert!(is_close, "{path}: found {found:?}, expected {expected:?}");
}

fn ends(interval: Interval) -> [f64; 2] {
    [interval.low, interval.high]
}

fn variance(rate: Rate) -> f64 {
    rate.estimate * (1.0 - rate.estimate) / rate.effective_votes
}

#[test]
fn the_variance_is_statsmodels_two_way_one_on_even_clusters() {
    let rate = Rate::of(votes("crossed")).unwrap();
    assert_matches(&[rate.estimate], "/crossed/rate");
    assert_matches(&[variance(rate)], "/crossed/variance");
}

#[test]
fn uneven_clusters_match_leaving_each_one_out() {
    let rate = Rate::of(votes("uneven")).unwrap();
    assert_matches(&ends(rate.interval()), "/uneven/interval");
    assert_matches(&[rate.p_value()], "/uneven/p_value");
    assert_matches(&[evidence(&rate).unwrap()], "/uneven/evidence");
}

#[test]
fn thirty_to_nothing_keeps_a_width() {
    let rate = Rate::of((0..30).map(|article| Observation { article, evaluator: 0, value: 1.0 }).collect()).unwrap();
    assert_matches(&ends(rate.interval()), "/unanimous");
}

#[test]
fn the_length_adjusted_rate_is_statsmodels_logistic_regression() {
    let rate = length_adjusted(votes("crossed"), &oracle::<Vec<f64>>("/crossed/log_ratio")).unwrap();
    assert_matches(&[rate.estimate], "/crossed/adjusted_rate");
    assert_matches(&[variance(rate)], "/crossed/adjusted_variance");
}

#[test]
fn there_is_no_length_adjusted_rate_where_the_regression_has_no_answer() {
    let log_ratios: Vec<f64> = (0..20).map(|i| f64::from(i) / 10.0 - 0.95).collect();
    let fit = |wins: fn(u32) -> bool, log_ratios: &[f64]| {
        let votes = (0..20).map(|i| Observation { article: i, evaluator: i, value: f64::from(wins(i)) });
        length_adjusted(votes.collect(), log_ratios)
    };
    assert!(fit(|i| i % 3 == 0, &log_ratios).is_some());
    assert_eq!(fit(|_| true, &log_ratios), None);
    assert_eq!(fit(|i| i > 6, &log_ratios), None);
    assert_eq!(fit(|i| i % 3 == 0, &[0.4; 20]), None);
}

#[test]
fn strengths_are_evalicas() {
    let [first, second] = ["first", "second"].map(|side| oracle::<Vec<u32>>(&format!("/tournament/{side}")));
    let comparison = |(i, outcome): (usize, _)| Comparison { systems: [first[i], second[i]], outcome };
    let comparisons: Vec<Comparison> = votes("tournament").into_iter().enumerate().map(comparison).collect();
    let ranking = Ranking::of(&comparisons, 100, 1).unwrap();
    assert!(!ranking.regularised);
    assert_matches(&Vec::from_iter(ranking.strengths.iter().map(|one| one.estimate)), "/tournament/strengths");
}

#[test]
fn alpha_is_the_krippendorff_packages_even_when_votes_are_repeated() {
    for repeats in [1, 3] {
        let mut agreement = Agreement::default();
        for answers in oracle::<Vec<Vec<i32>>>("/agreement/answers") {
            let given = answers.into_iter().zip(0..).filter(|(answer, _)| *answer >= 0);
            let votes =
                given.flat_map(|(answer, evaluator)| vec![Judgement { evaluator, category: answer as usize }; repeats]);
            agreement.add(&Vec::from_iter(votes), |_, _| ());
        }
        assert_matches(&[agreement.alpha().unwrap()], "/agreement/alpha");
    }
}

#[test]
fn tie_thresholds_are_those_of_an_exhaustive_search() {
    let (articles, votes): (Vec<u32>, Vec<[u32; 3]>) = (oracle("/calibration/article"), oracle("/calibration/votes"));
    let pair = |(i, difference): (usize, f64)| ScoredPair { article: articles[i], difference, votes: votes[i] };
    let pairs: Vec<ScoredPair> =
        oracle::<Vec<f64>>("/calibration/difference").into_iter().enumerate().map(pair).collect();
    assert_matches(&[tie_threshold(&pairs)], "/calibration/threshold");
    assert_matches(&cross_fitted_thresholds(&pairs), "/calibration/cross_fitted");
}

#[test]
fn a_threshold_learns_nothing_from_its_own_article() {
    let tied = ScoredPair { article: 0, difference: 0.5, votes: [0, 9, 0] };
    let decided = ScoredPair { article: 1, difference: 0.9, votes: [1, 0, 0] };
    assert_eq!(cross_fitted_thresholds(&[tied, decided]), [0.0, 0.5]);
}

#[test]
fn plain_summaries_are_those_of_scipy_and_statsmodels() {
    let (x, mut y): (Vec<f64>, Vec<f64>) = (oracle("/independent/x"), oracle("/independent/y"));
    assert_matches(&[pearson, spearman, kendall].map(|of| of(&x, &y).unwrap()), "/independent/correlations");
    assert_eq!([pearson, spearman, kendall].map(|of| of(&x[..3], &[0.1; 3])), [None; 3]);
    assert_matches(&ends(mean_interval(&y).unwrap()), "/independent/mean_interval");
    y.sort_by(f64::total_cmp);
    assert_matches(&[0.0, 0.25, 0.7, 1.0].map(|share| quantile(&y, share).unwrap()), "/independent/quantiles");
    assert_matches(&holm(&oracle::<Vec<f64>>("/independent/p_values")), "/independent/holm");
    let independent_votes: f64 = oracle("/independent/votes_to_tell_60_from_50");
    assert_eq!(votes_needed(0.1, 2.5), (2.5 * independent_votes).ceil() as u64);
}
