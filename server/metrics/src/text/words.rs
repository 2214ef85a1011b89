use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::Stemmer;

/// Unicode words after NFKC normalisation and lower-casing. In a script without spaces each character is a word.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.to_owned()));
    words
}

pub(crate) fn each_word(text: &str, mut take: impl FnMut(&str)) {
    for chunk in text.split_whitespace() {
        // Most chunks are one plain word, for which Unicode's tables would cost ten times as much.
        let plain = chunk.trim_end_matches(['.', ',']);
        if !plain.is_empty() && plain.chars().all(is_plain_letter) {
            take(&lower_case(plain));
        } else {
            normalise(chunk).unicode_words().for_each(&mut take);
        }
    }
}

fn is_plain_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ÿ' | 'Ѐ'..='џ')
}

fn lower_case(word: &str) -> Cow<'_, str> {
    let is_small = |c| matches!(c, 'a'..='z' | 'ß'..='ÿ' | 'а'..='џ');
    if word.chars().all(is_small) { word.into() } else { word.to_lowercase().into() }
}

/// Ukrainian is typed with three apostrophes, and web pages hide soft hyphens inside words.
fn normalise(chunk: &str) -> String {
    let visible = chunk.nfkc().filter(|c| !matches!(c, '\u{ad}' | '\u{2060}' | '\u{feff}'));
    visible.map(|c| if matches!(c, '’' | 'ʼ') { '\'' } else { c }).collect::<String>().to_lowercase()
}

/// Numbers words from 0, so that texts compare as integers.
#[derive(Default)]
pub(crate) struct Vocabulary {
    ids: FxHashMap<String, u32>,
}

impl Vocabulary {
    pub fn id(&mut self, word: &str) -> u32 {
        self.get(word).unwrap_or_else(|| {
            let id = self.ids.len() as u32;
            self.ids.insert(word.to_owned(), id);
            id
        })
    }

    pub fn get(&self, word: &str) -> Option<u32> {
        self.ids.get(word).copied()
    }

    pub fn ids(&mut self, text: &str, stemmer: &Stemmer) -> Vec<u32> {
        let mut ids = Vec::new();
        each_word(text, |word| ids.push(self.id(&stemmer.stem(word))));
        ids
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }
}
