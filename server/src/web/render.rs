use axum::extract::Request;
use axum::response::Response;
use leptos::prelude::*;

use super::assets;

/// Renders a page whose data is already loaded.
pub async fn render<V: IntoView + 'static>(page: impl FnOnce() -> V + Send + 'static) -> Response {
    leptos_axum::handle_response_inner(
        || provide_context(assets::context()),
        || page().into_any(),
        Request::default(),
        // No page has a resource, so Leptos's inline data scripts are left out.
        |page, _data_scripts, _out_of_order| {
            let html = page.to_html();
            Box::pin(async { Box::pin(futures::stream::iter([html])) as _ })
        },
    )
    .await
}
