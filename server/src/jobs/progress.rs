//! What a running job tells its worker, and the worker it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use blindpair_domain::jobs::JobProgress;
use blindpair_inference::files::Notify;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Progress {
    state: Arc<Mutex<State>>,
    stop: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    shown: JobProgress,
    /// When the stage began, and how much was done by then. Earlier stages say little about this one's pace.
    stage_start: Option<(Instant, u64)>,
}

impl Progress {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stage(&self, text: impl Into<String>) {
        let mut state = self.state();
        state.shown.stage = text.into();
        state.stage_start = Some((Instant::now(), state.shown.done));
    }

    /// Starts the count again.
    pub fn set_total(&self, total: usize) {
        let mut state = self.state();
        (state.shown.done, state.shown.total, state.shown.seconds_left) = (0, total as u64, None);
        state.stage_start = Some((Instant::now(), 0));
    }

    pub fn advance(&self, steps: usize) {
        let mut state = self.state();
        state.shown.done += steps as u64;
        let JobProgress { done, total, .. } = state.shown;
        if let Some((start, done_before)) = state.stage_start.filter(|(_, done_before)| done > *done_before) {
            let pace = start.elapsed().as_secs_f64() / (done - done_before) as f64;
            state.shown.seconds_left = Some((pace * total.saturating_sub(done) as f64).ceil() as u64);
        }
    }

    /// Adds a line that stays: on standard error for a command, and with the job for the organiser's pages.
    pub fn say(&self, line: impl Into<String>) {
        self.state().shown.notes.push(line.into());
    }

    /// Says what a model downloads.
    pub fn notify(&self) -> Notify {
        let progress = self.clone();
        Arc::new(move |text| progress.say(text))
    }

    /// Once true, the job should save what is finished and return.
    pub fn stopping(&self) -> bool {
        *self.stop.borrow()
    }

    pub async fn stopped(&self) {
        _ = self.stop.subscribe().wait_for(|stop| *stop).await;
    }

    pub(super) fn stop(&self) {
        self.stop.send_replace(true);
    }

    pub(super) fn snapshot(&self) -> JobProgress {
        self.state().shown.clone()
    }
}
