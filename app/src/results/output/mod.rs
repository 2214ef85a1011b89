//! The report in each format.

mod html;
mod latex;
mod text;

pub(super) use html::blocks_view;
pub use html::html;
pub use latex::latex;
pub use text::text;
