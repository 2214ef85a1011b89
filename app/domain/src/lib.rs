//! Ids, the types that pages show, and their validation.
