//! Keyboard shortcuts. A key presses the control that names it in `aria-keyshortcuts`.

use leptos::ev;
use leptos::prelude::{event_target, window_event_listener};
use web_sys::{Element, KeyboardEvent};

use super::outbox::storage;
use super::stage::find;

const SWITCHED_OFF: &str = "shortcuts-off";

pub fn listen() {
    if storage().is_some_and(|storage| matches!(storage.get_item(SWITCHED_OFF), Ok(Some(_)))) {
        _ = find("[data-shortcuts]:checked").map(|switch| switch.click());
    }
    window_event_listener(ev::change, |_| {
        _ = storage().map(|storage| match are_on() {
            true => storage.remove_item(SWITCHED_OFF),
            false => storage.set_item(SWITCHED_OFF, ""),
        });
    });
    window_event_listener(ev::keydown, |event| _ = press(&event));
}

fn are_on() -> bool {
    find("[data-shortcuts]:checked").is_some()
}

fn press(event: &KeyboardEvent) -> Option<()> {
    let is_plain = !(event.repeat() || event.ctrl_key() || event.alt_key() || event.meta_key());
    let is_typing = event_target::<Element>(event).tag_name() == "TEXTAREA";
    let control = if event.key() == "Escape" {
        find("details[open] > summary")?
    } else if is_plain && !is_typing && are_on() {
        let key = latin_key(event)?;
        find(&format!("[data-stage]:not([inert]) [aria-keyshortcuts='{key}']:not(:disabled)"))?
    } else {
        return None;
    };
    event.prevent_default();
    _ = control.focus();
    control.click();
    Some(())
}

/// On a layout without Latin letters, the key's place on the keyboard counts.
fn latin_key(event: &KeyboardEvent) -> Option<char> {
    let typed = event.key();
    let code = event.code();
    let name = if typed.is_ascii() { &typed } else { code.strip_prefix("Key")? };
    name.parse().ok().filter(char::is_ascii_alphanumeric).map(|key| key.to_ascii_uppercase())
}
