use anyhow::{Result, bail};
use blindpair_domain::tables::{FileReport, Finding, ImportOptions, ImportReport};
use blindpair_formats::{Input, Plan};
use blindpair_study::corpus::{Import, Purpose};
use blindpair_study::{Db, Study};
use tokio::sync::mpsc;

/// How much the reader hands over at a time, in bytes.
const CHUNK_WEIGHT: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 16;

/// What `import` would do. It writes nothing.
pub async fn preview(db: &Db, study: &str, inputs: Vec<Input>, options: &ImportOptions) -> Result<ImportReport> {
    run(db.clone(), study.into(), inputs, options.clone(), Purpose::Preview).await
}

/// Imports all of the files, or nothing if the report has a problem. It goes on even if its caller stops waiting.
pub async fn import(db: &Db, study: &str, inputs: Vec<Input>, options: &ImportOptions) -> Result<ImportReport> {
    tokio::spawn(run(db.clone(), study.into(), inputs, options.clone(), Purpose::Import)).await?
}

pub async fn import_demo(db: &Db, study: &str) -> Result<Study> {
    let input = Input::bytes("summaries.jsonl", &include_bytes!("../../../assets/demo/summaries.jsonl")[..]);
    if let Some(refusal) = import(db, study, vec![input], &ImportOptions::default()).await?.refusal() {
        bail!(refusal);
    }
    Ok(Study::named(db, study).await?)
}

async fn run(
    db: Db,
    study: String,
    inputs: Vec<Input>,
    options: ImportOptions,
    purpose: Purpose,
) -> Result<ImportReport> {
    let (sender, mut chunks) = mpsc::channel(CHUNKS_AHEAD);
    let reader_options = options.clone();
    let reader = tokio::task::spawn_blocking(move || read(inputs, &reader_options, &sender));
    let mut import = Import::begin(&db, &study, purpose).await?;
    while let Some(findings) = chunks.recv().await {
        import.add(findings).await?;
    }
    // A reader that failed also closes the channel, and half of its files must not pass for all of them.
    Ok(match reader.await? {
        Ok(files) => import.finish(files, &options).await?,
        Err(problem) => ImportReport { problems: vec![problem], ..Default::default() },
    })
}

fn read(
    inputs: Vec<Input>,
    options: &ImportOptions,
    sender: &mpsc::Sender<Vec<Finding>>,
) -> Result<Vec<FileReport>, String> {
    let plan = Plan::new(inputs, options)?;
    let (mut chunk, mut weight) = (Vec::new(), 0);
    plan.read(&mut |finding| {
        weight += finding.entry.as_ref().map_or_else(String::len, |entry| entry.weight());
        chunk.push(finding);
        if weight < CHUNK_WEIGHT {
            return true;
        }
        weight = 0;
        sender.blocking_send(std::mem::take(&mut chunk)).is_ok()
    });
    _ = sender.blocking_send(chunk);
    Ok(plan.files())
}
