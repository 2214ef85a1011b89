//! Reads what the results are computed from.
//!
//! Fetching a column of a row costs about a microsecond, so the large tables come as a few rows: one for all that
//! shares its texts, with the numbers of each member packed into strings, separated by spaces.

use blindpair_domain::{Kind, StudyId};
use sqlx::FromRow;
use sqlx::any::AnyRow;

use super::choices::{StoredSignature, stored_signatures};
use crate::{Db, Result};

#[derive(FromRow)]
pub(super) struct VoteGroup {
    pub system_a: i64,
    pub system_b: i64,
    pub prompt_a: String,
    pub prompt_b: String,
    pub language: String,
    pub choice: String,
    pub criterion: Option<String>,
    pub attention_check: Option<String>,
    pub simulated: i64,
    pub evaluators: String,
    pub articles: String,
    /// -1 where the time is not known.
    pub milliseconds: String,
}

#[derive(FromRow)]
pub(super) struct TextGroup {
    pub system_id: i64,
    pub prompt: String,
    pub language: String,
    pub withheld: i64,
    pub articles: String,
    pub characters: String,
}

#[derive(FromRow)]
pub(super) struct ScoreGroup {
    pub system_id: i64,
    pub prompt: String,
    pub language: String,
    pub reference: String,
    pub articles: String,
    pub scores: String,
}

#[derive(FromRow)]
pub(super) struct System {
    pub id: i64,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub kind: Kind,
    pub withheld: i64,
}

#[derive(FromRow)]
pub(super) struct Evaluator {
    pub id: i64,
    pub name: String,
    pub excluded: i64,
}

pub(super) struct Rows {
    pub votes: Vec<VoteGroup>,
    pub texts: Vec<TextGroup>,
    pub scores: Vec<(StoredSignature, Vec<ScoreGroup>)>,
    pub systems: Vec<System>,
    pub articles: Vec<(i64, String)>,
    pub evaluators: Vec<Evaluator>,
}

macro_rules! votes_with_prompts {
    ($length:literal) => {
        concat!(
            "SELECT system_a, system_b, prompt_a, prompt_b, language, choice, criterion, attention_check, simulated,
                string_agg(CAST(evaluator_id AS TEXT), ' ') AS evaluators,
                string_agg(CAST(article_id AS TEXT), ' ') AS articles,
                string_agg(CAST(
                    CASE WHEN seconds BETWEEN 0 AND 1e6 THEN CAST(round(seconds * 1000) AS BIGINT) ELSE -1 END AS TEXT
                ), ' ') AS milliseconds
            FROM votes WHERE study_id = $1 AND length(prompt_a) + length(prompt_b) ",
            $length,
            " GROUP BY system_a, system_b, prompt_a, prompt_b, language, choice, criterion, attention_check, simulated"
        )
    };
}

/// Each half reads an index of its own.
const VOTES: &str = concat!(votes_with_prompts!("<= 500"), " UNION ALL ", votes_with_prompts!("> 500"));

const TEXTS: &str = "
    SELECT system_id, prompt, language, withheld,
        string_agg(CAST(article_id AS TEXT), ' ') AS articles, string_agg(CAST(characters AS TEXT), ' ') AS characters
    FROM summaries WHERE study_id = $1 GROUP BY system_id, prompt, language, withheld";

const SCORES: &str = "
    SELECT system_id, prompt, language, reference,
        string_agg(CAST(article_id AS TEXT), ' ') AS articles, string_agg(CAST(value AS TEXT), ' ') AS scores
    FROM scores WHERE signature_id = $1 GROUP BY system_id, prompt, language, reference";

impl Rows {
    pub async fn with_votes(db: &Db, study: StudyId) -> Result<Self> {
        Self::load(db, study, true).await
    }

    pub async fn without_votes(db: &Db, study: StudyId) -> Result<Self> {
        Self::load(db, study, false).await
    }

    async fn load(db: &Db, study: StudyId, with_votes: bool) -> Result<Self> {
        let id = study.0;
        let (votes, (texts, scores)) = futures::try_join!(
            async { if with_votes { fetch(db, VOTES, id).await } else { Ok(Vec::new()) } },
            async { Ok((fetch(db, TEXTS, id).await?, scores_in_use(db, study).await?)) }
        )?;
        // Names come last, so that they include all that the rows above refer to, whatever was added meanwhile.
        let (systems, articles, evaluators) = futures::try_join!(
            fetch(db, "SELECT id, name, kind, withheld FROM systems WHERE study_id = $1", id),
            fetch(db, "SELECT id, name FROM articles WHERE study_id = $1", id),
            fetch(db, "SELECT id, name, excluded FROM evaluators WHERE study_id = $1", id),
        )?;
        Ok(Self { votes, texts, scores, systems, articles, evaluators })
    }
}

async fn scores_in_use(db: &Db, study: StudyId) -> Result<Vec<(StoredSignature, Vec<ScoreGroup>)>> {
    let mut scores = Vec::new();
    for stored in stored_signatures(db, study).await?.into_iter().filter(|stored| stored.shown.in_use) {
        let groups = fetch(db, SCORES, stored.id).await?;
        scores.push((stored, groups));
    }
    Ok(scores)
}

pub(super) async fn fetch<T>(db: &Db, sql: &'static str, id: i64) -> Result<Vec<T>>
where
    T: for<'r> FromRow<'r, AnyRow> + Send + Unpin,
{
    Ok(sqlx::query_as(sql).bind(id).fetch_all(db.read()).await?)
}

/// The numbers in one packed column.
pub(super) fn unpack<T: std::str::FromStr>(packed: &str) -> impl Iterator<Item = Option<T>> {
    packed.split_ascii_whitespace().map(|number| number.parse().ok())
}
