use anyhow::{Context, Result, ensure};
use blindpair_study::{Db, Study, jobs};
use clap::Args;

use crate::jobs::describe;

#[derive(Args)]
#[command(after_help = "Examples:\n  blindpair jobs norsumm\n  blindpair jobs norsumm --cancel 3")]
pub struct Jobs {
    study: String,
    /// Stop this job, and keep what it has made
    #[arg(long, value_name = "NUMBER", conflicts_with = "retry")]
    cancel: Option<i64>,
    /// Queue this failed or cancelled job again, for a running `serve` or `worker`
    #[arg(long, value_name = "NUMBER")]
    retry: Option<i64>,
}

impl Jobs {
    pub async fn run(self, db: &Db) -> Result<()> {
        let study = Study::named(db, &self.study).await?;
        if let Some(number) = self.cancel.or(self.retry) {
            let job = jobs::list(db, &study).await?.into_iter().find(|job| job.number == number);
            let job = job.with_context(|| format!("the study has no job {number}"))?;
            if self.cancel.is_some() {
                ensure!(jobs::cancel(db, &study, job.id).await?, "job {number} has already ended");
            } else {
                ensure!(jobs::retry(db, &study, job.id).await?, "job {number} has neither failed nor been cancelled");
            }
        }
        let jobs = jobs::list(db, &study).await?;
        if jobs.is_empty() {
            eprintln!("The study has no jobs.");
        }
        for job in jobs {
            println!("{:>3}  {:9}  {}", job.number, job.state, job.title);
            let progress = describe(&job.progress);
            for line in progress.lines().chain(job.progress.notes.iter().map(String::as_str)).chain(job.message.lines())
            {
                println!("{:16}{line}", "");
            }
        }
        Ok(())
    }
}
