//! A study's results. Pages, `report` and the tallies table all show the one [`Report`] computed here.

mod benchmark;
mod cache;
mod choices;
mod data;
mod metrics;
mod numbers;
mod preferences;
mod quality;
mod remarks;
mod rows;
mod scores;
mod systems;
mod tally;

use blindpair_domain::results::{BallotDesign, Counts, Method, Report};

use crate::{Db, Result, Study};
pub(crate) use benchmark::best_prompts;
pub use cache::ReportCache;
pub use choices::{set_excluded, signatures, use_signature};
use data::Data;
pub use preferences::plan_for_difference;
use remarks::Remarks;
pub use remarks::disputed_texts;
use rows::Rows;

const RESAMPLES: usize = 1000;
const SEED: u64 = 2025;

pub async fn report(db: &Db, study: &Study) -> Result<Report> {
    let (rows, remarks) = futures::try_join!(Rows::with_votes(db, study.id), Remarks::load(db, study.id))?;
    let study = study.clone();
    off_the_runtime(move || Ok(compute(&study, &Data::index(rows)?, remarks))).await
}

/// Keeps long sums away from the threads that answer evaluators.
async fn off_the_runtime<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

fn compute(study: &Study, data: &Data, remarks: Remarks) -> Report {
    let (((systems, strengths_regularised), head_to_head), (parts, (quality, another_person))) = rayon::join(
        || (systems::results(data, &remarks), systems::head_to_head(data)),
        || rayon::join(|| preferences::in_parts(data), || quality::assess(data)),
    );
    let (metrics, baselines) =
        rayon::join(|| metrics::results(data, &systems), || metrics::baselines(data, another_person));
    let [by_model, by_prompt, by_language, by_writer, by_criterion] = parts;
    let (human_vs_model, stopping) = preferences::overall(data);
    let excluded = || quality.evaluators.iter().filter(|evaluator| evaluator.excluded);
    let counts = Counts {
        votes: data.votes.len() as u64,
        simulated_votes: data.votes.iter().filter(|vote| vote.simulated).count() as u64,
        evaluators: quality.evaluators.iter().filter(|one| !one.excluded && one.votes > 0).count() as u64,
        articles: data.pairs.chunk_by(|a, b| a.article == b.article).count() as u64,
        pairs: data.pairs.len() as u64,
        comments: remarks.comment_count,
        attention_checks: quality.evaluators.iter().map(|evaluator| evaluator.checks).sum(),
        excluded_evaluators: excluded().count() as u64,
        excluded_votes: excluded().map(|evaluator| evaluator.votes).sum(),
        skips: remarks.skips,
    };
    let settings = &study.settings;
    let ballot =
        remarks.has_ballots.then_some(BallotDesign { mode: settings.mode, forced_choice: settings.forced_choice });
    Report {
        study: study.name.clone(),
        human_vs_model,
        by_model,
        by_prompt,
        by_language,
        by_writer,
        by_criterion,
        stopping,
        systems,
        strengths_regularised,
        head_to_head,
        quality,
        metrics,
        baselines,
        benchmark: benchmark::table(data),
        comments: remarks.comments,
        counts,
        method: Method { ballot, resamples: RESAMPLES, seed: SEED },
    }
}
