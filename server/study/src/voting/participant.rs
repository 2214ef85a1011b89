//! Where an evaluator stands in a study.

use blindpair_domain::ballot::Ticket;
use blindpair_domain::keyword_enum;
use sqlx::AnyConnection;

use crate::Result;
use crate::db::{fetch_in, run_with_values};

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
    pub async fn load(tx: &mut AnyConnection, evaluators: &[i64]) -> Result<Vec<Self>> {
        fetch_in(tx, ["SELECT * FROM participants WHERE evaluator_id", ""], evaluators).await
    }

    pub async fn save(tx: &mut AnyConnection, participants: &[Self]) -> Result<()> {
        let update =
            "UPDATE participants SET dealt = column2, answered = column3, lean = column4, last_ballot = column5,
                      last_revision = column6, shown_at = column7, held_until = column8 FROM (";
        run_with_values(tx, [update, ") new WHERE evaluator_id = column1"], 8, participants, |query, new| {
            let query = query.bind(new.evaluator_id).bind(new.dealt).bind(new.answered).bind(new.lean);
            query.bind(new.last_ballot).bind(new.last_revision).bind(new.shown_at).bind(new.held_until)
        })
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
