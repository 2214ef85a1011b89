//! The command line. Results go to standard output; progress and messages go to standard error.

mod accounts;
mod generation;
mod results;
mod scoring;
mod serve;
mod tables;

use anyhow::{Context, Result};
use blindpair_study::Db;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

#[derive(Parser)]
#[command(name = "blindpair", version, about)]
struct Cli {
    /// sqlite://PATH or postgres://…
    #[arg(long, global = true, value_name = "URL", env = "BLINDPAIR_DATABASE", hide_env_values = true)]
    #[arg(default_value = "sqlite://blindpair.db")]
    database: String,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site and run background jobs
    Serve(serve::Serve),
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Generation(generation::Command),
    #[command(flatten)]
    Scoring(scoring::Command),
    #[command(flatten)]
    Results(results::Command),
    #[command(flatten)]
    Accounts(accounts::Command),
}

pub fn run() -> Result<()> {
    let cli = Cli::parse();
    let filter = EnvFilter::try_from_env("BLINDPAIR_LOG").unwrap_or_else(|_| "error,blindpair=info".into());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    tokio::runtime::Runtime::new()?.block_on(async {
        let db = Db::open(&cli.database).await.context("cannot open the database")?;
        let outcome = match cli.command {
            Command::Serve(command) => command.run(&db).await,
            Command::Tables(command) => command.run(&db).await,
            Command::Generation(command) => command.run(&db).await,
            Command::Scoring(command) => command.run(&db).await,
            Command::Results(command) => command.run(&db).await,
            Command::Accounts(command) => command.run(&db).await,
        };
        db.close().await;
        outcome
    })
}
