//! Blindpair's use cases, each with its SQL.
