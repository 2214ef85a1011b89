//! A study's texts, a page at a time, so that memory does not grow with the corpus.

use std::collections::HashMap;

use blindpair_domain::{ArticleId, Kind, StudyId, SummaryId, SystemId};

use crate::{Db, Result, Study};

const ARTICLES_TO_A_PAGE: usize = 128;

#[derive(Debug, Clone)]
pub struct Article {
    pub id: ArticleId,
    pub name: String,
    pub language: String,
    pub body: String,
    /// In the order of their systems' ids.
    pub summaries: Vec<Summary>,
}

#[derive(Debug, Clone)]
pub struct Summary {
    pub id: SummaryId,
    pub system: SystemId,
    pub system_name: String,
    pub kind: Kind,
    pub prompt: String,
    pub language: String,
    /// An output without a letter or digit.
    pub is_empty: bool,
    pub body: String,
}

impl Summary {
    pub fn is_reference(&self) -> bool {
        self.kind == Kind::Human && !self.is_empty
    }
}

pub struct Pages {
    study: StudyId,
    with_bodies: bool,
    /// Each page's first and last article id.
    ranges: std::vec::IntoIter<(i64, i64)>,
}

impl Pages {
    /// Without `with_bodies`, every article's body is left empty.
    pub async fn new(db: &Db, study: &Study, with_bodies: bool) -> Result<Self> {
        let query = sqlx::query_scalar("SELECT id FROM articles WHERE study_id = $1 ORDER BY id").bind(study.id.0);
        let ids: Vec<i64> = query.fetch_all(db.read()).await?;
        let ranges: Vec<_> = ids.chunks(ARTICLES_TO_A_PAGE).map(|page| (page[0], page[page.len() - 1])).collect();
        Ok(Self { study: study.id, with_bodies, ranges: ranges.into_iter() })
    }

    /// Articles in the order of their ids.
    pub async fn next(&mut self, db: &Db) -> Result<Option<Vec<Article>>> {
        let Some((first, last)) = self.ranges.next() else { return Ok(None) };
        let mut summaries = self.summaries(db, first, last).await?;
        // `+ 0` keeps SQLite from choosing the index by study, and reading the whole study for each page.
        let rows: Vec<(i64, String, String, String)> = sqlx::query_as(
            "SELECT id, name, language, CASE WHEN $4 = 1 THEN body ELSE '' END FROM articles
             WHERE study_id + 0 = $1 AND id BETWEEN $2 AND $3 ORDER BY id",
        )
        .bind(self.study.0)
        .bind(first)
        .bind(last)
        .bind(i64::from(self.with_bodies))
        .fetch_all(db.read())
        .await?;
        let article = |(id, name, language, body)| {
            let summaries = summaries.remove(&id).unwrap_or_default();
            Article { id: ArticleId(id), name, language, body, summaries }
        };
        Ok(Some(rows.into_iter().map(article).collect()))
    }

    async fn summaries(&self, db: &Db, first: i64, last: i64) -> Result<HashMap<i64, Vec<Summary>>> {
        type Row = (i64, i64, i64, String, String, String, String, i64, String);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT m.article_id, m.id, s.id, s.name, s.kind, m.prompt, m.language, m.characters, m.body
             FROM summaries m JOIN systems s ON s.id = m.system_id
             WHERE m.study_id + 0 = $1 AND m.article_id BETWEEN $2 AND $3
             ORDER BY m.article_id, m.system_id, m.prompt, m.language",
        )
        .bind(self.study.0)
        .bind(first)
        .bind(last)
        .fetch_all(db.read())
        .await?;
        let mut by_article: HashMap<i64, Vec<Summary>> = HashMap::new();
        for (article, id, system, system_name, kind, prompt, language, characters, body) in rows {
            let (id, system, kind, is_empty) = (SummaryId(id), SystemId(system), kind.parse()?, characters == 0);
            let summary = Summary { id, system, system_name, kind, prompt, language, is_empty, body };
            by_article.entry(article).or_default().push(summary);
        }
        Ok(by_article)
    }
}

/// The median length of people's summaries, if the study has any. A large corpus is judged by 2,000 of them.
pub async fn usual_characters(db: &Db, study: &Study) -> Result<Option<usize>> {
    let mut lengths: Vec<i64> = sqlx::query_scalar(
        "SELECT m.characters FROM summaries m JOIN systems s ON s.id = m.system_id
         WHERE s.study_id = $1 AND s.kind = 'human' AND m.characters > 0 LIMIT 2000",
    )
    .bind(study.id.0)
    .fetch_all(db.read())
    .await?;
    lengths.sort_unstable();
    Ok(lengths.get(lengths.len() / 2).map(|&length| length as usize))
}
