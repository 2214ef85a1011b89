//! What still gives a side away, or spoils a pair, after both sides have got the same presentation.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use blindpair_domain::presentation::{ends_in_pause, present_summary};
use futures::TryStreamExt;

use super::candidates::{self, Candidate};
use crate::{Db, Result, Study};

const LENGTH_RATIO: i64 = 2;
const SELF_DESCRIPTIONS: &[&str] = &[
    "as an ai",
    "language model",
    "ai assistant",
    "språkmodell",
    "som en ai",
    "som en ki",
    "som ein ki",
    "мовна модель",
    "як штучний інтелект",
];
/// Parts of models' names that are also everyday words.
const COMMON_WORDS: &[&str] =
    &["base", "chat", "instruct", "large", "lead", "medium", "mini", "model", "scratch", "small", "stand", "warm"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    NamesItself,
    Markdown,
    CutOff,
    Length,
    Identical,
}

/// One flaw in one model's pairs. It prints as a sentence.
#[derive(Debug, Clone)]
pub struct Warning {
    flaw: Flaw,
    model: String,
    pairs: usize,
    out_of: usize,
    example_article: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, pairs, out_of, example_article, .. } = self;
        let flaw = match self.flaw {
            Flaw::NamesItself => "a side names its own system or calls itself a language model",
            Flaw::Markdown => "only one side has markdown",
            Flaw::CutOff => "only one side ends without punctuation",
            Flaw::Length => "one side is more than twice as long as the other",
            Flaw::Identical => "the two texts are identical",
        };
        write!(f, "{model}: in {pairs} of {out_of} pairs {flaw} (see article {example_article}).")
    }
}

struct Traits {
    system: String,
    article: String,
    text_hash: u64,
    names_itself: bool,
    has_markdown: bool,
    is_cut_off: bool,
}

pub async fn warnings(db: &Db, study: &Study) -> Result<Vec<Warning>> {
    let candidates = candidates::load(db, study).await?;
    let traits = read_traits(db, study).await?;
    let mut totals: HashMap<&str, usize> = HashMap::new();
    let mut found: BTreeMap<(Flaw, &str), Vec<&str>> = BTreeMap::new();
    for pair in candidates::pair_up(&candidates, study.settings.model_pairs) {
        let [Some(x), Some(y)] = pair.map(|side| traits.get(&side.id)) else { continue };
        *totals.entry(&x.system).or_default() += 1;
        for flaw in flaws(pair, [x, y]) {
            found.entry((flaw, &x.system)).or_default().push(&x.article);
        }
    }
    let warning = |((flaw, model), articles): ((Flaw, &str), Vec<&str>)| Warning {
        flaw,
        model: model.to_owned(),
        pairs: articles.len(),
        out_of: totals[model],
        example_article: articles.into_iter().min().unwrap_or_default().to_owned(),
    };
    Ok(found.into_iter().map(warning).collect())
}

fn flaws(pair: [&Candidate; 2], [x, y]: [&Traits; 2]) -> impl Iterator<Item = Flaw> {
    let [a, b] = pair.map(|side| side.characters);
    [
        (Flaw::NamesItself, x.names_itself || y.names_itself),
        (Flaw::Markdown, x.has_markdown != y.has_markdown),
        (Flaw::CutOff, x.is_cut_off != y.is_cut_off),
        (Flaw::Length, a.max(b) > LENGTH_RATIO * a.min(b)),
        (Flaw::Identical, x.text_hash == y.text_hash),
    ]
    .into_iter()
    .filter_map(|(flaw, present)| present.then_some(flaw))
}

async fn read_traits(db: &Db, study: &Study) -> Result<HashMap<i64, Traits>> {
    let mut rows = sqlx::query_as::<_, (i64, String, String, String, String)>(
        "SELECT m.id, s.name, s.kind, a.name, m.body
         FROM summaries m JOIN systems s ON s.id = m.system_id JOIN articles a ON a.id = m.article_id
         WHERE m.study_id = $1",
    )
    .bind(study.id.0)
    .fetch(db.read());
    let hasher = RandomState::new();
    let mut traits = HashMap::new();
    while let Some((id, system, kind, article, body)) = rows.try_next().await? {
        let shown = present_summary(&body, "").to_lowercase();
        let names_itself = kind == "model" && names_itself(&shown, &system);
        let has_markdown = ["**", "__", "`", "](", "# "].iter().any(|mark| shown.contains(mark));
        traits.insert(
            id,
            Traits {
                system,
                article,
                text_hash: hasher.hash_one(&shown),
                names_itself,
                has_markdown,
                is_cut_off: !ends_in_pause(&shown),
            },
        );
    }
    Ok(traits)
}

fn names_itself(text: &str, system: &str) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_alphabetic());
    let name = system.rsplit('/').next().unwrap_or(system).to_lowercase();
    let mut telling = words(&name).filter(|part| part.len() >= 3 && !COMMON_WORDS.contains(part));
    SELF_DESCRIPTIONS.iter().any(|phrase| text.contains(phrase))
        || telling.any(|part| text.contains(part) && words(text).any(|word| word == part))
}
