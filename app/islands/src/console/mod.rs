//! The islands of the organiser's and the writer's pages.

mod editor;
mod live;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::Promise;

pub use editor::Editor;
pub use live::KeepLive;

async fn sleep(milliseconds: i32) -> Result<JsValue, JsValue> {
    let timer = Promise::new(&mut |wake, _| {
        _ = leptos::prelude::window().set_timeout_with_callback_and_timeout_and_arguments_0(&wake, milliseconds);
    });
    JsFuture::from(timer).await
}
