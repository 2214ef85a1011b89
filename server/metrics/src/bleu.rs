//! BLEU (Papineni et al. 2002) of one text, following sacrebleu 2.6 with `tok:intl` and `smooth:exp`.

use std::sync::LazyLock;

use regex::Regex;

use crate::{grams::Grams, text::Vocabulary};

const LONGEST_GRAM: usize = 4;

/// Punctuation comes off unless it stands between figures, and symbols always do.
static SPACINGS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    [(r"(\P{N})(\p{P})", "$1 $2 "), (r"(\p{P})(\P{N})", " $1 $2"), (r"(\p{S})", " $1 ")]
        .map(|(pattern, spaced)| (Regex::new(pattern).expect("the pattern is valid"), spaced))
});

/// Without `effective_order`, a candidate of under four words scores 0, even against itself.
pub fn bleu(candidate: &str, reference: &str, effective_order: bool) -> f64 {
    let mut vocabulary = Vocabulary::default();
    let [candidate, reference] = [candidate, reference].map(|text| tokens(text, &mut vocabulary));
    let orders = LONGEST_GRAM.min(candidate.len());
    let hits: Vec<usize> = (1..=orders).map(|n| Grams::new(&candidate, n).shared(&Grams::new(&reference, n))).collect();
    if hits.iter().all(|&hits| hits == 0) || (orders < LONGEST_GRAM && !effective_order) {
        return 0.0;
    }
    let (mut smoothed, mut log_precisions) = (1.0, 0.0);
    for (order, &hits) in hits.iter().enumerate() {
        if hits == 0 {
            smoothed /= 2.0;
        }
        let hits = if hits == 0 { smoothed } else { hits as f64 };
        log_precisions += (hits / (candidate.len() - order) as f64).ln();
    }
    let log_brevity = (1.0 - reference.len() as f64 / candidate.len() as f64).min(0.0);
    (log_brevity + log_precisions / orders as f64).exp()
}

fn tokens(text: &str, vocabulary: &mut Vocabulary) -> Vec<u32> {
    let space = |text: String, (pattern, spaced): &(Regex, &str)| pattern.replace_all(&text, *spaced).into_owned();
    let spaced = SPACINGS.iter().fold(text.trim_end().to_owned(), space);
    spaced.split_whitespace().map(|token| vocabulary.id(token)).collect()
}
