//! Small components that several pages share.

use leptos::prelude::*;

/// Use this for every `<textarea>` that has a value. Further attributes go in as `attr:rows="4"`.
#[component]
pub fn TextArea(name: &'static str, #[prop(into)] value: String) -> impl IntoView {
    // Leptos does not escape a text area's children, and browsers drop a first line break.
    let escaped = format!("\n{}", value.replace('&', "&amp;").replace('<', "&lt;"));
    view! { <textarea name=name dir="auto" inner_html=escaped></textarea> }
}
