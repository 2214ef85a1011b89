//! Where an evaluator stands in a study.

use blindpair_domain::ballot::Ticket;
use blindpair_domain::{EvaluatorId, keyword_enum};
use sqlx::AnyConnection;

use crate::Result;

keyword_enum! {
    Role {
        Volunteer = "volunteer",
        /// An organiser trying the ballot. Nothing that they do is counted.
        Preview = "preview",
        Simulated = "simulated",
    }
}

/// A row of `participants`, whose migration explains the fields.
#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub(super) struct Participant {
    pub evaluator_id: i64,
    #[sqlx(try_from = "String")]
    pub role: Role,
    languages: Option<String>,
    pub articles: i64,
    pub dealt: i64,
    pub answered: i64,
    pub lean: i64,
    pub last_ballot: Option<i64>,
    pub last_revision: i64,
    pub shown_at: i64,
    pub held_until: Option<i64>,
}

impl Participant {
    pub async fn load(tx: &mut AnyConnection, id: EvaluatorId) -> Result<Option<Self>> {
        Ok(sqlx::query_as("SELECT * FROM participants WHERE evaluator_id = $1").bind(id.0).fetch_optional(tx).await?)
    }

    pub async fn save(&self, tx: &mut AnyConnection) -> Result<()> {
        sqlx::query(
            "UPDATE participants SET dealt = $2, answered = $3, lean = $4, last_ballot = $5, last_revision = $6,
             shown_at = $7, held_until = $8 WHERE evaluator_id = $1",
        )
        .bind(self.evaluator_id)
        .bind(self.dealt)
        .bind(self.answered)
        .bind(self.lean)
        .bind(self.last_ballot)
        .bind(self.last_revision)
        .bind(self.shown_at)
        .bind(self.held_until)
        .execute(tx)
        .await?;
        Ok(())
    }

    pub fn reads(&self, language: &str) -> bool {
        let chosen = self.languages.as_deref().unwrap_or_default();
        chosen.is_empty() || chosen.split(' ').any(|tag| tag == language)
    }

    pub fn last_vote(&self) -> Option<Ticket> {
        self.last_ballot.map(|id| Ticket { ballot: id.into(), revision: self.last_revision })
    }
}
