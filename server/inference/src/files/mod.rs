//! A model's files, from the Hugging Face Hub or a folder.

mod error;
mod hub;
mod machine;
mod weights;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tokenizers::Tokenizer;

pub use error::{Error, Result};
use hub::Repository;
pub use hub::is_hub_name;
pub(crate) use machine::{available_memory, device, require_memory};
pub(crate) use weights::{Weights, read_runs};

/// Hears how a download goes, in words fit for a progress bar.
pub type Notify = Arc<dyn Fn(String) + Send + Sync>;

pub struct ModelFiles {
    name: String,
    /// For a hub model, its snapshot in the cache.
    folder: PathBuf,
    hub: Option<Repository>,
}

impl ModelFiles {
    /// `name` is a folder, or `owner/model` with an optional `@revision`.
    /// A cached model is used as it is, so that a study stays on one revision and works without a network.
    pub fn open(name: &str, notify: Notify) -> Result<Self> {
        if Path::new(name).is_dir() {
            return Ok(Self { name: name.to_owned(), folder: name.into(), hub: None });
        }
        let (hub, mut folder) = Repository::open(name, "config.json", notify)?;
        folder.pop();
        Ok(Self { name: name.to_owned(), folder, hub: Some(hub) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hub's commit, or for a folder a fingerprint of its weights and configuration.
    pub fn revision(&self) -> Result<String> {
        if let Some(hub) = &self.hub {
            return Ok(hub.commit().to_owned());
        }
        let mut paths = self.weight_files()?;
        paths.push(self.path("config.json")?);
        fingerprint(&paths).map_err(|cause| self.damaged("its files", cause))
    }

    /// Downloads the file if need be. `file` may lie in a subfolder, as `1_Pooling/config.json` does.
    pub fn optional_path(&self, file: &str) -> Result<Option<PathBuf>> {
        self.first_of(&[file], false)
    }

    pub fn path(&self, file: &str) -> Result<PathBuf> {
        self.first_of(&[file], true)?.ok_or_else(|| self.missing(file))
    }

    pub fn optional_json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.optional_path(file)?.map(|path| self.read_json(&path)).transpose()
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        self.read_json(&self.path(file)?)
    }

    pub fn config<T: DeserializeOwned>(&self) -> Result<T> {
        self.json("config.json")
    }

    /// The tokenizer, with the padding and truncation that its file may ask for turned off.
    pub fn tokenizer(&self) -> Result<Tokenizer> {
        let damaged = |cause| self.damaged("tokenizer.json", cause);
        let mut tokenizer = Tokenizer::from_file(self.path("tokenizer.json")?).map_err(damaged)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(damaged)?;
        Ok(tokenizer)
    }

    /// Whether the file is here, without asking the hub.
    pub(crate) fn has_at_hand(&self, file: &str) -> bool {
        self.folder.join(file).is_file()
    }

    /// The first of several alternatives that the model has. One that is cached goes before one to download.
    pub(crate) fn first_of(&self, files: &[&str], required: bool) -> Result<Option<PathBuf>> {
        // Some names come from the model's own files.
        if let Some(file) = files.iter().find(|file| file.starts_with('/') || file.contains("..")) {
            return Err(self.damaged(file, "it lies outside the model's folder"));
        }
        if let Some(path) = files.iter().map(|file| self.folder.join(file)).find(|path| path.is_file()) {
            return Ok(Some(path));
        }
        let Some(hub) = &self.hub else { return Ok(None) };
        match files.iter().find_map(|file| hub.download(file).transpose()).transpose() {
            // Like transformers, take an optional file that is not cached to be absent when the hub is out of reach.
            Err(Error::Offline { .. } | Error::NoNetwork { .. }) if !required => Ok(None),
            found => found,
        }
    }

    fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        let file = self.file_name(path);
        let bytes = std::fs::read(path).map_err(|cause| self.damaged(&file, cause))?;
        serde_json::from_slice(&bytes).map_err(|cause| self.damaged(&file, cause))
    }

    fn file_name(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).display().to_string()
    }

    fn missing(&self, file: &str) -> Error {
        Error::MissingFile { model: self.name.clone(), file: file.to_owned() }
    }

    pub(crate) fn damaged(&self, file: &str, cause: impl ToString) -> Error {
        Error::Damaged { model: self.name.clone(), file: file.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { model: self.name.clone(), reason: reason.into() }
    }
}

/// The path and revision of a GGUF file, here or as `owner/model/file.gguf` on the hub. `None` for any other name.
pub(crate) fn gguf_file(name: &str, notify: &Notify) -> Result<Option<(PathBuf, String)>> {
    if Path::new(name).is_file() {
        let path = PathBuf::from(name);
        let revision = fingerprint(std::slice::from_ref(&path)).map_err(candle_core::Error::from)?;
        return Ok(Some((path, revision)));
    }
    let (path, revision) = hub::split_revision(name);
    match path.rsplit_once('/') {
        Some((model, file)) if file.ends_with(".gguf") && model.contains('/') && is_hub_name(name) => {
            let (hub, path) = Repository::open(&format!("{model}@{revision}"), file, notify.clone())?;
            Ok(Some((path, hub.commit().to_owned())))
        }
        _ if path.ends_with(".gguf") && !Path::new(name).is_dir() => Err(Error::NotFound { model: name.to_owned() }),
        _ => Ok(None),
    }
}

/// Hashes a sample from all over each file: training changes every weight, and hashing them all would take minutes.
fn fingerprint(paths: &[PathBuf]) -> std::io::Result<String> {
    use std::io::{Read, Seek, SeekFrom};
    const SAMPLES: u64 = 1024;
    const SAMPLE_BYTES: u64 = 4096;
    let mut sample = Vec::new();
    for path in paths {
        let mut file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        sample.extend(length.to_le_bytes());
        for start in (0..length).step_by((length / SAMPLES).max(SAMPLE_BYTES) as usize) {
            file.seek(SeekFrom::Start(start))?;
            file.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        }
    }
    Ok(format!("local-{}", hex::encode(&Sha256::digest(sample)[..8])))
}
