//! From a request to passes over the study, each with its signature.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use blindpair_domain::scoring::{Metric, MetricChoice, Precision};
use blindpair_inference::files::{ModelFiles, Notify, is_hub_name};
use blindpair_study::scoring::{Article, Score, Signature, Summary};

use super::{Job, bertscore, consistency, overlap};
use crate::jobs::compute;

/// One summary to score, against those of its article's summaries that are named, or else against the article.
#[derive(Clone)]
pub struct Task {
    pub article: Arc<Article>,
    pub summary: usize,
    pub references: Vec<usize>,
}

impl Task {
    pub fn summary(&self) -> &Summary {
        &self.article.summaries[self.summary]
    }

    pub fn score(&self, reference: Option<usize>, values: Vec<f64>) -> Score {
        Score { article: self.article.clone(), summary: self.summary, reference, values, claims: None }
    }
}

/// The harness scores an output of nothing but punctuation; by default it is empty, as it is for evaluators.
pub fn scored_text(summary: &Summary, noreval: bool) -> &str {
    if summary.is_empty && !noreval { "" } else { &summary.body }
}

/// Scores tasks in their order. It may keep what it has encoded for the next call.
pub type Scorer = Box<dyn FnMut(&[Task]) -> Result<Vec<Score>> + Send>;

pub struct Pass {
    pub metric: Metric,
    pub signature: Signature,
    /// Called only if there is work, since it may download gigabytes.
    pub load: Box<dyn FnOnce() -> Result<Scorer> + Send>,
}

pub struct Model {
    pub files: ModelFiles,
    pub precision: blindpair_inference::Precision,
    pub notify: Notify,
    /// The model's part of a signature.
    pub identity: String,
}

pub async fn plan(job: Job<'_>) -> Result<Vec<Pass>> {
    let choices = &job.request.metrics.0;
    let rouge: Vec<Metric> = choices.iter().map(|choice| choice.metric).filter(|m| Metric::ROUGE.contains(m)).collect();
    let mut passes = Vec::new();
    for choice @ &MetricChoice { metric, .. } in choices {
        ensure!(
            job.request.discriminate.is_none() || Metric::CONSISTENCY.contains(&metric),
            "the discrimination test needs support, summac-ent or summac-emb, and {metric} is none of them"
        );
        passes.push(match choice.model() {
            Some(name) if metric == Metric::BertScore => bertscore::pass(job, Model::open(job, name).await?).await?,
            Some(name) => consistency::pass(metric, Model::open(job, name).await?),
            None if rouge.first() == Some(&metric) => overlap::rouge(job.request, rouge.clone()),
            None if rouge.contains(&metric) => continue,
            None => overlap::sacrebleu(job.request, metric),
        });
    }
    Ok(passes)
}

impl Model {
    async fn open(job: Job<'_>, name: &str) -> Result<Self> {
        ensure!(
            job.request.allow_folders || is_hub_name(name),
            "{name:?} is not the name of a model on the Hugging Face Hub, such as owner/model. \
             A folder can be used from the command line"
        );
        let (name, notify, precision) = (name.to_owned(), job.progress.notify(), job.request.precision);
        compute(move || {
            let files = ModelFiles::open(&name, notify.clone())?;
            // A signature is published, so it names no path; the revision tells models apart.
            let folder = Path::new(&name).canonicalize().ok();
            let folder = folder.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
            let label = folder.as_deref().or(name.split('@').next()).unwrap_or_default();
            let identity = format!("model:{label}|revision:{}|precision:{precision}", files.revision()?);
            let precision = match precision {
                Precision::F32 => blindpair_inference::Precision::F32,
                Precision::Int8 => blindpair_inference::Precision::Int8,
            };
            Ok(Self { files, precision, notify, identity })
        })
        .await
    }
}

pub fn yes_or_no(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}
