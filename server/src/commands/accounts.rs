use anyhow::Result;
use blindpair_study::{Db, accounts};
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Manage organisers' accounts
    #[command(subcommand)]
    Account(Action),
}

#[derive(Subcommand)]
pub enum Action {
    /// Print a one-time link that signs in
    Link {
        #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:3000")]
        public_url: String,
    },
}

impl Command {
    pub async fn run(self, db: &Db) -> Result<()> {
        let Self::Account(Action::Link { public_url }) = self;
        println!("{}{}", public_url.trim_end_matches('/'), accounts::operator_link(db).await?);
        Ok(())
    }
}
