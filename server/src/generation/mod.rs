//! The generation job: for each model, find what is missing, have it written, and save it as it comes.

mod endpoint;
mod local;
mod tally;

use anyhow::{Context, Result, bail};
use blindpair_domain::generation::{GenerateRequest, Model, Provenance, Recipe, Stop};
use blindpair_study::generation::{Gap, Generated, article_text, check_recipes, gaps, save};
use blindpair_study::{Db, Study, design};
use tokio::sync::mpsc;

pub use endpoint::checked_url;

use crate::jobs::Progress;
use tally::Tally;

/// Articles are read just ahead of the model, so that a large study is never in memory at once.
const READ_AHEAD: usize = 32;
const MOST_IN_ONE_SAVE: usize = 256;

struct Task {
    gap: Gap,
    article: String,
}

/// A model's answer to one task.
struct Written {
    text: String,
    stop: Stop,
    shortened: bool,
    prompt_tokens: Option<u64>,
    tokens: Option<u64>,
    served_by: Option<String>,
}

type Answers = mpsc::UnboundedSender<(Gap, Result<Written>)>;

enum Writer {
    Local(Box<local::Writer>),
    Endpoint(Box<endpoint::Writer>),
}

/// Neither a failed article nor a failed model ends the run, but either makes it a failure in the end.
pub async fn run(db: &Db, study: &Study, request: &GenerateRequest, progress: &Progress) -> Result<()> {
    let mut missing = Vec::new();
    for model in &request.models {
        check_recipes(db, study, request, &model.name, None).await?;
        missing.push(gaps(db, study, request, &model.name).await?);
    }
    progress.set_total(missing.iter().map(Vec::len).sum());
    let mut problems = Vec::new();
    for (model, gaps) in request.models.iter().zip(missing) {
        if progress.stopping() {
            break;
        }
        let mut tally = Tally::new(gaps.len());
        let outcome = Job { db, study, request, model, progress }.fill(gaps, &mut tally).await;
        if let Some(line) = tally.report(&model.name) {
            progress.say(line);
        }
        problems.extend(tally.failures(&model.name));
        match outcome {
            Err(error) if crate::jobs::is_database_failure(&error) => return Err(error),
            Err(error) => problems.push(format!("{error:#}")),
            Ok(()) => {}
        }
    }
    design::refresh_pairs(db, study.id).await?;
    if !problems.is_empty() {
        bail!(problems.join("\n"));
    }
    Ok(())
}

/// One model's part of a run.
struct Job<'a> {
    db: &'a Db,
    study: &'a Study,
    request: &'a GenerateRequest,
    model: &'a Model,
    progress: &'a Progress,
}

impl Job<'_> {
    async fn fill(&self, gaps: Vec<Gap>, tally: &mut Tally) -> Result<()> {
        let Self { db, study, request, model, progress } = *self;
        if gaps.is_empty() {
            return Ok(());
        }
        progress.stage(format!("Loading {}", model.name));
        let (revision, writer) = match &request.endpoint {
            Some(endpoint) => endpoint::Writer::new(endpoint, request, model)
                .map(|writer| (writer.revision(), Writer::Endpoint(Box::new(writer))))?,
            None => local::Writer::load(request, model, progress)
                .await
                .map(|writer| (writer.revision(), Writer::Local(Box::new(writer))))?,
        };
        check_recipes(db, study, request, &model.name, Some(&revision)).await?;
        progress.stage(format!("Generating with {}", model.name));
        let ((task_sender, tasks), (answer_sender, answers)) = (mpsc::channel(READ_AHEAD), mpsc::unbounded_channel());
        let write = async {
            let outcome = match writer {
                Writer::Local(writer) => writer.write(tasks, answer_sender, progress.clone()).await,
                Writer::Endpoint(writer) => writer.write(tasks, answer_sender, progress).await,
            };
            outcome.with_context(|| model.name.clone())
        };
        // Each part ends when its neighbour's channel closes, so whatever fails, the finished texts get saved.
        let (read, written, saved) =
            tokio::join!(self.read(gaps, task_sender), write, self.save(answers, &revision, tally));
        saved.and(read).and(written)
    }

    async fn read(&self, gaps: Vec<Gap>, tasks: mpsc::Sender<Task>) -> Result<()> {
        for same_article in gaps.chunk_by(|first, second| first.article == second.article) {
            let article = article_text(self.db, self.study, same_article[0].article).await?;
            for gap in same_article {
                if tasks.send(Task { gap: gap.clone(), article: article.clone() }).await.is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    async fn save(
        &self,
        mut answers: mpsc::UnboundedReceiver<(Gap, Result<Written>)>,
        revision: &str,
        tally: &mut Tally,
    ) -> Result<()> {
        let mut arrived = Vec::new();
        while answers.recv_many(&mut arrived, MOST_IN_ONE_SAVE).await > 0 {
            let (count, mut summaries) = (arrived.len(), Vec::new());
            for (gap, answer) in arrived.drain(..) {
                match answer {
                    Ok(written) => summaries.push(self.summary(gap, written, revision)),
                    Err(error) => tally.fail(&gap.article_name, &self.request.prompts[gap.prompt].name, &error),
                }
            }
            if !summaries.is_empty() {
                save(self.db, self.study, &self.model.name, &summaries).await?;
            }
            summaries.iter().for_each(|summary| tally.count(summary));
            self.progress.advance(count);
        }
        Ok(())
    }

    fn summary(&self, gap: Gap, written: Written, revision: &str) -> Generated {
        let Written { text, stop, shortened, prompt_tokens, tokens, served_by } = written;
        let (prompt, decoding) = (&self.request.prompts[gap.prompt], self.request.decoding.clone());
        let recipe = Recipe { revision: revision.to_owned(), template: prompt.template.clone(), decoding };
        Generated {
            article: gap.article,
            prompt: prompt.name.clone(),
            language: gap.language,
            text: without_reasoning(&text).to_owned(),
            provenance: Provenance { recipe, served_by, stop, shortened, prompt_tokens, tokens },
        }
    }
}

/// A reasoning model may think aloud first, which is no part of its summary. If it never finished, it wrote none.
fn without_reasoning(text: &str) -> &str {
    match text.trim().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, summary)| summary.trim()),
        None => text.trim(),
    }
}
