//! Finds the few article sentences that a summary sentence rests on, for the `support` score.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::each_word;

const MOST_SOURCES: usize = 4;
/// Words are compared by their first letters, which serves as a stemmer in any language.
const KEY_LETTERS: usize = 5;

pub struct Evidence {
    /// Indices of article sentences, the most telling first.
    pub sources: Vec<usize>,
}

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
    pub fn find(&self, claim: &str) -> Evidence {
        let mut uncovered: Vec<&Vec<usize>> = keys(claim).iter().filter_map(|key| self.holders.get(key)).collect();
        let mut sources = Vec::new();
        while sources.len() < MOST_SOURCES && !uncovered.is_empty() {
            let mut gains = vec![0.0; self.sentences];
            for holders in &uncovered {
                let rarity = (1.0 + self.sentences as f32 / holders.len() as f32).ln();
                holders.iter().for_each(|&sentence| gains[sentence] += rarity);
            }
            let Some((best, _)) = crate::consistency::best_source(gains) else { break };
            uncovered.retain(|holders| !holders.contains(&best));
            sources.push(best);
        }
        if self.sentences > 0 && !sources.contains(&0) {
            sources.push(0);
        }
        Evidence { sources }
    }
}

fn keys(sentence: &str) -> FxHashSet<String> {
    let mut keys = FxHashSet::default();
    each_word(sentence, |word| _ = keys.insert(word.chars().take(KEY_LETTERS).collect()));
    keys
}
