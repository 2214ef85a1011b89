//! The writer's side of writing summaries. A writer sees their own drafts, and the summaries they are to translate.

use blindpair_domain::StudyId;
use blindpair_domain::console::writing::{Progress, Share, Source, Task, TaskEntry, other_standard};
use blindpair_domain::presentation::shown_characters;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Row};

use super::articles::article_from_row;
use crate::{Db, Error, Result, Study, design, random};

const LISTED_TASKS: usize = 20;
const MAX_DRAFT_CHARACTERS: usize = 20_000;

/// True of an article `a` that the writer has yet to summarise. Parameters are those of [`Writer::query`].
const TO_SUMMARISE: &str = "$4 = 0 AND a.body <> '' AND NOT EXISTS (
    SELECT 1 FROM summaries own WHERE own.article_id = a.id
    AND own.system_id = (SELECT id FROM systems WHERE study_id = $2 AND name = $3))";

/// True of a summary `m` that is there in the other written standard too.
pub(super) const TRANSLATED: &str = "EXISTS (
    SELECT 1 FROM summaries o WHERE o.article_id = m.article_id AND o.system_id = m.system_id
    AND o.prompt = m.prompt AND o.language IN ('nb', 'nn') AND o.id <> m.id)";

pub fn link_path(token: &str) -> String {
    format!("/write/{token}")
}

/// Only a writer's link makes one.
pub struct Writer {
    pub name: String,
    pub(super) id: i64,
    pub(super) study: StudyId,
    pub(super) language: String,
    pub(super) translates_only: bool,
}

impl Writer {
    pub async fn with_link(db: &Db, token: &str) -> Result<Self> {
        let row = sqlx::query("SELECT * FROM writers WHERE token_hash = $1").bind(random::hash(token));
        let row = row.fetch_optional(db.read()).await?;
        Self::from_row(
            &row.ok_or_else(|| Error::NotFound("This link does not work. Ask the organiser for a new one.".into()))?,
        )
    }

