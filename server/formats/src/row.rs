//! Typed access to a row's cells, with a message for each that is wrong.

use std::borrow::Cow;
use std::cell::RefCell;

use blindpair_domain::Kind;
use blindpair_domain::tables::{ArticleEntry, Role};
use jiff::Timestamp;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::language_tag;
use crate::records::{Container, Dialect};
use crate::shapes::Reading;
use crate::values::{self, is_missing, keyword, quoted, tidy};

/// A summary's prompt and names make up one index key, which PostgreSQL limits to about 2,700 bytes.
const MAX_NAME_BYTES: usize = 300;
const MAX_PROMPT_BYTES: usize = 2000;
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_ITEMS: usize = 1000;
const MAX_PROBLEMS: usize = 20;

/// A faulty cell gives a stand-in value and a problem, so that one pass finds all that is wrong with a row.
pub(crate) struct Row<'a> {
    pub reading: &'a Reading,
    pub cells: &'a [Value],
    pub problems: RefCell<Vec<String>>,
}

impl<'a> Row<'a> {
    pub(crate) fn complain(&self, problem: String) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < MAX_PROBLEMS && !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    pub(crate) fn at(&self, column: Option<usize>) -> &'a Value {
        column.and_then(|column| self.cells.get(column)).unwrap_or(&Value::Null)
    }

    pub(crate) fn cell(&self, role: Role) -> &'a Value {
        self.at(self.reading.column(role))
    }

    pub(crate) fn named(&self, column: &str) -> &'a Value {
        self.at(self.reading.sheet.position(column))
    }

    /// `what` is its name in messages.
    pub(crate) fn text_of(&self, cell: &Value, what: &str) -> String {
        let text = match cell {
            Value::Null => return String::new(),
            Value::String(text) => tidy(text),
            // A workbook stores 7 as 7.0.
            Value::Number(number) => Cow::from(number.to_string().trim_end_matches(".0").to_owned()),
            Value::Bool(flag) => flag.to_string().into(),
            Value::Array(sentences) if sentences.iter().all(Value::is_string) => {
                return self
                    .text_of(&sentences.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into(), what);
            }
            Value::Object(object) if object.contains_key("text") => return self.text_of(&object["text"], what),
            other => {
                self.complain(format!("the {what} is {}, which is not a text", values::excerpt(&other.to_string())));
                return "?".into();
            }
        };
        if text.contains('\0') {
            self.complain(format!("the {what} holds a NUL character; remove it"));
        }
        self.within(MAX_TEXT_BYTES, text.into_owned(), what)
    }

    fn within(&self, limit: usize, text: String, what: &str) -> String {
        if text.len() > limit {
            self.complain(format!("the {what} {} is longer than the limit of {limit} bytes", quoted(&text)));
        }
        text
    }

    /// Models do write U+FFFD, but in anything else it is what a wrong conversion left of a letter.
    pub(crate) fn unbroken(&self, text: String, what: &str) -> String {
        if let Some(at) = text.find('\u{fffd}') {
            let around = &text[text.floor_char_boundary(at.saturating_sub(20))..text.ceil_char_boundary(at + 20)];
            self.complain(format!("the {what} has a broken character in {around:?}; restore it from the original"));
        }
        text
    }

    pub(crate) fn text(&self, role: Role) -> String {
        self.text_of(self.cell(role), role.as_str())
    }

    /// A text for which R and pandas may have written `NA` or `NaN`.
    pub(crate) fn optional(&self, role: Role) -> String {
        Some(self.text(role)).filter(|text| !["NA", "NaN", "<NA>"].contains(&text.as_str())).unwrap_or_default()
    }

    pub(crate) fn prompt(&self, role: Role) -> String {
        self.within(MAX_PROMPT_BYTES, self.optional(role), role.as_str())
    }

    pub(crate) fn name_of(&self, cell: &Value, what: &str) -> String {
        let mut name = self.text_of(cell, what);
        if name.contains(|c: char| c.is_whitespace() && c != ' ') {
            name = Vec::from_iter(name.split_whitespace()).join(" ");
        }
        if name.is_empty() {
            self.complain(format!("the {what} is missing"));
        } else if name.contains(|c: char| c.is_control() && c != '\0') {
            self.complain(format!("the {what} {} holds a control character; remove it", quoted(&name)));
        }
        self.within(MAX_NAME_BYTES, self.unbroken(name, what), what)
    }

    pub(crate) fn name(&self, role: Role) -> String {
        self.name_of(self.cell(role), role.as_str())
    }

    /// pandas writes the id 7 as 7.0 once its column has a gap.
    pub(crate) fn id(&self, role: Role) -> String {
        let id = self.name(role);
        id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).map_or_else(|| id.clone(), Into::into)
    }

    /// The items of a list, each of which will become an entry.
    pub(crate) fn items<'v>(&self, list: &'v Value) -> &'v [Value] {
        let items = list.as_array().map_or(&[][..], Vec::as_slice);
        if items.len() > MAX_ITEMS {
            self.complain(format!("a list in it has more than {MAX_ITEMS} items, which is the limit"));
            return &[];
        }
        items
    }

    /// `parse` says what is wrong in words that follow the cell's text.
    pub(crate) fn parse<T>(
        &self,
        cell: &Value,
        what: &str,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Option<T> {
        let text = Some(self.text_of(cell, what)).filter(|text| !is_missing(text))?;
        parse(&text).map_err(|cause| self.complain(format!("the {what} {} {cause}", quoted(&text)))).ok()
    }

    pub(crate) fn number(&self, cell: &Value, what: &str) -> Option<f64> {
        let has_decimal_commas =
            matches!(self.reading.sheet.container, Container::Delimited(Dialect { separator: b';', .. }));
        cell.as_f64().or_else(|| self.parse(cell, what, |text| values::number(text, has_decimal_commas)))
    }

    pub(crate) fn time(&self, cell: &Value) -> Option<Timestamp> {
        self.parse(cell, "time", values::time)
    }

    pub(crate) fn flag(&self, role: Role) -> bool {
        let flag =
            self.parse(self.cell(role), role.as_str(), |text| values::flag(text).ok_or("is neither true nor false"));
        flag.unwrap_or(false)
    }

    pub(crate) fn keyword<T: std::str::FromStr<Err = blindpair_domain::UnknownKeyword>>(
        &self,
        role: Role,
    ) -> Option<T> {
        let text = Some(self.text(role)).filter(|text| !is_missing(text))?;
        let complain = |error: T::Err| {
            self.complain(format!("the {role} {} is none of {}", quoted(&text), error.expected.join(", ")))
        };
        keyword(&text).parse().map_err(complain).ok()
    }

    pub(crate) fn kind(&self, role: Role) -> Option<Kind> {
        self.parse(self.cell(role), role.as_str(), |text| {
            keyword(text).parse().map_err(|_| r#"is neither "human" nor "model""#)
        })
    }

    /// Empty if the row gives none.
    pub(crate) fn language(&self, role: Role) -> String {
        let Some(given) = Some(self.text(role)).filter(|text| !is_missing(text)) else {
            return if role == Role::Language { self.reading.language.clone() } else { String::new() };
        };
        language_tag(&given).map_err(|problem| self.complain(problem)).unwrap_or_default()
    }

    pub(crate) fn article(&self) -> ArticleEntry {
        self.article_with(self.unbroken(self.text(Role::Article), "article"))
    }

    /// In a file without ids, an article is known by its words.
    pub(crate) fn article_with(&self, text: String) -> ArticleEntry {
        let id_is_made_up = self.reading.column(Role::ArticleId).is_none();
        if id_is_made_up && text.is_empty() {
            self.complain("the article is missing".into());
        }
        let id = if id_is_made_up { made_up_id(&text) } else { self.id(Role::ArticleId) };
        let title = self.unbroken(self.optional(Role::Title), "title");
        ArticleEntry {
            id,
            id_is_made_up,
            text,
            language: self.language(Role::ArticleLanguage),
            likely_language: self.language(Role::Language),
            title,
            url: self.optional(Role::Url),
        }
    }
}

/// It starts with a word, so that no spreadsheet takes it for a number.
fn made_up_id(text: &str) -> String {
    let digest = Sha256::digest(text.split_whitespace().collect::<Vec<_>>().join(" "));
    digest[..6].iter().fold("text-".into(), |id, byte| format!("{id}{byte:02x}"))
}
