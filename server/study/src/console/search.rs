//! Finding articles by their words. SQLite folds the case of ASCII letters alone, so the databases cannot do it.

use futures::TryStreamExt;
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::{Db, Result, Study};

const MAX_TERMS: usize = 8;
const EXCERPT_WORDS: usize = 32;
const WORDS_BEFORE_MATCH: usize = 8;

/// The words of a text in lower case, each between spaces.
fn folded(text: &str) -> String {
    format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "))
}

/// What to look for in folded text. A part of a word is enough, so that compounds and inflected forms are found.
pub(super) struct Terms(Vec<String>);

impl Terms {
    pub(super) fn new(query: &str) -> Self {
        // Nearly every article has "i" or "og" inside a word. Two Chinese characters, of three bytes each, say more.
        let is_slight = |word: &str| word.chars().count() < 3 && word.chars().all(|c| c.len_utf8() < 3);
        let term = |word: &str| if is_slight(word) { format!(" {word} ") } else { word.to_owned() };
        Self(folded(query).split_whitespace().take(MAX_TERMS).map(term).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words around the first match, or else the opening ones, each with whether it matches.
    pub(super) fn excerpt(&self, text: &str) -> Vec<(String, bool)> {
        let matches = |word: &str| {
            let word = folded(word);
            self.0.iter().any(|term| word.contains(term))
        };
        let first_match = if self.is_empty() { None } else { text.split_whitespace().position(matches) };
        let start = first_match.unwrap_or(0).saturating_sub(WORDS_BEFORE_MATCH);
        let mut rest = text.split_whitespace().skip(start);
        let shown = rest.by_ref().take(EXCERPT_WORDS).map(|word| (word.to_owned(), matches(word)));
        let ellipsis = || ("…".to_owned(), false);
        let mut excerpt: Vec<_> = (start > 0).then(ellipsis).into_iter().chain(shown).collect();
        excerpt.extend(rest.next().map(|_| ellipsis()));
        excerpt
    }
}

pub(super) struct Index {
    /// Ids, in the order of the articles' names.
    articles: Vec<i64>,
    /// Every distinct spelling, folded, one after another, so that a search runs through one stretch of memory.
    vocabulary: String,
    spellings: Vec<Spelling>,
}

struct Spelling {
    /// Where it ends in the vocabulary.
    end: usize,
    /// The places in `articles` of those that have it, in their own text or in a summary.
    places: Box<[u32]>,
}

impl Index {
    pub(super) async fn build(db: Db, study: Study) -> Result<Self> {
        let articles: Vec<i64> = sqlx::query_scalar("SELECT id FROM articles WHERE study_id = $1 ORDER BY name")
            .bind(study.id.0)
            .fetch_all(db.read())
            .await?;
        let places: FxHashMap<i64, u32> = articles.iter().copied().zip(0..).collect();
        let mut texts = sqlx::query_as::<_, (i64, String)>(
            "SELECT id, name || ' ' || title || ' ' || body FROM articles WHERE study_id = $1
             UNION ALL SELECT article_id, body FROM summaries WHERE study_id = $1",
        )
        .bind(study.id.0)
        .fetch(db.read());
        let mut found: FxHashMap<Box<str>, Vec<u32>> = FxHashMap::default();
        while let Some((article, text)) = texts.try_next().await? {
            // An article that came between the two queries waits for the next index.
            let Some(&place) = places.get(&article) else { continue };
            // Unicode's tables are slow, so they are left for the distinct spellings.
            for spelling in text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()) {
                match found.get_mut(spelling) {
                    Some(places) if places.last() == Some(&place) => {}
                    Some(places) => places.push(place),
                    None => drop(found.insert(spelling.into(), vec![place])),
                }
            }
        }
        let mut vocabulary = String::new();
        let spellings = Vec::from_iter(found.into_iter().map(|(spelling, places)| {
            vocabulary += &folded(&spelling);
            Spelling { end: vocabulary.len(), places: places.into() }
        }));
        Ok(Self { articles, vocabulary, spellings })
    }

    /// The ids of the articles that have every term.
    pub(super) fn find(&self, terms: &Terms) -> Vec<i64> {
        let mut terms_found = vec![0u32; self.articles.len()];
        for (number, term) in terms.0.iter().enumerate() {
            for position in memmem::find_iter(self.vocabulary.as_bytes(), term) {
                let spelling = &self.spellings[self.spellings.partition_point(|spelling| spelling.end <= position)];
                spelling.places.iter().for_each(|&place| terms_found[place as usize] |= 1 << number);
            }
        }
        let has_all = |found: &u32| found.count_ones() as usize == terms.0.len();
        self.articles.iter().zip(terms_found).filter(|(_, found)| has_all(found)).map(|(&id, _)| id).collect()
    }
}
