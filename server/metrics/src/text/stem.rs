use std::{borrow::Cow, cmp::Reverse, sync::LazyLock};

use rust_stemmers::Algorithm;

use super::primary_language;

const UKRAINIAN_VOWELS: &str = "аеєиіїоуюя";
const SHORTEST_UKRAINIAN_STEM: usize = 3;
/// The inflections of nouns, adjectives and verbs.
const UKRAINIAN_ENDINGS: &str = "ього ьому ують юють уємо уєте уєть ають аєть увати ував увала увало ували єть еть \
    ами ями ові еві єві ого ому ими іми ьої ьою ать ять ють уть ити ати яти іти ути ємо емо имо єте ете ите \
    ала ало али ила ило или іла іло іли ує ає яє ах ях ам ям ом ем єм ою ею єю ів їв ей ий ій их іх им ім ої \
    ав ив ть ти еш єш иш а я у ю о е є и і ї й ь";

pub(crate) enum Stemmer {
    Snowball(rust_stemmers::Stemmer),
    /// Snowball has no Ukrainian.
    Ukrainian,
    None,
}

impl Stemmer {
    pub fn for_language(tag: &str) -> Self {
        let algorithm = match primary_language(tag).as_str() {
            "nb" | "nn" | "no" => Algorithm::Norwegian,
            "en" => Algorithm::English,
            "uk" => return Self::Ukrainian,
            _ => return Self::None,
        };
        Self::Snowball(rust_stemmers::Stemmer::create(algorithm))
    }

    /// `word` is in lower case.
    pub fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match self {
            Self::Snowball(stemmer) => stemmer.stem(word),
            Self::Ukrainian => ukrainian_stem(word).into(),
            Self::None => word.into(),
        }
    }
}

fn ukrainian_stem(word: &str) -> &str {
    static ENDINGS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut endings: Vec<&str> = UKRAINIAN_ENDINGS.split_whitespace().collect();
        endings.sort_by_key(|ending| Reverse(ending.len()));
        endings
    });
    let is_stem = |stem: &&str| {
        stem.chars().count() >= SHORTEST_UKRAINIAN_STEM && stem.contains(|c| UKRAINIAN_VOWELS.contains(c))
    };
    let word = ["ся", "сь"].iter().find_map(|reflexive| word.strip_suffix(reflexive).filter(is_stem)).unwrap_or(word);
    ENDINGS.iter().find_map(|ending| word.strip_suffix(ending).filter(is_stem)).unwrap_or(word)
}
