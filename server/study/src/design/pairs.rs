//! Keeps the `pairs` table, and what is derived from it, in line with the corpus.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use blindpair_domain::StudyId;
use blindpair_domain::ballot::Offer;

use super::candidates::{self, Candidate};
use crate::db::insert_rows;
use crate::{Db, Error, Result, Study, random};

/// Few enough that votes do not notice the wait.
const PAIRS_PER_WRITE: usize = 500;

/// Stores the pairs of a study that is about to be voted on, and fails if it has none.
pub(crate) async fn prepare_pairs(db: &Db, study: StudyId) -> Result<()> {
    let study = Study::with_id(db, study).await?;
    if store_pairs(db, &study).await? > 0 {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{} has nothing to vote on. A pair needs a human and a model summary of one article, in one language, \
         neither empty nor withheld. Import or generate what is missing",
        study.name
    )))
}

pub(super) async fn store_pairs(db: &Db, study: &Study) -> Result<usize> {
    let candidates = candidates::load(db, study).await?;
    let wanted = candidates::pair_up(&candidates, study.settings.model_pairs);
    let stored: Vec<(i64, i64, i64)> =
        sqlx::query_as("SELECT summary_x, summary_y, id FROM pairs WHERE study_id = $1 AND active = 1")
            .bind(study.id.0)
            .fetch_all(db.read())
            .await?;
    let mut unwanted: HashMap<_, _> = stored.into_iter().map(|(x, y, id)| ((x, y), id)).collect();
    let missing: Vec<_> = wanted.iter().filter(|[x, y]| unwanted.remove(&(x.id, y.id)).is_none()).copied().collect();

    deactivate(db, study.id, &Vec::from_iter(unwanted.into_values())).await?;
    store_offer(db, study.id, &wanted).await?;
    activate(db, study.id, &missing).await?;
    Ok(wanted.len())
}

async fn deactivate(db: &Db, study: StudyId, pairs: &[i64]) -> Result<()> {
    for chunk in pairs.chunks(PAIRS_PER_WRITE) {
        let (mut tx, _) = Study::lock(db, study).await?;
        for id in chunk {
            sqlx::query("UPDATE pairs SET active = 0 WHERE id = $1").bind(id).execute(&mut *tx).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

async fn activate(db: &Db, study: StudyId, pairs: &[[&Candidate; 2]]) -> Result<()> {
    for chunk in pairs.chunks(PAIRS_PER_WRITE) {
        let (mut tx, _) = Study::lock(db, study).await?;
        insert_rows(
            &mut tx,
            "INSERT INTO pairs (id, study_id, article_id, language, summary_x, summary_y, system_x, system_y, shuffle)",
            "ON CONFLICT (study_id, summary_x, summary_y) DO UPDATE SET active = 1",
            chunk,
            |query, [x, y]| {
                let query = query.bind(random::id()).bind(study.0).bind(x.article_id).bind(&x.language);
                query.bind(x.id).bind(y.id).bind(x.system_id).bind(y.system_id).bind(random::id())
            },
        )
        .await?;
        tx.commit().await?;
    }
    Ok(())
}

async fn store_offer(db: &Db, study: StudyId, pairs: &[[&Candidate; 2]]) -> Result<()> {
    let joined = |languages: &BTreeSet<&str>| Vec::from_iter(languages.iter().copied()).join(" ");
    let mut leads: HashMap<i64, BTreeSet<&str>> = HashMap::new();
    for [x, y] in pairs {
        leads.entry(x.system_id).or_default().insert(&x.language);
        leads.entry(y.system_id).or_default();
    }
    let mut articles: BTreeMap<String, i64> = BTreeMap::new();
    for article in pairs.chunk_by(|a, b| a[0].article_id == b[0].article_id) {
        *articles.entry(joined(&article.iter().map(|[x, _]| x.language.as_str()).collect())).or_default() += 1;
    }

    let (mut tx, _) = Study::lock(db, study).await?;
    for sql in ["UPDATE exposures SET languages = '' WHERE study_id = $1", "DELETE FROM offers WHERE study_id = $1"] {
        sqlx::query(sql).bind(study.0).execute(&mut *tx).await?;
    }
    insert_rows(
        &mut tx,
        "INSERT INTO exposures (system_id, study_id, languages)",
        "ON CONFLICT (system_id) DO UPDATE SET languages = excluded.languages",
        &Vec::from_iter(leads),
        |query, (system, languages)| query.bind(*system).bind(study.0).bind(joined(languages)),
    )
    .await?;
    let into = "INSERT INTO offers (study_id, languages, articles)";
    insert_rows(&mut tx, into, "", &Vec::from_iter(articles), |query, (languages, count)| {
        query.bind(study.0).bind(languages).bind(*count)
    })
    .await?;
    Ok(tx.commit().await?)
}

/// What the study offered when its pairs were last stored.
pub async fn offer(db: &Db, study: StudyId) -> Result<Offer> {
    let rows: Vec<(String, i64)> = sqlx::query_as("SELECT languages, articles FROM offers WHERE study_id = $1")
        .bind(study.0)
        .fetch_all(db.read())
        .await?;
    let group =
        |(languages, articles): (String, i64)| (languages.split(' ').map(Into::into).collect(), articles as u32);
    Ok(Offer(rows.into_iter().map(group).collect()))
}
