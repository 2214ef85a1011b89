//! What generation reads and writes.

mod endpoints;
mod prompt_sets;
mod summaries;

pub use endpoints::{add_endpoint, endpoint, endpoints, remove_endpoint};
pub use prompt_sets::{add_prompt_set, named_prompts, prompt_sets, remove_prompt_set};
pub use summaries::{Gap, Generated, article_text, check_recipes, gaps, save};
