//! A file as named columns over rows.

use std::collections::HashMap;
use std::sync::Arc;

use blindpair_domain::tables::Place;
use encoding_rs::Encoding;
use serde_json::Value;

use crate::records::{Container, Dialect, Flow, MAX_COLUMNS, Raw, Stop, too_wide};
use crate::roles::known_names;
use crate::values::{quoted, tidy};
use crate::{Input, MAX_FILE_BYTES};

/// Room for a title and notes above the header.
pub(crate) const HEADER_WITHIN_ROWS: usize = 20;
const SAMPLE_ROWS: usize = 50;
const SAMPLE_BYTES: usize = 400;
/// The one column of a file with a text on each line.
const LINE: &str = "line";

pub(crate) struct Sheet {
    pub input: Input,
    pub container: Container,
    pub encoding: Option<&'static Encoding>,
    pub columns: Vec<String>,
    pub rows: u64,
    /// For each column, its first values.
    pub samples: Vec<Vec<Value>>,
    name: Arc<str>,
    /// The header's row number, or 0 if the rows name their own cells.
    header: u64,
}

impl Sheet {
    /// Reads the file through, for its columns and its length.
    pub(crate) fn survey(input: Input, encoding: Option<&'static Encoding>) -> Result<Self, (Place, String)> {
        let name = input.name.as_str().into();
        let (columns, samples) = Default::default();
        let mut sheet =
            Self { input, container: Container::Lines, encoding, columns, rows: 0, samples, name, header: 0 };
        let mut outcome = sheet.open().and_then(|()| sheet.scan());
        if outcome.is_err() && sheet.container == Container::Delimited(Dialect { separator: b'\t', quoting: true }) {
            sheet.container = Container::Delimited(Dialect { separator: b'\t', quoting: false });
            if sheet.scan().is_ok_and(|faulty_rows| faulty_rows == 0) {
                outcome = Ok(0);
            }
        }
        match outcome {
            Err(Stop::Unreadable(number, cause)) => Err((sheet.place(number), cause)),
            // An export of no votes as JSON Lines is an empty file.
            _ if sheet.columns.is_empty() && (sheet.input.table.is_none() || sheet.input.extension() != "jsonl") => {
                Err((sheet.place(None), "the file is empty".into()))
            }
            _ => Ok(sheet),
        }
    }

    fn open(&mut self) -> Flow {
        if self.input.size()? > MAX_FILE_BYTES {
            return Err(Stop::file(format!("the file is over the limit of {} GiB; split it", MAX_FILE_BYTES >> 30)));
        }
        self.container = Container::of(&self.input, self.encoding)?;
        Ok(())
    }

    /// Counts the faulty rows.
    fn scan(&mut self) -> Result<u64, Stop> {
        (self.header, self.columns) = match self.container {
            Container::Delimited(_) | Container::Workbook => self.find_header()?,
            Container::Json(_) => (0, Vec::new()),
            Container::Lines => (0, vec![LINE.into()]),
        };
        let (mut rows, mut faulty_rows, mut first_fault) = (0, 0, None);
        let (mut columns, mut samples) = (self.columns.clone(), Vec::<Vec<Value>>::new());
        self.read_growing(&mut columns, &mut |number, cells| {
            match cells {
                Ok(cells) => {
                    rows += 1;
                    samples.resize(samples.len().max(cells.len()), Vec::new());
                    let open = samples.iter_mut().zip(cells).filter(|(sample, _)| sample.len() < SAMPLE_ROWS);
                    open.filter(|(_, cell)| !is_blank(cell)).for_each(|(sample, cell)| sample.push(shortened(cell)));
                }
                Err(cause) => {
                    faulty_rows += 1;
                    first_fault.get_or_insert(Stop::Unreadable(Some(number), cause));
                }
            }
            Ok(())
        })?;
        samples.resize(columns.len(), Vec::new());
        (self.rows, self.columns, self.samples) = (rows, columns, samples);
        first_fault.filter(|_| rows == 0).map_or(Ok(faulty_rows), Err)
    }

