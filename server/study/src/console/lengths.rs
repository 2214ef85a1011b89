//! Corpus statistics, after the NorSumm paper's: summaries, sentences and words for each writer and language.

use std::collections::BTreeMap;

use blindpair_domain::console::Latest;
use blindpair_domain::console::corpus::Lengths;
use blindpair_stats::quantile;
use futures::TryStreamExt;

use super::memo::Memo;
use crate::{Db, Result, Study};

/// Gives the sentences and the words of a text in a language.
pub type Counter = fn(&str, &str) -> (usize, usize);

#[derive(Default)]
struct Group {
    sentences: usize,
    characters: usize,
    /// For each summary, in rising order.
    words: Vec<f64>,
}

/// By system id and language.
type Groups = BTreeMap<(i64, String), Group>;

static GROUPS: Memo<Groups> = Memo::new();

/// People first.
pub async fn lengths(db: &Db, study: &Study, count: Counter) -> Result<Latest<Vec<Lengths>>> {
    let groups = GROUPS.get(db, study, move |db, study| measure(db, study, count)).await?;
    let systems: Vec<(i64, String, String)> =
        sqlx::query_as("SELECT id, name, kind FROM systems WHERE study_id = $1 ORDER BY kind, name")
            .bind(study.id.0)
            .fetch_all(db.read())
            .await?;
    let mut rows = Vec::new();
    for (id, system, kind) in systems {
        for ((_, language), group) in groups.value.iter().flat_map(|groups| &**groups).filter(|(key, _)| key.0 == id) {
            rows.push(Lengths {
                system: system.clone(),
                kind: kind.parse()?,
                language: language.clone(),
                summaries: group.words.len(),
                sentences: group.sentences,
                words: group.words.iter().sum::<f64>() as usize,
                characters: group.characters,
                spread: [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&group.words, share).unwrap_or_default()),
            });
        }
    }
    Ok(groups.map(|_| rows))
}

async fn measure(db: Db, study: Study, count: Counter) -> Result<Groups> {
    let mut summaries = sqlx::query_as::<_, (i64, String, String)>(
        "SELECT system_id, language, body FROM summaries WHERE study_id = $1 AND characters > 0",
    )
    .bind(study.id.0)
    .fetch(db.read());
    let mut groups = Groups::new();
    while let Some((system, language, body)) = summaries.try_next().await? {
        let (sentences, words) = count(&body, &language);
        let group = groups.entry((system, language)).or_default();
        group.sentences += sentences;
        group.characters += body.chars().count();
        group.words.push(words as f64);
    }
    groups.values_mut().for_each(|group| group.words.sort_by(f64::total_cmp));
    Ok(groups)
}
