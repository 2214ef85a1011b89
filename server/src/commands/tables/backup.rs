use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use blindpair_study::{Db, backup};
use clap::Args;

use crate::files::Draft;

#[derive(Args)]
#[command(after_help = "Example:\n  blindpair backup monday.backup")]
pub struct Backup {
    file: PathBuf,
}

impl Backup {
    pub async fn run(self, db: &Db) -> Result<()> {
        let mut draft = Draft::beside(&self.file)?;
        let rows = backup::backup(db, draft.file()).await?;
        draft.keep()?;
        eprintln!("Wrote {rows} rows to {}. It holds accounts and links too, so keep it private.", self.file.display());
        Ok(())
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  blindpair restore monday.backup --database sqlite://restored.db
  blindpair restore monday.backup --database postgres://blindpair@localhost/blindpair")]
pub struct Restore {
    file: PathBuf,
}

impl Restore {
    pub async fn run(self, db: &Db) -> Result<()> {
        let file = File::open(&self.file).with_context(|| format!("cannot read {}", self.file.display()))?;
        eprintln!("Restored {} rows.", backup::restore(db, file).await?);
        Ok(())
    }
}
