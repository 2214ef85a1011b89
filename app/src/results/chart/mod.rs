//! SVG charts, drawn on the server.
//!
//! A chart has one colour, that of the text around it, so it reads the same in greyscale: tell things apart by
//! shape. Horizontal positions are percentages and vertical ones are pixels, so on a phone it narrows while its
//! text keeps its size.

mod canvas;
mod intervals;
mod scale;
mod scatter;

use leptos::prelude::*;

pub use canvas::{Anchor, Canvas, Mark, Stroke};
pub(super) use intervals::{IntervalRow, intervals};
pub use scale::Scale;
pub(super) use scatter::{Point, scatter};

pub const MEDIA_TYPE: &str = "image/svg+xml; charset=utf-8";

pub struct Chart {
    /// Its file's name, without `.svg`.
    pub name: String,
    pub title: String,
    /// A whole SVG file, which can also stand in a page.
    pub svg: String,
}

/// A chart under its title. `download` is the address that serves its SVG.
#[component]
pub fn Figure(chart: Chart, download: Option<String>) -> impl IntoView {
    let link = download.map(|href| {
        let label = format!("Download SVG: {}", chart.title);
        view! { <a href=href download=format!("{}.svg", chart.name) aria-label=label>"Download SVG"</a> }
    });
    view! {
        <figure class="chart">
            <figcaption>{chart.title}</figcaption>
            <div inner_html=chart.svg></div>
            {link}
        </figure>
    }
    .into_any()
}
