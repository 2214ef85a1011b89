//! Generating summaries, and the jobs, prompt sets and endpoints that go with it.

mod endpoints;
mod generate;
mod jobs;
mod prompts;

use anyhow::Result;
use blindpair_study::Db;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Add summaries written by models
    Generate(Box<generate::Generate>),
    /// List a study's prompt sets, or add one of your own
    Prompts(prompts::Prompts),
    /// List or register the OpenAI-compatible servers that organisers may use
    Endpoints(endpoints::Endpoints),
    /// List a study's jobs, or cancel or retry one
    Jobs(jobs::Jobs),
    /// Run background jobs, without serving the site
    #[command(after_help = "Example:\n  blindpair worker --database postgres://blindpair@db.internal/blindpair")]
    Worker,
}

impl Command {
    pub async fn run(self, db: &Db) -> Result<()> {
        match self {
            Self::Generate(command) => command.run(db).await,
            Self::Prompts(command) => command.run(db).await,
            Self::Endpoints(command) => command.run(db).await,
            Self::Jobs(command) => command.run(db).await,
            Self::Worker => {
                eprintln!("Waiting for jobs");
                crate::jobs::work(db.clone(), crate::jobs::stop_signal()).await;
                Ok(())
            }
        }
    }
}
