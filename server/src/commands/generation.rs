use anyhow::Result;
use blindpair_study::Db;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self, _db: &Db) -> Result<()> {
        match self {}
    }
}
