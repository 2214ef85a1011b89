//! Blindpair's pages, charts and translations, rendered on the server.
