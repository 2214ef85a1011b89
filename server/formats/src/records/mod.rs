//! Rows of cells, from each kind of file.

mod delimited;
mod json;
mod quotes;
mod workbook;

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use serde_json::Value;

use crate::Input;
pub(crate) use delimited::Dialect;
pub(crate) use json::{Json, Object, unnested};

/// Far above any article with its summaries.
const MAX_ROW_BYTES: usize = 8 << 20;
pub(crate) const MAX_COLUMNS: usize = 1000;
const SNIFFED_BYTES: u64 = 64 << 10;

const NOT_UTF8: &str = "this is not UTF-8 text: a character is broken, or the file is in an older code page. Save it \
                        as UTF-8, or name its encoding, as in --encoding windows-1252 or --encoding windows-1251";
const LINE_EXTENSIONS: &[&str] = &["source", "src", "target", "tgt", "ref", "hypo", "hyp", "out", "pred"];

/// Why reading a file ended early.
#[derive(Debug)]
pub(crate) enum Stop {
    /// Whoever takes the rows wants no more.
    Enough,
    /// With the row's number, if one row is to blame.
    Unreadable(Option<u64>, String),
}

impl Stop {
    pub(crate) fn file(cause: impl ToString) -> Self {
        Self::Unreadable(None, cause.to_string())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::file(format!("the file cannot be read: {error}"))
    }
}

pub(crate) type Flow = Result<(), Stop>;

/// A row as the file has it, before any header gives it meaning.
pub(crate) enum Raw {
    Cells(Vec<Value>),
    Object(Object),
}

/// Takes each row with its number, counted from 1.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(u64, Result<Raw, String>) -> Flow;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Container {
    Delimited(Dialect),
    Json(Json),
    Workbook,
    /// One text to a line.
    Lines,
}

impl Container {
    /// Goes by the content, as a download or an upload may have any name.
    pub(crate) fn of(input: &Input, encoding: Option<&'static Encoding>) -> Result<Self, Stop> {
        let mut start = Vec::new();
        input.open()?.take(8).read_to_end(&mut start)?;
        match start.as_slice() {
            [b'P', b'K', 3, 4, ..] => return Ok(Self::Workbook),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(Stop::file("this is an old or a locked Excel file; save it as xlsx, without a password"));
            }
            [0x1f, 0x8b, ..] => return Err(Stop::file("this file is compressed; unpack it first")),
            [b'P', b'A', b'R', b'1', ..] => return Err(Stop::file("Parquet cannot be read; save it as JSON Lines")),
            _ => start.clear(),
        }
        input.open_text(encoding)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
        let start = String::from_utf8_lossy(&start);
        if start.chars().take(8).any(|c| c == '\0') {
            return Err(Stop::file("this is not UTF-8 text. If it is UTF-16, say so with --encoding utf-16le"));
        }
        let extension = input.extension();
        if input.lines.is_some() || LINE_EXTENSIONS.contains(&extension.as_str()) {
            return Ok(Self::Lines);
        }
        if let Some(json) = Json::of(&start, &extension) {
            return Ok(Self::Json(json));
        }
        let (dialect, has_known_header) = Dialect::of(&start);
        Ok(if extension == "txt" && !has_known_header { Self::Lines } else { Self::Delimited(dialect) })
    }

    /// What its rows are called in messages.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Delimited(_) | Self::Workbook => "row",
            Self::Json(Json::Lines) | Self::Lines => "line",
            Self::Json(_) => "item",
        }
    }

    pub(crate) fn read(self, input: &Input, encoding: Option<&'static Encoding>, visit: Visitor) -> Flow {
        match self {
            Self::Delimited(dialect) => dialect.read(input.open_text(encoding)?, visit),
            Self::Json(json) => json.read(input.open_text(encoding)?, visit),
            Self::Workbook => workbook::read(input, visit),
            Self::Lines => (1..)
                .zip(lines(input.open_text(encoding)?))
                .try_for_each(|(number, line)| visit(number, line?.map(|line| Raw::Cells(vec![line.into()])))),
        }
    }
}

/// Each line, or what is wrong with it.
pub(crate) fn lines(text: impl Read) -> impl Iterator<Item = Result<Result<String, String>, Stop>> {
    let mut reader = BufReader::with_capacity(1 << 16, text);
    let mut number = 0;
    std::iter::from_fn(move || {
        number += 1;
        let mut line = Vec::new();
        match reader.by_ref().take(MAX_ROW_BYTES as u64 + 1).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length > MAX_ROW_BYTES => Some(Err(Stop::Unreadable(Some(number), too_long()))),
            Ok(_) => Some(Ok(String::from_utf8(line).map_err(|_| NOT_UTF8.into()))),
            Err(error) => Some(Err(error.into())),
        }
    })
}

fn too_long() -> String {
    format!("it is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20)
}

pub(crate) fn too_wide() -> String {
    format!("there are more than {MAX_COLUMNS} columns, which is the limit")
}
