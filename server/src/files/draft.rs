use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A file that takes its place only once it is whole, so that a failure leaves an older one as it was.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn beside(path: &Path) -> Result<Self> {
        ensure!(path.is_file() || !path.exists(), "{} is not an ordinary file", path.display());
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let file = NamedTempFile::new_in(path.parent().unwrap_or(&path));
        Ok(Self { file: file.with_context(|| format!("cannot write {}", path.display()))?, path })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn keep(self) -> Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(self.path)?;
        Ok(())
    }
}
