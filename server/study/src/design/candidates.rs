//! The summaries that evaluators may be shown, and the pairs that they form.

use std::collections::{HashMap, HashSet};

use blindpair_domain::Kind;

use crate::results::best_prompts;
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
    keep_voting_prompts(db, study, &mut candidates).await?;
    candidates.sort_unstable_by(|a, b| (a.article_id, &a.language, a.id).cmp(&(b.article_id, &b.language, b.id)));
    Ok(candidates)
}

/// Of a model's prompts in one language: those that the organiser chose, else the best. Unscored, they all stay.
async fn keep_voting_prompts(db: &Db, study: &Study, candidates: &mut Vec<Candidate>) -> Result<()> {
    let mut prompts: HashMap<(i64, String), HashSet<String>> = HashMap::new();
    for summary in candidates.iter().filter(|summary| summary.kind == Kind::Model) {
        prompts.entry((summary.system_id, summary.language.clone())).or_default().insert(summary.prompt.clone());
    }
    prompts.retain(|_, prompts| prompts.len() > 1);
    if prompts.is_empty() {
        return Ok(());
    }
    let scored: Vec<i64> = sqlx::query_scalar(
        "SELECT DISTINCT c.system_id FROM scores c JOIN signatures g ON g.id = c.signature_id
         WHERE g.study_id = $1 AND g.metric IN ('bertscore', 'rougeLsum')",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    let chosen = &study.settings.voting_prompts;
    for best in best_prompts(db, study.id).await? {
        let Some(prompts) = prompts.get_mut(&(best.system.0, best.language)) else { continue };
        if prompts.iter().any(|prompt| chosen.contains(prompt)) {
            prompts.retain(|prompt| chosen.contains(prompt));
        } else if scored.contains(&best.system.0) && prompts.contains(&best.prompt) {
            prompts.retain(|prompt| *prompt == best.prompt);
        }
    }
    candidates.retain(|summary| {
        prompts.get(&(summary.system_id, summary.language.clone())).is_none_or(|kept| kept.contains(&summary.prompt))
    });
    Ok(())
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
