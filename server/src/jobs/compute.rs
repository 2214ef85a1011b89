//! The threads on which models run.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Made at the first job, so that an idle server does not pay for it. `RAYON_NUM_THREADS` sets its size.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    keep_freed_memory();
    let builder = ThreadPoolBuilder::new().thread_name(|index| format!("model-{index}"));
    builder.start_handler(|_| give_way()).build().expect("the system refused to start a thread")
});

/// Lets a vote go ahead of model work. Only Linux has a priority for each thread.
fn give_way() {
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` touches no memory.
    unsafe {
        libc::nice(10);
    }
}

/// Every layer takes and frees a few MB. Left to itself, glibc hands them back to the kernel each time, and the page
/// faults cost a tenth of a model's time.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set the allocator's thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

/// Lets a server shrink again after a job.
pub(super) fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches free memory alone.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Runs blocking work, and all the rayon work that it starts, at low priority.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, result) = tokio::sync::oneshot::channel();
    // Unlike tokio's blocking threads, these do not keep the process from ending in the middle of a download.
    std::thread::spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| POOL.install(work)))));
    result.await.expect("the thread always answers").unwrap_or_else(|panic| resume_unwind(panic))
}
