use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

const SQLITE_MAGIC: &[u8; 16] = b"SQLite format 3\0";

/// A file that takes its place only once it is whole, so that a failure leaves an older one as it was.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn beside(path: &Path) -> Result<Self> {
        ensure!(path.is_file() || !path.exists(), "{} is not an ordinary file", path.display());
        let mut start = [0; SQLITE_MAGIC.len()];
        let is_database =
            File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *SQLITE_MAGIC;
        ensure!(!is_database, "{} is a database, and would be lost; choose another name", path.display());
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
