//! A ballot with its hidden side: the pair, and which summary stands where.

use blindpair_domain::ballot::Ticket;
use blindpair_domain::{BallotId, keyword_enum};
use sqlx::AnyConnection;

use crate::Result;
use crate::db::{fetch_in, insert_rows};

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
    pub evaluator_id: i64,
    pub position: i64,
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
        concat!(
            "SELECT b.*, p.summary_x, p.summary_y, p.system_x, p.system_y, p.active
             FROM ballots b JOIN pairs p ON p.id = b.pair_id WHERE ",
            $condition
        )
    };
}

impl StoredBallot {
    /// These evaluators' unanswered ballots, each one's current ballot before their others.
    pub async fn open(tx: &mut AnyConnection, evaluators: &[i64]) -> Result<Vec<Self>> {
        fetch_in(
            tx,
            [select_ballots!("b.state = 'open' AND b.evaluator_id"), "ORDER BY b.evaluator_id, b.position"],
            evaluators,
        )
        .await
    }

    pub async fn counted(tx: &mut AnyConnection, evaluator: i64) -> Result<Vec<Self>> {
        let query = sqlx::query_as(select_ballots!("b.evaluator_id = $1 AND b.counted = 1"));
        Ok(query.bind(evaluator).fetch_all(tx).await?)
    }

    /// Finds nothing for another evaluator's ballot.
    pub async fn find(tx: &mut AnyConnection, evaluator: i64, id: BallotId) -> Result<Option<Self>> {
        let query = sqlx::query_as(select_ballots!("b.evaluator_id = $1 AND b.id = $2"));
        Ok(query.bind(evaluator).bind(id.0).fetch_optional(tx).await?)
    }

    pub async fn save(tx: &mut AnyConnection, ballots: &[Self]) -> Result<()> {
        insert_rows(
            tx,
            "INSERT INTO ballots (id, evaluator_id, article_id, position, pair_id, x_first, decoy,
                                  state, skip_reason, counted, late, revision)",
            "ON CONFLICT (id) DO UPDATE SET state = excluded.state, skip_reason = excluded.skip_reason,
                 counted = excluded.counted, late = excluded.late, revision = excluded.revision",
            ballots,
            |query, ballot| {
                let query =
                    query.bind(ballot.id).bind(ballot.evaluator_id).bind(ballot.pair.article_id).bind(ballot.position);
                let query =
                    query.bind(ballot.pair.pair_id).bind(ballot.x_first).bind(ballot.decoy).bind(ballot.state.as_str());
                query.bind(&ballot.skip_reason).bind(ballot.counted).bind(ballot.late).bind(ballot.revision)
            },
        )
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
