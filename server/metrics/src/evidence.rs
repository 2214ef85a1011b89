//! The `support` score: a summary sentence is judged by the few article sentences that it rests on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{consistency::best_source, text::each_word};

const MOST_SOURCES: usize = 4;
/// Words are compared by their first letters, which serves as a stemmer in any language.
const KEY_LETTERS: usize = 5;
/// Entailment is near 0 both for a claim with one unsupported detail and for one about another matter.
/// The words that the article has tell those apart, and weigh too little to rescue a contradiction.
const WORDS_WEIGHT: f32 = 0.2;

pub struct EvidenceIndex {
    sentences: usize,
    holders: FxHashMap<String, Vec<usize>>,
}

impl EvidenceIndex {
    pub fn new(article: &[&str]) -> Self {
        let mut holders: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, sentence) in article.iter().enumerate() {
            keys(sentence).into_iter().for_each(|key| holders.entry(key).or_default().push(index));
        }
        Self { sentences: article.len(), holders }
    }

    /// Takes again and again the sentence that adds most of the claim's rare words, and then the lead.
    /// Gives their indices in that order.
    pub fn find(&self, claim: &str) -> Vec<usize> {
        let mut uncovered: Vec<&Vec<usize>> = keys(claim).iter().filter_map(|key| self.holders.get(key)).collect();
        let mut sources = Vec::new();
        while sources.len() < MOST_SOURCES && !uncovered.is_empty() {
            let mut gains = vec![0.0; self.sentences];
            for holders in &uncovered {
                let rarity = (1.0 + self.sentences as f32 / holders.len() as f32).ln();
                holders.iter().for_each(|&sentence| gains[sentence] += rarity);
            }
            let Some((best, _)) = best_source(gains) else { break };
            uncovered.retain(|holders| !holders.contains(&best));
            sources.push(best);
        }
        if self.sentences > 0 && !sources.contains(&0) {
            sources.push(0);
        }
        sources
    }

    /// A claim's score, given the probability that its evidence entails it.
    pub fn support(&self, claim: &str, entailment: f32) -> f32 {
        let (mut letters, mut found) = (0, 0);
        each_word(claim, |word| {
            let length = word.chars().count();
            letters += length;
            found += if self.holders.contains_key(&key(word)) { length } else { 0 };
        });
        (1.0 - WORDS_WEIGHT) * entailment + WORDS_WEIGHT * found as f32 / letters.max(1) as f32
    }
}

fn key(word: &str) -> String {
    word.chars().take(KEY_LETTERS).collect()
}

fn keys(sentence: &str) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    each_word(sentence, |word| _ = keys.insert(key(word)));
    keys
}
