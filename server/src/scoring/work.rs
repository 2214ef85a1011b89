//! Runs a pass in chunks of a few seconds, each saved while the next is computed.

use std::time::{Duration, Instant};

use anyhow::Result;
use blindpair_domain::scoring::Metric;
use blindpair_study::scoring::{Article, Pages, Score};
use indicatif::HumanDuration;

use super::Job;
use super::pass::{Pass, Task};
use crate::jobs::compute;

/// In the units of `cost`: about 2,000 tokens for each thread.
const CHUNK_COST_FOR_A_THREAD: usize = 8_000;
const MOST_CHUNK_COST: usize = 64_000;
const LONG_JOB: Duration = Duration::from_secs(20);

/// What there is to do, and where its results go.
pub trait Work {
    async fn tasks(&mut self, page: Vec<Article>) -> Result<Vec<Task>>;
    async fn save(&mut self, scores: Vec<Score>) -> Result<()>;
}

/// Returns how many tasks there were.
pub async fn run(job: Job<'_>, pass: Pass, title: &str, work: &mut impl Work) -> Result<usize> {
    let (Job { db, study, progress, .. }, metric) = (job, pass.metric);
    let (count, total_cost) = survey(job, metric, work).await?;
    if count == 0 {
        return Ok(0);
    }
    progress.set_total(0);
    progress.stage(format!("Preparing {title}"));
    let mut scorer = compute(pass.load).await?;
    progress.stage(format!("Computing {title}"));
    progress.set_total(count);
    let (mut first_start, mut unsaved) = (Some(Instant::now()), Vec::new());
    let mut pages = Pages::new(db, study, reads_article(metric)).await?;
    while !progress.stopping()
        && let Some(page) = pages.next(db).await?
    {
        for chunk in chunks(metric, work.tasks(page).await?).into_iter().take_while(|_| !progress.stopping()) {
            let (size, chunk_cost) = (chunk.len(), cost(metric, &chunk));
            let scoring = compute(move || (scorer(&chunk), scorer));
            let (scores, saved);
            ((scores, scorer), saved) = tokio::join!(scoring, work.save(unsaved));
            saved?;
            unsaved = scores?;
            progress.advance(size);
            let expected =
                first_start.take().map(|start| start.elapsed().mul_f64(total_cost as f64 / chunk_cost as f64));
            if let Some(expected) = expected.filter(|expected| *expected > LONG_JOB) {
                progress.say(format!("{title} will take about {} for {count} summaries.", HumanDuration(expected)));
            }
        }
    }
    work.save(unsaved).await?;
    Ok(count)
}

async fn survey(job: Job<'_>, metric: Metric, work: &mut impl Work) -> Result<(usize, usize)> {
    let mut pages = Pages::new(job.db, job.study, reads_article(metric)).await?;
    let (mut count, mut total_cost) = (0, 0);
    while let Some(page) = pages.next(job.db).await? {
        let tasks = work.tasks(page).await?;
        (count, total_cost) = (count + tasks.len(), total_cost + cost(metric, &tasks));
    }
    Ok((count, total_cost))
}

pub fn reads_article(metric: Metric) -> bool {
    Metric::CONSISTENCY.contains(&metric)
}

fn chunks(metric: Metric, tasks: Vec<Task>) -> Vec<Vec<Task>> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let budget = (CHUNK_COST_FOR_A_THREAD * threads).min(MOST_CHUNK_COST);
    let mut spent = 0;
    let ends_chunk = |task: &Task| {
        spent = spent % budget + cost(metric, std::slice::from_ref(task));
        spent >= budget
    };
    tasks.split_inclusive(ends_chunk).map(<[Task]>::to_vec).collect()
}

/// Roughly the bytes that a model has to read. Without a model it is storing that takes the time.
fn cost(metric: Metric, tasks: &[Task]) -> usize {
    let of_task = |task: &Task| {
        let (summary, article) = (task.summary().body.len(), task.article.body.len());
        1 + match metric {
            Metric::BertScore => summary + 16 * task.references.len(),
            Metric::SummacEmb => summary + article / task.article.summaries.len(),
            Metric::SummacEnt => summary * article / 50,
            Metric::Support => summary * 6,
            _ => 16 * task.references.len(),
        }
    };
    tasks.iter().map(of_task).sum()
}
