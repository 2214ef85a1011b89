//! Turns a dealt ballot into what the evaluator reads.

use blindpair_domain::ballot::{ArticleText, Ballot, Ticket};
use blindpair_domain::presentation::{paragraphs, present_summary};

use crate::{Db, Result};

/// A ballot without its texts, which are read after the study's lock has been given up.
#[derive(Debug, Clone)]
pub struct Dealt {
    pub ticket: Ticket,
    pub(super) number: u32,
    pub(super) total: u32,
    pub(super) undo: Option<Ticket>,
    pub(super) article: i64,
    pub(super) summaries: [i64; 2],
}

impl Dealt {
    pub async fn read(&self, db: &Db) -> Result<Ballot> {
        let (title, body, article_language, language, a, b): (String, String, String, String, String, String) =
            sqlx::query_as(
                "SELECT t.title, t.body, t.language, a.language, a.body, b.body
                 FROM articles t, summaries a, summaries b WHERE t.id = $1 AND a.id = $2 AND b.id = $3",
            )
            .bind(self.article)
            .bind(self.summaries[0])
            .bind(self.summaries[1])
            .fetch_one(db.read())
            .await?;
        Ok(Ballot {
            ticket: self.ticket,
            number: self.number,
            total: self.total,
            undo: self.undo,
            article: ArticleText { title, paragraphs: paragraphs(&body), language: article_language },
            sides: [a, b].map(|summary| present_summary(&summary, &language)),
            language,
        })
    }
}
