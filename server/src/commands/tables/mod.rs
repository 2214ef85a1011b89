//! What goes into and out of the database as files.

mod backup;
mod export;
mod fetch;
mod import;

use anyhow::Result;
use blindpair_domain::Kind;
use blindpair_study::{Db, Study, corpus};
use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub enum Command {
    /// Add articles and summaries, votes or scores from files, making the study if it is new
    Import(Box<import::Import>),
    /// Write a study's votes, tallies, scores or summaries as a table
    Export(export::Export),
    /// List a study's systems, or say which are people and which are models
    Systems(Systems),
    /// Write the whole database to one file, also while people vote
    Backup(backup::Backup),
    /// Fill a new database, of either kind, from a backup
    Restore(backup::Restore),
}

impl Command {
    pub async fn run(self, db: &Db) -> Result<()> {
        match self {
            Self::Import(command) => command.run(db).await,
            Self::Export(command) => command.run(db).await,
            Self::Systems(command) => command.run(db).await,
            Self::Backup(command) => command.run(db).await,
            Self::Restore(command) => command.run(db).await,
        }
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  blindpair systems pilot --human journalist --model gpt-4 --model t5")]
pub struct Systems {
    study: String,
    /// Mark a system as a person
    #[arg(long, value_name = "SYSTEM")]
    human: Vec<String>,
    /// Mark a system as a model
    #[arg(long, value_name = "SYSTEM")]
    model: Vec<String>,
}

impl Systems {
    async fn run(self, db: &Db) -> Result<()> {
        let study = Study::named(db, &self.study).await?;
        for (systems, kind) in [(&self.human, Kind::Human), (&self.model, Kind::Model)] {
            for system in systems {
                corpus::set_kind(db, &study, system, kind).await?;
            }
        }
        for (system, kind) in corpus::kinds(db, study.id).await? {
            println!("{kind:8} {system}");
        }
        Ok(())
    }
}
