//! Tables as CSV, JSON or xlsx, a row at a time.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use blindpair_domain::tables::Syntax;
use rust_xlsxwriter::{Workbook, XlsxError};
use serde::{Serialize, Serializer};

use crate::values::looks_like_formula;

/// Without it Excel reads UTF-8 in the computer's old code page. pandas and R skip it.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Count(u64),
    Number(f64),
    Flag(bool),
    Json(serde_json::Value),
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(
        "row {row} does not fit in xlsx, which holds 1,048,576 rows and 32,767 characters to a cell; export CSV or JSON Lines"
    )]
    PastExcelLimits { row: u32 },
    #[error("the workbook cannot be written: {0}")]
    Workbook(#[from] XlsxError),
}

pub struct TableWriter<W: Write> {
    columns: Vec<String>,
    target: Target<W>,
}

enum Target<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Json { out: BufWriter<W>, is_list: bool, rows: u64 },
    Xlsx { workbook: Box<Workbook>, rows: u32, out: W },
}

impl<W: Write + Send> TableWriter<W> {
    pub fn new(syntax: impl Into<Syntax>, columns: &[&str], mut out: W) -> Result<Self, WriteError> {
        let target = match syntax.into() {
            Syntax::Separated(separator) => {
                out.write_all(BYTE_ORDER_MARK.as_bytes())?;
                Target::Csv(Box::new(
                    csv::WriterBuilder::new().delimiter(separator).buffer_capacity(1 << 16).from_writer(out),
                ))
            }
            json @ (Syntax::JsonLines | Syntax::JsonList) => {
                Target::Json { out: BufWriter::with_capacity(1 << 16, out), is_list: json == Syntax::JsonList, rows: 0 }
            }
            Syntax::Xlsx => {
                let mut workbook = Box::new(Workbook::new());
                workbook.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?;
                Target::Xlsx { workbook, rows: 0, out }
            }
        };
        let mut writer = Self { columns: columns.iter().map(|&name| name.into()).collect(), target };
        if !matches!(writer.target, Target::Json { .. }) {
            writer.row(&columns.iter().map(|&name| name.into()).collect::<Vec<_>>())?;
        }
        Ok(writer)
    }

    /// Cells past the last column are left out.
    pub fn row(&mut self, cells: &[Cell]) -> Result<(), WriteError> {
        let cells = &cells[..self.columns.len().min(cells.len())];
        match &mut self.target {
            Target::Csv(csv) => {
                csv.write_record(cells.iter().map(csv_field)).map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(error) => error,
                    other => io::Error::other(format!("{other:?}")),
                })?
            }
            Target::Json { out, is_list, rows } => {
                if *is_list {
                    out.write_all(if *rows == 0 { b"[" } else { b"," })?;
                }
                *rows += 1;
                serde_json::Serializer::new(&mut *out)
                    .collect_map(self.columns.iter().zip(cells))
                    .map_err(io::Error::from)?;
                out.write_all(b"\n")?;
            }
            Target::Xlsx { workbook, rows, .. } => {
                xlsx_row(workbook, *rows, cells).map_err(|error| match error {
                    XlsxError::RowColumnLimitError | XlsxError::MaxStringLengthExceeded => {
                        WriteError::PastExcelLimits { row: *rows + 1 }
                    }
                    other => other.into(),
                })?;
                *rows += 1;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), WriteError> {
        match self.target {
            Target::Csv(mut csv) => csv.flush()?,
            Target::Json { mut out, is_list, rows } => {
                if is_list {
                    out.write_all(if rows == 0 { b"[]\n" } else { b"]\n" })?;
                }
                out.flush()?;
            }
            Target::Xlsx { mut workbook, mut out, .. } => {
                out.write_all(&workbook.save_to_buffer()?)?;
                out.flush()?;
            }
        }
        Ok(())
    }
}

fn csv_field<'a>(cell: &'a Cell) -> Cow<'a, [u8]> {
    let text = match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) if looks_like_formula(text) => format!("'{text}"),
        Cell::Text(text) => return text.as_bytes().into(),
        Cell::Count(count) => count.to_string(),
        Cell::Number(number) => number.to_string(),
        Cell::Flag(flag) => flag.to_string(),
        Cell::Json(value) => value.to_string(),
    };
    text.into_bytes().into()
}

fn xlsx_row(workbook: &mut Workbook, row: u32, cells: &[Cell]) -> Result<(), XlsxError> {
    let sheet = workbook.worksheet_from_index(0)?;
    for (column, cell) in (0..).zip(cells) {
        match cell {
            Cell::Empty => continue,
            Cell::Text(text) => sheet.write_string(row, column, text.as_ref())?,
            Cell::Count(count) => sheet.write_number(row, column, *count as f64)?,
            Cell::Number(number) => sheet.write_number(row, column, *number)?,
            Cell::Json(value) => sheet.write_string(row, column, value.to_string())?,
            Cell::Flag(flag) => sheet.write_boolean(row, column, *flag)?,
        };
    }
    Ok(())
}
