//! Finding articles by their words. SQLite folds the case of ASCII letters alone, so the databases cannot do it.

use std::collections::HashMap;

use futures::TryStreamExt;

use crate::{Db, Result, Study};

const MAX_TERMS: usize = 8;
const EXCERPT_WORDS: usize = 32;
const WORDS_BEFORE_MATCH: usize = 8;

/// The words searched for. Each may be any part of a word, so that compounds and inflected forms are found.
#[derive(Clone)]
pub(super) struct Terms(Vec<String>);

impl Terms {
    pub(super) fn new(query: &str) -> Self {
        Self(words(&query.to_lowercase()).take(MAX_TERMS).map(str::to_owned).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words around the first match, or else the opening ones, each with whether it matches.
    pub(super) fn excerpt(&self, text: &str) -> Vec<(String, bool)> {
        let matches = |word: &str| self.0.iter().any(|term| word.to_lowercase().contains(term));
        let start = text.split_whitespace().position(matches).unwrap_or(0).saturating_sub(WORDS_BEFORE_MATCH);
        let mut rest = text.split_whitespace().skip(start);
        let shown = rest.by_ref().take(EXCERPT_WORDS).map(|word| (word.to_owned(), matches(word)));
        let ellipsis = || ("…".to_owned(), false);
        let mut excerpt: Vec<_> = (start > 0).then(ellipsis).into_iter().chain(shown).collect();
        excerpt.extend(rest.next().map(|_| ellipsis()));
        excerpt
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) struct Index {
    /// Ids, in the order of the articles' names.
    articles: Vec<i64>,
    /// Every distinct word, each on a line, so that a search runs through one stretch of memory.
    vocabulary: String,
    /// For each word, the places in `articles` of those that have it, in their own text or in a summary.
    occurrences: Vec<Box<[u32]>>,
}

impl Index {
    pub(super) async fn build(db: Db, study: Study) -> Result<Self> {
        let articles: Vec<i64> = sqlx::query_scalar("SELECT id FROM articles WHERE study_id = $1 ORDER BY name")
            .bind(study.id.0)
            .fetch_all(db.read())
            .await?;
        let places: HashMap<i64, u32> = articles.iter().copied().zip(0..).collect();
        let mut texts = sqlx::query_as::<_, (i64, String)>(
            "SELECT id, name || ' ' || title || ' ' || body FROM articles WHERE study_id = $1
             UNION ALL SELECT article_id, body FROM summaries WHERE study_id = $1",
        )
        .bind(study.id.0)
        .fetch(db.read());
        let mut found: HashMap<String, Vec<u32>> = HashMap::new();
        while let Some((article, text)) = texts.try_next().await? {
            // An article that came between the two queries waits for the next index.
            let Some(&place) = places.get(&article) else { continue };
            for word in words(&text.to_lowercase()) {
                match found.get_mut(word) {
                    Some(places) if places.last() == Some(&place) => {}
                    Some(places) => places.push(place),
                    None => drop(found.insert(word.to_owned(), vec![place])),
                }
            }
        }
        let (vocabulary, occurrences) = found.into_iter().map(|(word, places)| (word + "\n", places.into())).unzip();
        Ok(Self { articles, vocabulary, occurrences })
    }

    /// The ids of the articles that have every term.
    pub(super) fn find(&self, terms: &Terms) -> Vec<i64> {
        let mut terms_found = vec![0u32; self.articles.len()];
        for (word, places) in self.vocabulary.lines().zip(&self.occurrences) {
            for (number, _) in terms.0.iter().enumerate().filter(|(_, term)| word.contains(*term)) {
                places.iter().for_each(|&place| terms_found[place as usize] |= 1 << number);
            }
        }
        let has_all = |found: &u32| found.count_ones() as usize == terms.0.len();
        self.articles.iter().zip(terms_found).filter(|(_, found)| has_all(found)).map(|(&id, _)| id).collect()
    }
}
