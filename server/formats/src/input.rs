use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use blindpair_domain::tables::{Role, Table};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file to import, with what its owner has said about it.
#[derive(Debug, Clone)]
pub struct Input {
    /// What messages call it.
    pub name: String,
    /// Corrections to the roles that its columns' names suggest.
    pub roles: Vec<(String, Role)>,
    /// The table that it must be.
    pub table: Option<Table>,
    /// The system that wrote it, if it holds one system's output.
    pub system: Option<String>,
    /// Reads it as one text to a line, in this role.
    pub lines: Option<Role>,
    content: Content,
}

#[derive(Debug, Clone)]
enum Content {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

pub(crate) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

impl Input {
    /// The file is read more than once, so it cannot be a pipe.
    pub fn file(name: impl Into<String>, path: PathBuf) -> Self {
        Self::new(name.into(), Content::File(path))
    }

    pub fn bytes(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::new(name.into(), Content::Bytes(bytes.into()))
    }

    fn new(name: String, content: Content) -> Self {
        Self { name, roles: Vec::new(), table: None, system: None, lines: None, content }
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    pub(crate) fn stem(&self) -> &str {
        self.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.name)
    }

    pub(crate) fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub(crate) fn size(&self) -> io::Result<u64> {
        Ok(match &self.content {
            Content::File(path) => path.metadata()?.len(),
            Content::Bytes(bytes) => bytes.len() as u64,
        })
    }

    pub(crate) fn open(&self) -> io::Result<Box<dyn Source>> {
        Ok(match &self.content {
            Content::File(path) => Box::new(File::open(path)?),
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    /// Gives UTF-8 without a byte-order mark. Bytes that are not UTF-8 pass unchanged, so that their row can be named.
    pub(crate) fn open_text(&self, encoding: Option<&'static Encoding>) -> io::Result<impl Read + use<>> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true).build(self.open()?))
    }
}
