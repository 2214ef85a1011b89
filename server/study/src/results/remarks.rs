//! What evaluators said beside their choices, and the texts that they said it about.

use std::collections::BTreeMap;

use blindpair_domain::results::{Comment, Disagreement, DisputedSide, DisputedTexts};
use blindpair_domain::{Fault, StudyId};

use super::rows::fetch;
use crate::{Db, Result, Study};

/// Its first two conditions are those of the index `votes_with_remarks`.
macro_rules! counted_votes_with_remarks {
    () => {
        " WHERE v.study_id = $1 AND (v.faults_a <> '' OR v.faults_b <> '' OR v.comment <> '')
          AND v.attention_check IS NULL AND e.excluded = 0 "
    };
}

macro_rules! comments {
    ($narrowed:literal) => {
        concat!(
            "SELECT t.name, a.name, b.name, v.choice, e.name, v.comment FROM votes v
             JOIN evaluators e ON e.id = v.evaluator_id JOIN articles t ON t.id = v.article_id
             JOIN systems a ON a.id = v.system_a JOIN systems b ON b.id = v.system_b",
            counted_votes_with_remarks!(),
            "AND v.comment <> '' ",
            $narrowed
        )
    };
}

type CommentRow = (String, String, String, String, String, String);

pub(super) struct Remarks {
    /// By the system's id.
    pub faults: BTreeMap<i64, BTreeMap<Fault, u64>>,
    pub comments: Vec<Comment>,
    pub comment_count: u64,
    pub skips: BTreeMap<String, u64>,
    pub has_ballots: bool,
}

impl Remarks {
    pub async fn load(db: &Db, study: StudyId) -> Result<Self> {
        let tags = concat!(
            "SELECT v.system_a, v.faults_a, v.system_b, v.faults_b, COUNT(*), COUNT(NULLIF(v.comment, ''))
             FROM votes v JOIN evaluators e ON e.id = v.evaluator_id",
            counted_votes_with_remarks!(),
            "GROUP BY v.system_a, v.faults_a, v.system_b, v.faults_b"
        );
        let mut faults = BTreeMap::<i64, BTreeMap<Fault, u64>>::new();
        let mut comment_count = 0;
        for (a, of_a, b, of_b, votes, comments) in
            fetch::<(i64, String, i64, String, i64, i64)>(db, tags, study.0).await?
        {
            comment_count += comments as u64;
            for (system, tags) in [(a, of_a), (b, of_b)] {
                for fault in Fault::split(&tags)? {
                    *faults.entry(system).or_default().entry(fault).or_default() += votes as u64;
                }
            }
        }
        let newest = comments!("ORDER BY COALESCE(v.voted_at, 0) DESC, v.comment, e.name, t.name LIMIT 1000");
        let comments = sorted_comments(fetch(db, newest, study.0).await?)?;
        let skipped = "SELECT COALESCE(b.skip_reason, 'other'), COUNT(*) FROM ballots b
            JOIN participants p ON p.evaluator_id = b.evaluator_id JOIN evaluators e ON e.id = b.evaluator_id
            WHERE b.state = 'skipped' AND p.study_id = $1 AND p.role <> 'preview' AND e.excluded = 0 GROUP BY 1";
        let skips = fetch::<(String, i64)>(db, skipped, study.0).await?;
        let skips = skips.into_iter().map(|(reason, ballots)| (reason, ballots as u64)).collect();
        let answered =
            "SELECT evaluator_id FROM participants WHERE study_id = $1 AND role <> 'preview' AND answered > 0 LIMIT 1";
        let has_ballots = !fetch::<(i64,)>(db, answered, study.0).await?.is_empty();
        Ok(Self { faults, comments, comment_count, skips, has_ballots })
    }
}

fn sorted_comments(rows: Vec<CommentRow>) -> Result<Vec<Comment>> {
    let comments = rows.into_iter().map(|(article_id, system_a, system_b, choice, evaluator, comment)| {
        Ok(Comment { article_id, system_a, system_b, choice: choice.parse()?, evaluator, comment })
    });
    let mut comments = comments.collect::<Result<Vec<_>>>()?;
    comments.sort();
    Ok(comments)
}

pub async fn disputed_texts(db: &Db, study: &Study, pair: &Disagreement) -> Result<DisputedTexts> {
    let (article_id, title, article, article_language): (i64, _, _, _) =
        sqlx::query_as("SELECT id, title, body, language FROM articles WHERE study_id = $1 AND name = $2")
            .bind(study.id.0)
            .bind(&pair.article_id)
            .fetch_one(db.read())
            .await?;
    let (people, metric) = (&pair.people_chose, &pair.metric_chose);
    let summary = |side: &DisputedSide| {
        sqlx::query_scalar::<_, String>(
            "SELECT m.body FROM summaries m JOIN systems s ON s.id = m.system_id
             WHERE m.article_id = $1 AND s.name = $2 AND m.prompt = $3 AND m.language = $4",
        )
        .bind(article_id)
        .bind(side.system.clone())
        .bind(side.prompt.clone())
        .bind(&pair.language)
        .fetch_optional(db.read())
    };
    let summaries = [summary(people).await?, summary(metric).await?].map(Option::unwrap_or_default);
    let comments = sqlx::query_as(comments!(
        "AND v.article_id = $2 AND v.language = $3
         AND ((a.name = $4 AND v.prompt_a = $5 AND b.name = $6 AND v.prompt_b = $7)
           OR (b.name = $4 AND v.prompt_b = $5 AND a.name = $6 AND v.prompt_a = $7))"
    ))
    .bind(study.id.0)
    .bind(article_id)
    .bind(&pair.language)
    .bind(&people.system)
    .bind(&people.prompt)
    .bind(&metric.system)
    .bind(&metric.prompt)
    .fetch_all(db.read())
    .await?;
    Ok(DisputedTexts { title, article, article_language, summaries, comments: sorted_comments(comments)? })
}
