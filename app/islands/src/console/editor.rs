use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::JsString;
use web_sys::{FormData, HtmlFormElement, HtmlTextAreaElement, RequestInit, Response, UrlSearchParams};

use super::sleep;

const COUNT_EVERY_MILLISECONDS: i32 = 100;
const SAVE_EVERY_MILLISECONDS: i32 = 1500;

/// Keeps the count of a writer's characters, and saves their draft as they type.
#[island]
pub fn Editor() -> impl IntoView {
    if cfg!(feature = "hydrate") {
        spawn_local(async { _ = count().await });
        spawn_local(async { _ = keep_saved().await });
    }
}

fn element<T: JsCast>(id: &str) -> Result<T, JsValue> {
    Ok(document().get_element_by_id(id).ok_or(JsValue::NULL)?.unchecked_into())
}

async fn count() -> Result<(), JsValue> {
    let (area, count): (HtmlTextAreaElement, web_sys::Element) = (element("text")?, element("count")?);
    let limit = count.get_attribute("data-limit").and_then(|limit| limit.parse().ok()).unwrap_or(usize::MAX);
    let mut counted = None;
    loop {
        // As the server counts: composed, and without the space around it.
        let characters = String::from(JsString::from(area.value()).normalize("NFC").trim()).chars().count();
        if counted.replace(characters) != Some(characters) {
            count.set_text_content(Some(&characters.to_string()));
            count.set_class_name(if characters > limit { "over" } else { "" });
        }
        sleep(COUNT_EVERY_MILLISECONDS).await?;
    }
}

async fn keep_saved() -> Result<(), JsValue> {
    let (area, status): (HtmlTextAreaElement, web_sys::Element) = (element("text")?, element("saved")?);
    let mut saved = area.default_value()?;
    loop {
        sleep(SAVE_EVERY_MILLISECONDS).await?;
        let typed = area.value();
        if typed != saved {
            let is_saved = post(&element("editor")?).await == Ok(true);
            status.set_text_content(Some(if is_saved { "Draft saved" } else { "Not saved. Trying again…" }));
            if is_saved {
                saved = typed;
            }
        }
    }
}

async fn post(form: &HtmlFormElement) -> Result<bool, JsValue> {
    let request = RequestInit::new();
    request.set_method("POST");
    request.set_body(&UrlSearchParams::new_with_str_sequence_sequence(&FormData::new_with_form(form)?.into())?.into());
    let response: Response = JsFuture::from(window().fetch_with_str_and_init("", &request)).await?.unchecked_into();
    Ok(response.ok())
}
