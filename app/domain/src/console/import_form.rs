//! The fields through which an organiser corrects an import.

use super::Fields;
use crate::Kind;
use crate::tables::{ImportOptions, Role};

pub fn kind_field(system: &str) -> String {
    format!("kind/{system}")
}

pub fn role_field(file: &str, column: &str) -> String {
    format!("role/{file}/{column}")
}

pub fn system_field(file: &str) -> String {
    format!("system/{file}")
}

impl Fields {
    pub fn import_options(&self) -> ImportOptions {
        let prefix = kind_field("");
        // Naming the people makes every other system a model, so kinds count only once all are answered.
        let is_answered = self.beginning(&prefix).all(|(_, kind)| !kind.is_empty());
        let named = |kind: Kind| {
            let of_kind = self.beginning(&prefix).filter(|answer| is_answered && answer.1 == kind.as_str());
            of_kind.map(|(system, _)| system.to_owned()).collect()
        };
        ImportOptions {
            language: self.filled("language"),
            encoding: self.filled("encoding"),
            human: named(Kind::Human),
            model: named(Kind::Model),
            ..ImportOptions::default()
        }
    }

    pub fn corrected_roles(&self, file: &str) -> Vec<(String, Role)> {
        let prefix = role_field(file, "");
        self.beginning(&prefix).filter_map(|(column, role)| Some((column.to_owned(), role.parse().ok()?))).collect()
    }

    /// The fields whose names begin so, each with the rest of its name.
    fn beginning(&self, prefix: &str) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, &**value)))
    }
}