    pub(super) fn from_row(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            study: StudyId(row.try_get("study_id")?),
            name: row.try_get("name")?,
            language: row.try_get("language")?,
            translates_only: row.try_get::<i64, _>("translates_only")? == 1,
        })
    }

    fn query(&self, sql: String) -> Query<'static, Any, AnyArguments> {
        let query = sqlx::query(AssertSqlSafe(sql));
        query.bind(self.id).bind(self.study.0).bind(&self.name).bind(i64::from(self.translates_only))
    }

    /// The open tasks of one kind. A summary to translate stays hidden until the writer's own of that article is in.
    fn open_tasks(translations: bool) -> String {
        if translations {
            format!(
                "SELECT m.id AS task_id, a.name, a.title, a.language, a.body,
                     m.body AS source, m.language AS source_language
                 FROM translations t JOIN summaries m ON m.id = t.summary_id JOIN articles a ON a.id = m.article_id
                 WHERE t.writer_id = $1 AND NOT {TRANSLATED} AND NOT ({TO_SUMMARISE})"
            )
        } else {
            format!(
                "SELECT a.id AS task_id, a.name, a.title, a.language, a.body,
                     CAST(NULL AS TEXT) AS source, CAST(NULL AS TEXT) AS source_language
                 FROM articles a WHERE a.study_id = $2 AND {TO_SUMMARISE}"
            )
        }
    }

    pub async fn progress(&self, db: &Db) -> Result<Progress> {
        let counts = self.query(format!(
            "SELECT (SELECT COUNT(*) FROM summaries
                     WHERE system_id = (SELECT id FROM systems WHERE study_id = $2 AND name = $3) AND language = $5),
                 (SELECT COUNT(*) FROM articles WHERE study_id = $2 AND $4 = 0),
                 COUNT(CASE WHEN {TRANSLATED} THEN 1 END), COUNT(*)
             FROM translations t JOIN summaries m ON m.id = t.summary_id WHERE t.writer_id = $1"
        ));
        let row = counts.bind(&self.language).fetch_one(db.read()).await?;
        let share = |first: usize| Ok::<_, Error>(Share { done: row.try_get(first)?, all: row.try_get(first + 1)? });
        Ok(Progress { summaries: share(0)?, translations: share(2)? })
    }

    /// The first of the open tasks: those with a draft, then summaries, then translations.
    pub async fn tasks(&self, db: &Db) -> Result<Vec<TaskEntry>> {
        let mut tasks = Vec::new();
        for (has_draft, is_translation) in [(true, false), (true, true), (false, false), (false, true)] {
            let open = Self::open_tasks(is_translation);
            let chosen = if has_draft {
                // CROSS JOIN makes SQLite start from the few drafts.
                format!("drafts d CROSS JOIN ({open}) t WHERE d.writer_id = $1 AND t.task_id = d.task_id ORDER BY name")
            } else {
                let order = if is_translation { "task_id" } else { "name" };
                format!(
                    "({open}) t WHERE task_id NOT IN (SELECT task_id FROM drafts WHERE writer_id = $1) ORDER BY {order}"
                )
            };
            let sql = format!(
                "SELECT t.task_id, title, language, SUBSTR(t.body, 1, 90) AS opening FROM {chosen} LIMIT {LISTED_TASKS}"
            );
            for row in self.query(sql).fetch_all(db.read()).await? {
                let (title, opening): (String, String) = (row.try_get("title")?, row.try_get("opening")?);
                let opening = if title.is_empty() { opening + "…" } else { title };
                let (id, article_language) = (row.try_get("task_id")?, row.try_get("language")?);
                tasks.push(TaskEntry { id, is_translation, has_draft, opening, article_language });
            }
        }
        tasks.truncate(LISTED_TASKS);
        Ok(tasks)
    }

    pub async fn task(&self, db: &Db, id: i64) -> Result<Task> {
        let sql = format!(
            "SELECT tasks.*, COALESCE((SELECT body FROM drafts WHERE writer_id = $1 AND task_id = $5), '') AS draft
             FROM ({} UNION ALL {}) tasks WHERE task_id = $5",
            Self::open_tasks(false),
            Self::open_tasks(true),
        );
        let row = self.query(sql).bind(id).fetch_optional(db.read()).await?;
        let row =
            row.ok_or_else(|| Error::NotFound("This text has been handed in, or is not yours to write.".into()))?;
        let source = Option::zip(row.try_get("source")?, row.try_get("source_language")?);
        let source = source.map(|(body, language)| Source { body, language });
        let language = source.as_ref().and_then(|source| other_standard(&source.language)).unwrap_or(&self.language);
        Ok(Task {
            id,
            article: article_from_row(&row)?,
            language: language.into(),
            source,
            draft: row.try_get("draft")?,
        })
    }

    pub async fn save_draft(&self, db: &Db, task: &Task) -> Result<()> {
        if task.draft.chars().count() > MAX_DRAFT_CHARACTERS {
            return Err(Error::Invalid(format!(
                "not saved: a draft may hold at most {MAX_DRAFT_CHARACTERS} characters"
            )));
        }
        let mut tx = db.write().await?;
        sqlx::query(
            "INSERT INTO drafts (writer_id, task_id, body) VALUES ($1, $2, $3)
             ON CONFLICT (writer_id, task_id) DO UPDATE SET body = excluded.body",
        )
        .bind(self.id)
        .bind(task.id)
        .bind(&task.draft)
        .execute(&mut *tx)
        .await?;
        Ok(tx.commit().await?)
    }

    /// Adds the draft to the corpus for good. A translation goes under its source's author, as in NorSumm.
    pub async fn hand_in(&self, db: &Db, task: &Task) -> Result<()> {
        if let Some(problem) = task.problem() {
            return Err(Error::Invalid(problem));
        }
        let (mut tx, _) = Study::lock(db, self.study).await?;
        let (article, system, prompt): (i64, i64, String) = if task.source.is_some() {
            let source = sqlx::query_as("SELECT article_id, system_id, prompt FROM summaries WHERE id = $1");
            source.bind(task.id).fetch_one(&mut *tx).await?
        } else {
            (task.id, self.system(&mut tx).await?, String::new())
        };
        sqlx::query(
            "INSERT INTO summaries (id, study_id, article_id, system_id, prompt, language, characters, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
        )
        .bind(random::id())
        .bind(self.study.0)
        .bind(article)
        .bind(system)
        .bind(prompt)
        .bind(&task.language)
        .bind(shown_characters(&task.draft) as i64)
        .bind(&task.draft)
        .execute(&mut *tx)
        .await?;
        let delete = sqlx::query("DELETE FROM drafts WHERE writer_id = $1 AND task_id = $2");
        delete.bind(self.id).bind(task.id).execute(&mut *tx).await?;
        tx.commit().await?;
        design::refresh_pairs(db, self.study).await
    }

    /// Made with the first summary, so that a writer who hands in nothing is in no report.
    async fn system(&self, connection: &mut AnyConnection) -> Result<i64> {
        let system = sqlx::query_scalar(
            "INSERT INTO systems (id, study_id, name, kind) VALUES ($1, $2, $3, 'human')
             ON CONFLICT (study_id, name) DO UPDATE SET name = excluded.name WHERE systems.kind = 'human' RETURNING id",
        );
        let system = system.bind(random::id()).bind(self.study.0).bind(&self.name).fetch_optional(connection).await?;
        system.ok_or_else(|| Error::Invalid("the study has a model of your name. Tell the organiser".into()))
    }
}
