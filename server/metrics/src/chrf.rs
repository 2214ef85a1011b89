//! chrF (Popović 2015), following sacrebleu 2.6's defaults.

use crate::grams::Grams;

const LONGEST_GRAM: usize = 6;
const BETA_SQUARED: f64 = 4.0;

pub fn chrf(candidate: &str, reference: &str) -> f64 {
    let [candidate, reference]: [Vec<u32>; 2] =
        [candidate, reference].map(|text| text.chars().filter(|c| !c.is_whitespace()).map(u32::from).collect());
    let orders = LONGEST_GRAM.min(candidate.len()).min(reference.len());
    let (mut precision, mut recall) = (0.0, 0.0);
    for n in 1..=orders {
        let (mine, theirs) = (Grams::new(&candidate, n), Grams::new(&reference, n));
        let hits = mine.shared(&theirs) as f64;
        precision += hits / mine.len() as f64 / orders as f64;
        recall += hits / theirs.len() as f64 / orders as f64;
    }
    if precision == 0.0 { 0.0 } else { (1.0 + BETA_SQUARED) * precision * recall / (BETA_SQUARED * precision + recall) }
}
