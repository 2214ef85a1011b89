//! Which summaries a run still lacks, and the saving of new ones.

use std::collections::HashSet;

use blindpair_domain::generation::{GenerateRequest, Provenance, Recipe};
use blindpair_domain::presentation::shown_characters;
use blindpair_domain::{ArticleId, Kind};

use crate::db::insert_rows;
use crate::{Db, Error, Result, Study, random};

/// A summary that a model has yet to write.
#[derive(Debug, Clone, PartialEq)]
pub struct Gap {
    pub article: ArticleId,
    pub article_name: String,
    /// An index into the request's prompts.
    pub prompt: usize,
    pub language: String,
}

pub struct Generated {
    pub article: ArticleId,
    pub prompt: String,
    pub language: String,
    pub text: String,
    pub provenance: Provenance,
}

/// What `system` lacks of the request, article by article.
pub async fn gaps(db: &Db, study: &Study, request: &GenerateRequest, system: &str) -> Result<Vec<Gap>> {
    let kind = sqlx::query_scalar("SELECT kind FROM systems WHERE study_id = $1 AND name = $2");
    let kind: Option<String> = kind.bind(study.id.0).bind(system).fetch_optional(db.read()).await?;
    if kind.is_some_and(|kind| kind == Kind::Human.as_str()) {
        return Err(Error::Invalid(format!("{system} is a person in this study. Give the model another name")));
    }
    let written = sqlx::query_as(
        "SELECT article_id, prompt, language FROM summaries
         WHERE system_id = (SELECT id FROM systems WHERE study_id = $1 AND name = $2)",
    );
    let written: Vec<(i64, String, String)> = written.bind(study.id.0).bind(system).fetch_all(db.read()).await?;
    let written: HashSet<_> = written.iter().map(|(article, prompt, language)| (*article, prompt, language)).collect();
    let mut gaps = Vec::new();
    for (name, id, article_language) in articles(db, study, request).await? {
        for (index, prompt) in request.prompts.iter().enumerate() {
            let language = prompt.language.as_ref().unwrap_or(&article_language);
            if !written.contains(&(id, &prompt.name, language)) {
                let language = language.clone();
                gaps.push(Gap { article: ArticleId(id), article_name: name.clone(), prompt: index, language });
            }
        }
    }
    Ok(gaps)
}

/// The name, id and language of each article that the request covers.
async fn articles(db: &Db, study: &Study, request: &GenerateRequest) -> Result<Vec<(String, i64, String)>> {
    let query = sqlx::query_as("SELECT name, id, language FROM articles WHERE study_id = $1 AND body <> ''");
    let mut articles: Vec<(String, i64, String)> = query.bind(study.id.0).fetch_all(db.read()).await?;
    let wanted = request.article_language.as_deref();
    articles.retain(|(_, _, language)| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(language)));
    if articles.is_empty() {
        let which = wanted.map(|language| format!(" in the language {language:?}")).unwrap_or_default();
        return Err(Error::Invalid(format!("the study has no article texts{which}. Import some first")));
    }
    // Sorted here, since the two databases order text differently.
    articles.sort_unstable();
    articles.truncate(request.limit.map_or(usize::MAX, |limit| limit.get() as usize));
    Ok(articles)
}

pub async fn article_text(db: &Db, study: &Study, article: ArticleId) -> Result<String> {
    let query = sqlx::query_scalar("SELECT body FROM articles WHERE id = $1 AND study_id = $2");
    let text = query.bind(article.0).bind(study.id.0).fetch_optional(db.read()).await?;
    text.ok_or_else(|| Error::NotFound("an article was deleted during the run".into()))
}

/// Refuses to add to a system and prompt whose summaries were made in another way: their mean would describe neither.
/// Without a `revision`, any will do.
pub async fn check_recipes(
    db: &Db,
    study: &Study,
    request: &GenerateRequest,
    system: &str,
    revision: Option<&str>,
) -> Result<()> {
    for prompt in &request.prompts {
        let earlier = sqlx::query_scalar(
            "SELECT generation FROM summaries WHERE prompt = $3 AND generation IS NOT NULL
                 AND system_id = (SELECT id FROM systems WHERE study_id = $1 AND name = $2) LIMIT 1",
        );
        let earlier: Option<String> =
            earlier.bind(study.id.0).bind(system).bind(&prompt.name).fetch_optional(db.read()).await?;
        let Some(earlier) = earlier else { continue };
        let earlier: Recipe = serde_json::from_str(&earlier)?;
        let difference = if earlier.template != prompt.template {
            "another wording of that prompt".into()
        } else if earlier.decoding != request.decoding {
            format!("other settings ({})", differences(&earlier, request)?)
        } else if revision.is_some_and(|revision| revision != earlier.revision) {
            format!("another revision of the model ({})", earlier.revision)
        } else {
            continue;
        };
        return Err(Error::Invalid(format!(
            "{system} already has summaries for the prompt {:?}, made with {difference}. \
             Run it as before, or give this run a name of its own (--name)",
            prompt.name
        )));
    }
    Ok(())
}

fn differences(earlier: &Recipe, request: &GenerateRequest) -> Result<String> {
    let (earlier, now) = (serde_json::to_value(&earlier.decoding)?, serde_json::to_value(&request.decoding)?);
    let changed = earlier.as_object().into_iter().flatten().filter(|(setting, value)| now[setting] != **value);
    Ok(changed.map(|(setting, value)| format!("{setting} was {value}")).collect::<Vec<_>>().join(", "))
}

/// Saving a summary that exists changes nothing, so a job may safely repeat its last step.
pub async fn save(db: &Db, study: &Study, system: &str, summaries: &[Generated]) -> Result<()> {
    let provenances: Result<Vec<_>, _> = summaries.iter().map(|new| serde_json::to_string(&new.provenance)).collect();
    let rows: Vec<_> = summaries.iter().zip(provenances?).collect();
    let (mut tx, _) = Study::lock(db, study.id).await?;
    let system_id: i64 = sqlx::query_scalar(
        "INSERT INTO systems (id, study_id, name, kind) VALUES ($1, $2, $3, 'model')
         ON CONFLICT (study_id, name) DO UPDATE SET kind = 'model' RETURNING id",
    )
    .bind(random::id())
    .bind(study.id.0)
    .bind(system)
    .fetch_one(&mut *tx)
    .await?;
    insert_rows(
        &mut tx,
        "INSERT INTO summaries (id, study_id, article_id, system_id, prompt, language, characters, generation, body)",
        "ON CONFLICT DO NOTHING",
        &rows,
        |query, (summary, provenance)| {
            query
                .bind(random::id())
                .bind(study.id.0)
                .bind(summary.article.0)
                .bind(system_id)
                .bind(&summary.prompt)
                .bind(&summary.language)
                .bind(shown_characters(&summary.text) as i64)
                .bind(provenance)
                // A model can write NUL, which PostgreSQL cannot store.
                .bind(summary.text.replace('\0', "\u{FFFD}"))
        },
    )
    .await?;
    Ok(tx.commit().await?)
}
