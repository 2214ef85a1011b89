//! The running counts that keep a study balanced. A pair is in use while a vote or a held ballot has it.

use std::collections::BTreeMap;

use blindpair_domain::StudyId;
use sqlx::AnyConnection;

use super::ballots::StoredBallot;
use crate::db::run_with_values;
use crate::{Result, random};

/// A row of `exposures`, whose migration explains the fields.
#[derive(Debug, Clone, Default, sqlx::FromRow)]
pub(super) struct Exposure {
    pub system_id: i64,
    pub languages: String,
    pub uses: i64,
    pub lean: i64,
    pub covered: i64,
    pub repeated: i64,
    #[sqlx(skip)]
    changed: bool,
}

/// Valid only under the study's lock, and to be saved before that ends.
pub(super) struct Ledger(BTreeMap<i64, Exposure>);

impl Ledger {
    pub async fn load(tx: &mut AnyConnection, study: StudyId) -> Result<Self> {
        let rows: Vec<Exposure> =
            sqlx::query_as("SELECT * FROM exposures WHERE study_id = $1").bind(study.0).fetch_all(tx).await?;
        Ok(Self(rows.into_iter().map(|row| (row.system_id, row)).collect()))
    }

    pub async fn save(self, tx: &mut AnyConnection) -> Result<()> {
        let changed = Vec::from_iter(self.0.into_values().filter(|system| system.changed));
        let update =
            "UPDATE exposures SET uses = column2, lean = column3, covered = column4, repeated = column5 FROM (";
        run_with_values(tx, [update, ") new WHERE system_id = column1"], 5, &changed, |query, new| {
            query.bind(new.system_id).bind(new.uses).bind(new.lean).bind(new.covered).bind(new.repeated)
        })
        .await?;
        Ok(())
    }

    pub fn systems(&self) -> impl Iterator<Item = &Exposure> {
        self.0.values()
    }

    pub fn uses(&self, system: i64) -> i64 {
        self.0.get(&system).map_or(0, |system| system.uses)
    }

    pub fn lean(&self, system: i64) -> i64 {
        self.0.get(&system).map_or(0, |system| system.lean)
    }

    /// Adds the ballot to its pair's uses, or takes it out. The caller stores the ballot.
    pub async fn count(&mut self, tx: &mut AnyConnection, ballot: &mut StoredBallot, counted: bool) -> Result<()> {
        let change = i64::from(counted) - ballot.counted;
        if change == 0 {
            return Ok(());
        }
        ballot.counted += change;
        let uses: i64 =
            sqlx::query_scalar("UPDATE pairs SET uses = uses + $2, shuffle = $3 WHERE id = $1 RETURNING uses")
                .bind(ballot.pair.pair_id)
                .bind(change)
                .bind(random::id())
                .fetch_one(tx)
                .await?;
        self.shift(ballot.pair.system_y, change, -ballot.lean());
        let x = self.shift(ballot.pair.system_x, change, ballot.lean());
        match uses.max(uses - change) {
            1 => x.covered += change,
            2 => x.repeated += change,
            _ => {}
        }
        Ok(())
    }

    fn shift(&mut self, system: i64, change: i64, lean: i64) -> &mut Exposure {
        let exposure = self.0.entry(system).or_default();
        exposure.uses += change;
        exposure.lean += change * lean;
        exposure.changed = true;
        exposure
    }

    /// Frees the pairs of evaluators who have been away too long. Their ballots stay open for a late vote.
    pub async fn release_expired(&mut self, tx: &mut AnyConnection, study: StudyId, now: i64) -> Result<()> {
        let absent: Vec<i64> = sqlx::query_scalar(
            "UPDATE participants SET held_until = NULL WHERE study_id = $1 AND held_until < $2 RETURNING evaluator_id",
        )
        .bind(study.0)
        .bind(now)
        .fetch_all(&mut *tx)
        .await?;
        for evaluator in absent {
            let mut ballots = StoredBallot::open(tx, &[evaluator]).await?;
            for ballot in &mut ballots {
                self.count(tx, ballot, false).await?;
            }
            StoredBallot::save(tx, &ballots).await?;
        }
        Ok(())
    }
}
