//! The built-in prompt sets, and a study's own.

use blindpair_domain::generation::{Prompt, PromptSet};

use crate::{Db, Error, Result, Study};

/// The built-in sets, then the study's own.
pub async fn prompt_sets(db: &Db, study: &Study) -> Result<Vec<PromptSet>> {
    let query = sqlx::query_scalar("SELECT prompt_set FROM prompt_sets WHERE study_id = $1 ORDER BY name");
    let own: Vec<String> = query.bind(study.id.0).fetch_all(db.read()).await?;
    PromptSet::built_in().into_iter().map(Ok).chain(own.iter().map(|set| Ok(serde_json::from_str(set)?))).collect()
}

/// All the prompts of `SET`, or the one called `SET:NUMBER`.
pub async fn named_prompts(db: &Db, study: &Study, name: &str) -> Result<Vec<Prompt>> {
    let sets = prompt_sets(db, study).await?;
    let whole_set = sets.iter().find(|set| set.name == name).map(PromptSet::prompts);
    let one = || sets.iter().flat_map(PromptSet::prompts).find(|prompt| prompt.name == name).map(|prompt| vec![prompt]);
    whole_set.or_else(one).ok_or_else(|| {
        let names: Vec<&str> = sets.iter().map(|set| &*set.name).collect();
        Error::Invalid(format!("there is no prompt set {name:?}. The sets are {}", names.join(", ")))
    })
}

/// Replaces the study's set of the same name.
pub async fn add_prompt_set(db: &Db, study: &Study, set: &PromptSet) -> Result<()> {
    if let Some(problem) = set.problem() {
        return Err(Error::Invalid(problem));
    }
    if PromptSet::built_in().iter().any(|built_in| built_in.name == set.name) {
        return Err(Error::Invalid(format!("{:?} is a built-in prompt set. Choose another name", set.name)));
    }
    let (mut tx, _) = Study::lock(db, study.id).await?;
    sqlx::query(
        "INSERT INTO prompt_sets (study_id, name, prompt_set) VALUES ($1, $2, $3)
         ON CONFLICT (study_id, name) DO UPDATE SET prompt_set = excluded.prompt_set",
    )
    .bind(study.id.0)
    .bind(&set.name)
    .bind(serde_json::to_string(set)?)
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

/// The summaries that were made with it stay.
pub async fn remove_prompt_set(db: &Db, study: &Study, name: &str) -> Result<()> {
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let query = sqlx::query("DELETE FROM prompt_sets WHERE study_id = $1 AND name = $2").bind(study.id.0).bind(name);
    if query.execute(&mut *tx).await?.rows_affected() == 0 {
        return Err(Error::NotFound(format!("the study has no prompt set of its own named {name:?}")));
    }
    Ok(tx.commit().await?)
}
