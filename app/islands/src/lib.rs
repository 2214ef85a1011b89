//! The parts of Blindpair's pages that run in the browser.
