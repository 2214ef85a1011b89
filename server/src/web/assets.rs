//! The static files inside the executable.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use blindpair_app::document::{Assets, Stylesheet};

use super::WebError;

const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/islands_bg.wasm"));

/// Name, media type and content.
const FILES: &[(&str, &str, &[u8])] = &[
    stylesheet(Stylesheet::Evaluator),
    stylesheet(Stylesheet::Organiser),
    ("icon.svg", "image/svg+xml", include_bytes!("../../../assets/icon.svg")),
    ("start.js", "text/javascript", include_bytes!("../../../assets/start.js")),
    ("islands.js", "text/javascript", include_bytes!(concat!(env!("OUT_DIR"), "/islands.js"))),
    ("islands_bg.wasm", "application/wasm", WASM),
];

const fn stylesheet(sheet: Stylesheet) -> (&'static str, &'static str, &'static [u8]) {
    (sheet.file_name(), "text/css; charset=utf-8", sheet.css().as_bytes())
}

/// Named after the files' contents, so that browsers may keep them for ever.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    FILES.hash(&mut hasher);
    format!("/assets/{:x}", hasher.finish())
});

pub fn context() -> Assets {
    Assets { folder: &FOLDER, has_islands: !WASM.is_empty() }
}

pub async fn serve(Path((_version, name)): Path<(String, String)>) -> Result<impl IntoResponse, WebError> {
    let &(_, media_type, content) = FILES.iter().find(|file| file.0 == name).ok_or_else(WebError::not_found)?;
    Ok(([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "public, max-age=31536000, immutable")], content))
}
