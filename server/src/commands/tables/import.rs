use anyhow::{Result, bail};
use blindpair_domain::Kind;
use blindpair_domain::tables::{ImportOptions, ImportReport, Role, Table};
use blindpair_study::Db;
use clap::{ArgGroup, Args};

use super::fetch::Fetcher;
use crate::files;

#[derive(Args)]
#[command(group = ArgGroup::new("inputs").args(["files", "votes", "scores", "source"]).required(true).multiple(true))]
#[command(override_usage = "blindpair import [OPTIONS] <STUDY> [FILE]...")]
#[command(after_help = "Examples:
  blindpair import norsumm NorSumm_dev.json NorSumm_test.json predictions.tsv
  blindpair import pilot summaries.xlsx --language nb --human journalist
  blindpair import pilot table.csv --column tekst=article --column ingress=human_summary
  blindpair import xsum --source test.source --reference test.target --output bart.txt
  blindpair import arena --votes battles.csv
  blindpair import pilot --scores comet.csv")]
pub struct Import {
    study: String,
    /// CSV, TSV, xlsx, JSON or JSON Lines: a path, an https address, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// A table of votes collected elsewhere
    #[arg(long, value_name = "FILE", num_args = 1..)]
    votes: Vec<String>,
    /// A table of scores computed elsewhere
    #[arg(long, value_name = "FILE", num_args = 1..)]
    scores: Vec<String>,
    /// Articles, one to a line
    #[arg(long, value_name = "FILE")]
    source: Option<String>,
    /// A person's summaries, on the same lines as their articles
    #[arg(long, value_name = "FILE", num_args = 1..)]
    reference: Vec<String>,
    /// A model's summaries, on the same lines as their articles
    #[arg(long, value_name = "FILE", num_args = 1..)]
    output: Vec<String>,
    /// The language of rows that give none, such as nb, nn, en or uk
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    /// A system that is a person. Those whose kind is still not given are then models
    #[arg(long, value_name = "SYSTEM")]
    human: Vec<String>,
    /// A system that is a model
    #[arg(long, value_name = "SYSTEM")]
    model: Vec<String>,
    /// The name of the one system whose output a file holds
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// What a column holds: article_id, article, system, summary, human_summary, model_summary, ignore, and so on
    #[arg(long, value_name = "NAME=ROLE", value_parser = column_role)]
    column: Vec<(String, Role)>,
    /// For text that is neither UTF-8 nor UTF-16, such as windows-1252 or windows-1251
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Show how the files are understood, and import nothing
    #[arg(long)]
    dry_run: bool,
}

fn column_role(argument: &str) -> Result<(String, Role), String> {
    let (name, role) = argument.rsplit_once('=').ok_or("write it as NAME=ROLE")?;
    Ok((name.into(), role.parse().map_err(|error| format!("the role {error}"))?))
}

impl Import {
    pub async fn run(self, db: &Db) -> Result<()> {
        let mut fetcher = Fetcher::default();
        let mut inputs = Vec::new();
        for (locations, table, lines) in [
            (self.files.as_slice(), None, None),
            (&self.votes, Some(Table::Votes), None),
            (&self.scores, Some(Table::Scores), None),
            (self.source.as_slice(), None, Some(Role::Article)),
            (&self.reference, None, Some(Role::HumanSummary)),
            (&self.output, None, Some(Role::ModelSummary)),
        ] {
            for location in locations {
                let mut input = fetcher.input(location).await?;
                (input.table, input.lines, input.roles) = (table, lines, self.column.clone());
                inputs.push(input);
            }
        }
        let Self { language, encoding, system, human, model, .. } = self;
        let options = ImportOptions { language, encoding, system, human, model };
        let report = match self.dry_run {
            true => files::preview(db, &self.study, inputs, &options).await?,
            false => files::import(db, &self.study, inputs, &options).await?,
        };
        if self.dry_run {
            print_preview(&report);
        }
        if let Some(refusal) = report.refusal() {
            bail!(refusal);
        }
        if !self.dry_run {
            print_outcome(&self.study, &report);
        }
        Ok(())
    }
}

fn print_preview(report: &ImportReport) {
    for file in &report.files {
        println!("{}: {}, {} rows", file.name, file.shape, file.rows);
        file.columns
            .iter()
            .for_each(|column| println!("  {:24} {}", column.name.escape_debug().to_string(), column.role));
        file.notes.iter().for_each(|note| println!("  Note: {note}."));
    }
    for system in &report.systems {
        println!("{:8} {} ({} summaries)", system.kind, system.name.escape_debug(), system.summaries);
    }
    if report.problems.is_empty() {
        println!("It would add {}.", report.added.in_words().unwrap_or_else(|| "nothing".into()));
    }
}

fn print_outcome(study: &str, report: &ImportReport) {
    for file in &report.files {
        eprintln!("Read {} as {}.", file.name, file.shape);
        file.notes.iter().for_each(|note| eprintln!("  Note: {note}."));
    }
    eprintln!("{}", report.sentence());
    if report.systems.iter().any(|system| system.kind == Kind::Unknown) {
        eprintln!(
            "To set people against models, say which is which: blindpair systems {study:?} --human NAME --model NAME"
        );
    }
}
