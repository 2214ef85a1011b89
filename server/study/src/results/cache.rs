//! Open results pages ask again every few seconds, and must not keep the server computing.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use blindpair_domain::StudyId;
use blindpair_domain::results::Report;

use crate::{Db, Result, Study};

const STUDIES_KEPT: usize = 16;
/// The report of a study with fewer votes and summaries than this is never shown out of date.
const LARGE: u64 = 100_000;
/// A larger one's stands for this many times what it took, however many votes come in.
const REST: u32 = 5;

struct Computed {
    report: Arc<Report>,
    revision: i64,
    stands_until: Instant,
}

/// Its lock makes those who ask at the same moment share one computation.
type Slot = Arc<tokio::sync::Mutex<Option<Computed>>>;

#[derive(Clone, Default)]
pub struct ReportCache(Arc<Mutex<VecDeque<(StudyId, Slot)>>>);

impl ReportCache {
    pub async fn report(&self, db: &Db, study: &Study) -> Result<Arc<Report>> {
        let slot = self.slot(study.id);
        let mut kept = slot.lock().await;
        let started = Instant::now();
        if let Some(kept) = kept.as_ref().filter(|kept| kept.revision >= study.revision || started < kept.stands_until)
        {
            return Ok(kept.report.clone());
        }
        let report = Arc::new(super::report(db, study).await?);
        let size = report.counts.votes + report.systems.iter().map(|system| system.summaries).sum::<u64>();
        let stands_until = if size < LARGE { started } else { Instant::now() + started.elapsed() * REST };
        *kept = Some(Computed { report: report.clone(), revision: study.revision, stands_until });
        Ok(report)
    }

    /// For after a change that the organiser expects to see at once.
    pub async fn forget(&self, study: &Study) {
        *self.slot(study.id).lock().await = None;
    }

    fn slot(&self, study: StudyId) -> Slot {
        let mut slots = self.0.lock().expect("nothing panics under this lock");
        let known = slots.iter().position(|(id, _)| *id == study).and_then(|position| slots.remove(position));
        let (_, slot) = known.unwrap_or_else(|| (study, Slot::default()));
        slots.push_front((study, slot.clone()));
        slots.truncate(STUDIES_KEPT);
        slot
    }
}
