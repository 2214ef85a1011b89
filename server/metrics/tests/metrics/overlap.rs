use blindpair_metrics::rouge::{Options, Rouge, Scores};
use blindpair_metrics::{bertscore, bleu, chrf};
use serde::Deserialize;

const NOREVAL: Options = Options { noreval: true, stem: false };

fn rouge(options: Options, candidate: &str, reference: &str) -> Scores {
    let mut rouge = Rouge::new(options);
    let [candidate, reference] = [candidate, reference].map(|text| rouge.prepare(text, "und"));
    rouge.score(&candidate, &reference)
}

#[derive(Deserialize)]
struct Case {
    candidate: String,
    reference: String,
    expected: [f64; 7],
}

/// scripts/fixtures/overlap.py makes the cases.
#[test]
fn overlap_metrics_match_rouge_score_and_sacrebleu() {
    for line in include_str!("overlap.jsonl").lines() {
        let Case { candidate, reference, expected } = serde_json::from_str(line).unwrap();
        let Scores { rouge1, rouge2, rouge_l, rouge_lsum } = rouge(NOREVAL, &candidate, &reference);
        let [strict, effective] = [false, true].map(|effective| bleu(&candidate, &reference, effective));
        let found = [rouge1, rouge2, rouge_l, rouge_lsum, strict, effective, chrf(&candidate, &reference)];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{line}\n{found:?}");
    }
}

#[test]
fn only_the_preset_is_blind_to_letters_outside_ascii() {
    let ukrainian = "Місто збудує басейн.";
    assert_eq!(rouge(Options::default(), ukrainian, ukrainian).rouge_lsum, 1.0);
    assert_eq!(rouge(NOREVAL, ukrainian, ukrainian).rouge_lsum, 0.0);
    assert_eq!(rouge(Options::default(), "får", "før").rouge1, 0.0);
    assert_eq!(rouge(NOREVAL, "får", "før").rouge1, 1.0);
}

#[test]
fn line_layout_does_not_change_rouge() {
    let reference = "Hallen åpner i mai. Kari Lunde er glad.";
    let running = rouge(Options::default(), "Kari Lunde er glad. Hallen åpner snart.", reference);
    assert!(running.rouge_lsum > running.rouge_l);
    for layout in [
        "Kari Lunde er glad.\n\nHallen åpner snart.",
        "- Kari Lunde er glad\n- Hallen åpner snart",
        "1. Kari Lunde er glad.\r\n2. Hallen åpner snart.",
        "Kari\nLunde er glad. Hallen\nåpner snart.",
    ] {
        assert_eq!(rouge(Options::default(), layout, reference), running, "{layout}");
    }
}

#[test]
fn bertscore_markers_can_be_matched_but_weigh_nothing() {
    let cosines = [1.0, 0.9, 0.0, /**/ 0.2, 0.5, 0.1, /**/ 0.8, 0.3, 0.1, /**/ 0.0, 0.0, 1.0];
    let [candidate, reference] = [&[1, 7, 8, 2][..], &[1, 7, 2]].map(|tokens| bertscore::weights(tokens, None));
    let [precision, recall, _] = bertscore::greedy_match(&cosines, &candidate, &reference);
    assert!((precision - 0.65).abs() < 1e-6 && (recall - 0.9).abs() < 1e-6);
    assert_eq!(bertscore::greedy_match(&cosines[..6], &bertscore::weights(&[1, 2], None), &reference), [0.0; 3]);
}
