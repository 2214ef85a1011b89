//! One exchange with the server.

use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Promise;
use web_sys::{AbortSignal, Headers, RequestInit, Response};

use super::{CURRENT_HEADER, OUTCOME_HEADER, SHOWING_HEADER};

/// A dead connection can stay silent for minutes. Sending again is always safe.
const TIMEOUT_MS: u32 = 10_000;

pub struct Reply {
    pub outcome: String,
    pub current: Option<String>,
    pub ballots: String,
}

/// Posts `form`, or with none just looks. Gives nothing unless Blindpair itself answered.
pub async fn exchange(url: &str, form: Option<&str>, showing: &str) -> Option<Reply> {
    let headers = Headers::new().ok()?;
    headers.set(SHOWING_HEADER, showing).ok()?;
    let request = RequestInit::new();
    if let Some(form) = form {
        headers.set("content-type", "application/x-www-form-urlencoded").ok()?;
        request.set_method("POST");
        request.set_body(&form.into());
    }
    request.set_headers(&headers);
    request.set_signal(Some(&AbortSignal::timeout_with_u32(TIMEOUT_MS)));
    let response: Response =
        JsFuture::from(window().fetch_with_str_and_init(url, &request)).await.ok()?.unchecked_into();
    Some(Reply {
        outcome: response.headers().get(OUTCOME_HEADER).ok()??,
        current: response.headers().get(CURRENT_HEADER).ok()?,
        ballots: JsFuture::from(response.text().ok()?).await.ok()?.as_string()?,
    })
}

pub async fn pause(milliseconds: i32) {
    let timer = Promise::new(&mut |wake, _| {
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds);
    });
    _ = JsFuture::from(timer).await;
}
