//! The report in each format.

mod html;
mod latex;
mod text;

pub(crate) use html::blocks_view;
pub use html::html;
pub use latex::latex;
pub(crate) use text::block_text;
pub use text::text;
