//! Labelled controls that show what a form holds.

use blindpair_domain::console::{Fields, MIN_PASSWORD_CHARACTERS};
use leptos::prelude::*;

use super::parts::Field;
use crate::widgets::TextArea;

pub(super) struct Controls(pub Fields);

impl Controls {
    fn value(&self, name: &str) -> String {
        self.0.get(name).to_owned()
    }

    pub fn line(&self, name: &'static str, label: &'static str, hint: &'static str) -> AnyView {
        let value = self.value(name);
        view! { <Field label hint><input name=name value=value dir="auto" /></Field> }.into_any()
    }

    /// A whole number from 1 up.
    pub fn number(&self, name: &'static str, label: &'static str, hint: &'static str) -> AnyView {
        let value = self.value(name);
        view! { <Field label hint><input type="number" min="1" name=name value=value /></Field> }.into_any()
    }

    pub fn text(&self, name: &'static str, label: &'static str, hint: &'static str) -> AnyView {
        let value = self.value(name);
        view! { <Field label hint><TextArea name value attr:rows="3" /></Field> }.into_any()
    }

    pub fn select(&self, name: &'static str, label: &'static str, options: Vec<(String, String)>) -> AnyView {
        let options = self::options(options, self.0.get(name));
        view! { <Field label><select name=name>{options}</select></Field> }.into_any()
    }

    /// A checkbox. Several may share a name, each with its own value.
    pub fn tick(&self, name: &'static str, value: &str, label: impl Into<String>) -> AnyView {
        let (is_ticked, value) = (self.0.all(name).any(|ticked| ticked == value), value.to_owned());
        view! {
            <label class="option"><input type="checkbox" name=name value=value checked=is_ticked /><span>{label.into()}</span></label>
        }
        .into_any()
    }
}

/// Each is a value and its label.
pub(super) fn options(options: Vec<(String, String)>, chosen: &str) -> AnyView {
    let option = |(value, label): (String, String)| {
        let is_chosen = value == chosen;
        view! { <option value=value selected=is_chosen>{label}</option> }
    };
    options.into_iter().map(option).collect_view().into_any()
}

pub(super) fn owned<const N: usize>(options: [(&str, &str); N]) -> Vec<(String, String)> {
    options.map(|(value, label)| (value.to_owned(), label.to_owned())).into()
}

pub(super) fn account_name(name: String) -> AnyView {
    view! {
        <Field label="Name"><input name="name" value=name required autocomplete="username" autocapitalize="none" /></Field>
    }
    .into_any()
}

pub(super) fn password(label: &'static str) -> AnyView {
    view! { <Field label><input type="password" name="password" required autocomplete="current-password" /></Field> }
        .into_any()
}

pub(super) fn new_password() -> AnyView {
    view! {
        <Field label="New password" hint=format!("At least {MIN_PASSWORD_CHARACTERS} characters.")>
            <input type="password" name="new_password" required minlength=MIN_PASSWORD_CHARACTERS autocomplete="new-password" />
        </Field>
    }
    .into_any()
}
