//! A form's values as they were typed, so that a refused form can be shown again with nothing lost.

use std::str::FromStr;

#[derive(Debug, Clone, Default)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |field| field.0 == name).map(|field| &*field.1)
    }

    /// Empty for a field that was not sent.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.get(name).to_owned()).filter(|value| !value.is_empty())
    }

    pub fn is_ticked(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }

    /// `None` for an empty field.
    pub fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let refusal = |value: &str| format!("{value:?} is not a possible value for “{}”", name.replace('_', " "));
        self.filled(name).map(|value| value.parse().map_err(|_| refusal(&value))).transpose()
    }
}
