use std::io::{self, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use blindpair_domain::tables::{Format, Table};
use blindpair_formats::WriteError;
use blindpair_study::{Db, Study};
use clap::Args;

use crate::files;

#[derive(Args)]
#[command(after_help = "Examples:
  blindpair export norsumm votes > votes.csv
  blindpair export norsumm scores --per-reference --format jsonl
  blindpair export norsumm tallies --output tallies.xlsx")]
pub struct Export {
    study: String,
    /// votes, tallies, scores or summaries
    table: Table,
    /// csv, jsonl or xlsx [default: the extension of --output, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// Give scores a row for each reference, and not only the best
    #[arg(long)]
    per_reference: bool,
    /// Write to this file and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub async fn run(self, db: &Db) -> Result<()> {
        ensure!(!self.per_reference || self.table == Table::Scores, "--per-reference applies to scores alone");
        let study = Study::named(db, &self.study).await?;
        let extension = self.output.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let format = self.format.or(extension.and_then(|text| text.to_lowercase().parse().ok())).unwrap_or(Format::Csv);
        if let Some(path) = &self.output {
            let mut draft = files::Draft::beside(path)?;
            files::export(db, &study, self.table, format, self.per_reference, draft.file()).await?;
            return draft.keep().with_context(|| format!("cannot write {}", path.display()));
        }
        ensure!(format != Format::Xlsx || !io::stdout().is_terminal(), "xlsx is not text; add --output FILE");
        match files::export(db, &study, self.table, format, self.per_reference, &mut io::stdout()).await {
            // As when piped to `head`.
            Err(error) if matches!(error.downcast_ref(), Some(WriteError::Io(cause)) if cause.kind() == ErrorKind::BrokenPipe) => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}
