//! ROUGE (Lin 2004) as F1, following rouge-score 0.1.2.

use std::ops::Range;

use crate::{
    f1,
    grams::Grams,
    lcs::Lcs,
    text::{Stemmer, Vocabulary, each_word, sentences, unwrap_lines},
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Words are runs of `a-z0-9`, and ROUGE-Lsum's units are lines.
    pub noreval: bool,
    pub stem: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scores {
    pub rouge1: f64,
    pub rouge2: f64,
    pub rouge_l: f64,
    pub rouge_lsum: f64,
}

/// A text made ready for any number of comparisons, by the `Rouge` that prepared it.
pub struct Prepared {
    words: Vec<u32>,
    units: Vec<Range<usize>>,
    unigrams: Grams,
    bigrams: Grams,
}

/// Compares the texts about one article.
pub struct Rouge {
    options: Options,
    vocabulary: Vocabulary,
    lcs: Lcs,
}

impl Rouge {
    pub fn new(options: Options) -> Self {
        Self { options, vocabulary: Vocabulary::default(), lcs: Lcs::default() }
    }

    pub fn prepare(&mut self, text: &str, language: &str) -> Prepared {
        let Options { noreval, stem } = self.options;
        let stemmer = if stem { Stemmer::for_language(language) } else { Stemmer::None };
        let text = if noreval { text.replace(" . ", ".\n").to_lowercase() } else { unwrap_lines(text) };
        let (mut words, mut units) = (Vec::new(), Vec::new());
        for unit in if noreval { text.split('\n').collect() } else { sentences(&text, language) } {
            let start = words.len();
            let take = |word: &str| words.push(self.vocabulary.id(&stemmer.stem(word)));
            if noreval {
                unit.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).for_each(take);
            } else {
                each_word(unit, take);
            }
            units.push(start..words.len());
        }
        Prepared { unigrams: Grams::new(&words, 1), bigrams: Grams::new(&words, 2), words, units }
    }

    pub fn score(&mut self, candidate: &Prepared, reference: &Prepared) -> Scores {
        self.lcs.fit(self.vocabulary.len());
        let overlap = |mine: &Grams, theirs: &Grams| f1_of(mine.shared(theirs), mine.len(), theirs.len());
        let of_words = |hits| f1_of(hits, candidate.words.len(), reference.words.len());
        Scores {
            rouge1: overlap(&candidate.unigrams, &reference.unigrams),
            rouge2: overlap(&candidate.bigrams, &reference.bigrams),
            rouge_l: of_words(self.lcs.length(&reference.words, &candidate.words)),
            rouge_lsum: of_words(self.union_hits(candidate, reference)),
        }
    }

    /// The reference's words that lie on a common subsequence of two units, while the candidate has one left.
    fn union_hits(&mut self, candidate: &Prepared, reference: &Prepared) -> usize {
        let mut marks = vec![false; reference.words.len()];
        for unit in &reference.units {
            for other in &candidate.units {
                self.lcs.mark(
                    &reference.words[unit.clone()],
                    &candidate.words[other.clone()],
                    &mut marks[unit.clone()],
                );
            }
        }
        let marked: Vec<u32> = reference.words.iter().zip(marks).filter(|(_, mark)| *mark).map(|(w, _)| *w).collect();
        Grams::new(&marked, 1).shared(&candidate.unigrams)
    }
}

pub(crate) fn f1_of(hits: usize, candidate: usize, reference: usize) -> f64 {
    f1(hits as f64 / candidate.max(1) as f64, hits as f64 / reference.max(1) as f64)
}
