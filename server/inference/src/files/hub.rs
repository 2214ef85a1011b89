//! Downloads into the cache that Python's `huggingface_hub` also uses.

use std::path::{Path, PathBuf};

use hf_hub::progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClient, HFError, HFRepositorySync, RepoTypeModel};

use super::{Error, Notify, Result};

/// Whether `name` can only mean `model`, `owner/model` or `owner/model/file.gguf` on the hub, and no path here.
pub fn is_hub_name(name: &str) -> bool {
    is_well_formed(name) && !Path::new(name).exists()
}

fn is_well_formed(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let (path, revision) = split_revision(name);
    let most_parts = if path.ends_with(".gguf") { 3 } else { 2 };
    path.split('/').count() <= most_parts && path.split('/').all(is_part) && is_part(revision)
}

pub(super) fn split_revision(name: &str) -> (&str, &str) {
    name.split_once('@').unwrap_or((name, "main"))
}

fn is_offline() -> bool {
    std::env::var("HF_HUB_OFFLINE").is_ok_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
}

pub(super) struct Repository {
    model: String,
    client: HFRepositorySync<RepoTypeModel>,
    revision: String,
    notify: Notify,
}

impl Repository {
    /// Fetches `first_file`, and takes every later file from the same commit.
    pub fn open(name: &str, first_file: &str, notify: Notify) -> Result<(Self, PathBuf)> {
        let not_found = || Error::NotFound { model: name.trim_end_matches("@main").to_owned() };
        if !is_well_formed(name) {
            return Err(not_found());
        }
        let (model, revision) = split_revision(name);
        let (owner, repository) = hf_hub::split_id(model);
        let client = HFClient::builder().retry_max_attempts(2).build_sync().map_err(|error| explain(model, error))?;
        let mut hub = Self {
            model: model.to_owned(),
            client: client.model(owner, repository),
            revision: revision.into(),
            notify,
        };
        let path = hub.download(first_file)?.ok_or_else(not_found)?;
        // The cache's layout is snapshots/COMMIT/FILE.
        hub.revision = path.parent().and_then(Path::file_name).unwrap_or_default().display().to_string();
        Ok((hub, path))
    }

    pub fn commit(&self) -> &str {
        &self.revision
    }

    pub fn download(&self, file: &str) -> Result<Option<PathBuf>> {
        let request = || self.client.download_file().filename(file).revision(&self.revision);
        let outcome = match request().local_files_only(true).send() {
            Err(HFError::LocalEntryNotFound { .. }) if !is_offline() => {
                let announcer = Announcer { what: format!("{}/{file}", self.model), notify: self.notify.clone() };
                request().progress(Progress::new(announcer)).send()
            }
            cached => cached,
        };
        match outcome {
            Ok(path) => Ok(Some(path)),
            Err(HFError::EntryNotFound { .. }) => Ok(None),
            Err(error) => Err(explain(&self.model, error)),
        }
    }
}

fn explain(model: &str, error: HFError) -> Error {
    let model = model.to_owned();
    match error {
        HFError::AuthRequired { .. } | HFError::Forbidden { .. } => Error::Refused { model },
        HFError::RepoNotFound { .. } | HFError::RevisionNotFound { .. } => Error::NotFound { model },
        HFError::LocalEntryNotFound { .. } => Error::Offline { model },
        HFError::Request { source, .. } => Error::NoNetwork { model, cause: source.to_string() },
        other => Error::Download { model, cause: other.to_string() },
    }
}

struct Announcer {
    what: String,
    notify: Notify,
}

impl ProgressHandler for Announcer {
    fn on_progress(&self, event: &ProgressEvent) {
        const MEGABYTE: u64 = 1_000_000;
        if let ProgressEvent::Download(DownloadEvent::Start { total_bytes, .. }) = event
            && *total_bytes >= MEGABYTE
        {
            (self.notify)(format!("Downloading {} ({} MB)", self.what, total_bytes / MEGABYTE));
        }
    }
}
