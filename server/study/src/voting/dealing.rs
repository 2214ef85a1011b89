//! Chooses an evaluator's next pair and its sides.
//!
//! The least shown model comes first. Among its pairs on articles that the evaluator has not seen, the least
//! used wins, then the one whose rival and article have been shown least.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use super::ballots::{Pair, State, StoredBallot};
use super::ledger::Exposure;
use super::participant::Role;
use super::visit::Visit;
use crate::{Result, random};

/// One covered pair in this many goes to a second evaluator early, so that agreement can be measured.
const REPEAT_ONE_IN: i64 = 5;
/// How strongly an uneven record pulls the next draw of sides, in log-odds for each ballot of lean.
const SIDE_PULL: f64 = 0.3;
/// No draw is surer than this, so that even someone who knew every earlier side could not count on it.
const SUREST_DRAW: f64 = 0.85;

#[derive(sqlx::FromRow)]
struct Contender {
    #[sqlx(flatten)]
    pair: Pair,
    uses: i64,
    article_uses: i64,
}

impl Visit<'_> {
    /// A new ballot, if there is a pair left for this evaluator.
    pub(super) async fn deal(&mut self) -> Result<Option<StoredBallot>> {
        let Some(pair) = self.choose_pair().await? else { return Ok(None) };
        let decoy = if self.is_check_due() { self.find_decoy(&pair).await? } else { None };
        let pull = match decoy {
            None => self.participant.lean + self.ledger.lean(pair.system_x) - self.ledger.lean(pair.system_y) / 2,
            Some(_) => 0,
        };
        let chance = (1.0 / (1.0 + (SIDE_PULL * pull as f64).exp())).clamp(1.0 - SUREST_DRAW, SUREST_DRAW);
        let mut ballot = StoredBallot {
            id: random::id(),
            evaluator_id: self.participant.evaluator_id,
            position: self.participant.dealt + 1,
            pair,
            active: 1,
            x_first: rand::random_bool(chance).into(),
            decoy,
            state: State::Open,
            skip_reason: None,
            counted: 0,
            late: 0,
            revision: 0,
        };
        if decoy.is_none() {
            self.participant.lean += ballot.lean();
        }
        self.count(&mut ballot).await?;
        self.participant.dealt += 1;
        self.changes.store(ballot.clone());
        Ok(Some(ballot))
    }

    /// Attention checks and previews use no pair.
    pub(super) async fn count(&mut self, ballot: &mut StoredBallot) -> Result<()> {
        let counts = ballot.decoy.is_none() && self.participant.role != Role::Preview;
        self.ledger.count(self.tx, ballot, counts).await
    }

    async fn choose_pair(&mut self) -> Result<Option<Pair>> {
        let mut models: Vec<Exposure> = self.ledger.systems().filter(|s| !s.languages.is_empty()).cloned().collect();
        models.shuffle(&mut rand::rng());
        models.sort_by_key(|model| model.uses);
        let most_uses = self.settings.votes_per_pair.map_or(i64::MAX, |quota| i64::from(quota.get()) - 1);
        for model in &models {
            if most_uses >= 1
                && model.repeated < (model.covered + REPEAT_ONE_IN / 2) / REPEAT_ONE_IN
                && let Some(pair) = self.best_pair(model, 1..=1).await?
            {
                return Ok(Some(pair));
            }
            if let Some(pair) = self.best_pair(model, 0..=most_uses).await? {
                return Ok(Some(pair));
            }
        }
        Ok(None)
    }

    /// Looks at a few of the model's least used pairs alone, so the work does not grow with the study.
    async fn best_pair(&mut self, model: &Exposure, uses: RangeInclusive<i64>) -> Result<Option<Pair>> {
        // A visit deals two ballots at most, and the first is not in the table yet.
        let last_dealt = self.open.last().map_or(0, |ballot| ballot.pair.article_id);
        let mut contenders: Vec<Contender> = Vec::new();
        for language in model.languages.split(' ').filter(|language| self.participant.reads(language)) {
            let found = sqlx::query_as(
                "SELECT id AS pair_id, article_id, summary_x, summary_y, system_x, system_y, uses,
                        (SELECT CAST(SUM(q.uses) AS BIGINT) FROM pairs q WHERE q.article_id = p.article_id) AS article_uses
                 FROM pairs p
                 WHERE system_x = $1 AND language = $2 AND active = 1 AND uses BETWEEN $3 AND $4 AND article_id <> $6
                   AND NOT EXISTS (SELECT 1 FROM ballots b WHERE b.evaluator_id = $5 AND b.article_id = p.article_id)
                 ORDER BY uses, shuffle LIMIT 12",
            )
            .bind(model.system_id)
            .bind(language)
            .bind(uses.start())
            .bind(uses.end())
            .bind(self.participant.evaluator_id)
            .bind(last_dealt)
            .fetch_all(&mut *self.tx)
            .await?;
            contenders.extend(found);
        }
        // Without this the first language would win every tie.
        contenders.shuffle(&mut rand::rng());
        // A rival comes round far more often than an article does, so the article weighs double.
        let best =
            contenders.into_iter().min_by_key(|c| (c.uses, self.ledger.uses(c.pair.system_y) + 2 * c.article_uses));
        Ok(best.map(|contender| contender.pair))
    }

    /// One ballot in each run of `check_every`, at a place that depends on the evaluator's secret id.
    fn is_check_due(&self) -> bool {
        self.settings.check_every.is_some_and(|every| {
            let (every, dealt) = (u64::from(every.get()), self.participant.dealt as u64);
            let mut hasher = DefaultHasher::new();
            (self.participant.evaluator_id, dealt / every).hash(&mut hasher);
            hasher.finish() % every == dealt % every
        })
    }

    /// Either side of another pair, so that being a decoy says nothing of a text's author. An unread one if possible.
    async fn find_decoy(&mut self, pair: &Pair) -> Result<Option<i64>> {
        for unread_by in [self.participant.evaluator_id, 0] {
            let decoy = sqlx::query_scalar(
                "SELECT CASE shuffle % 2 WHEN 0 THEN summary_x ELSE summary_y END FROM pairs p
                 WHERE system_x = $1 AND language = (SELECT language FROM pairs WHERE id = $2) AND active = 1
                   AND article_id <> $3
                   AND NOT EXISTS (SELECT 1 FROM ballots b WHERE b.evaluator_id = $4 AND b.article_id = p.article_id)
                 ORDER BY uses DESC, shuffle DESC LIMIT 1",
            );
            let decoy = decoy.bind(pair.system_x).bind(pair.pair_id).bind(pair.article_id).bind(unread_by);
            if let Some(decoy) = decoy.fetch_optional(&mut *self.tx).await? {
                return Ok(Some(decoy));
            }
        }
        Ok(None)
    }
}
