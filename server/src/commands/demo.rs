//! A sample study that can be voted on at once.

use anyhow::Result;
use blindpair_domain::StudyState;
use blindpair_domain::generation::{GenerateRequest, Model};
use blindpair_domain::jobs::Request;
use blindpair_domain::scoring::{Metric, MetricList, ScoreRequest};
use blindpair_domain::settings::Settings;
use blindpair_study::{Db, Study, design, generation, jobs, voting};
use clap::Args;

use super::serve::Serve;

const STUDY: &str = "demo";
const GENERATOR: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

#[derive(Args)]
#[command(after_help = "Examples:\n  blindpair demo\n  blindpair demo --no-models --simulate 200")]
pub struct Demo {
    /// Download no models: generate nothing, and score with ROUGE alone
    #[arg(long)]
    no_models: bool,
    /// Add this many votes, marked as simulated
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    simulate: u32,
    #[command(flatten)]
    serve: Serve,
}

impl Demo {
    pub async fn run(self, db: &Db) -> Result<()> {
        let listening = self.serve.bind(db).await?;
        let study = open_sample_study(db).await?;
        voting::simulate_votes(db, &study, self.simulate).await?;
        let rouge = MetricList(Metric::ROUGE.iter().map(|&metric| metric.into()).collect());
        jobs::enqueue(db, &study, &Request::Score(ScoreRequest { metrics: rouge, ..Default::default() })).await?;
        if !self.no_models {
            queue_model_work(db, &study).await?;
        }
        println!("Evaluators' link: {}{}", listening.site.url, study.voting_path());
        listening.serve().await
    }
}

async fn open_sample_study(db: &Db) -> Result<Study> {
    let study = crate::files::import_demo(db, STUDY).await?;
    if study.state == StudyState::Draft {
        let instructions = "This is a sample study. Its articles are invented, and all of its texts are \
                            machine-written stand-ins.";
        design::save_settings(db, &study, &Settings { instructions: instructions.into(), ..Default::default() })
            .await?;
    }
    design::open(db, &study).await?;
    Ok(study)
}

async fn queue_model_work(db: &Db, study: &Study) -> Result<()> {
    // A model this small writes nothing usable in the other three languages.
    let generate = GenerateRequest {
        models: vec![Model::named(GENERATOR)],
        prompts: generation::named_prompts(db, study, "en:2").await?,
        article_language: Some("en".into()),
        ..Default::default()
    };
    jobs::enqueue(db, study, &Request::Generate(Box::new(generate))).await?;
    jobs::enqueue(db, study, &Request::Score(ScoreRequest::default())).await?;
    eprintln!(
        "In the background, {GENERATOR} (270 MB) will summarise the English articles, and {} (710 MB) will give \
         BERTScore. Both are downloaded from huggingface.co unless they are cached; --no-models skips this.",
        Metric::BertScore.default_model().unwrap_or_default()
    );
    Ok(())
}
