//! Excel's xlsx.

use std::io::{self, BufReader, Read};

use calamine::{DataRef, Reader, Xlsx};
use serde_json::Value;
use zip::ZipArchive;

use super::{Flow, MAX_COLUMNS, MAX_ROW_BYTES, Raw, Stop, Visitor, too_long, too_wide};
use crate::roles::known_names;
use crate::sheet::HEADER_WITHIN_ROWS;
use crate::{Input, MAX_FILE_BYTES};

/// A workbook's texts are all in memory while it is read.
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

type Workbook = Xlsx<BufReader<Box<dyn crate::input::Source>>>;

pub(super) fn read(input: &Input, visit: Visitor) -> Flow {
    check_unpacked_size(input)?;
    let mut workbook = Xlsx::new(BufReader::new(input.open()?)).map_err(damaged)?;
    let names = workbook.sheet_names();
    let tables: Vec<&String> = names.iter().filter(|name| names.len() > 1 && has_header(&mut workbook, name)).collect();
    match (tables.as_slice(), names.first()) {
        ([name], _) => read_sheet(&mut workbook, name, visit),
        ([], Some(name)) => read_sheet(&mut workbook, name, visit),
        ([], None) => Ok(()),
        _ => Err(Stop::file(format!("the sheets {tables:?} each hold a table; save each as a file of its own"))),
    }
}

fn damaged(error: impl std::fmt::Display) -> Stop {
    Stop::file(format!("this is not a whole xlsx workbook: {error}"))
}

/// An archive may understate its sizes, so each part is unpacked and measured.
fn check_unpacked_size(input: &Input) -> Flow {
    let mut archive = ZipArchive::new(BufReader::new(input.open()?)).map_err(damaged)?;
    let mut allowance = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        if part.size() > allowance {
            return Err(too_large());
        }
        let mut part = part.take(allowance + 1);
        allowance =
            allowance.checked_sub(io::copy(&mut part, &mut io::sink()).map_err(damaged)?).ok_or_else(too_large)?;
    }
    Ok(())
}

fn too_large() -> Stop {
    Stop::file(format!("unpacked, the workbook is over the limit of {} MiB; save it as CSV", MAX_UNPACKED_BYTES >> 20))
}

fn has_header(workbook: &mut Workbook, sheet: &str) -> bool {
    let (mut rows, mut found) = (0, false);
    _ = read_sheet(workbook, sheet, &mut |_, row| {
        rows += 1;
        found = matches!(row, Ok(Raw::Cells(cells)) if known_names(cells.iter().filter_map(Value::as_str)) >= 2);
        if found || rows == HEADER_WITHIN_ROWS { Err(Stop::Enough) } else { Ok(()) }
    });
    found
}

fn read_sheet(workbook: &mut Workbook, sheet: &str, visit: Visitor) -> Flow {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut number, mut cells) = (1, Vec::new());
    // Any number of cells may point to one long text.
    let (mut row_bytes, mut sheet_bytes) = (0, 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if row != number && !cells.is_empty() {
            visit(number, Ok(Raw::Cells(std::mem::take(&mut cells))))?;
            row_bytes = 0;
        }
        number = row;
        let Some(value) = value(cell.get_value()) else { continue };
        let bytes = value.as_str().map_or(0, str::len);
        (row_bytes, sheet_bytes) = (row_bytes + bytes, sheet_bytes + bytes as u64);
        if sheet_bytes > MAX_FILE_BYTES {
            return Err(too_large());
        }
        if column >= MAX_COLUMNS || row_bytes > MAX_ROW_BYTES {
            return Err(Stop::Unreadable(Some(row), if column >= MAX_COLUMNS { too_wide() } else { too_long() }));
        }
        cells.resize(cells.len().max(column + 1), Value::Null);
        cells[column] = value;
    }
    visit(number, Ok(Raw::Cells(cells)))
}

fn value(data: &DataRef) -> Option<Value> {
    Some(match data {
        DataRef::Empty => return None,
        DataRef::Int(number) => (*number).into(),
        DataRef::Float(number) => (*number).into(),
        DataRef::Bool(flag) => (*flag).into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.as_str().into(),
        DataRef::DateTime(time) if (0.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
            let clock = format!("T{hour:02}:{minute:02}:{second:02}.{millisecond:03}");
            format!("{year:04}-{month:02}-{day:02}{}", if time.as_f64().fract() == 0.0 { "" } else { &clock }).into()
        }
        DataRef::DateTime(time) => time.as_f64().into(),
        // No column takes an object for a text, so a failed formula is reported wherever it matters.
        DataRef::Error(error) => serde_json::json!({ "error": error.to_string() }),
    })
}
