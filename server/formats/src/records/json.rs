//! JSON and JSON Lines. serde_json itself refuses nesting deeper than 128.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::de::{self, Deserializer as _, SeqAccess};
use serde_json::{Deserializer, Map, Value};

use super::{Flow, MAX_ROW_BYTES, NOT_UTF8, Raw, Stop, Visitor, lines, too_long};

pub(crate) type Object = Map<String, Value>;

/// Only a list can be read an item at a time.
const MAX_DOCUMENT_BYTES: usize = 16 << 20;
/// Keys whose own keys become columns, such as `data.text`.
const NESTS: &[&str] = &["data", "doc", "summaries", "outputs", "predictions", "scores"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Json {
    Lines,
    List,
    /// One object, with the rows somewhere in it.
    Document,
}

impl Json {
    pub(super) fn of(start: &str, extension: &str) -> Option<Self> {
        let start = start.trim_start();
        let is_named_lines = matches!(extension, "jsonl" | "ndjson");
        if let Some(rest) = start.strip_prefix('[') {
            return (extension == "json" || rest.trim_start().starts_with('{')).then_some(Self::List);
        }
        if !start.starts_with('{') {
            return (is_named_lines || extension == "json").then_some(Self::Lines);
        }
        let (first, rest) = start.split_once('\n').unwrap_or((start, ""));
        let has_more = first.trim_end().ends_with('}') && rest.trim_start().starts_with('{');
        Some(if has_more || (is_named_lines && first.trim() != "{") { Self::Lines } else { Self::Document })
    }

    pub(super) fn read(self, text: impl Read, visit: Visitor) -> Flow {
        match self {
            Self::Lines => (1..).zip(lines(text)).try_for_each(|(number, line)| match line? {
                Ok(line) if line.trim().is_empty() => Ok(()),
                line => visit(
                    number,
                    line.and_then(|line| serde_json::from_str(&line).map_err(|error| cause(&error, false)))
                        .and_then(row),
                ),
            }),
            Self::List => read_list(text, visit),
            Self::Document => read_document(text, visit),
        }
    }
}

fn read_list(text: impl Read, visit: Visitor) -> Flow {
    let allowance = Cell::new(MAX_ROW_BYTES);
    let mut json = Deserializer::from_reader(BufReader::new(Limited { text, allowance: &allowance }));
    let mut items = Items { visit, allowance: &allowance, number: 1, stop: None };
    let outcome = json.deserialize_seq(&mut items).and_then(|()| json.end());
    match (items.stop, outcome) {
        (Some(stop), _) => Err(stop),
        (None, Err(_)) if allowance.get() == 0 => Err(Stop::Unreadable(Some(items.number), too_long())),
        (None, outcome) => outcome.map_err(|error| Stop::Unreadable(Some(items.number), cause(&error, true))),
    }
}

fn read_document(text: impl Read, visit: Visitor) -> Flow {
    let allowance = Cell::new(MAX_DOCUMENT_BYTES);
    let values = Deserializer::from_reader(BufReader::new(Limited { text, allowance: &allowance })).into_iter();
    let values: Vec<Object> = values.collect::<Result<_, _>>().map_err(|error| match allowance.get() {
        0 => Stop::file(format!(
            "a JSON object may hold {} MiB; save it as a list or as JSON Lines",
            MAX_DOCUMENT_BYTES >> 20
        )),
        _ => Stop::file(cause(&error, true)),
    })?;
    let rows = match <[Object; 1]>::try_from(values) {
        Ok([document]) => rows_within(document),
        Err(several) => several.into_iter().map(Value::from).collect(),
    };
    (1..).zip(rows).try_for_each(|(number, value)| visit(number, row(value)))
}

fn rows_within(mut document: Object) -> Vec<Value> {
    let is_row = crate::roles::known_names(document.keys().map(String::as_str)) >= 2;
    if document.values().all(|value| value.is_object() || value.is_array()) && is_row {
        return transposed(document);
    }
    if !is_row && document.values().all(Value::is_object) {
        for (key, row) in document.iter_mut().filter_map(|(key, row)| Some((key, row.as_object_mut()?))) {
            row.entry("id").or_insert_with(|| key.as_str().into());
        }
        return document.into_values().collect();
    }
    let mut lists =
        document.values_mut().filter_map(Value::as_array_mut).filter(|list| list.first().is_some_and(Value::is_object));
    match (lists.next(), lists.next()) {
        (Some(rows), None) if !is_row => std::mem::take(rows),
        _ => vec![document.into()],
    }
}

/// pandas saves a table column by column unless told otherwise.
fn transposed(columns: Object) -> Vec<Value> {
    let mut rows = Object::new();
    for (name, column) in columns.into_iter().take(super::MAX_COLUMNS + 1) {
        let cells: Object = match column {
            Value::Array(cells) => cells.into_iter().enumerate().map(|(key, cell)| (key.to_string(), cell)).collect(),
            Value::Object(cells) => cells,
            _ => continue,
        };
        for (key, cell) in cells {
            rows.entry(key).or_insert(Value::Null)[&name] = cell;
        }
    }
    rows.into_values().collect()
}

fn row(value: Value) -> Result<Raw, String> {
    let Value::Object(object) = value else {
        return Err("this is not a JSON object with a key for each column".into());
    };
    if !NESTS.iter().any(|key| object.get(*key).is_some_and(Value::is_object)) {
        return Ok(Raw::Object(object));
    }
    let mut flat = Object::new();
    for (key, value) in object {
        match value {
            Value::Object(nest) if NESTS.contains(&key.as_str()) => {
                flat.extend(nest.into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)));
            }
            value => drop(flat.insert(key, value)),
        }
    }
    Ok(Raw::Object(flat))
}

/// A column's name without the key that it was nested in.
pub(crate) fn unnested(name: &str) -> &str {
    name.split_once('.').filter(|(nest, _)| NESTS.contains(nest)).map_or(name, |(_, inner)| inner)
}

fn cause(error: &serde_json::Error, has_lines: bool) -> String {
    let message = error.to_string();
    if message.starts_with("invalid unicode code point") {
        return NOT_UTF8.into();
    }
    format!("this is not valid JSON: {}", if has_lines { message } else { message.replace("line 1 ", "") })
}

/// Fails once its allowance of bytes is spent.
struct Limited<'a, R> {
    text: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.allowance.set(self.allowance.get().saturating_sub(length));
        if self.allowance.get() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(length) }
    }
}

struct Items<'a, 'v> {
    visit: Visitor<'v>,
    allowance: &'a Cell<usize>,
    number: u64,
    stop: Option<Stop>,
}

impl<'de> de::Visitor<'de> for &mut Items<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while self.stop.is_none()
            && let Some(item) = items.next_element()?
        {
            self.stop = (self.visit)(self.number, row(item)).err();
            self.number += 1;
            self.allowance.set(MAX_ROW_BYTES);
        }
        Ok(())
    }
}
