//! The parts of Blindpair's pages that run in the browser. Every page also works without them.
//!
//! Evaluators download all of this crate and see every island's props. It does not depend on the domain
//! crate, so it cannot name a system or a kind.

pub mod audit;
pub mod ballot;
pub mod console;

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    leptos::mount::hydrate_islands();
}
