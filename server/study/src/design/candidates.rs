//! The summaries that evaluators may be shown, and the pairs that they form.

use blindpair_domain::Kind;

use crate::{Db, Result, Study};

#[derive(Debug, sqlx::FromRow)]
pub(super) struct Candidate {
    pub id: i64,
    pub article_id: i64,
    pub system_id: i64,
    #[sqlx(try_from = "String")]
    pub kind: Kind,
    pub prompt: String,
    pub language: String,
    pub characters: i64,
}

/// Sorted so that the summaries of one article in one language stand together.
pub(super) async fn load(db: &Db, study: &Study) -> Result<Vec<Candidate>> {
    let mut candidates: Vec<Candidate> = sqlx::query_as(
        "SELECT m.id, m.article_id, m.system_id, s.kind, m.prompt, m.language, m.characters
         FROM summaries m JOIN systems s ON s.id = m.system_id
         WHERE m.study_id = $1 AND m.characters > 0 AND m.withheld = 0 AND s.withheld = 0 AND s.kind <> 'unknown'",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    candidates.sort_unstable_by(|a, b| (a.article_id, &a.language, a.id).cmp(&(b.article_id, &b.language, b.id)));
    Ok(candidates)
}

/// Each pair has a model's summary first. Of two models' summaries the lower id leads, which is a fair draw.
pub(super) fn pair_up(candidates: &[Candidate], model_pairs: bool) -> Vec<[&Candidate; 2]> {
    let mut pairs = Vec::new();
    for group in candidates.chunk_by(|a, b| a.article_id == b.article_id && a.language == b.language) {
        for x in group.iter().filter(|x| x.kind == Kind::Model) {
            let is_rival = |y: &&Candidate| match y.kind {
                Kind::Human => true,
                _ => model_pairs && x.system_id != y.system_id && x.id < y.id,
            };
            pairs.extend(group.iter().filter(is_rival).map(|y| [x, y]));
        }
    }
    pairs
}
