//! The generation job.

use blindpair_domain::generation::GenerateRequest;
use blindpair_study::{Db, Study};

use crate::jobs::Progress;

pub async fn run(_: &Db, _: &Study, _: &GenerateRequest, _: &Progress) -> anyhow::Result<()> {
    anyhow::bail!("this build cannot generate")
}
