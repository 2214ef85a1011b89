//! The job that computes scores.

pub async fn run(
    _: &blindpair_study::Db,
    _: &blindpair_study::Study,
    _: &blindpair_domain::scoring::ScoreRequest,
    _: &crate::jobs::Progress,
) -> anyhow::Result<()> {
    anyhow::bail!("this build cannot score")
}
