//! The corpus audit: how consistent the summaries are with their articles, and which to keep.

mod distribution;
mod series;
mod suggestion;

use std::collections::{BTreeMap, HashMap};

use blindpair_domain::Kind;
use blindpair_domain::audit::{Consistency, Corpus, DEFAULT_THRESHOLD, Discrimination, Filter, THRESHOLD_STEPS};
use blindpair_stats::{Observation, Rate, pearson};

pub use series::{Series, Value};

use super::{Trial, trials};
use crate::{Db, Error, Result, Study};

const LOWEST_SHOWN: i64 = 20;

pub async fn consistency(db: &Db, study: &Study, series: &Series, filter: Filter) -> Result<Consistency> {
    let values = series.values(db).await?;
    let suggestion = suggestion::suggest(db, study, &values).await?;
    let threshold = checked_threshold(filter.threshold.or(suggestion.as_ref().map(|suggestion| suggestion.threshold)))?;
    let (mut kinds, mut systems) = (BTreeMap::<_, Vec<f64>>::new(), BTreeMap::<_, Vec<f64>>::new());
    for Value { kind, system, value, .. } in &values {
        kinds.entry(kind).or_default().push(*value);
        systems.entry((kind, system)).or_default().push(*value);
    }
    let describe = |name: &str, sorted: &[f64]| distribution::describe(name, sorted, threshold);
    Ok(Consistency {
        metric: series.metric,
        signature: series.signature.clone(),
        unscored: series.unscored(db, study).await?,
        kinds: kinds.iter().filter_map(|(kind, sorted)| describe(kind.as_str(), sorted)).collect(),
        systems: systems.iter().filter_map(|((_, system), sorted)| describe(system, sorted)).collect(),
        lowest: series.lowest(db, LOWEST_SHOWN).await?,
        threshold,
        suggestion,
        corpus: corpus(&values, threshold, filter.with_models),
    })
}

fn corpus(sorted: &[Value], threshold: f64, with_models: bool) -> Corpus {
    let with_models = with_models || sorted.iter().all(|one| one.kind != Kind::Human);
    let sorted: Vec<&Value> = sorted.iter().filter(|one| with_models || one.kind == Kind::Human).collect();
    let reaching = |threshold: f64| &sorted[sorted.partition_point(|one| one.value < threshold)..];
    Corpus {
        with_models,
        summaries: sorted.len() as u32,
        kept: reaching(threshold).iter().map(|one| one.summary).collect(),
        kept_by_step: (0..=THRESHOLD_STEPS).map(|step| reaching(at_step(step)).len() as u32).collect(),
    }
}

pub fn checked_threshold(threshold: Option<f64>) -> Result<f64> {
    match threshold.unwrap_or(DEFAULT_THRESHOLD) {
        threshold @ 0.0..=1.0 => Ok(threshold),
        other => Err(Error::Invalid(format!("the threshold must be a fraction from 0 to 1, and {other} is not"))),
    }
}

fn at_step(step: usize) -> f64 {
    step as f64 / THRESHOLD_STEPS as f64
}

/// The outcome of every discrimination test that has been run.
pub async fn discrimination(db: &Db, study: &Study) -> Result<Vec<Discrimination>> {
    let tests: Vec<(String, String)> =
        sqlx::query_as("SELECT DISTINCT metric, signature FROM trials WHERE study_id = $1 ORDER BY metric, signature")
            .bind(study.id.0)
            .fetch_all(db.read())
            .await?;
    let mut outcomes = Vec::new();
    for (metric, signature) in tests {
        let trials = trials(db, study, &metric, &signature).await?;
        let both = |pair: fn(&Trial) -> [f64; 2]| trials.iter().flat_map(pair).collect::<Vec<_>>();
        outcomes.extend(accuracy(&trials).map(|rate| Discrimination {
            metric,
            signature,
            cases: trials.len(),
            accuracy: rate.estimate,
            ci_low: rate.interval().low,
            ci_high: rate.interval().high,
            pearson_with_rouge1: pearson(&both(|trial| trial.scores), &both(|trial| trial.overlaps)),
        }));
    }
    Ok(outcomes)
}

/// One summary can be the decoy in many cases, which then go together as one evaluator's votes do.
fn accuracy(trials: &[Trial]) -> Option<Rate> {
    let mut decoys = HashMap::new();
    let observe = |(article, trial): (u32, &Trial)| Observation {
        article,
        evaluator: *decoys.entry(trial.summaries[1]).or_insert(article),
        value: f64::from(trial.scores[0] > trial.scores[1]),
    };
    Rate::of((0..).zip(trials).map(observe).collect())
}
