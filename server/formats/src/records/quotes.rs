//! The csv crate accepts any quoting, so one missing quotation mark would silently swallow rows. This filter
//! stands in front of it and refuses such a file.

use std::io::{self, BufRead, Read};

use super::{MAX_ROW_BYTES, too_long};

const UNCLOSED: &str = "a cell opens with a quotation mark that is never closed";
const TEXT_AFTER_QUOTE: &str = "a cell goes on after its closing quotation mark. A mark is missing, or one inside the \
                                text is not written twice";

#[derive(Clone, Copy, PartialEq)]
enum State {
    RowStart,
    AfterReturn,
    CellStart,
    Plain,
    Quoted,
    /// After a mark inside quotes, which either closes the cell or is the first of two.
    Quote,
    Closed,
}

/// It also drops spaces around quoted cells, and gives an empty line a space so that it counts as a row.
pub(super) struct StrictQuotes<R> {
    text: R,
    checker: Checker,
    passed: io::Cursor<Vec<u8>>,
    /// Held back until the rows before it have been read.
    fault: Option<String>,
}

struct Checker {
    separator: u8,
    quoting: bool,
    state: State,
    row_bytes: usize,
}

impl<R: BufRead> StrictQuotes<R> {
    pub(super) fn new(text: R, separator: u8, quoting: bool) -> Self {
        let checker = Checker { separator, quoting, state: State::RowStart, row_bytes: 0 };
        Self { text, checker, passed: io::Cursor::default(), fault: None }
    }
}

impl<R: BufRead> Read for StrictQuotes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.passed.fill_buf()?.is_empty() {
            if let Some(fault) = self.fault.take() {
                return Err(io::Error::other(fault));
            }
            let chunk = self.text.fill_buf()?;
            if chunk.is_empty() {
                return if self.checker.state == State::Quoted { Err(io::Error::other(UNCLOSED)) } else { Ok(0) };
            }
            self.passed.set_position(0);
            self.passed.get_mut().clear();
            self.fault = chunk.iter().try_for_each(|&byte| self.checker.pass(byte, self.passed.get_mut())).err();
            let length = chunk.len();
            self.text.consume(length);
        }
        self.passed.read(buffer)
    }
}

impl Checker {
    #[inline]
    fn pass(&mut self, byte: u8, passed: &mut Vec<u8>) -> Result<(), String> {
        use State::*;
        self.row_bytes += 1;
        if self.row_bytes > MAX_ROW_BYTES {
            return Err(if self.state == Quoted { format!("{UNCLOSED}, or {}", too_long()) } else { too_long() });
        }
        self.state = match (self.state, byte) {
            (Quoted, b'"') => Quote,
            (Quoted, _) | (Quote, b'"') => Quoted,
            (AfterReturn, b'\n') => RowStart,
            (state, b'\n' | b'\r') => {
                if matches!(state, RowStart | AfterReturn | CellStart) {
                    passed.push(b' ');
                }
                self.row_bytes = 0;
                if byte == b'\r' { AfterReturn } else { RowStart }
            }
            _ if byte == self.separator => CellStart,
            (Plain, _) => Plain,
            (state, b' ') => {
                self.state = if matches!(state, Quote | Closed) { Closed } else { CellStart };
                return Ok(());
            }
            (Quote | Closed, _) => return Err(TEXT_AFTER_QUOTE.into()),
            (_, b'"') if self.quoting => Quoted,
            _ => Plain,
        };
        passed.push(byte);
        Ok(())
    }
}
