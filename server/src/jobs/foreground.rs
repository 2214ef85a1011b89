//! A job that its command runs itself, with a progress bar.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use blindpair_domain::jobs::{JobProgress, Request};
use blindpair_study::jobs::{Lease, Outcome};
use blindpair_study::{Db, Study};
use futures::FutureExt;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::{Progress, runner, stop_signal};

const REDRAW: Duration = Duration::from_millis(100);
/// How often a count is printed when standard error is a file or a pipe.
const LOG_EVERY: Duration = Duration::from_secs(10);

/// The job is in the table meanwhile, so the organiser's pages show it and can cancel it.
pub async fn run_in_foreground(db: &Db, study: &Study, request: Request) -> Result<()> {
    let lease = Lease::start(db, study, &request).await?;
    let progress = Progress::default();
    let mut display = Display::new()?;
    let redraw = async {
        loop {
            tokio::time::sleep(REDRAW).await;
            display.show(progress.snapshot());
        }
    };
    let outcome = tokio::select! {
        outcome = runner::run(db, lease, &progress, stop_signal().map(|()| Outcome::Cancelled)) => outcome,
        never = redraw => never,
    };
    display.say(&progress.snapshot());
    display.bar.finish_and_clear();
    match outcome {
        Outcome::Done => Ok(()),
        Outcome::Failed(message) | Outcome::Interrupted(message) => bail!(message),
        Outcome::Cancelled | Outcome::Released => {
            bail!("stopped. What was finished is saved, and the same command does the rest")
        }
    }
}

struct Display {
    bar: ProgressBar,
    notes_said: usize,
    logged_stage: String,
    logged_at: Instant,
}

impl Display {
    fn new() -> Result<Self> {
        let bar = ProgressBar::new(1).with_style(ProgressStyle::with_template("{bar:20} {wide_msg}")?);
        Ok(Self { bar, notes_said: 0, logged_stage: String::new(), logged_at: Instant::now() })
    }

    fn say(&mut self, progress: &JobProgress) {
        for note in &progress.notes[self.notes_said..] {
            self.bar.suspend(|| eprintln!("{note}"));
        }
        self.notes_said = progress.notes.len();
    }

    fn show(&mut self, progress: JobProgress) {
        self.say(&progress);
        let line = describe(&progress);
        if self.bar.is_hidden() && (progress.stage != self.logged_stage || self.logged_at.elapsed() >= LOG_EVERY) {
            eprintln!("{line}");
            (self.logged_stage, self.logged_at) = (progress.stage, Instant::now());
        }
        self.bar.set_length(progress.total.max(1));
        self.bar.set_position(progress.done);
        self.bar.set_message(line);
    }
}

/// For example `Generating: 12 of 63, about 2 minutes left`.
pub fn describe(progress: &JobProgress) -> String {
    let JobProgress { stage, done, total, seconds_left, .. } = progress;
    let separator = if stage.is_empty() { "" } else { ": " };
    let left = seconds_left.map(|seconds| format!(", about {} left", HumanDuration(Duration::from_secs(seconds))));
    match total {
        0 => stage.clone(),
        _ => format!("{stage}{separator}{done} of {total}{}", left.unwrap_or_default()),
    }
}
