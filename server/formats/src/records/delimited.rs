//! CSV and TSV.

use std::io::{BufReader, Read};

use super::quotes::StrictQuotes;
use super::{Flow, MAX_COLUMNS, NOT_UTF8, Raw, Stop, Visitor, too_wide};
use crate::roles::known_names;
use crate::sheet::HEADER_WITHIN_ROWS;
use crate::values::looks_like_formula;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dialect {
    pub separator: u8,
    /// Many tools write TSV without quoting, so that a cell may well start with a quotation mark.
    pub quoting: bool,
}

impl Dialect {
    /// Takes the separator that shows the most known column names, and says whether that makes a header.
    pub(super) fn of(start: &str) -> (Self, bool) {
        let lines = || start.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let merit = |separator: u8| {
            let names = lines().take(HEADER_WITHIN_ROWS).map(|line| known_names(line.split(char::from(separator))));
            (names.max().unwrap_or(0), lines().next().map_or(0, |line| line.matches(char::from(separator)).count()))
        };
        let separator = b"|\t;,".iter().copied().max_by_key(|&separator| merit(separator)).unwrap_or(b',');
        (Self { separator, quoting: true }, merit(separator).0 >= 2)
    }

    pub(super) fn read(self, text: impl Read, visit: Visitor) -> Flow {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .quoting(self.quoting)
            .has_headers(false)
            .flexible(true)
            .from_reader(StrictQuotes::new(BufReader::with_capacity(1 << 16, text), self.separator, self.quoting));
        let mut record = csv::ByteRecord::new();
        let mut number = 1;
        while reader.read_byte_record(&mut record).map_err(|error| Stop::Unreadable(Some(number), error.to_string()))? {
            let width = record.iter().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1);
            if width > MAX_COLUMNS {
                return Err(Stop::Unreadable(Some(number), too_wide()));
            }
            let cells =
                record.iter().take(MAX_COLUMNS).map(|cell| str::from_utf8(cell).map(|text| unguarded(text).into()));
            visit(number, cells.collect::<Result<_, _>>().map(Raw::Cells).map_err(|_| NOT_UTF8.into()))?;
            number += 1;
        }
        Ok(())
    }
}

/// Takes off the apostrophe with which an export keeps a text from becoming a formula.
fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}
