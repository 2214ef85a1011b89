//! A ballot with its hidden side: the pair, and which summary stands where.

use blindpair_domain::ballot::Ticket;
use blindpair_domain::{BallotId, keyword_enum};
use sqlx::AnyConnection;

use crate::Result;

keyword_enum! {
    State { Open = "open", Voted = "voted", Skipped = "skipped", Void = "void" }
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub(super) struct Pair {
    pub pair_id: i64,
    pub article_id: i64,
    pub summary_x: i64,
    pub summary_y: i64,
    pub system_x: i64,
    pub system_y: i64,
}

/// A row of `ballots`, whose migration explains the fields.
#[derive(Debug, Clone, sqlx::FromRow)]
pub(super) struct StoredBallot {
    pub id: i64,
    #[sqlx(flatten)]
    pub pair: Pair,
    pub active: i64,
    pub x_first: i64,
    pub decoy: Option<i64>,
    #[sqlx(try_from = "String")]
    pub state: State,
    pub skip_reason: Option<String>,
    pub counted: i64,
    pub late: i64,
    pub revision: i64,
}

macro_rules! select_ballots {
    ($condition:literal) => {
        sqlx::query_as(concat!(
            "SELECT b.id, b.pair_id, b.article_id, p.summary_x, p.summary_y, p.system_x, p.system_y, p.active,
                    b.x_first, b.decoy, b.state, b.skip_reason, b.counted, b.late, b.revision
             FROM ballots b JOIN pairs p ON p.id = b.pair_id WHERE b.evaluator_id = $1 AND ",
            $condition
        ))
    };
}

impl StoredBallot {
    /// The evaluator's unanswered ballots, the current one first.
    pub async fn open(tx: &mut AnyConnection, evaluator: i64) -> Result<Vec<Self>> {
        Ok(select_ballots!("b.state = 'open' ORDER BY b.position").bind(evaluator).fetch_all(tx).await?)
    }

    pub async fn counted(tx: &mut AnyConnection, evaluator: i64) -> Result<Vec<Self>> {
        Ok(select_ballots!("b.counted = 1").bind(evaluator).fetch_all(tx).await?)
    }

    /// Finds nothing for another evaluator's ballot.
    pub async fn find(tx: &mut AnyConnection, evaluator: i64, id: BallotId) -> Result<Option<Self>> {
        Ok(select_ballots!("b.id = $2").bind(evaluator).bind(id.0).fetch_optional(tx).await?)
    }

    pub async fn insert(&self, tx: &mut AnyConnection, evaluator: i64, position: i64) -> Result<()> {
        sqlx::query(
            "INSERT INTO ballots (id, evaluator_id, article_id, position, pair_id, x_first, decoy, state, counted)
             VALUES ($1, $2, $3, $4, $5, $6, $7, 'open', $8)",
        )
        .bind(self.id)
        .bind(evaluator)
        .bind(self.pair.article_id)
        .bind(position)
        .bind(self.pair.pair_id)
        .bind(self.x_first)
        .bind(self.decoy)
        .bind(self.counted)
        .execute(tx)
        .await?;
        Ok(())
    }

    pub async fn save(&self, tx: &mut AnyConnection) -> Result<()> {
        sqlx::query(
            "UPDATE ballots SET state = $2, skip_reason = $3, counted = $4, late = $5, revision = $6 WHERE id = $1",
        )
        .bind(self.id)
        .bind(self.state.as_str())
        .bind(&self.skip_reason)
        .bind(self.counted)
        .bind(self.late)
        .bind(self.revision)
        .execute(tx)
        .await?;
        Ok(())
    }

    pub fn ticket(&self) -> Ticket {
        Ticket { ballot: self.id.into(), revision: self.revision }
    }

    /// The side that y stands on: 0 for A, 1 for B.
    pub fn side_of_y(&self) -> usize {
        usize::from(self.x_first == 1)
    }

    /// The summaries on side A and side B.
    pub fn summaries(&self) -> [i64; 2] {
        let mut sides = [self.decoy.unwrap_or(self.pair.summary_x); 2];
        sides[self.side_of_y()] = self.pair.summary_y;
        sides
    }

    /// What this ballot adds to x's lean towards side A.
    pub fn lean(&self) -> i64 {
        2 * self.x_first - 1
    }
}