    /// Among the first rows, the one with the most known names. Failing that, the first of the widest.
    fn find_header(&self) -> Result<(u64, Vec<String>), Stop> {
        let mut rows: Vec<(u64, Vec<String>)> = Vec::new();
        let mut fault = None;
        let outcome = self.container.read(&self.input, self.encoding, &mut |number, row| {
            match row {
                Ok(Raw::Cells(cells)) if !cells.iter().all(is_blank) => {
                    let name = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), |name| tidy(name).into());
                    rows.push((
                        number,
                        cells.iter().map(|c| if c.is_null() { String::new() } else { name(c) }).collect(),
                    ));
                }
                Err(cause) => _ = fault.get_or_insert(Stop::Unreadable(Some(number), cause)),
                Ok(_) => {}
            }
            if rows.len() < HEADER_WITHIN_ROWS { Ok(()) } else { Err(Stop::Enough) }
        });
        let known = |names: &[String]| known_names(names.iter().map(String::as_str));
        let filled = |names: &[String]| names.iter().filter(|name| !name.is_empty()).count();
        // A value can look like a name, as `reference` and `model` do, but a header comes before its values.
        let widest = rows.iter().map(|(_, names)| filled(names)).max().unwrap_or(0);
        let header = (rows.iter().position(|(_, names)| known(names) >= 2 && filled(names) * 2 > widest))
            .or_else(|| rows.iter().position(|(_, names)| known(names) >= 1 && filled(names) == widest));
        match (header, fault, outcome) {
            (Some(index), ..) => Ok(rows.swap_remove(index)),
            (None, Some(stop), _) | (None, None, Err(stop @ Stop::Unreadable(..))) => Err(stop),
            _ => Ok(rows.into_iter().find(|(_, names)| filled(names) == widest).unwrap_or_default()),
        }
    }

    /// Visits each row that is not blank, with its cells in the order of the columns.
    pub(crate) fn read(&self, visit: &mut dyn FnMut(u64, Result<Vec<Value>, String>) -> Flow) -> Flow {
        self.read_growing(&mut self.columns.clone(), visit)
    }

    /// Any JSON object may bring a new column.
    fn read_growing(
        &self,
        columns: &mut Vec<String>,
        visit: &mut dyn FnMut(u64, Result<Vec<Value>, String>) -> Flow,
    ) -> Flow {
        let mut positions: HashMap<String, usize> = columns.iter().cloned().zip(0..).collect();
        self.container.read(&self.input, self.encoding, &mut |number, row| match row {
            _ if number <= self.header => Ok(()),
            Err(cause) => visit(number, Err(cause)),
            Ok(Raw::Cells(cells)) if self.container == Container::Lines => visit(number, Ok(cells)),
            Ok(Raw::Cells(cells)) if cells.iter().all(is_blank) || self.repeats_header(&cells) => Ok(()),
            Ok(Raw::Cells(cells)) => visit(number, self.under_header(cells)),
            Ok(Raw::Object(object)) if object.values().all(is_blank) => Ok(()),
            Ok(Raw::Object(object)) => {
                let mut cells = Vec::new();
                for (key, value) in object {
                    let position = *positions.entry(key).or_insert_with_key(|key| {
                        columns.push(key.clone());
                        columns.len() - 1
                    });
                    if position >= MAX_COLUMNS {
                        return Err(Stop::Unreadable(Some(number), too_wide()));
                    }
                    cells.resize(cells.len().max(position + 1), Value::Null);
                    cells[position] = value;
                }
                visit(number, Ok(cells))
            }
        })
    }

    /// As it does where files have been joined end to end.
    fn repeats_header(&self, cells: &[Value]) -> bool {
        let is_name = |(cell, name): (&Value, &String)| {
            cell.as_str().is_some_and(|text| text.len() < name.len() + 9 && tidy(text) == *name)
        };
        cells.len() == self.columns.len() && cells.iter().zip(&self.columns).all(is_name)
    }

    fn under_header(&self, mut cells: Vec<Value>) -> Result<Vec<Value>, String> {
        if self.container == Container::Workbook {
            cells.truncate(self.columns.len());
            return Ok(cells);
        }
        let width = self.columns.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        match cells.iter().skip(width).find(|cell| !is_blank(cell)).and_then(Value::as_str) {
            Some(extra) => Err(format!(
                "the cell {} is past the last column. A text that holds the separator must be in quotation marks",
                quoted(extra)
            )),
            None if cells.len() < width => Err(format!(
                "it ends after {} of the {width} columns. A text that holds a line break must be in quotation marks",
                cells.len()
            )),
            None => Ok(cells),
        }
    }

    pub(crate) fn place(&self, number: Option<u64>) -> Place {
        Place { file: self.name.clone(), position: number.map(|number| (self.container.unit(), number)) }
    }

    pub(crate) fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|name| name == column)
    }

    pub(crate) fn has(&self, columns: &[&str]) -> bool {
        columns.iter().all(|column| self.position(column).is_some())
    }
}

fn shortened(cell: Value) -> Value {
    match cell {
        Value::String(text) => text[..text.floor_char_boundary(SAMPLE_BYTES)].into(),
        other => other,
    }
}

fn is_blank(cell: &Value) -> bool {
    cell.is_null() || cell.as_str().is_some_and(|text| text.trim().is_empty())
}
