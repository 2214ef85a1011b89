//! The results pages.
